//! Reads meshes and point clouds. The glTF reader is always built, because prop files reopen through it.
//!
//! The parsers are our own so that coordinates stay `f64` until they are centred, and so that counts are checked
//! before anything is allocated.

#![cfg_attr(not(feature = "import"), allow(dead_code, reason = "prop files need only part of it"))]

mod collector;
#[cfg(feature = "import")]
mod files;
mod gltf;
#[cfg(all(feature = "import", feature = "lowpoly"))]
mod guides;
#[cfg(feature = "import")]
mod obj;
#[cfg(feature = "import")]
mod ply;
#[cfg(feature = "import")]
mod stl;
#[cfg(feature = "import")]
mod text;
mod texture;
#[cfg(all(feature = "import", feature = "lowpoly"))]
mod vox;
#[cfg(feature = "import")]
mod xyz;

#[cfg(feature = "import")]
pub use files::is_mesh_file;

use crate::input::invalid;
use crate::record::Record;
use crate::{Result, SourceMesh};

/// Gives the bytes of a file that another names, or nothing.
type Companions<'a> = &'a mut dyn FnMut(&str) -> Option<Vec<u8>>;

fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// A prop file's record, and its mesh, which only another pack needs.
pub fn prop_file(bytes: &[u8]) -> Result<(Record, Result<SourceMesh>)> {
    let file = gltf::File::parse(without_bom(bytes))?;
    let record = file
        .extras()
        .get("propsmith")
        .ok_or_else(|| invalid("it is no prop file: it has no Propsmith record; encode it first"))?;
    Ok((Record::from_json(record)?, file.collect(&mut |_| None).and_then(collector::Collector::into_mesh)))
}

//! Writes props to files.

mod buffer;
mod gltf;
mod obj;
pub(crate) mod palette_png;
mod ply;

use crate::{Error, Prop, Result};
use std::io::Write;
use std::path::Path;

/// A kind of file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Binary glTF.
    #[default]
    Glb,
    /// glTF as one JSON file, with its buffer inside.
    Gltf,
    /// Wavefront OBJ with vertex colours. It holds the first level only.
    Obj,
    /// Binary PLY with vertex colours. It holds the first level only.
    Ply,
}

impl Format {
    /// The format that a path's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("glb") => Ok(Self::Glb),
            Some("gltf") => Ok(Self::Gltf),
            Some("obj") => Ok(Self::Obj),
            Some("ply") => Ok(Self::Ply),
            _ => Err(Error::InvalidOption(format!(
                "cannot write {path:?}: its name must end in .glb, .gltf, .obj or .ply"
            ))),
        }
    }
}

/// How a prop is written. The default is a GLB that needs no extension.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Export {
    format: Format,
    vertex_colours: bool,
    compress: bool,
}

impl Export {
    /// Picks the format.
    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// In glTF, stores colour on the vertices instead of in a texture. Stock Unity and Unreal shaders ignore it there.
    pub fn vertex_colours(self, vertex_colours: bool) -> Self {
        Self { vertex_colours, ..self }
    }

    /// In glTF, quantises and compresses the meshes. Loaders then need `KHR_mesh_quantization` and
    /// `EXT_meshopt_compression`.
    pub fn compress(self, compress: bool) -> Self {
        Self { compress, ..self }
    }

    pub(crate) fn bytes(self, prop: &Prop) -> Result<Vec<u8>> {
        let has_extras = prop.model().lods.len() > 1 || !prop.model().hulls.is_empty();
        match self.format {
            Format::Glb => Ok(gltf::binary(prop, self)),
            Format::Gltf => Ok(gltf::text(prop, self)),
            _ if self.compress || has_extras => Err(Error::InvalidOption(
                "OBJ and PLY hold no LODs, colliders or compression; use .glb or .gltf".into(),
            )),
            Format::Obj => Ok(obj::obj(prop)),
            Format::Ply => Ok(ply::ply(prop)),
        }
    }
}

pub fn glb(prop: &Prop) -> Vec<u8> {
    gltf::binary(prop, Export::default())
}

/// How the name of a file starts while it is being written.
const PARTIAL: &str = ".propsmith-partial-";

pub fn is_partial(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(PARTIAL.as_bytes())
}

/// Writes a file in one step: a reader, or a failure, finds the old file or the new one and never a part of either.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> std::io::Result<()> {
        // Writing through a link keeps the link.
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let folder = target.parent().unwrap_or(Path::new("."));
        // A file that we create ourselves gets the usual permissions, where a temporary one would be private.
        let mut file =
            tempfile::Builder::new().prefix(PARTIAL).make_in(folder, |partial| std::fs::File::create_new(partial))?;
        file.write_all(bytes)?;
        file.persist(&target)?;
        Ok(())
    };
    write().map_err(|cause| Error::Write { path: path.into(), cause: cause.into() })
}

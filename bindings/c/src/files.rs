//! A prop as a file or as latent bytes.

use crate::arguments::{Output, choice, text};
use crate::handles::{create, find};
use crate::prop::PropsmithProp;
use crate::status::{PropsmithStatus, Result, guarded, invalid};
use propsmith::{Export, Format, write_atomically};
use std::ffi::c_char;
use std::path::Path;

/// A kind of file.
pub type PropsmithFormat = u32;
/// Binary glTF.
pub const PROPSMITH_FORMAT_GLB: PropsmithFormat = 0;
/// glTF as one JSON file, with its buffer inside.
pub const PROPSMITH_FORMAT_GLTF: PropsmithFormat = 1;
/// Wavefront OBJ with vertex colours. It holds the first level only.
pub const PROPSMITH_FORMAT_OBJ: PropsmithFormat = 2;
/// Binary PLY with vertex colours. It holds the first level only.
pub const PROPSMITH_FORMAT_PLY: PropsmithFormat = 3;
const FORMATS: &[(u32, Format)] = &[
    (PROPSMITH_FORMAT_GLB, Format::Glb),
    (PROPSMITH_FORMAT_GLTF, Format::Gltf),
    (PROPSMITH_FORMAT_OBJ, Format::Obj),
    (PROPSMITH_FORMAT_PLY, Format::Ply),
];

/// Options of a glTF file, or 0 for a plain one that needs no extension.
pub type PropsmithExportFlags = u32;
/// Stores colour on the vertices instead of in a texture.
pub const PROPSMITH_EXPORT_VERTEX_COLOURS: PropsmithExportFlags = 1;
/// Quantises and compresses the meshes. Loaders then need KHR_mesh_quantization and EXT_meshopt_compression.
pub const PROPSMITH_EXPORT_COMPRESS: PropsmithExportFlags = 2;

/// Bytes that the library made.
pub struct PropsmithBytes(Vec<u8>);

fn export(prop: *const PropsmithProp, format: Format, flags: PropsmithExportFlags) -> Result<Vec<u8>> {
    if flags & !(PROPSMITH_EXPORT_VERTEX_COLOURS | PROPSMITH_EXPORT_COMPRESS) != 0 {
        return Err(invalid(format!("{flags} is no set of export flags")));
    }
    let export = Export::default().format(format).vertex_colours(flags & PROPSMITH_EXPORT_VERTEX_COLOURS != 0);
    Ok(find(prop, "prop")?.prop.export(export.compress(flags & PROPSMITH_EXPORT_COMPRESS != 0))?)
}

/// A prop as a file in memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_prop_export(
    prop: *const PropsmithProp,
    format: PropsmithFormat,
    flags: PropsmithExportFlags,
    bytes: *mut *mut PropsmithBytes,
) -> PropsmithStatus {
    create(bytes, || export(prop, choice(format, FORMATS, "format")?, flags).map(PropsmithBytes))
}

/// Writes a file in the format that its extension names. If that fails, any file already there stays as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_prop_save(
    prop: *const PropsmithProp,
    path: *const c_char,
    flags: PropsmithExportFlags,
) -> PropsmithStatus {
    guarded(|| {
        let path = Path::new(text(path, "path")?);
        Ok(write_atomically(path, &export(prop, Format::of(path)?, flags)?)?)
    })
}

/// A few kilobytes from which `propsmith_request_latent` makes this prop again, given the same pack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_prop_latent(
    prop: *const PropsmithProp,
    bytes: *mut *mut PropsmithBytes,
) -> PropsmithStatus {
    create(bytes, || Ok(PropsmithBytes(find(prop, "prop")?.prop.latent_bytes()?)))
}

/// Lends the bytes for as long as their handle lasts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_bytes_view(
    bytes: *const PropsmithBytes,
    data: *mut *const u8,
    length: *mut usize,
) -> PropsmithStatus {
    guarded(|| {
        let PropsmithBytes(bytes) = &*find(bytes, "bytes")?;
        Output::at(data, "data")?.set(bytes.as_ptr());
        Output::at(length, "length").map(|output| output.set(bytes.len()))
    })
}

//! Picks a parser by a file's name, and finds the files beside it.

use super::collector::Collector;
use super::{Companions, gltf, obj, ply, stl, without_bom, xyz};
use crate::input::invalid;
use crate::{Error, PointCloud, Result, SourceMesh};
use std::path::Path;

const MAX_BYTES: u64 = 8 << 30;

pub(super) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether [`SourceMesh::read`] knows the file's extension.
pub fn is_mesh_file(path: &Path) -> bool {
    matches!(extension(path).as_str(), "ply" | "obj" | "stl" | "glb" | "gltf")
}

impl SourceMesh {
    /// Reads a GLB, glTF, OBJ, PLY or STL file. Files that it names are read only by relative path.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        parse_file(path, |bytes| Self::from_bytes(path, bytes, beside(path)))
    }

    /// Reads a file from memory; the extension of `name` picks the format. `companions` is asked for each buffer,
    /// MTL and texture that the file names, and nothing else is read.
    pub fn from_bytes(
        name: impl AsRef<Path>,
        bytes: &[u8],
        mut companions: impl FnMut(&str) -> Option<Vec<u8>>,
    ) -> Result<Self> {
        collect(name.as_ref(), without_bom(bytes), &mut companions)?.into_mesh()
    }
}

/// Reads the files that the one at `path` names.
pub(super) fn beside(path: &Path) -> impl Fn(&str) -> Option<Vec<u8>> {
    move |name| {
        let name = name.replace('\\', "/");
        // On Windows, an absolute path may name another machine.
        let is_relative = !name.starts_with('/') && !name.contains(':');
        Some(path.parent()?.join(name))
            .filter(|path| is_relative && path.is_file())
            .and_then(|path| contents(&path).ok())
    }
}

pub(super) fn collect(name: &Path, bytes: &[u8], companions: Companions) -> Result<Collector> {
    match extension(name).as_str() {
        "glb" | "gltf" => gltf::File::parse(bytes)?.collect(companions),
        "obj" => obj::read(bytes, companions),
        "ply" => ply::read(bytes, false),
        "stl" => stl::read(bytes),
        _ => Err(invalid("the extension is none of .ply, .obj, .stl, .gltf and .glb")),
    }
}

impl PointCloud {
    /// Reads the vertices of a PLY file, or the lines of an XYZ file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        parse_file(path.as_ref(), |bytes| Self::from_bytes(&path, bytes))
    }

    /// Reads a file from memory; the extension of `name` picks the format.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        match extension(name.as_ref()).as_str() {
            "ply" => ply::read(without_bom(bytes), true)?.into_cloud(),
            "xyz" | "xyzn" | "pts" | "csv" | "txt" => xyz::read(without_bom(bytes))?.into_cloud(),
            _ => Err(invalid("the extension is none of .ply, .xyz, .xyzn, .pts, .csv and .txt")),
        }
    }
}

fn contents(path: &Path) -> Result<Vec<u8>> {
    if path.metadata().map_err(invalid)?.len() > MAX_BYTES {
        return Err(invalid(format!("it is larger than the limit of {} GiB", MAX_BYTES >> 30)));
    }
    std::fs::read(path).map_err(invalid)
}

pub(super) fn parse_file<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    contents(path)
        .and_then(|bytes| parse(&bytes))
        .map_err(|cause| Error::Read { path: path.into(), cause: cause.to_string() })
}

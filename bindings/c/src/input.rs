//! Meshes and point clouds that callers bring.

use crate::arguments::{Output, array, choice, optional_array, text};
use crate::handles::{create, find};
use crate::status::{PropsmithStatus, Result, guarded};
use propsmith::{PointCloud, SourceMesh, Up};
use std::ffi::c_char;

/// Which axis of a caller's geometry points up.
pub type PropsmithUp = u32;
/// With the front at +Z, as in glTF.
pub const PROPSMITH_UP_Y: PropsmithUp = 0;
/// With the front at -Y, as in Blender.
pub const PROPSMITH_UP_Z: PropsmithUp = 1;

/// A mesh to encode. It may be open, inside out or full of hidden faces.
pub struct PropsmithSourceMesh(pub(crate) SourceMesh);

/// Points on a surface, to reconstruct.
pub struct PropsmithPointCloud(pub(crate) PointCloud);

/// A file in memory.
#[repr(C)]
pub struct PropsmithFile {
    /// Its name. The extension picks the format.
    pub name: *const c_char,
    /// Its contents.
    pub bytes: *const u8,
    /// How many bytes there are.
    pub length: usize,
}

pub(crate) fn axis(up: PropsmithUp) -> Result<Up> {
    choice(up, &[(PROPSMITH_UP_Y, Up::Y), (PROPSMITH_UP_Z, Up::Z)], "up axis")
}

unsafe fn contents<'a>(file: &PropsmithFile) -> Result<(&'a str, &'a [u8])> {
    Ok((text(file.name, "a file's name")?, array(file.bytes, file.length, "a file's bytes")?))
}

/// Copies three floats a vertex, three indices a triangle and, unless it is null, three sRGB bytes a triangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_mesh_from_arrays(
    positions: *const f32,
    vertex_count: usize,
    indices: *const u32,
    colours: *const u8,
    triangle_count: usize,
    up: PropsmithUp,
    mesh: *mut *mut PropsmithSourceMesh,
) -> PropsmithStatus {
    create(mesh, || {
        let (positions, up) = (array(positions.cast(), vertex_count, "positions")?, axis(up)?);
        let indices = array(indices.cast::<[u32; 3]>(), triangle_count, "indices")?.as_flattened();
        let colours = optional_array(colours.cast(), triangle_count, "colours")?;
        Ok(PropsmithSourceMesh(SourceMesh::new(positions, indices, colours)?.up(up)))
    })
}

/// Reads a GLB, glTF, OBJ, PLY or STL file from memory. The buffers, MTLs and textures that it names are looked for
/// among the companions, and nowhere else.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_mesh_from_file(
    file: PropsmithFile,
    companions: *const PropsmithFile,
    companion_count: usize,
    up: PropsmithUp,
    mesh: *mut *mut PropsmithSourceMesh,
) -> PropsmithStatus {
    create(mesh, || {
        let ((name, bytes), up) = (contents(&file)?, axis(up)?);
        let companions = array(companions, companion_count, "companions")?.iter().map(|file| contents(file));
        let companions = companions.collect::<Result<Vec<_>>>()?;
        let named = |name: &str| companions.iter().find(|file| file.0 == name).map(|file| file.1.to_vec());
        Ok(PropsmithSourceMesh(SourceMesh::from_bytes(name, bytes, named)?.up(up)))
    })
}

/// Reads a GLB, glTF, OBJ, PLY or STL file, and the files that it names by relative path.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_mesh_read(
    path: *const c_char,
    up: PropsmithUp,
    mesh: *mut *mut PropsmithSourceMesh,
) -> PropsmithStatus {
    create(mesh, || Ok(PropsmithSourceMesh(SourceMesh::read(text(path, "path")?)?.up(axis(up)?))))
}

/// Writes three doubles: zeros, unless the mesh lies far from the origin. They are then its centre, from which points
/// that go with it, and props made from it, are measured.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_mesh_origin(mesh: *const PropsmithSourceMesh, origin: *mut f64) -> PropsmithStatus {
    guarded(|| {
        Output::at(origin.cast(), "origin")?.set(find(mesh, "mesh")?.0.origin());
        Ok(())
    })
}

/// Copies at least 32 points: three floats a position and, unless they are null, three floats a normal and three sRGB
/// bytes a colour.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_cloud_from_arrays(
    positions: *const f32,
    normals: *const f32,
    colours: *const u8,
    point_count: usize,
    up: PropsmithUp,
    cloud: *mut *mut PropsmithPointCloud,
) -> PropsmithStatus {
    create(cloud, || {
        let (positions, up) = (array(positions.cast(), point_count, "positions")?, axis(up)?);
        let normals = optional_array(normals.cast(), point_count, "normals")?;
        let colours = optional_array(colours.cast(), point_count, "colours")?;
        Ok(PropsmithPointCloud(PointCloud::new(positions, normals, colours)?.up(up)))
    })
}

/// Reads a PLY or XYZ file from memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_cloud_from_file(
    file: PropsmithFile,
    up: PropsmithUp,
    cloud: *mut *mut PropsmithPointCloud,
) -> PropsmithStatus {
    create(cloud, || {
        let (name, bytes) = contents(&file)?;
        Ok(PropsmithPointCloud(PointCloud::from_bytes(name, bytes)?.up(axis(up)?)))
    })
}

/// Reads a PLY or XYZ file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_cloud_read(
    path: *const c_char,
    up: PropsmithUp,
    cloud: *mut *mut PropsmithPointCloud,
) -> PropsmithStatus {
    create(cloud, || Ok(PropsmithPointCloud(PointCloud::read(text(path, "path")?)?.up(axis(up)?))))
}

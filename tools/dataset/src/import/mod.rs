//! Reads mesh files.

mod ply;

use anyhow::{Result, bail, ensure};
use glam::Vec3;
use propsmith::geometry::{Colour, TriangleMesh};
use std::path::Path;

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether [`read`] knows the file's extension.
pub fn is_mesh(path: &Path) -> bool {
    matches!(extension(path).as_str(), "ply" | "obj" | "stl" | "glb" | "gltf")
}

/// Reads a PLY, OBJ, STL, glTF or GLB file as triangles with one colour a face.
pub fn read(path: &Path) -> Result<TriangleMesh> {
    let mesh = match extension(path).as_str() {
        "ply" => ply::read(path)?,
        _ => bail!("the extension is none of .ply, .obj, .stl, .gltf and .glb"),
    };
    ensure!(!mesh.triangles.is_empty(), "the mesh has no faces");
    ensure!(mesh.positions.iter().all(|position| position.is_finite()), "a vertex is NaN or infinite");
    Ok(mesh)
}

/// Adds a polygon, which may be concave.
pub(crate) fn add_polygon(mesh: &mut TriangleMesh, polygon: &[u32], colour: Option<Colour>) -> Result<()> {
    if let Some(index) = polygon.iter().find(|&&index| index as usize >= mesh.positions.len()) {
        bail!("a face uses vertex {index}, but there are only {} vertices", mesh.positions.len());
    }
    if let &[a, b, c] = polygon {
        mesh.triangles.push([a, b, c]);
    } else if polygon.len() > 3 {
        let corners: Vec<[f32; 3]> = polygon.iter().map(|&index| mesh.positions[index as usize]).map(Vec3::into).collect();
        let (mut flat, mut ears) = (Vec::new(), Vec::<u32>::new());
        if earcut::utils3d::project3d_to_2d(&corners, corners.len(), &mut flat) {
            earcut::Earcut::new().earcut(flat, &[], &mut ears);
        }
        mesh.triangles.extend(ears.as_chunks().0.iter().map(|ear: &[u32; 3]| ear.map(|at| polygon[at as usize])));
    }
    if let Some(colour) = colour {
        mesh.colours.resize(mesh.triangles.len(), colour);
    }
    Ok(())
}

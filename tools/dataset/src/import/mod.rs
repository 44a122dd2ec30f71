//! Reads mesh files.

mod gltf;
mod obj;
mod ply;
mod stl;

use anyhow::{Result, bail, ensure};
use glam::{UVec2, Vec2, Vec3};
use propsmith::geometry::{Colour, TriangleMesh};
use std::path::Path;

const BOM: &[u8] = "\u{feff}".as_bytes();
/// The colour of faces that their file gives none.
pub const UNPAINTED: Colour = [176; 3];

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
        "glb" | "gltf" => gltf::read(path)?,
        "obj" => obj::read(path)?,
        "ply" => ply::read(path)?,
        "stl" => stl::read(path)?,
        _ => bail!("the extension is none of .ply, .obj, .stl, .gltf and .glb"),
    };
    ensure!(!mesh.triangles.is_empty(), "the mesh has no faces");
    ensure!(mesh.positions.iter().all(|position| position.is_finite()), "a vertex is NaN or infinite");
    let size = mesh.bounds().size().max_element();
    ensure!((1e-20..1e20).contains(&size), "the mesh's longest side is {size}");
    Ok(mesh)
}

/// Adds a polygon, which may be concave.
fn add_polygon(mesh: &mut TriangleMesh, polygon: &[u32], colour: Option<Colour>) -> Result<()> {
    if let Some(index) = polygon.iter().find(|&&index| index as usize >= mesh.positions.len()) {
        bail!("a face uses vertex {index}, but there are only {} vertices", mesh.positions.len());
    }
    let earlier_faces = mesh.triangles.len();
    if let &[a, b, c] = polygon {
        mesh.triangles.push([a, b, c]);
    } else if polygon.len() > 3 {
        let corners: Vec<[f32; 3]> =
            polygon.iter().map(|&index| mesh.positions[index as usize]).map(Vec3::into).collect();
        let (mut flat, mut ears) = (Vec::new(), Vec::<u32>::new());
        if earcut::utils3d::project3d_to_2d(&corners, corners.len(), &mut flat) {
            earcut::Earcut::new().earcut(flat, &[], &mut ears);
        }
        mesh.triangles.extend(ears.as_chunks().0.iter().map(|ear: &[u32; 3]| ear.map(|at| polygon[at as usize])));
    }
    // A mesh has a colour for every face or for none.
    if colour.is_some() || !mesh.colours.is_empty() {
        mesh.colours.resize(earlier_faces, UNPAINTED);
        mesh.colours.resize(mesh.triangles.len(), colour.unwrap_or(UNPAINTED));
    }
    Ok(())
}

fn from_linear(colour: Vec3) -> Colour {
    colour.to_array().map(|channel| {
        let encoded = if channel <= 0.003_130_8 { channel * 12.92 } else { 1.055 * channel.powf(1.0 / 2.4) - 0.055 };
        (encoded * 255.0).round() as u8
    })
}

/// The texel at `uv`, with v running down and the texture repeating.
fn texel(texture: &image::RgbImage, uv: Vec2) -> Colour {
    let size = UVec2::from(texture.dimensions());
    let at = (uv.fract_gl() * size.as_vec2()).as_uvec2().min(size.saturating_sub(UVec2::ONE));
    texture.get_pixel_checked(at.x, at.y).map_or(UNPAINTED, |pixel| pixel.0)
}

//! Wavefront OBJ, with colours from vertices or from MTL. A missing MTL or texture only loses its colours.

use super::{BOM, add_polygon, from_linear, texel};
use anyhow::{Context, Result};
use glam::{Vec2, Vec3};
use propsmith::geometry::TriangleMesh;
use std::path::Path;

/// Names and comments in these files come in any encoding, and nothing here depends on them.
fn text(path: &Path) -> std::io::Result<std::io::Cursor<String>> {
    let bytes = std::fs::read(path)?;
    Ok(std::io::Cursor::new(String::from_utf8_lossy(bytes.strip_prefix(BOM).unwrap_or(&bytes)).into_owned()))
}

pub fn read(path: &Path) -> Result<TriangleMesh> {
    let options = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (models, materials) = tobj::load_obj_buf(&mut text(path)?, &options, |library| {
        tobj::load_mtl_buf(&mut text(&path.with_file_name(library)).map_err(|_| tobj::LoadError::OpenFileFailed)?)
    })
    .context("it is not a valid OBJ file")?;
    let materials = materials.unwrap_or_default();
    let texture_of = |material: &tobj::Material| {
        Some(image::open(path.with_file_name(material.diffuse_texture.as_ref()?.replace('\\', "/"))).ok()?.into_rgb8())
    };
    let textures: Vec<_> = materials.iter().map(texture_of).collect();

    let mut mesh = TriangleMesh::default();
    for tobj::Model { mesh: part, .. } in models {
        let first = mesh.positions.len() as u32;
        mesh.positions.extend(part.positions.chunks_exact(3).map(Vec3::from_slice));
        let texture = part.material_id.and_then(|id| textures.get(id)?.as_ref());
        let diffuse = part.material_id.and_then(|id| materials.get(id)?.diffuse).map(|kd| from_linear(kd.into()));
        let (mut start, mut arities) = (0, part.face_arities.iter());
        while start < part.indices.len() {
            let corners = start..start + arities.next().map_or(3, |&arity| arity as usize);
            start = corners.end;
            let textured = texture.zip(part.texcoord_indices.get(corners.clone())).map(|(texture, uvs)| {
                let sum: Vec2 = uvs.iter().map(|&uv| Vec2::from_slice(&part.texcoords[2 * uv as usize..])).sum();
                texel(texture, sum / uvs.len() as f32 * Vec2::new(1.0, -1.0))
            });
            let painted = part.vertex_color.as_chunks::<3>().0.get(part.indices[corners.start] as usize);
            let painted = painted.map(|colour| colour.map(|channel| (channel * 255.0).round() as u8));
            let polygon: Vec<u32> = part.indices[corners].iter().map(|index| first + index).collect();
            add_polygon(&mut mesh, &polygon, textured.or(painted).or(diffuse))?;
        }
    }
    Ok(mesh)
}

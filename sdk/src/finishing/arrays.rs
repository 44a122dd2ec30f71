//! A level's vertex and index arrays, in the order that a GPU draws fastest.

use super::PALETTE_SIZE;
use crate::geometry::{Colour, TriangleMesh, corner_normals};
use crate::placement::Placement;
use crate::{Error, Mesh, Result, Settings};
use glam::{Vec2, Vec3};
use optimesh::{overdrawoptimizer, vcacheoptimizer};
use std::collections::HashMap;

/// At 0, the overdraw sort cuts only where the cache is cold anyway. Even at 1, its other cuts can add 4% to the misses.
const OVERDRAW_THRESHOLD: f32 = 0.0;
/// In a lightmap of this many texels a side, charts are four texels apart.
const LIGHTMAP_TEXELS: u32 = 256;

/// The colours that all levels share.
pub struct Palette {
    pub entries: Vec<Colour>,
    linear: Vec<[f32; 3]>,
}

impl Palette {
    pub fn of<'a>(colours: impl Iterator<Item = &'a Colour>) -> Self {
        let mut entries = Vec::new();
        for colour in colours {
            if !entries.contains(colour) {
                entries.push(*colour);
            }
        }
        entries.resize(PALETTE_SIZE, entries[entries.len() - 1]);
        let decode = |channel: u8| match f32::from(channel) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => libm::powf((light + 0.055) / 1.055, 2.4),
        };
        Self { linear: entries.iter().map(|colour| colour.map(decode)).collect(), entries }
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    lightmap: Vec2,
    entry: u32,
}

/// The n-gons that a surface's triangles were cut from, in order, with a unit normal for each.
pub struct Facets<'a> {
    pub faces: &'a [Vec<u32>],
    pub normals: Vec<Vec3>,
}

pub fn arrays(
    surface: &TriangleMesh,
    facets: Option<Facets>,
    placement: Placement,
    palette: &Palette,
    settings: &Settings,
) -> Result<Mesh> {
    let lightmap = if settings.lightmap_uvs { unwrap(surface)? } else { vec![Vec2::ZERO; 3 * surface.triangles.len()] };
    let (mut vertices, mut numbers, mut indices) = (Vec::new(), HashMap::new(), Vec::new());
    let flat = |Facets { faces, normals }: &Facets| {
        faces.iter().zip(normals).flat_map(|(face, &normal)| std::iter::repeat_n([normal; 3], face.len() - 2)).collect()
    };
    for (face, normals) in facets.as_ref().map_or_else(|| corner_normals(surface), flat).into_iter().enumerate() {
        let entry = palette.entries.iter().position(|entry| *entry == surface.colours[face]).unwrap_or(0) as u32;
        for (corner, (position, normal)) in surface.corners(face).into_iter().zip(normals).enumerate() {
            // Adding zero turns -0 into 0.
            let vertex = Vertex { position, normal: normal + 0.0, lightmap: lightmap[3 * face + corner], entry };
            indices.push(*numbers.entry(bytemuck::cast::<_, [u32; 9]>(vertex)).or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() as u32 - 1
            }));
        }
    }
    let (mut mesh, mut first) = (Mesh::default(), 0);
    for face in facets.iter().flat_map(|facets| facets.faces) {
        let own = &surface.triangles.as_flattened()[first..][..3 * (face.len() - 2)];
        mesh.polygon_corners.extend(
            face.iter().map(|vertex| indices[first + own.iter().position(|other| other == vertex).unwrap_or(0)]),
        );
        mesh.polygon_sizes.push(face.len() as u32);
        first += own.len();
    }
    let mut cached = indices.clone();
    vcacheoptimizer::optimize_vertex_cache(&mut cached, &indices, vertices.len());
    let (floats, stride) = (bytemuck::cast_slice(&vertices), size_of::<Vertex>());
    overdrawoptimizer::optimize_overdraw(&mut indices, &cached, floats, vertices.len(), stride, OVERDRAW_THRESHOLD);

    mesh.indices = indices;
    for Vertex { position, normal, lightmap, entry } in vertices {
        mesh.positions.push(placement.place(position).into());
        mesh.normals.push(normal.into());
        mesh.colours.push(palette.linear[entry as usize]);
        mesh.uvs.push([(entry as f32 + 0.5) / PALETTE_SIZE as f32, 0.5]);
        mesh.lightmap_uvs.extend(settings.lightmap_uvs.then_some(lightmap.to_array()));
        mesh.tangents.extend(settings.tangents.then(|| tangent(normal)));
    }
    mesh.order_for_fetching();
    Ok(mesh)
}

/// Palette UVs have no direction, so tangents run level around the prop, and along +X on top and below.
fn tangent(normal: Vec3) -> [f32; 4] {
    let level = if normal.y.abs() < 0.99 { Vec3::Y.cross(normal) } else { Vec3::X.reject_from_normalized(normal) };
    level.normalize().extend(1.0).into()
}

/// A lightmap UV for each corner of each face.
fn unwrap(surface: &TriangleMesh) -> Result<Vec<Vec2>> {
    let input = uvunwrap::MeshInput::new(bytemuck::cast_slice(&surface.positions), surface.triangles.as_flattened());
    // Very many charts need a larger page for their padding alone.
    for page_size in [1, 2, 4, 8].map(|factor| factor * LIGHTMAP_TEXELS) {
        let options = uvunwrap::Options { density: uvunwrap::Density::Auto { page_size }, ..Default::default() };
        let atlas = uvunwrap::generate(&[input], &options).map_err(|cause| Error::Lightmap(cause.to_string()))?;
        if atlas.page_count == 1 {
            // The page may be cropped. Scaling both axes alike keeps texels square.
            let (scale, mesh) =
                (Vec2::new(atlas.width as f32, atlas.height as f32) / page_size as f32, &atlas.meshes[0]);
            return Ok(mesh
                .indices
                .iter()
                .map(|&index| Vec2::from(mesh.vertices[index as usize].uv) * scale)
                .collect());
        }
    }
    Err(Error::Lightmap("the mesh has too many charts for one page; allow fewer triangles".into()))
}

//! glTF and GLB: the default scene's triangles in world space, coloured by material, texture and vertex.

use super::{BOM, add_polygon, from_linear, texel};
use anyhow::{Context, Result, bail, ensure};
use glam::{Mat4, Vec2, Vec3};
use gltf::mesh::Mode;
use propsmith::geometry::TriangleMesh;
use std::path::Path;

pub fn read(path: &Path) -> Result<TriangleMesh> {
    let bytes = std::fs::read(path)?;
    let gltf::Gltf { document, blob } = gltf::Gltf::from_slice(bytes.strip_prefix(BOM).unwrap_or(&bytes))?;
    let buffers = gltf::import_buffers(&document, path.parent(), blob).context("cannot read its buffers")?;
    let decode = |image: gltf::Image| {
        let data = gltf::image::Data::from_source(image.source(), path.parent(), &buffers).ok()?;
        let stride = data.pixels.len().checked_div(data.width as usize * data.height as usize)?;
        let channels = match data.format {
            gltf::image::Format::R8 | gltf::image::Format::R8G8 => [0; 3],
            gltf::image::Format::R16 | gltf::image::Format::R16G16 => [1; 3],
            gltf::image::Format::R16G16B16 | gltf::image::Format::R16G16B16A16 => [1, 3, 5],
            _ => [0, 1, 2],
        };
        let pixels = data.pixels.chunks_exact(stride).flat_map(|pixel| channels.map(|at| pixel[at]));
        image::RgbImage::from_raw(data.width, data.height, pixels.collect())
    };
    let textures: Vec<_> = document.images().map(decode).collect();

    let scene = document.default_scene().or_else(|| document.scenes().next()).context("it has no scene")?;
    let mut pending: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    let (mut mesh, mut visited) = (TriangleMesh::default(), vec![false; document.nodes().len()]);
    while let Some((node, parent)) = pending.pop() {
        ensure!(!std::mem::replace(&mut visited[node.index()], true), "node {} has two parents", node.index());
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        pending.extend(node.children().map(|child| (child, transform)));
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            add_primitive(&mut mesh, &primitive, transform, &buffers, &textures)?;
        }
    }
    Ok(mesh)
}

fn add_primitive(
    mesh: &mut TriangleMesh,
    primitive: &gltf::Primitive,
    transform: Mat4,
    buffers: &[gltf::buffer::Data],
    textures: &[Option<image::RgbImage>],
) -> Result<()> {
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
    let is_float_vec3 = |accessor: gltf::Accessor| accessor.size() == 12 && accessor.count() > 0;
    ensure!(primitive.get(&gltf::Semantic::Positions).is_some_and(is_float_vec3), "positions must be float VEC3");
    let first = mesh.positions.len();
    let positions = reader.read_positions().context("a primitive's positions lie outside their buffer")?;
    mesh.positions.extend(positions.map(|position| transform.transform_point3(position.into())));
    let count = (mesh.positions.len() - first) as u32;
    let indices: Vec<u32> = match primitive.indices() {
        Some(_) => {
            reader.read_indices().context("a primitive's indices lie outside their buffer")?.into_u32().collect()
        }
        None => (0..count).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index >= count) {
        bail!("a face uses vertex {index}, but its primitive has only {count} vertices");
    }
    let windows = indices.windows(3);
    let triangles: Vec<[u32; 3]> = match primitive.mode() {
        Mode::Triangles => indices.as_chunks().0.to_vec(),
        Mode::TriangleStrip => windows.enumerate().map(|(at, w)| [w[0], w[1 + at % 2], w[2 - at % 2]]).collect(),
        Mode::TriangleFan => windows.map(|w| [indices[0], w[1], w[2]]).collect(),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
    };

    let material = primitive.material().pbr_metallic_roughness();
    let texture = material.base_color_texture().and_then(|info| {
        let uvs: Vec<Vec2> = reader.read_tex_coords(info.tex_coord())?.into_f32().map(Vec2::from).collect();
        Some((textures[info.texture().source().index()].as_ref()?, uvs))
    });
    let paints: Vec<Vec3> = reader.read_colors(0).into_iter().flat_map(|c| c.into_rgb_f32().map(Vec3::from)).collect();
    let is_coloured = primitive.material().index().is_some() || !paints.is_empty();
    for mut triangle in triangles {
        let paint = paints.get(triangle[0] as usize).unwrap_or(&Vec3::ONE);
        let mut colour = from_linear(Vec3::from_slice(&material.base_color_factor()) * paint);
        if let Some((texture, uvs)) = &texture {
            let texel = texel(texture, triangle.iter().filter_map(|&v| uvs.get(v as usize)).sum::<Vec2>() / 3.0);
            // sRGB is nearly a power law, so products can be taken without leaving it.
            colour = std::array::from_fn(|at| (u32::from(colour[at]) * u32::from(texel[at]) / 255) as u8);
        }
        if transform.determinant() < 0.0 {
            triangle.swap(1, 2);
        }
        add_polygon(mesh, &triangle.map(|vertex| first as u32 + vertex), is_coloured.then_some(colour))?;
    }
    Ok(())
}

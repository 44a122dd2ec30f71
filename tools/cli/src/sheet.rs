//! Lit contact sheets, drawn on the CPU.

use anyhow::Result;
use glam::Vec3;
use propsmith::geometry::{DepthImage, TriangleMesh, UNPAINTED, corner_normals};
use rayon::prelude::*;

/// Each pixel averages this many samples along each side.
const SUPERSAMPLING: usize = 2;
const BACKGROUND: Vec3 = Vec3::new(244.0, 243.0, 240.0);

/// A PNG with one tile of `tile` pixels for each of `count` meshes, in rows of `columns`.
pub fn contact_sheet(
    count: usize,
    load: impl Fn(usize) -> Result<TriangleMesh> + Sync,
    columns: usize,
    tile: usize,
) -> Result<Vec<u8>> {
    let (width, height) = (columns * tile, count.div_ceil(columns) * tile);
    let mut pixels = vec![BACKGROUND.to_array().map(|channel| channel as u8); width * height];
    let margin = tile / 16;
    let inner = tile - 2 * margin;
    let tiles = (0..count).into_par_iter().map(|index| Ok(draw(load(index)?, inner))).collect::<Result<Vec<_>>>()?;
    for (index, drawn) in tiles.iter().enumerate() {
        let corner = (index / columns * tile + margin) * width + index % columns * tile + margin;
        for (row, line) in drawn.chunks(inner).enumerate() {
            pixels[corner + row * width..][..inner].copy_from_slice(line);
        }
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(pixels.as_flattened())?;
    Ok(file)
}

fn draw(mut mesh: TriangleMesh, size: usize) -> Vec<[u8; 3]> {
    const SHADOW_BIAS: f32 = 0.012;
    mesh.normalise(1.0);
    let mesh = &mesh.welded();
    let normals = corner_normals(mesh);
    let (viewer, sun) = (Vec3::new(0.62, 0.46, 0.8).normalize(), Vec3::new(0.15, 0.8, 0.55).normalize());
    let image = DepthImage::render(mesh, viewer, size * SUPERSAMPLING);
    let shadows = DepthImage::render(mesh, sun, 512);
    let shade = |pixel: usize| {
        if image.heights[pixel] == f32::NEG_INFINITY {
            return BACKGROUND;
        }
        let face = image.faces[pixel] as usize;
        let (point, flat) = (image.unproject(pixel), mesh.area_normal(face));
        let [a, b, c] = mesh.corners(face).map(|corner| corner - point);
        let shares = [b.cross(c), c.cross(a), a.cross(b)].map(Vec3::length);
        let smooth: Vec3 = normals[face].iter().zip(shares).map(|(normal, share)| normal * share).sum();
        let normal = smooth.normalize_or(viewer) * flat.dot(viewer).signum();
        let clearances = shadows.clearances(point + normal * SHADOW_BIAS);
        let sunlit = clearances.iter().filter(|&&gap| gap > 0.0).count() as f32 / 4.0;
        let sky = 0.26 + 0.1 * normal.y + 0.2 * normal.dot(viewer);
        let light = sky + 0.68 * normal.dot(sun).max(0.0) * (0.35 + 0.65 * sunlit);
        Vec3::from(mesh.colours.get(face).unwrap_or(&UNPAINTED).map(f32::from)) * light.powf(1.0 / 2.2)
    };
    let average = |pixel: usize| {
        let first = (pixel / size * image.size + pixel % size) * SUPERSAMPLING;
        let samples =
            (0..SUPERSAMPLING.pow(2)).map(|at| shade(first + at / SUPERSAMPLING * image.size + at % SUPERSAMPLING));
        (samples.sum::<Vec3>() / SUPERSAMPLING.pow(2) as f32).to_array().map(|channel| channel as u8)
    };
    (0..size * size).map(average).collect()
}

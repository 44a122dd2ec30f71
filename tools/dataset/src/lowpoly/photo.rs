//! Pictures of meshes, to condition on.

use glam::Vec3;
use propsmith::geometry::{DepthImage, TriangleMesh, UNPAINTED};
use propsmith_kernels::noise::Random;
use std::f32::consts::PI;

/// RGBA pixels of a square picture on a transparent background, with a random view, lens and light.
pub fn photograph(mesh: &TriangleMesh, side: usize, random: &mut Random) -> Vec<u8> {
    let direction = |turn: f32, rise: f32| Vec3::new(turn.sin() * rise.cos(), rise.sin(), turn.cos() * rise.cos());
    // People mostly picture a thing from the front.
    let turn = if random.chance(0.85) { random.range(-1.2, 1.2) } else { random.range(-PI, PI) };
    let (viewer, sun) =
        (direction(turn, random.range(0.0, 0.65)), direction(turn + random.range(-1.2, 1.2), random.range(0.4, 1.2)));
    let (closeness, ambient) = (random.range(-0.3, 0.5).max(0.0), random.range(0.3, 0.7));
    let mut seen = mesh.clone();
    seen.normalise(1.0);
    seen.positions.iter_mut().for_each(|point| *point /= 1.0 - closeness * point.dot(viewer));
    let (image, is_grey) = (DepthImage::render(&seen, viewer, side), random.chance(0.25));
    let shade = |face: usize| {
        let normal = mesh.area_normal(face).normalize_or_zero();
        let light = ambient + (1.0 - ambient) * (normal * normal.dot(viewer).signum()).dot(sun).max(0.0);
        let colour = mesh.colours.get(face).filter(|_| !is_grey).unwrap_or(&UNPAINTED);
        (Vec3::from(colour.map(f32::from)) * light).extend(255.0).to_array().map(|channel| channel as u8)
    };
    let shades: Vec<[u8; 4]> = (0..mesh.triangles.len()).map(shade).collect();
    let pixel = |(height, &face): (&f32, &u32)| if height.is_finite() { shades[face as usize] } else { [0; 4] };
    image.heights.iter().zip(&image.faces).flat_map(pixel).collect()
}

//! Rocks.

use super::paint::{STONE, paint};
use super::parts::Parts;
use glam::{Vec3, vec3};
use propsmith::geometry::Colour;
use propsmith_kernels::noise::Random;
use std::f32::consts::TAU;

pub fn rock(parts: &mut Parts, random: &mut Random) {
    let colour = paint(random, STONE);
    let radii = vec3(random.range(0.55, 1.0), random.range(-1.2, 0.9).exp(), random.range(0.45, 1.0));
    boulder(parts, random, Vec3::Y * radii.y * 0.3, radii, colour);
    for _ in 0..random.pick(&[0, 0, 0, 1, 1, 2]) {
        let (sin, cos) = random.range(0.0, TAU).sin_cos();
        let small = radii * random.range(0.4, 0.65);
        boulder(parts, random, radii * vec3(sin, 0.0, cos) * 0.75 + Vec3::Y * small.y * 0.3, small, colour);
    }
}

/// The hull of points that lie evenly in all directions, or else on the ground.
pub fn boulder(parts: &mut Parts, random: &mut Random, centre: Vec3, radii: Vec3, colour: Colour) {
    // Low-poly corners that barely stand out would sink into the hull on the lattice.
    let (density, [near, far]) = if parts.coarse.is_some() { (1, [1.0, 1.04]) } else { (2, [0.75, 1.25]) };
    let (count, phase) = (density * (9 + random.below(7)), random.range(0.0, TAU));
    let corner = |index: usize| {
        let y = 1.0 - (2 * index + 1) as f32 / count as f32;
        let (sin, cos) = (phase + index as f32 * 2.4 + random.range(-0.3, 0.3)).sin_cos();
        centre + radii * (vec3(sin, 0.0, cos) * (1.0 - y * y).sqrt() + Vec3::Y * y) * random.range(near, far)
    };
    parts.hull(&Vec::from_iter((0..count).map(corner).map(|point| point.with_y(point.y.max(0.0)))), colour);
}

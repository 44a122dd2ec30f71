//! Rocks.

use super::paint::{STONE, paint};
use super::parts::Parts;
use crate::lowpoly::solids;
use glam::{Vec3, vec3};
use propsmith::geometry::Colour;
use propsmith_kernels::noise::Random;
use std::f32::consts::TAU;

pub fn rock(parts: &mut Parts, random: &mut Random) {
    let colour = paint(random, STONE);
    let radii = vec3(random.range(0.55, 1.0), random.range(-1.2, 0.9).exp(), random.range(0.45, 1.0));
    let grounded = |parts: &mut Parts| {
        boulder(parts, random, Vec3::Y * radii.y * 0.4, radii, colour);
        for _ in 0..random.pick(&[0, 0, 0, 1, 1, 2]) {
            let (sin, cos) = random.range(0.0, TAU).sin_cos();
            let small = radii * random.range(0.4, 0.65);
            boulder(parts, random, radii * vec3(sin, 0.0, cos) * 0.75 + Vec3::Y * small.y * 0.3, small, colour);
        }
    };
    parts.moved(|point| point.with_y(point.y.max(0.0)), grounded);
}

/// A ball pared down by planes that face evenly in all directions.
pub fn boulder(parts: &mut Parts, random: &mut Random, centre: Vec3, radii: Vec3, colour: Colour) {
    let (count, phase) = (9 + random.below(7), random.range(0.0, TAU));
    let facet = |index: usize| {
        let y = 1.0 - (2 * index + 1) as f32 / count as f32;
        let (sin, cos) = (phase + index as f32 * 2.4 + random.range(-0.3, 0.3)).sin_cos();
        (vec3(sin, 0.0, cos) * (1.0 - y * y).sqrt() + Vec3::Y * y) / random.range(0.7, 1.0)
    };
    let facets: Vec<Vec3> = (0..count).map(facet).collect();
    let pare = |point: Vec3| centre + radii * point / facets.iter().map(|facet| facet.dot(point)).fold(0.4, f32::max);
    if parts.coarse.is_some() {
        let corners: Vec<Vec3> =
            facets.iter().map(|facet| centre + radii * facet.normalize() * 0.9 + radii * facet * 0.1).collect();
        return parts.solids.extend(solids::hull(&corners, corners.len(), colour));
    }
    parts.moved(pare, |parts| parts.ellipsoid(Vec3::ZERO, Vec3::ONE, 56, colour));
}

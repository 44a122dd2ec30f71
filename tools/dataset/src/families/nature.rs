//! Rocks and trees.

use super::paint::{BARK, LEAVES, STONE, paint};
use super::parts::{Parts, ROUND};
use crate::lowpoly::solids;
use glam::{Vec3, vec3};
use propsmith::geometry::Colour;
use propsmith_kernels::noise::Random;
use std::f32::consts::TAU;

pub fn rock(parts: &mut Parts, random: &mut Random) {
    let colour = paint(random, STONE);
    let radii = vec3(random.range(0.7, 1.0), random.range(-1.0, 0.75).exp(), random.range(0.55, 1.0));
    let grounded = |parts: &mut Parts| {
        boulder(parts, random, Vec3::Y * radii.y * 0.4, radii, colour);
        for _ in 0..random.pick(&[0, 0, 1, 2, 3]) {
            let (sin, cos) = random.range(0.0, TAU).sin_cos();
            let small = radii * random.range(0.4, 0.65);
            boulder(parts, random, radii * vec3(sin, 0.0, cos) * 0.75 + Vec3::Y * small.y * 0.3, small, colour);
        }
    };
    parts.moved(|point| point.with_y(point.y.max(0.0)), grounded);
}

/// A ball pared down by planes that face evenly in all directions.
fn boulder(parts: &mut Parts, random: &mut Random, centre: Vec3, radii: Vec3, colour: Colour) {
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

fn crown(parts: &mut Parts, random: &mut Random, centre: Vec3, radius: f32, colour: Colour) {
    match parts.coarse {
        Some(_) => boulder(parts, random, centre, Vec3::splat(radius * 1.1), colour),
        None => parts.ellipsoid(centre, Vec3::splat(radius), 16, colour),
    }
}

pub fn tree(parts: &mut Parts, random: &mut Random) {
    let (bark, leaves) = (paint(random, BARK), paint(random, LEAVES));
    let (trunk, clear) = (random.range(0.028, 0.07), random.range(0.14, 0.45));
    let profile = [(0.0, trunk * random.range(1.2, 1.7)), (0.08, trunk * 1.1), (0.6, trunk * 0.7)];
    parts.lathe(&profile, 12, bark);
    match random.below(8) {
        7 => {
            let (phase, limbs) = (random.range(0.0, TAU), 3 + random.below(3));
            parts.bar(Vec3::Y * 0.58, Vec3::Y, [trunk * 0.7, 0.016], 8, bark);
            for limb in 0..limbs {
                let (sin, cos) = (phase + 2.4 * limb as f32).sin_cos();
                let fork = Vec3::Y * (0.35 + 0.35 * limb as f32 / limbs as f32);
                let elbow = fork + vec3(sin, 0.7, cos) * random.range(0.1, 0.18);
                let tip = elbow + vec3(sin * 0.4, 1.0, cos * 0.4) * random.range(0.1, 0.2);
                parts.bar(fork, elbow, [trunk * 0.6, trunk.max(0.04) * 0.5], 8, bark);
                parts.bar(elbow.lerp(fork, 0.1), tip, [trunk.max(0.04) * 0.5, 0.015], 8, bark);
            }
        }
        0..=2 => {
            let (tiers, radius, bottom) = (2 + random.below(3), random.range(0.13, 0.36), clear * 0.8);
            let pitch = (1.0 - bottom) / (tiers as f32 + 0.6);
            for tier in 0..tiers {
                let (y, width) = (bottom + pitch * tier as f32, radius * (1.0 - 0.65 * tier as f32 / tiers as f32));
                let tip = if tier + 1 == tiers { 0.012 } else { width * 0.22 };
                parts.lathe(&[(y, width), (y + pitch * 1.6, tip)], ROUND, leaves);
            }
        }
        3 | 4 => {
            let (radius, half) = (random.range(0.13, 0.4), (1.0 - clear) / 2.0);
            boulder(parts, random, Vec3::Y * (clear + half), vec3(radius, half, radius), leaves);
        }
        _ => {
            let (radius, clumps, phase) = (random.range(0.17, 0.27), 2 + random.below(3), random.range(0.0, TAU));
            crown(parts, random, Vec3::Y * (1.0 - radius * 1.1), radius * 1.1, leaves);
            for clump in 0..clumps {
                let (sin, cos) = (phase + TAU * clump as f32 / clumps as f32).sin_cos();
                let centre = vec3(sin, 0.0, cos) * radius * random.range(0.7, 1.0) + Vec3::Y * random.range(0.52, 0.66);
                let size = radius * random.range(0.7, 0.9);
                crown(parts, random, centre, size, leaves);
                parts.bar(Vec3::Y * clear, centre, [trunk * 0.7, trunk * 0.5], 8, bark);
            }
        }
    }
}

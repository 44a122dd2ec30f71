//! Table, floor and street lamps.

use super::paint::{CERAMIC, GLOW, METAL, SHADE, WOOD, paint};
use super::parts::{Parts, ROUND};
use glam::{Vec3, vec3};
use propsmith_kernels::noise::Random;
use std::f32::consts::PI;

pub fn lamp(parts: &mut Parts, random: &mut Random) {
    match random.below(10) {
        0..=3 => table_lamp(parts, random),
        4 | 5 => floor_lamp(parts, random),
        6 => lantern(parts, random),
        7 => armed_street_lamp(parts, random),
        _ => street_lamp(parts, random),
    }
}

/// A shade from `bottom` up to y = 1.
fn shade(parts: &mut Parts, random: &mut Random, bottom: f32, radius: f32) {
    let colour = paint(random, SHADE);
    if random.chance(0.15) {
        let dome = (0..=6).map(|step| (step as f32 * PI / 12.5).sin_cos());
        let profile: Vec<_> = dome.map(|(sin, cos)| (bottom + (1.0 - bottom) * sin, radius * cos)).collect();
        parts.lathe(&profile, ROUND, colour);
    } else {
        let top = radius * random.pick(&[0.45, 0.55, 0.65, 0.75, 1.0]);
        parts.lathe(&[(bottom, radius), (1.0, top)], random.pick(&[4, ROUND, ROUND, ROUND, ROUND]), colour);
    }
}

fn table_lamp(parts: &mut Parts, random: &mut Random) {
    let (bottom, radius) = (random.range(0.42, 0.7), random.range(0.2, 0.44));
    let material = random.pick(&[METAL, WOOD, CERAMIC]);
    let (colour, stem, foot) = (paint(random, material), random.range(0.024, 0.04), radius * random.range(0.5, 0.7));
    shade(parts, random, bottom, radius);
    parts.lathe(&[(0.0, foot), (0.04, foot), (random.range(0.045, 0.12), stem), (bottom + 0.02, stem)], ROUND, colour);
    if random.chance(0.45) {
        let half = bottom * random.range(0.28, 0.4);
        parts.ellipsoid(Vec3::Y * (half + 0.02), vec3(foot, half, foot), ROUND, colour);
    }
}

fn floor_lamp(parts: &mut Parts, random: &mut Random) {
    let (bottom, radius) = (random.range(0.72, 0.82), random.range(0.13, 0.19));
    let material = random.pick(&[METAL, WOOD]);
    let (colour, stem, foot) = (paint(random, material), random.range(0.015, 0.024), random.range(0.1, 0.14));
    shade(parts, random, bottom, radius);
    parts.lathe(&[(0.0, foot), (0.028, foot), (random.range(0.03, 0.07), stem), (bottom + 0.02, stem)], ROUND, colour);
}

fn street_lamp(parts: &mut Parts, random: &mut Random) {
    let (iron, glow) = (paint(random, &METAL[..2]), paint(random, GLOW));
    let (stem, plinth, foot) = (random.range(0.018, 0.028), random.range(0.08, 0.2), random.range(0.05, 0.08));
    let (head, radius, sides) = (random.range(0.72, 0.8), random.range(0.075, 0.11), random.pick(&[4, 6, ROUND]));
    parts.lathe(
        &[(0.0, foot), (plinth, foot * 0.7), (plinth + 0.04, stem), (head - 0.03, stem), (head, radius * 0.7)],
        sides,
        iron,
    );
    if random.chance(0.3) {
        parts.ellipsoid(Vec3::Y * (head + radius * 0.8), Vec3::splat(radius * 1.1), ROUND, glow);
    } else {
        parts.lathe(&[(head, radius * 0.6), (0.91, radius)], sides, glow);
        parts.lathe(&[(0.91, radius * 1.3), (0.93, radius * 1.3), (1.0, 0.015)], sides, iron);
    }
}

fn lantern(parts: &mut Parts, random: &mut Random) {
    let (iron, glow) = (paint(random, METAL), paint(random, GLOW));
    let (half, floor, eaves) = (random.range(0.18, 0.3), random.range(0.08, 0.14), random.range(0.62, 0.75));
    parts.lathe(&[(0.0, half + 0.03), (floor, half + 0.03)], 4, iron);
    parts.lathe(&[(floor, half - 0.03), (eaves, half - 0.03)], 4, glow);
    parts.at_corners(|p| p.block([half - 0.07, floor, half - 0.07], [half, eaves, half], iron));
    parts.lathe(&[(eaves, half + 0.05), (eaves + 0.05, half + 0.05), (0.92, 0.06), (1.0, 0.06)], 4, iron);
}

/// One arm reaches forwards, or one to each side.
fn armed_street_lamp(parts: &mut Parts, random: &mut Random) {
    let (iron, glow) = (paint(random, &METAL[..3]), paint(random, GLOW));
    let (stem, reach, rise) = (random.range(0.018, 0.026), random.range(0.16, 0.3), random.range(0.0, 0.1));
    let (foot, knee) = (random.range(0.04, 0.07), Vec3::Y * (0.96 - rise));
    parts.lathe(&[(0.0, foot), (0.08, foot * 0.8), (0.12, stem), (knee.y + stem, stem)], 12, iron);
    let arm = |p: &mut Parts, along: Vec3| {
        let head = along * reach + Vec3::Y * 0.96;
        p.bar(knee, head, [stem * 0.9; 2], 8, iron);
        p.revolve(head, Vec3::Y, &[(-0.04, 0.07), (0.03, 0.03)], 12, iron);
        p.revolve(head, Vec3::Y, &[(-0.09, 0.035), (-0.04, 0.055)], 12, glow);
    };
    if random.chance(0.5) { arm(parts, Vec3::Z) } else { parts.mirrored(|p| arm(p, Vec3::X)) }
}

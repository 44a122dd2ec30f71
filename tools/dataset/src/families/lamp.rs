//! Lamps for rooms, walls, ceilings and streets.

use super::paint::{CERAMIC, GLOW, METAL, PAINTED, SHADE, STONE, WOOD, paint};
use super::parts::{Parts, ROUND};
use glam::{Vec3, vec3};
use propsmith::geometry::Colour;
use propsmith_kernels::noise::Random;
use std::f32::consts::PI;

pub fn lamp(parts: &mut Parts, random: &mut Random) {
    let designs = [
        table_lamp,
        table_lamp,
        table_lamp,
        floor_lamp,
        tripod_lamp,
        desk_lamp,
        desk_lamp,
        arc_lamp,
        lantern,
        stone_lantern,
        wall_lamp,
        chandelier,
        chandelier,
        armed_street_lamp,
        hung_street_lamp,
        street_lamp,
    ];
    random.pick(&designs)(parts, random);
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
    let (bottom, radius) = (random.range(0.36, 0.74), random.range(0.18, 0.56));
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
    let (bottom, radius) = (random.range(0.62, 0.85), random.range(0.11, 0.26));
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
    let (half, floor, eaves) = (random.range(0.15, 0.38), random.range(0.08, 0.16), random.range(0.52, 0.78));
    parts.lathe(&[(0.0, half + 0.03), (floor, half + 0.03)], 4, iron);
    parts.lathe(&[(floor, half - 0.03), (eaves, half - 0.03)], 4, glow);
    parts.at_corners(|p| p.block([half - 0.07, floor, half - 0.07], [half, eaves, half], iron));
    parts.lathe(&[(eaves, half + 0.05), (eaves + 0.05, half + 0.05), (0.92, 0.06), (1.0, 0.06)], 4, iron);
}

/// One arm reaches forwards, or one to each side.
fn armed_street_lamp(parts: &mut Parts, random: &mut Random) {
    let (iron, glow) = (paint(random, &METAL[..3]), paint(random, GLOW));
    let (stem, reach, rise) = (random.range(0.018, 0.026), random.range(0.16, 0.48), random.range(0.0, 0.16));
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

fn tripod_lamp(parts: &mut Parts, random: &mut Random) {
    let (bottom, radius) = (random.range(0.5, 0.76), random.range(0.16, 0.34));
    let (wood, spread) = (paint(random, WOOD), radius * random.range(0.8, 1.4));
    shade(parts, random, bottom, radius);
    parts.around(3, |p| p.bar(Vec3::NEG_Z * spread, vec3(0.0, bottom + 0.03, -0.02), [0.02; 2], 4, wood));
}

fn desk_lamp(parts: &mut Parts, random: &mut Random) {
    let material = random.pick(&[METAL, PAINTED]);
    let (colour, foot) = (paint(random, material), random.range(0.15, 0.25));
    parts.lathe(&[(0.0, foot), (0.05, foot), (0.08, foot * 0.5)], random.pick(&[4, ROUND, ROUND]), colour);
    let elbow = vec3(0.0, random.range(0.4, 0.7), random.range(-0.3, -0.02));
    let head = vec3(0.0, random.range(0.7, 1.0), random.range(0.12, 0.5));
    parts.tube(&[Vec3::Y * 0.04, elbow, head], [random.range(0.02, 0.032); 2], paint(random, METAL));
    let (aim, radius) = (vec3(0.0, -1.0, random.range(0.0, 1.0)).normalize(), random.range(0.13, 0.22));
    parts.revolve(head, aim, &[(-0.06, 0.06), (0.05, 0.07), (0.22, radius)], ROUND, colour);
    parts.revolve(head, aim, &[(0.2, radius * 0.65), (0.27, radius * 0.35)], ROUND, paint(random, GLOW));
}

fn arc_lamp(parts: &mut Parts, random: &mut Random) {
    let (metal, reach, foot) = (paint(random, METAL), random.range(0.3, 0.8), random.range(0.1, 0.16));
    let arc = [(0.02, 0.0), (random.range(0.55, 0.78), 0.0), (0.95, reach * 0.3), (1.0, reach * 0.7), (0.93, reach)];
    parts.lathe(&[(0.0, foot), (random.range(0.04, 0.12), foot)], random.pick(&[4, ROUND]), metal);
    parts.tube(&arc.map(|(y, z)| vec3(0.0, y, z)), [0.018; 2], metal);
    let (radius, drop) = (random.range(0.11, 0.2), random.range(0.13, 0.2));
    let dome = [(-drop, radius), (-drop * 0.35, radius * 0.8), (0.02, radius * 0.25)];
    parts.revolve(vec3(0.0, 0.93, reach), Vec3::Y, &dome, ROUND, paint(random, SHADE));
}

fn stone_lantern(parts: &mut Parts, random: &mut Random) {
    let (stone, sides) = (paint(random, STONE), random.pick(&[4, 4, 6]));
    let (shelf, half, stem) = (random.range(0.22, 0.55), random.range(0.11, 0.2), random.range(0.06, 0.11));
    let (eaves, roof) = (shelf + random.range(0.18, 0.26), half * random.range(1.6, 2.5));
    let post = [(0.0, half * 1.4), (0.07, half * 1.4), (0.11, stem), (shelf - 0.11, stem), (shelf, half * 1.5)];
    parts.lathe(&post, sides, stone);
    parts.lathe(&[(shelf, half), (eaves, half)], sides, paint(random, GLOW));
    parts.lathe(&[(eaves, roof), (eaves + 0.04, roof), (eaves + 0.17, 0.05), (eaves + 0.25, 0.04)], sides, stone);
}

/// A small lantern that hangs from `hook`, and is twice `size` high.
fn hanging_lantern(parts: &mut Parts, hook: Vec3, size: f32, [iron, glow]: [Colour; 2]) {
    parts.revolve(hook, Vec3::Y, &[(-size * 0.7, size * 0.85), (0.01, 0.02)], 4, iron);
    parts.revolve(hook, Vec3::Y, &[(-size * 2.0, size * 0.42), (-size * 0.7, size * 0.65)], 4, glow);
}

fn wall_lamp(parts: &mut Parts, random: &mut Random) {
    let colours @ [iron, _] = [paint(random, METAL), paint(random, GLOW)];
    let (size, plate) = (random.range(0.2, 0.36), random.range(0.45, 0.9));
    let reach = size + random.range(0.15, 0.55);
    parts.block([-0.1, 1.0 - plate, 0.0], [0.1, 1.04, 0.05], iron);
    parts.bar(Vec3::Y * 0.95, vec3(0.0, 0.95, reach + 0.08), [0.028; 2], 4, iron);
    parts.bar(vec3(0.0, 1.1 - plate, 0.03), vec3(0.0, 0.94, (reach - size).max(0.2)), [0.022; 2], 4, iron);
    hanging_lantern(parts, vec3(0.0, 0.93, reach), size, colours);
}

fn hung_street_lamp(parts: &mut Parts, random: &mut Random) {
    let colours @ [iron, _] = [paint(random, &METAL[..2]), paint(random, GLOW)];
    let (stem, size) = (random.range(0.02, 0.034), random.range(0.09, 0.15));
    let reach = size + random.range(0.07, 0.2);
    parts.lathe(&[(0.0, stem * 3.0), (0.1, stem * 2.4), (0.14, stem), (1.0, stem)], 12, iron);
    let arm = |p: &mut Parts| {
        p.bar(Vec3::Y * 0.94, vec3(0.0, 0.94, reach + 0.04), [0.018; 2], 4, iron);
        hanging_lantern(p, vec3(0.0, 0.93, reach), size, colours);
    };
    match random.below(3) {
        0 => arm(parts),
        1 => parts.mirrored(|p| p.moved(|point| vec3(point.z, point.y, point.x), arm)),
        _ => parts.around(3, arm),
    }
}

fn chandelier(parts: &mut Parts, random: &mut Random) {
    let (metal, light) = (paint(random, METAL), paint(random, &[SHADE, GLOW].concat()));
    let (hub, reach) = (random.range(0.1, 0.55), random.range(0.28, 0.55));
    parts.lathe(&[(hub - 0.05, 0.04), (hub + 0.1, 0.02), (0.94, 0.02), (1.0, 0.11)], 12, metal);
    if random.chance(0.35) {
        let drop = random.range(0.16, 0.36);
        let dome = [(hub - drop, reach), (hub - drop * 0.4, reach * random.range(0.5, 0.85)), (hub, 0.06)];
        return parts.lathe(&dome, ROUND, light);
    }
    let (rise, cup, flare) = (random.range(0.08, 0.2), random.range(0.06, 0.11), random.pick(&[0.6, 1.5]));
    parts.around(random.pick(&[3, 4]), |p| {
        let tip = vec3(0.0, hub + rise, reach);
        p.tube(&[Vec3::Y * hub, tip.with_y(hub - 0.04), tip], [0.02; 2], metal);
        p.revolve(tip, Vec3::Y, &[(-0.01, cup), (0.16, cup * flare)], 6, light);
    });
}

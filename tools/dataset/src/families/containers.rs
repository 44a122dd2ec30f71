//! Barrels and crates.

use super::paint::{BODYWORK, METAL, PAINTED, WOOD, contrasting, paint, shaded};
use super::parts::Parts;
use glam::{Vec3, vec3};
use propsmith_kernels::noise::Random;
use std::f32::consts::PI;

pub fn barrel(parts: &mut Parts, random: &mut Random) {
    if !random.chance(0.2) {
        return upright_barrel(parts, random);
    }
    let (wood, tap) = (paint(random, WOOD), paint(random, METAL));
    let mut radius = 0.0;
    parts.moved(|point| vec3(point.x, point.z, 0.5 - point.y), |parts| radius = staves(parts, random, 0.04));
    let (cradle, floor) = (random.range(0.2, 0.32), -radius - random.range(0.05, 0.2));
    for z in [-cradle, cradle] {
        parts.block([-radius * 0.75, floor, z - 0.05], [radius * 0.75, -radius * 0.55, z + 0.05], wood);
    }
    parts.block([-0.035, -radius * 0.5, 0.4], [0.035, 0.07 - radius * 0.5, 0.6], tap);
}

fn upright_barrel(parts: &mut Parts, random: &mut Random) {
    let recess = if random.chance(0.2) { random.range(0.2, 0.6) } else { random.range(0.04, 0.09) };
    // Tubs widen upwards, and churns narrow.
    let flare = random.pick(&[0.0, 0.0, 0.0, 0.3, -0.22]) * random.range(0.5, 1.2);
    let flared = |point: Vec3| (point * (1.0 + flare * (point.y - 0.5))).with_y(point.y);
    parts.moved(flared, |parts| _ = staves(parts, random, recess));
}

/// A hooped barrel one unit high. Returns its widest radius.
fn staves(parts: &mut Parts, random: &mut Random, recess: f32) -> f32 {
    let drum = random.chance(0.3);
    let body = paint(random, if drum { BODYWORK } else { WOOD });
    let hoop = if drum { shaded(body, 0.55) } else { paint(random, &METAL[..3]) };
    let (end, bulge) = (random.range(0.24, 0.48), if drum { 0.0 } else { random.range(0.03, 0.15) });
    let radius = |y: f32| end + bulge * (1.0 - (2.0 * y - 1.0).powi(2));
    let (sides, wall) = (random.pick(&[32, 32, 32, 8]), random.range(0.04, 0.09));
    let mut profile: Vec<_> = (0..=10).map(|level| level as f32 / 10.0).map(|y| (y, radius(y))).collect();
    profile.extend([(1.0, end - wall), (1.0 - recess, end - wall)]);
    parts.lathe(&profile, sides, body);
    let band = |parts: &mut Parts, [low, high]: [f32; 2], rise: f32, colour| {
        let inside = radius(low).min(radius(high)) - 0.02;
        let outside = [(low, radius(low) + rise), (high, radius(high) + rise)];
        let ring = [outside[0], outside[1], (high, inside), (low, inside)];
        parts.lathe(if parts.coarse.is_some() { &outside } else { &ring }, sides, colour);
    };
    let (height, half) = (random.range(if drum { 0.24 } else { 0.1 }, 0.36), random.range(0.035, 0.08));
    let rise = random.range(0.018, 0.04);
    let hoops: &[f32] = if !drum && height < 0.2 { &[height, 0.5, 1.0 - height] } else { &[height, 1.0 - height] };
    for y in hoops {
        band(parts, [y - half, y + half], rise, hoop);
    }
    if drum && random.chance(0.4) {
        band(parts, [height, 1.0 - height], parts.coat(), paint(random, &PAINTED[..1]));
    }
    end + bulge
}

pub fn any_crate(parts: &mut Parts, random: &mut Random) {
    match random.below(11) {
        0 | 1 => chest(parts, random),
        2 => carton(parts, random),
        3 => tray(parts, random),
        4 => slatted_crate(parts, random),
        5 => cargo_case(parts, random),
        _ => framed_crate(parts, random),
    }
}

fn chest(parts: &mut Parts, random: &mut Random) {
    let (wood, iron) = (paint(random, WOOD), paint(random, METAL));
    let (z, wall, rise) = (random.range(0.27, 0.4), random.range(0.3, 0.48), random.range(0.14, 0.28));
    let slice = |parts: &mut Parts, xs: [f32; 2], proud: f32, colour| {
        let steps = if parts.coarse.is_some() { 4 } else { 8 };
        let arch = (0..=steps).map(|step| (step as f32 * PI / steps as f32).sin_cos());
        let outline = arch.map(|(sin, cos)| (wall + (rise + proud) * sin, (z + proud) * cos));
        let outline: Vec<_> = outline.chain([(0.0, -z - proud), (0.0, z + proud)]).collect();
        parts.extrude(&outline, xs, colour);
    };
    slice(parts, [-0.5, 0.5], 0.0, wood);
    let (strap, width) = (random.pick(&[0.52, 0.38]), random.range(0.1, 0.15));
    parts.mirrored(|p| slice(p, [strap - width, strap], 0.025, iron));
    parts.block([-0.07, wall - 0.1, 0.0], [0.07, wall + 0.04, z + 0.035], iron);
}

fn carton(parts: &mut Parts, random: &mut Random) {
    let card = paint(random, &[0xc8a06c, 0xb88a58, 0xd8b888]);
    let [x, y, z] = [random.range(0.3, 0.5), random.range(0.45, 1.0), random.range(0.3, 0.5)];
    parts.block([-x, 0.0, -z], [x, y, z], card);
    let (tape, drop) = (random.range(0.06, 0.09), random.range(0.0, 0.7));
    let coat = parts.coat();
    parts.block([-tape, y * drop, -z - coat], [tape, y + coat, z + coat], contrasting(card));
}

fn tray(parts: &mut Parts, random: &mut Random) {
    let wood = paint(random, WOOD);
    let (z, y, wall) = (random.range(0.32, 0.5), random.range(0.25, 0.55), random.range(0.05, 0.08));
    parts.block([-0.5, 0.0, -z], [0.5, wall, z], wood);
    parts.at_corners(|p| {
        p.block([0.5 - wall, 0.0, 0.0], [0.5, y, z], wood);
        p.block([0.0, 0.0, z - wall], [0.5, y, z], wood);
        p.block([0.39, 0.0, z - 0.11], [0.525, y + 0.025, z + 0.025], contrasting(wood));
    });
}

fn slatted_crate(parts: &mut Parts, random: &mut Random) {
    let wood = paint(random, WOOD);
    let (z, slats, pitch) = (random.range(0.28, 0.48), 2 + random.below(2), random.range(0.17, 0.26));
    let (board, gap, post) = (random.range(0.04, 0.06), random.range(0.05, 0.08), random.range(0.08, 0.12));
    let (height, inner) = (pitch * slats as f32 - gap, [0.5 - board, z - board]);
    parts.block([-inner[0], 0.0, -inner[1]], [inner[0], board, inner[1]], wood);
    parts.at_corners(|p| {
        p.block([inner[0] - post, 0.0, inner[1] - post], [inner[0], height, inner[1]], shaded(wood, 0.75));
        for y in (0..slats).map(|slat| pitch * slat as f32) {
            p.block([0.0, y, inner[1]], [0.5, y + pitch - gap, z], wood);
            p.block([inner[0], y, 0.0], [0.5, y + pitch - gap, inner[1]], wood);
        }
    });
}

fn cargo_case(parts: &mut Parts, random: &mut Random) {
    let (shell, trim) = (paint(random, &[0x66784e, 0x565c66, 0xb8483c, 0x4f7f9c, 0xa9703f]), paint(random, METAL));
    let (z, height, lid) = (random.range(0.22, 0.48), random.range(0.35, 0.85), random.range(0.08, 0.18));
    let (lip, skid, at) = (random.range(0.02, 0.04), random.pick(&[0.0, 0.07]), random.range(0.2, 0.36));
    parts.block([-0.5, skid, -z], [0.5, height - lid, z], shell);
    parts.cushion([-0.5 - lip, height - lid, -z - lip], [0.5 + lip, height, z + lip], 0.045, shaded(shell, 0.75));
    let is_strapped = random.chance(0.5);
    parts.mirrored(|p| {
        let (reach, proud) = (z + lip + 0.025, height + 0.025);
        if is_strapped {
            p.block([at - 0.05, 0.0, -reach], [at + 0.05, proud, reach], trim);
        } else {
            p.block([at - 0.05, height - lid - 0.1, 0.0], [at + 0.05, height - lid * 0.5, reach], trim);
            p.block([at - 0.06, 0.0, -z], [at + 0.06, skid + 0.02, z], trim);
        }
    });
}

fn framed_crate(parts: &mut Parts, random: &mut Random) {
    let wood = paint(random, WOOD);
    let trim = if random.chance(0.2) { paint(random, METAL) } else { contrasting(wood) };
    let half = if random.chance(0.35) {
        Vec3::splat(0.5)
    } else {
        vec3(0.5, random.range(0.22, 0.6), random.range(0.24, 0.5))
    };
    let (beam, depth) = (random.range(0.1, 0.17).min(half.min_element() * 0.45), random.range(0.04, 0.07));
    let (core, inner) = (half - depth, half - beam);
    let open = random.chance(0.15);
    if open {
        parts.block((-core).into(), core.with_y(-inner.y).into(), wood);
        parts.at_corners(|p| {
            p.block([inner.x, -core.y, 0.0], core.into(), wood);
            p.block([0.0, -core.y, inner.z], core.into(), wood);
        });
    } else {
        parts.block((-core).into(), core.into(), wood);
    }
    let brace = random.below(6);
    parts.at_corners(|p| {
        p.block([inner.x, -half.y, inner.z], half.into(), trim);
        for (low, high) in [(-half.y, -inner.y), (inner.y, half.y)] {
            p.block([0.0, low, inner.z], [half.x, high, half.z], trim);
            p.block([inner.x, low, 0.0], [half.x, high, half.z], trim);
        }
        let (width, flush) = (beam / 2.0, half - beam / 2.0);
        match brace {
            0 => {
                p.block([0.0, -width, inner.z], [half.x, width, half.z], trim);
                p.block([inner.x, -width, 0.0], [half.x, width, half.z], trim);
            }
            1 => {
                p.bar(flush * vec3(-1.0, -1.0, 1.0), flush, [width; 2], 4, trim);
                p.moved(
                    |point| vec3(point.z, point.y, point.x),
                    |p| p.bar(vec3(-flush.z, -flush.y, flush.x), vec3(flush.z, flush.y, flush.x), [width; 2], 4, trim),
                );
            }
            _ => {}
        }
    });
}

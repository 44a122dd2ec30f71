//! Crates, chests and boxes.

use super::paint::{CARD, METAL, WOOD, contrasting, paint, shaded};
use super::parts::{Parts, rectangle};
use glam::{Vec3, vec3};
use propsmith::geometry::Colour;
use propsmith_kernels::noise::Random;
use std::f32::consts::PI;

pub fn any_crate(parts: &mut Parts, random: &mut Random) {
    match random.below(17) {
        0..=2 => chest(parts, random),
        3 => open_chest(parts, random),
        // SLIDE loses the tape, which leaves a bare box.
        4 if parts.coarse.is_some() => carton(parts, random),
        5 => open_carton(parts, random),
        6 | 7 => tray(parts, random),
        8 => slatted_crate(parts, random),
        9 | 10 => cargo_case(parts, random),
        11 => battened_crate(parts, random),
        _ => framed_crate(parts, random),
    }
}

fn chest(parts: &mut Parts, random: &mut Random) {
    let (wood, iron) = (paint(random, WOOD), paint(random, METAL));
    let (z, wall, rise) = (random.range(0.22, 0.46), random.range(0.25, 0.6), random.range(0.1, 0.32));
    let foot = z * random.pick(&[1.0, 1.0, 0.8]);
    let slice = |parts: &mut Parts, xs: [f32; 2], proud: f32, colour| {
        let steps = if parts.coarse.is_some() { 4 } else { 8 };
        let arch = (0..=steps).map(|step| (step as f32 * PI / steps as f32).sin_cos());
        let outline = arch.map(|(sin, cos)| (wall + (rise + proud) * sin, (z + proud) * cos));
        let outline: Vec<_> = outline.chain([(0.0, -foot - proud), (0.0, foot + proud)]).collect();
        parts.extrude(&outline, xs, colour);
    };
    slice(parts, [-0.5, 0.5], 0.0, wood);
    let (strap, width) = (random.pick(&[0.52, 0.38]), random.range(0.1, 0.15));
    parts.mirrored(|p| slice(p, [strap - width, strap], 0.025, iron));
    parts.block([-0.07, wall - 0.1, 0.0], [0.07, wall + 0.04, z + 0.035], iron);
}

/// A floor and four walls.
fn hollow(parts: &mut Parts, [x, y, z]: [f32; 3], wall: f32, colour: Colour) {
    parts.block([-x, 0.0, -z], [x, wall, z], colour);
    parts.at_corners(|p| {
        p.block([x - wall, 0.0, 0.0], [x, y, z], colour);
        p.block([0.0, 0.0, z - wall], [x, y, z], colour);
    });
}

fn open_chest(parts: &mut Parts, random: &mut Random) {
    let (wood, iron) = (paint(random, WOOD), paint(random, METAL));
    let (y, z, lid) = (random.range(0.3, 0.5), random.range(0.25, 0.38), random.range(0.1, 0.2));
    hollow(parts, [0.5, y, z], 0.08, wood);
    parts.block([-0.5, y - 0.05, 0.04 - z], [0.5, y + 2.0 * z, -z - lid], wood);
    parts.mirrored(|p| p.block([0.27, y - 0.075, 0.04 - z], [0.39, y + 2.0 * z + 0.025, -z - lid - 0.025], iron));
    parts.block([-0.07, y - 0.16, z - 0.04], [0.07, y, z + 0.035], iron);
}

fn carton(parts: &mut Parts, random: &mut Random) {
    let card = paint(random, CARD);
    let [x, y, z] = [random.range(0.22, 0.5), random.range(0.28, 1.0), random.range(0.22, 0.5)];
    parts.block([-x, 0.0, -z], [x, y, z], card);
    let (tape, drop) = (random.range(0.06, 0.09), random.range(0.0, 0.7));
    let coat = parts.coat();
    parts.block([-tape, y * drop, -z - coat], [tape, y + coat, z + coat], contrasting(card));
}

fn open_carton(parts: &mut Parts, random: &mut Random) {
    let (card, wall) = (paint(random, CARD), 0.05);
    let [x, y, z] = [random.range(0.28, 0.42), random.range(0.35, 0.75), random.range(0.28, 0.5)];
    hollow(parts, [x, y, z], wall, card);
    let tip = vec3(x + random.range(0.06, 0.2), y + random.range(0.16, 0.26), z);
    let flap = [rectangle(y, [x - wall, x], [-z, z]), rectangle(tip.y, [tip.x - wall * 1.3, tip.x], [-z, z])];
    parts.mirrored(|p| p.loft(&flap, card));
}

fn tray(parts: &mut Parts, random: &mut Random) {
    let wood = paint(random, WOOD);
    let (z, y, wall) = (random.range(0.24, 0.5), random.range(0.2, 0.7), random.range(0.05, 0.09));
    hollow(parts, [0.5, y, z], wall, wood);
    let post = random.range(0.1, 0.14);
    if random.chance(0.7) {
        parts.at_corners(|p| p.block([0.5 - post, 0.0, z - post], [0.525, y + 0.025, z + 0.025], contrasting(wood)));
    }
    if random.chance(0.35) {
        parts.block([-wall / 2.0, 0.0, -z], [wall / 2.0, y - 0.03, z], wood);
    }
}

/// A closed box inside two belts of battens, on skids.
fn battened_crate(parts: &mut Parts, random: &mut Random) {
    let wood = paint(random, WOOD);
    let (y, z, skid) = (random.range(0.3, 1.1), random.range(0.2, 0.5), random.range(0.04, 0.1));
    let (at, half, proud) = (random.range(0.22, 0.42), random.range(0.05, 0.08), random.range(0.03, 0.05));
    parts.block([-0.5, skid, -z], [0.5, y, z], wood);
    parts.mirrored(|p| p.block([at - half, 0.0, -z - proud], [at + half, y + proud, z + proud], contrasting(wood)));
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
    let half = if random.chance(0.25) {
        Vec3::splat(0.5)
    } else {
        vec3(0.5, random.range(0.2, 0.75), random.range(0.22, 0.55))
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
            // The autoencoder melts diagonals.
            1 if p.coarse.is_some() => {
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

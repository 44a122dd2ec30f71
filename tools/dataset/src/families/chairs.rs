//! Chairs and stools.

use super::paint::{FABRIC, METAL, paint, timber};
use super::parts::{Parts, ROUND, rectangle};
use super::sofas::upholstered;
use glam::vec3;
use propsmith_kernels::noise::Random;

pub fn chair(parts: &mut Parts, random: &mut Random) {
    match random.below(16) {
        0 | 1 => {
            let half_width = random.range(0.34, 0.52);
            upholstered(parts, random, half_width, 1);
        }
        2 | 3 => swivel_chair(parts, random),
        4 | 5 => stool(parts, random),
        6 => lounger(parts, random),
        7 => folding_chair(parts, random),
        8 => cantilever_chair(parts, random),
        9 => plank_chair(parts, random),
        _ => framed_chair(parts, random),
    }
}

fn framed_chair(parts: &mut Parts, random: &mut Random) {
    let (frame, fabric) = (timber(random), paint(random, FABRIC));
    let (x, z, seat) = (random.range(0.18, 0.36), random.range(0.18, 0.31), random.range(0.27, 0.62));
    let (post, slab) = (random.range(0.042, 0.085), random.range(0.045, 0.09));
    let top = seat + random.range(0.32, 0.75);
    let padded = random.chance(0.45);
    let splay = if random.chance(0.25) { random.range(0.03, 0.06) } else { 0.0 };
    let (foot, sides) = (random.pick(&[1.0, 1.0, 0.7]), random.pick(&[4, 4, 4, 12]));
    let leg = vec3(x - post / 2.0, seat - slab / 2.0, z - post / 2.0);
    let radii = [post / 2.0 * foot, post / 2.0];
    parts.at_corners(|p| p.bar(vec3(leg.x + splay, 0.0, leg.z + splay), leg, radii, sides, frame));
    parts.block([-x, seat - slab, -z], [x, seat, z], frame);
    if padded {
        parts.cushion(
            [0.012 - x, seat - 0.03, post - z],
            [x - 0.012, seat + random.range(0.03, 0.06), z - 0.005],
            0.025,
            fabric,
        );
    }
    if seat < 0.45 && random.chance(0.15) {
        let (x, reach) = (leg.x + splay, z + random.range(0.14, 0.22));
        let rocker = [(0.07, -reach - 0.05), (0.0, -leg.z - splay), (0.0, leg.z + splay), (0.06, reach)];
        parts.mirrored(|p| p.tube(&rocker.map(|(y, z)| vec3(x, y, z)), [post * 0.5; 2], frame));
    } else if splay == 0.0 && random.chance(0.35) {
        let (y, radii) = (seat * random.range(0.3, 0.5), [post * 0.4; 2]);
        parts.mirrored(|p| p.bar(vec3(leg.x, y, -leg.z), vec3(leg.x, y, leg.z), radii, 4, frame));
        if random.chance(0.5) {
            parts.at_corners(|p| p.bar(vec3(0.0, y, leg.z), vec3(leg.x, y, leg.z), radii, 4, frame));
        }
    }
    if random.chance(0.25) {
        let y = seat + random.range(0.18, 0.24);
        parts.mirrored(|p| {
            p.block([x - post, seat, z - post], [x, y, z], frame);
            p.block([x - post, y - post * 0.8, -z], [x, y, z], frame);
        });
    }
    let lean = random.pick(&[0.0, 0.08, 0.15]) * random.range(0.7, 1.2);
    let (rear, front) = (-z, post - z);
    let back = |p: &mut Parts| {
        p.mirrored(|p| p.block([x - post, seat, rear], [x, top, front], frame));
        let rail = random.range(0.07, 0.13);
        let infill = if padded { fabric } else { frame };
        p.block([-x, top - rail, rear], [x, top, front], frame);
        match random.below(5) {
            0 => p.block([post - x, seat, rear], [x - post, top - rail, front], infill),
            1 => p.block(
                [post - x, top - (top - seat) * random.range(0.5, 0.7), rear],
                [x - post, top - rail, front],
                infill,
            ),
            2 => {
                let middle = (seat + top - rail) / 2.0;
                p.block([-x, middle - rail * 0.4, rear], [x, middle + rail * 0.4, front], frame);
            }
            3 => {
                let half = random.range(0.04, 0.08);
                p.block([-half, seat, rear], [half, top, front], frame);
            }
            _ if x - post < 0.18 => {}
            _ => p.mirrored(|p| {
                p.block([(x - post) * 0.38 - 0.026, seat, rear], [(x - post) * 0.38 + 0.026, top, front], frame)
            }),
        }
    };
    parts.leaning(lean, seat, back);
}

fn stool(parts: &mut Parts, random: &mut Random) {
    let (frame, fabric) = (timber(random), paint(random, FABRIC));
    let (half, seat, post) = (random.range(0.16, 0.26), random.range(0.32, 0.8), random.range(0.022, 0.045));
    let (top, foot) = (vec3(half * 0.55, seat - 0.04, half * 0.55), half * random.range(0.6, 0.95));
    // Without its pad, a stool looks like a table.
    let pad = [(seat - 0.08, half * 0.92), (seat - 0.03, half), (seat + random.range(0.01, 0.05), half * 0.85)];
    parts.lathe(&pad, random.pick(&[4, ROUND, ROUND]), fabric);
    if random.chance(0.3) {
        let (stem, metal) = (post * 1.4, paint(random, METAL));
        return parts.lathe(&[(0.0, foot), (0.03, foot), (0.08, stem), (seat - 0.04, stem)], ROUND, metal);
    }
    let foot = vec3(foot, 0.0, foot);
    let rung = foot.lerp(top, random.range(0.3, 0.5));
    parts.at_corners(|p| {
        p.bar(foot, top, [post; 2], 4, frame);
        if seat > 0.52 {
            p.bar(rung, rung.with_x(0.0), [post * 0.8; 2], 4, frame);
            p.bar(rung, rung.with_z(0.0), [post * 0.8; 2], 4, frame);
        }
    });
}

fn swivel_chair(parts: &mut Parts, random: &mut Random) {
    let (metal, fabric) = (paint(random, METAL), paint(random, FABRIC));
    let (half, seat, height) = (random.range(0.2, 0.33), random.range(0.32, 0.62), random.range(0.25, 0.75));
    parts.lathe(&[(0.02, 0.035), (seat - 0.05, 0.035)], 12, metal);
    if random.chance(0.5) {
        parts.lathe(&[(0.0, half), (0.03, half), (0.08, 0.04)], ROUND, metal);
    } else {
        parts.around(4, |p| p.bar(vec3(0.0, 0.08, 0.0), vec3(half * 0.9, 0.03, half * 0.9), [0.03; 2], 4, metal));
    }
    parts.cushion([-half, seat - 0.09, -half], [half, seat, half], 0.035, fabric);
    if random.chance(0.5) {
        let y = seat + random.range(0.14, 0.2);
        let arm = [(seat - 0.05, half * 0.6), (y, half * 0.6), (y, -half)].map(|(y, z)| vec3(half, y, z));
        parts.mirrored(|p| p.tube(&arm, [0.025; 2], metal));
    }
    let lean = random.range(0.05, 0.3);
    parts.leaning(lean, seat, |p| {
        p.cushion([-half, seat - 0.07, -half - 0.03], [half, seat + height, 0.06 - half], 0.035, fabric)
    });
}

fn lounger(parts: &mut Parts, random: &mut Random) {
    let (frame, fabric) = (timber(random), paint(random, FABRIC));
    let (x, seat, length) = (random.range(0.26, 0.36), random.range(0.22, 0.34), random.range(0.55, 1.15));
    let (rise, reach) = (seat + random.range(0.35, 0.6), random.range(0.25, 0.55));
    parts.block([-x, seat - 0.06, -0.06], [x, seat, length], frame);
    parts.cushion([0.03 - x, seat - 0.02, 0.0], [x - 0.03, seat + 0.07, length], 0.03, fabric);
    let back = [(seat - 0.03, -0.06), (rise, -reach - 0.06), (rise + 0.05, 0.02 - reach), (seat + 0.03, 0.08)];
    parts.extrude(&back, [0.03 - x, x - 0.03], fabric);
    for (top, foot) in [(0.0, -reach * 0.5), (length - 0.1, length - 0.06)] {
        let (top, foot) = (vec3(x - 0.04, seat - 0.03, top), vec3(x - 0.04, 0.0, foot));
        parts.mirrored(|p| p.bar(foot, top, [0.032; 2], 4, frame));
    }
}

/// Crossed legs, which rise on to a back or end at the seat.
fn folding_chair(parts: &mut Parts, random: &mut Random) {
    let (frame, canvas) = (timber(random), paint(random, FABRIC));
    let (x, z, seat) = (random.range(0.19, 0.28), random.range(0.16, 0.24), random.range(0.34, 0.5));
    let (radii, beyond) = ([random.range(0.02, 0.03); 2], random.pick(&[1.0, 1.9, 1.9]));
    let along = |share: f32| vec3(x, seat * share, z - 1.7 * z * share);
    parts.block([-x, seat - 0.04, -z], [x, seat + 0.01, z + 0.03], canvas);
    parts.mirrored(|p| {
        p.bar(along(0.0), along(beyond), radii, 4, frame);
        p.bar(vec3(x - 0.03, 0.0, -z * 1.2), vec3(x - 0.03, seat - 0.02, z), radii, 4, frame);
    });
    if beyond > 1.0 {
        let ([_, low, front], [_, high, rear]) = (along(beyond - 0.45).into(), along(beyond).into());
        let rest = [(low, front - 0.02), (high, rear - 0.02), (high, rear + 0.035), (low, front + 0.035)];
        parts.extrude(&rest, [-x, x], canvas);
    }
}

fn cantilever_chair(parts: &mut Parts, random: &mut Random) {
    let (metal, fabric) = (paint(random, METAL), paint(random, FABRIC));
    let (x, z, seat) = (random.range(0.2, 0.32), random.range(0.2, 0.3), random.range(0.32, 0.5));
    let (top, lean) = (seat + random.range(0.32, 0.55), random.range(0.0, 0.12));
    let side = [(0.0, -z), (0.0, z), (seat, z), (seat, -z), (top, -z - lean)].map(|(y, z)| vec3(x, y, z));
    parts.mirrored(|p| p.tube(&side, [0.021; 2], metal));
    parts.cushion([-x, seat - 0.02, -z], [x, seat + 0.06, z], 0.025, fabric);
    let back = |p: &mut Parts| p.cushion([-x, top - 0.25, -z - 0.02], [x, top, 0.05 - z], 0.025, fabric);
    parts.moved(|point| point.with_z(point.z - lean * (point.y - seat) / (top - seat)), back);
}

/// A throne or settle of solid boards.
fn plank_chair(parts: &mut Parts, random: &mut Random) {
    let (wood, fabric) = (timber(random), paint(random, FABRIC));
    let (x, z, seat) = (random.range(0.24, 0.42), random.range(0.2, 0.3), random.range(0.3, 0.45));
    let (board, top) = (random.range(0.05, 0.09), seat + random.range(0.4, 0.9));
    let (arm, crest) = (seat + random.pick(&[0.0, 0.22, 0.28]), random.range(0.04, 0.16));
    parts.mirrored(|p| p.block([x - board, 0.0, -z], [x, arm, z], wood));
    parts.block([-x, seat - board, -z], [x, seat, z], wood);
    let level = |y: f32, half: f32| rectangle(y, [-half, half], [-z, board - z]);
    parts.loft(&[level(seat, x), level(top - crest, x), level(top, x * 0.4)], wood);
    parts.cushion([board - x, seat - 0.02, board - z], [x - board, seat + 0.06, z], 0.03, fabric);
}

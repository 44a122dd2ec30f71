//! Chairs and sofas.

use super::paint::{FABRIC, METAL, WOOD, paint, shaded, timber};
use super::parts::{Parts, ROUND};
use glam::vec3;
use propsmith_kernels::noise::Random;

pub fn chair(parts: &mut Parts, random: &mut Random) {
    match random.below(9) {
        0 => {
            let half_width = random.range(0.36, 0.44);
            upholstered(parts, random, half_width, 1);
        }
        1 => swivel_chair(parts, random),
        2 => stool(parts, random),
        _ => framed_chair(parts, random),
    }
}

pub fn sofa(parts: &mut Parts, random: &mut Random) {
    let seats = random.pick(&[2, 2, 3, 3]);
    let half_width = random.range(0.33, 0.48) * (seats as f32 * 0.7 + 0.6);
    upholstered(parts, random, half_width, seats);
}

fn framed_chair(parts: &mut Parts, random: &mut Random) {
    let (frame, fabric) = (timber(random), paint(random, FABRIC));
    let (x, z, seat) = (random.range(0.19, 0.31), random.range(0.19, 0.27), random.range(0.32, 0.5));
    let (post, slab) = (random.range(0.042, 0.085), random.range(0.045, 0.09));
    let top = seat + random.range(0.36, 0.64);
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
    if splay == 0.0 && random.chance(0.35) {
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
    parts.moved(|point| point.with_z(point.z - lean * (point.y - seat)), back);
}

fn stool(parts: &mut Parts, random: &mut Random) {
    let (frame, fabric) = (timber(random), paint(random, FABRIC));
    let (half, seat, post) = (random.range(0.17, 0.25), random.range(0.4, 0.8), random.range(0.022, 0.036));
    let (top, foot) = (vec3(half * 0.55, seat - 0.04, half * 0.55), half * random.range(0.6, 0.95));
    let (sides, colour) = (random.pick(&[4, ROUND]), random.pick(&[frame, fabric]));
    parts.lathe(&[(seat - random.range(0.05, 0.1), half), (seat, half)], sides, colour);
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
    let (half, seat, height) = (random.range(0.22, 0.27), random.range(0.42, 0.5), random.range(0.4, 0.6));
    parts.lathe(&[(0.02, 0.035), (seat, 0.035)], 12, metal);
    if random.chance(0.5) {
        parts.lathe(&[(0.0, half), (0.03, half), (0.08, 0.04)], ROUND, metal);
    } else {
        parts.around(4, |p| p.bar(vec3(0.0, 0.08, 0.0), vec3(half * 0.9, 0.03, half * 0.9), [0.03; 2], 4, metal));
    }
    parts.cushion([-half, seat - 0.09, -half], [half, seat, half], 0.035, fabric);
    let lean = random.range(0.05, 0.18);
    parts.moved(
        |point| point.with_z(point.z - lean * (point.y - seat)),
        |p| p.cushion([-half, seat - 0.07, -half - 0.03], [half, seat + height, 0.06 - half], 0.035, fabric),
    );
}

fn upholstered(parts: &mut Parts, random: &mut Random, x: f32, seats: usize) {
    let (fabric, wood) = (paint(random, FABRIC), paint(random, WOOD));
    let pads = shaded(fabric, random.pick(&[1.0, 1.15, 1.25]));
    let (z, floor) = (random.range(0.36, 0.45), random.pick(&[0.0, 0.07, 0.1, 0.16]));
    let (base, top) = (random.range(0.28, 0.34), random.range(0.7, 1.05));
    let (arm, arm_top, back) = (random.range(0.11, 0.22), random.range(0.54, 0.68), random.range(0.13, 0.2));
    let radius = random.pick(&[0.005, 0.03, 0.06]);
    if floor > 0.0 {
        parts.at_corners(|p| p.block([x - 0.12, 0.0, z - 0.12], [x - 0.04, floor + 0.04, z - 0.04], wood));
    }
    parts.cushion([-x, floor, -z], [x, base, z], radius, fabric);
    parts.cushion([-x, floor, -z], [x, top, back - z], radius, fabric);
    let inner = if random.chance(0.9) { x - arm } else { x };
    if inner < x {
        parts.mirrored(|p| p.cushion([inner, floor, -z], [x, arm_top, z], radius, fabric));
        if random.chance(0.25) {
            let axis = vec3(x - arm * 0.4, arm_top - arm * 0.3, z);
            parts.mirrored(|p| p.bar(axis.with_z(-z), axis, [arm * 0.62; 2], 16, fabric));
        }
    }
    let (seat, back_pads) = (base + random.range(0.1, 0.15), random.chance(0.65));
    let pad_top = top + random.range(-0.06, 0.06);
    for index in 0..seats {
        let [left, right] = [index, index + 1].map(|edge| inner * (2.0 * edge as f32 / seats as f32 - 1.0));
        parts.cushion([left, base - 0.03, back - z - 0.04], [right, seat, z + 0.01], 0.045, pads);
        if back_pads {
            parts.cushion([left, seat - 0.04, back - z - 0.06], [right, pad_top, back - z + 0.13], 0.06, pads);
        }
    }
}

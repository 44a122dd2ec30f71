//! Sofas, whose upholstery armchairs share.

use super::paint::{FABRIC, WOOD, contrasting, paint, shaded, timber};
use super::parts::Parts;
use glam::{Quat, Vec3, vec3};
use propsmith::geometry::Colour;
use propsmith_kernels::noise::Random;

pub fn sofa(parts: &mut Parts, random: &mut Random) {
    let seats = random.pick(&[2, 2, 2, 3, 3, 4]);
    let x = random.range(0.37, 0.54) * (seats as f32 * 0.7 + 0.6);
    match random.below(12) {
        0 | 1 => settee(parts, random, x),
        2 | 3 => bay(parts, random),
        4 => {
            let x = x.max(1.1) * 1.15;
            let (z, seat, colour) = upholstered(parts, random, x, 3);
            let (reach, width) = (z + random.range(0.45, 1.1), random.range(0.55, 0.75));
            let has_backs = random.chance(0.5);
            parts.mirrored(|p| {
                p.cushion([x - width, 0.0, z - 0.05], [x, seat, reach], 0.05, colour);
                if has_backs {
                    p.cushion([x - 0.17, seat - 0.05, z - 0.05], [x, seat + 0.27, reach], 0.05, colour);
                }
            });
        }
        _ => _ = upholstered(parts, random, x, seats),
    }
}

/// A middle section, and a wing on each side that turns towards the front.
fn bay(parts: &mut Parts, random: &mut Random) {
    let fabric = paint(random, FABRIC);
    let (middle, wing, depth) = (random.range(0.35, 0.7), random.range(0.75, 1.3), random.range(0.6, 0.85));
    let (seat, top, turn) = (random.range(0.38, 0.5), random.range(0.7, 1.1), random.range(0.35, 0.9));
    let section = |p: &mut Parts, from: f32, to: f32| {
        p.cushion([from, 0.0, 0.0], [to, top, 0.22], 0.07, fabric);
        p.cushion([from, 0.0, 0.1], [to, seat - 0.14, depth - 0.04], 0.03, fabric);
        p.cushion([from, seat - 0.17, 0.15], [to, seat, depth], 0.07, contrasting(fabric));
    };
    section(parts, -middle - 0.05, middle + 0.05);
    let swung = |point| Quat::from_rotation_y(-turn) * point + Vec3::X * middle;
    parts.mirrored(|p| p.moved(swung, |p| section(p, -0.05, wing)));
}

/// Cushions on a wooden frame.
fn settee(parts: &mut Parts, random: &mut Random, x: f32) {
    let (frame, fabric) = (timber(random), paint(random, FABRIC));
    let (z, rail, post) = (random.range(0.28, 0.52), random.range(0.2, 0.4), random.range(0.06, 0.1));
    let (arm, top, lean) = (rail + random.range(0.28, 0.4), rail + random.range(0.5, 0.9), random.range(0.1, 0.35));
    parts.at_corners(|p| p.block([x - post, 0.0, z - post], [x, arm, z], frame));
    parts.mirrored(|p| p.block([x - post * 1.2, arm - 0.03, -z], [x + post * 0.2, arm + 0.03, z + 0.03], frame));
    parts.block([-x, rail - 0.08, -z], [x, rail, z], frame);
    parts.cushion([post - x, rail - 0.02, -z], [x - post, rail + 0.15, z], 0.05, fabric);
    let back = |p: &mut Parts| p.cushion([post - x, rail, -z], [x - post, top, 0.16 - z], 0.05, fabric);
    parts.leaning(lean, rail, back);
}

/// Returns the half depth, the height of the seat and the colour.
pub fn upholstered(parts: &mut Parts, random: &mut Random, x: f32, seats: usize) -> (f32, f32, Colour) {
    let (fabric, wood) = (paint(random, FABRIC), paint(random, WOOD));
    let pads = shaded(fabric, random.pick(&[1.0, 1.15, 1.25]));
    let (z, floor) = (random.range(0.3, 0.6), random.pick(&[0.0, 0.07, 0.1, 0.16, 0.24]));
    let (base, top) = (random.range(0.28, 0.34).max(floor + 0.14), random.range(0.72, 1.35));
    let (arm, arm_top, back) =
        (random.range(0.09, 0.25), (base + random.range(0.2, 0.55)).min(top), random.range(0.13, 0.2));
    let radius = random.pick(&[0.03, 0.06, 0.09]);
    let (lean, flare) = (random.pick(&[0.0, 0.14, 0.2, 0.28]), random.pick(&[0.0, 0.0, 0.14, 0.24]));
    if floor > 0.0 {
        parts.at_corners(|p| p.block([x - 0.12, 0.0, z - 0.12], [x - 0.04, floor + 0.04, z - 0.04], wood));
    }
    parts.cushion([-x, floor, -z], [x, base, z], radius, fabric);
    parts.leaning(lean, floor, |p| p.cushion([-x, floor, -z], [x, top, back - z], radius, fabric));
    let inner = if random.chance(0.82) { x - arm } else { x };
    if inner < x {
        let side = |p: &mut Parts| p.cushion([inner, floor, -z], [x, arm_top, z], radius, fabric);
        // The rear follows the back, and the front stays upright.
        let splayed = |point: Vec3| point + vec3(flare, 0.0, lean * (point.z / z).min(0.0)) * (point.y - floor);
        parts.mirrored(|p| p.moved(splayed, side));
        if flare == 0.0 && random.chance(0.4) {
            let axis = vec3(x - arm * 0.4, arm_top - arm * 0.3, z);
            parts.mirrored(|p| p.bar(axis.with_z(-z), axis, [arm * 0.62; 2], 16, fabric));
        }
    }
    let (seat, back_pads) = (base + random.range(0.1, 0.15), random.chance(0.65));
    let (pad_top, rear) = (top + random.range(-0.06, 0.06), back - z - 0.04);
    // The outer pads reach into the arms, however those flare.
    let (reach, low) = (if inner < x { flare * (seat - floor) } else { 0.0 }, rear - lean * (base - floor));
    for index in 0..seats {
        let [left, right] = [index, index + 1].map(|edge| inner * (2.0 * edge as f32 / seats as f32 - 1.0));
        let [from, to] =
            [left - if index == 0 { reach } else { 0.0 }, right + if index + 1 == seats { reach } else { 0.0 }];
        parts.cushion([from, base - 0.03, low], [to, seat, z + 0.01], 0.06, pads);
        if back_pads {
            let pad =
                |p: &mut Parts| p.cushion([left, seat - 0.04, rear - 0.02], [right, pad_top, rear + 0.17], 0.08, pads);
            parts.leaning(lean, floor, pad);
        }
    }
    (z, seat, pads)
}

//! Sofas, whose upholstery armchairs share.

use super::paint::{FABRIC, WOOD, paint, shaded, timber};
use super::parts::Parts;
use glam::vec3;
use propsmith::geometry::Colour;
use propsmith_kernels::noise::Random;

pub fn sofa(parts: &mut Parts, random: &mut Random) {
    let seats = random.pick(&[2, 2, 3, 3]);
    let x = random.range(0.39, 0.54) * (seats as f32 * 0.7 + 0.6);
    match random.below(8) {
        0 => settee(parts, random, x),
        1 => {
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

/// Cushions on a wooden frame.
fn settee(parts: &mut Parts, random: &mut Random, x: f32) {
    let (frame, fabric) = (timber(random), paint(random, FABRIC));
    let (z, rail, post) = (random.range(0.3, 0.44), random.range(0.2, 0.32), random.range(0.06, 0.1));
    let (arm, top, lean) = (random.range(0.52, 0.68), random.range(0.75, 1.05), random.range(0.0, 0.14));
    parts.at_corners(|p| p.block([x - post, 0.0, z - post], [x, arm, z], frame));
    parts.mirrored(|p| p.block([x - post * 1.2, arm - 0.03, -z], [x + post * 0.2, arm + 0.03, z + 0.03], frame));
    parts.block([-x, rail - 0.08, -z], [x, rail, z], frame);
    parts.cushion([post - x, rail - 0.02, -z], [x - post, rail + 0.15, z], 0.05, fabric);
    let back = |p: &mut Parts| p.cushion([post - x, rail, -z], [x - post, top, 0.16 - z], 0.05, fabric);
    parts.moved(|point| point.with_z(point.z - lean * (point.y - rail)), back);
}

/// Returns the half depth, the height of the seat and the colour.
pub fn upholstered(parts: &mut Parts, random: &mut Random, x: f32, seats: usize) -> (f32, f32, Colour) {
    let (fabric, wood) = (paint(random, FABRIC), paint(random, WOOD));
    let pads = shaded(fabric, random.pick(&[1.0, 1.15, 1.25]));
    let (z, floor) = (random.range(0.32, 0.52), random.pick(&[0.0, 0.07, 0.1, 0.16]));
    let (base, top) = (random.range(0.28, 0.34), random.range(0.68, 1.2));
    let (arm, arm_top, back) = (random.range(0.09, 0.25), random.range(0.5, 0.8).min(top), random.range(0.13, 0.2));
    let radius = random.pick(&[0.005, 0.03, 0.06]);
    if floor > 0.0 {
        parts.at_corners(|p| p.block([x - 0.12, 0.0, z - 0.12], [x - 0.04, floor + 0.04, z - 0.04], wood));
    }
    parts.cushion([-x, floor, -z], [x, base, z], radius, fabric);
    parts.cushion([-x, floor, -z], [x, top, back - z], radius, fabric);
    let inner = if random.chance(0.82) { x - arm } else { x };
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
    (z, seat, pads)
}

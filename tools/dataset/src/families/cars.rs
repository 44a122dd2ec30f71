//! Cars and other road vehicles, each one unit long.

use super::paint::{BODYWORK, FUSELAGE, GLASS, GLOW, METAL, paint};
use super::parts::{Parts, rectangle};
use glam::{Vec3, vec3};
use propsmith::geometry::Colour;
use propsmith_kernels::noise::Random;

const TYRE: Colour = [0x26, 0x27, 0x2b];
const HUBCAP: Colour = [0xa4, 0xab, 0xb5];

pub fn car(parts: &mut Parts, random: &mut Random) {
    match random.below(14) {
        0 => bus(parts, random),
        1 => tractor(parts, random),
        2 => racer(parts, random),
        3 | 4 => lorry(parts, random),
        _ => road_car(parts, random),
    }
}

/// A pair of wheels whose outer faces are at `x`.
fn axle(parts: &mut Parts, x: f32, z: f32, radius: f32, width: f32) {
    let hub = vec3(x, radius, z);
    parts.mirrored(|p| {
        p.bar(hub.with_x(x - width), hub, [radius; 2], 20, TYRE);
        p.bar(hub.with_x(x - 0.02), hub + Vec3::X * p.coat(), [radius * 0.5; 2], 12, HUBCAP);
    });
}

/// Walls, a band of windows and a roof, between the heights `levels`. The front leans back by `rake`.
fn cab(parts: &mut Parts, random: &mut Random, x: f32, z: [f32; 2], levels: [f32; 4], rake: f32) -> Colour {
    let (body, glass) = (paint(random, BODYWORK), paint(random, GLASS));
    let section = |y: f32, inset: f32| {
        let lean = rake * ((y - levels[1]) / (levels[3] - levels[1])).max(0.0);
        rectangle(y, [inset - x, x - inset], [z[0] + inset, z[1] - inset - lean])
    };
    for (storey, (inset, colour)) in levels.windows(2).zip([(0.0, body), (0.01, glass), (0.0, body)]) {
        parts.loft(&[section(storey[0], inset), section(storey[1], inset)], colour);
    }
    body
}

fn bus(parts: &mut Parts, random: &mut Random) {
    let (x, wheel) = (random.range(0.12, 0.24), random.range(0.055, 0.09));
    let belt = wheel * 2.0 + random.range(0.03, 0.1);
    let (eaves, rake) = (belt + random.range(0.08, 0.16), random.range(0.0, 0.05));
    let front = random.pick(&[0.5, 0.5, 0.36]);
    let body = cab(parts, random, x, [-0.5, front], [wheel * 0.7, belt, eaves, eaves + 0.04], rake);
    if front < 0.5 {
        parts.block([-x * 0.85, wheel * 0.7, front], [x * 0.85, belt - 0.015, 0.5], body);
    }
    for z in [-0.15, 0.12] {
        parts.block([-x, belt, z - 0.02], [x, eaves, z + 0.02], body);
    }
    for z in [random.range(-0.33, -0.24), random.range(0.28, 0.37)] {
        axle(parts, x + 0.015, z, wheel, 0.06);
    }
}

fn lorry(parts: &mut Parts, random: &mut Random) {
    let (x, wheel) = (random.range(0.15, 0.27), random.range(0.07, 0.12));
    let (bed, back, front) = (wheel * 2.0 + 0.02, random.range(0.08, 0.22), random.pick(&[0.5, 0.38]));
    let (belt, rake) = (bed + random.range(0.04, 0.1), random.range(0.02, 0.06));
    let roof = belt + random.range(0.12, 0.2);
    let body = cab(parts, random, x, [back, front], [wheel * 0.8, belt, roof - 0.035, roof], rake);
    if front < 0.5 {
        parts.block([-x * 0.8, wheel * 0.8, front], [x * 0.8, belt - 0.015, 0.5], body);
    }
    parts.block([0.04 - x, wheel * 0.8, -0.48], [x - 0.04, bed, back], paint(random, &METAL[..2]));
    let (load, end) = (paint(random, FUSELAGE), back - 0.03);
    match random.below(4) {
        0 => parts.bar(vec3(0.0, bed + x * 0.85, -0.5), vec3(0.0, bed + x * 0.85, end), [x * 0.9; 2], 20, load),
        1 => {
            let side = bed + random.range(0.07, 0.2);
            parts.block([-x, bed, -0.5], [x, bed + 0.035, end], load);
            parts.mirrored(|p| p.block([x - 0.035, bed, -0.5], [x, side, end], load));
            [-0.5, end - 0.035].into_iter().for_each(|z| parts.block([-x, bed, z], [x, side, z + 0.035], load));
        }
        _ => parts.block([-x, bed, -0.5], [x, roof + random.range(0.0, 0.16), end], load),
    }
    for z in [random.range(-0.36, -0.24), random.range(0.28, 0.34)] {
        axle(parts, x + 0.015, z, wheel, 0.07);
    }
}

fn tractor(parts: &mut Parts, random: &mut Random) {
    let (x, large, small) = (random.range(0.13, 0.2), random.range(0.19, 0.28), random.range(0.11, 0.17));
    let (bonnet, back) = (large + random.range(0.1, 0.2), large - 0.5);
    let roof = bonnet + random.range(0.24, 0.36);
    let body = cab(parts, random, x, [-0.42, 0.02], [small, bonnet + 0.03, roof - 0.04, roof], 0.04);
    let side = [(small * 0.8, 0.0), (bonnet, 0.0), (bonnet - 0.04, 0.5), (small * 0.8, 0.5)];
    parts.extrude(&side, [-x * 0.8, x * 0.8], body);
    parts.bar(vec3(0.0, bonnet - 0.05, 0.28), vec3(0.0, roof - 0.05, 0.28), [0.022; 2], 8, paint(random, METAL));
    let width = random.range(0.11, 0.17);
    axle(parts, x + width - 0.01, back, large, width);
    axle(parts, x * 0.8 + 0.09, 0.48 - small, small, 0.1);
}

fn racer(parts: &mut Parts, random: &mut Random) {
    let (body, wings) = (paint(random, BODYWORK), paint(random, METAL));
    let (x, wheel, deck) = (random.range(0.08, 0.14), random.range(0.075, 0.12), random.range(0.15, 0.24));
    let side = [(0.03, -0.46), (deck, -0.46), (deck, 0.08), (0.08, 0.5), (0.03, 0.5)];
    parts.extrude(&side, [-x, x], body);
    parts.block([-x - 0.07, 0.03, -0.17], [x + 0.07, deck * 0.65, 0.12], body);
    parts.ellipsoid(vec3(0.0, deck, -0.08), vec3(x * 0.7, 0.07, 0.14), 16, paint(random, GLASS));
    let (track, spoiler) = (x + random.range(0.09, 0.15), deck + random.range(0.06, 0.14));
    parts.block([-track, 0.03, 0.42], [track, 0.06, 0.52], wings);
    parts.block([-0.03, deck, -0.46], [0.03, spoiler, -0.39], wings);
    parts.block([-track, spoiler, -0.52], [track, spoiler + 0.03, -0.37], wings);
    for z in [-0.3, 0.27] {
        axle(parts, track, z, wheel, track - x + 0.01);
    }
}

fn road_car(parts: &mut Parts, random: &mut Random) {
    let (body, glass) = (paint(random, BODYWORK), paint(random, GLASS));
    let (trim, lights) = (paint(random, &METAL[2..3]), paint(random, GLOW));
    // From lifelike proportions to those of a toy.
    let chunky = random.range(0.0, 1.0);
    let (x, wheel) = (random.range(0.17, 0.22) + 0.11 * chunky, random.range(0.065, 0.09) + 0.06 * chunky);
    let lift = random.pick(&[0.0, 0.0, 0.0, 0.6]) * wheel;
    let (floor, belt) = (wheel * 0.7 + lift, wheel * 2.0 + lift + random.range(0.015, 0.07));
    let (roof, chamfer) = (belt + random.range(0.08, 0.15) + 0.12 * chunky, random.range(0.015, 0.05));
    let slope = random.range(0.03, 0.12);
    let shoulder = rectangle(belt, [0.012 - x, x - 0.012], [chamfer - 0.5, 0.5 - slope]);
    parts.loft(
        &[rectangle(floor, [-x, x], [-0.5, 0.5]), rectangle(belt - chamfer, [-x, x], [-0.5, 0.5]), shoulder],
        body,
    );

    // Where the cabin starts and ends, and how far its rear window leans: saloon, hatchback, van, pickup, coupé.
    let style = random.pick(&[0, 0, 1, 1, 2, 3, 4]);
    let (rear, front, rear_rake) =
        [(-0.32, 0.22, 0.1), (-0.45, 0.2, 0.07), (-0.45, 0.33, 0.01), (-0.08, 0.26, 0.01), (-0.42, 0.12, 0.2)][style];
    let (front, rake) = (front + random.range(-0.03, 0.02), random.range(0.06, 0.14));
    let tuck = random.range(0.015, 0.04);
    let section = |t: f32| {
        let half = x - 0.014 - tuck * t;
        rectangle(belt + (roof - belt) * t, [-half, half], [rear + rear_rake * t, front - rake * t])
    };
    parts.loft(&[section(0.0), section(0.82)], glass);
    parts.loft(&[section(0.82), section(1.0)], body);
    if random.chance(0.6) {
        for (low, high) in section(0.0).into_iter().zip(section(0.9)) {
            let inwards = vec3(low.x.signum(), 0.0, (low.z - (rear + front) / 2.0).signum()) * -0.012;
            parts.bar(low + inwards, high + inwards, [0.016; 2], 4, body);
        }
    }
    if style == 3 {
        parts.mirrored(|p| p.block([x - 0.04, belt - 0.05, -0.5], [x, belt + 0.045, rear], body));
        parts.block([-x, belt - 0.05, -0.5], [x, belt + 0.045, -0.46], body);
    } else if random.chance(0.15) {
        let middle = (rear + rear_rake + front - rake) / 2.0;
        parts.block([-x * 0.5, roof, middle - 0.035], [x * 0.5, roof + 0.045, middle + 0.035], paint(random, BODYWORK));
    }
    let (base, proud) = (random.range(0.26, 0.33), random.range(0.012, 0.03) + lift * 0.6);
    for z in [-base, base] {
        axle(parts, x + proud, z, wheel, proud + 0.07);
    }
    if random.chance(0.6) {
        parts.at_corners(|p| p.block([0.0, floor, 0.45], [x, floor + 0.045, 0.52], trim));
    }
    parts.mirrored(|p| {
        p.block([x * 0.5, belt - chamfer - 0.05, 0.45], [x * 0.92, belt - chamfer - 0.005, 0.501 + p.coat()], lights)
    });
}

//! Barrels, drums and tubs.

use super::paint::{BODYWORK, METAL, PAINTED, WOOD, paint, shaded};
use super::parts::Parts;
use glam::{Vec3, vec3};
use propsmith_kernels::noise::Random;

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

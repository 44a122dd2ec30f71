//! Barrels, crates and vases.

use super::paint::{BODYWORK, CERAMIC, METAL, WOOD, contrasting, paint, shaded};
use super::parts::{Parts, ROUND};
use glam::{Vec3, vec3};
use propsmith_kernels::noise::Random;
use std::f32::consts::PI;

pub fn barrel(parts: &mut Parts, random: &mut Random) {
    let drum = random.chance(0.25);
    let body = paint(random, if drum { BODYWORK } else { WOOD });
    let hoop = if drum { shaded(body, 0.55) } else { paint(random, &METAL[..3]) };
    let (end, bulge) = (random.range(0.28, 0.38), if drum { 0.0 } else { random.range(0.06, 0.12) });
    let radius = |y: f32| end + bulge * (1.0 - (2.0 * y - 1.0).powi(2));
    let recess = random.range(0.03, 0.06);
    let mut profile = vec![];
    profile.extend((0..=10).map(|level| level as f32 / 10.0).map(|y| (y, radius(y))));
    profile.extend([(1.0, end - 0.045), (1.0 - recess, end - 0.045)]);
    parts.lathe(&profile, 32, body);
    let height = if drum { 0.3 } else { random.range(0.18, 0.28) };
    let half = random.range(0.045, 0.07);
    for y in [height, 1.0 - height] {
        let (low, high) = (y - half, y + half);
        let outside = [(low, radius(low) + 0.022), (high, radius(high) + 0.022)];
        let inside = radius(high) - 0.02;
        parts.lathe(&[outside[0], outside[1], (high, inside), (low, inside)], 32, hoop);
    }
}

pub fn wooden_crate(parts: &mut Parts, random: &mut Random) {
    let wood = paint(random, WOOD);
    let trim = if random.chance(0.2) { paint(random, METAL) } else { contrasting(wood) };
    let half = if random.chance(0.5) {
        Vec3::splat(0.5)
    } else {
        vec3(0.5, random.range(0.26, 0.45), random.range(0.3, 0.45))
    };
    let (beam, depth) = (random.range(0.11, 0.17), random.range(0.04, 0.07));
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

pub fn vase(parts: &mut Parts, random: &mut Random) {
    let (glaze, band) = (paint(random, CERAMIC), paint(random, CERAMIC));
    let (belly, belly_y) = (random.range(0.22, 0.46), random.range(0.28, 0.58));
    let (neck, neck_y) = ((belly * random.range(0.35, 0.7)).max(0.11), random.range(0.76, 0.9));
    let (foot, lip) = (belly * random.range(0.45, 0.7), neck * random.range(1.05, 1.6));
    let radius = |y: f32| {
        if y < belly_y {
            foot + (belly - foot) * (y / belly_y * PI / 2.0).sin()
        } else if y < neck_y {
            neck + (belly - neck) * (0.5 + 0.5 * ((y - belly_y) / (neck_y - belly_y) * PI).cos())
        } else {
            neck + (lip - neck) * ((y - neck_y) / (1.0 - neck_y)).powf(1.5)
        }
    };
    let wall = |level: usize| (level as f32 / 24.0, radius(level as f32 / 24.0));
    let inside = (16..=24).rev().map(wall).map(|(y, outer)| (y, (outer - 0.045).min(lip - 0.045)));
    parts.lathe(&(0..=24).map(wall).chain(inside).collect::<Vec<_>>(), ROUND + 8, glaze);
    if random.chance(0.5) {
        let first = (belly_y * 24.0) as usize - random.below(3);
        let painted = (first..=first + 2 + random.below(2)).map(wall).map(|(y, outer)| (y, outer + 0.004));
        parts.lathe(&painted.collect::<Vec<_>>(), ROUND + 8, band);
    }
    if neck < belly * 0.55 && random.chance(0.35) {
        let (top, bottom) = (vec3(neck - 0.01, neck_y, 0.0), vec3(belly - 0.03, belly_y + 0.04, 0.0));
        let bend = vec3(belly + 0.16, neck_y + 0.12, 0.0);
        let along = |t: f32| top.lerp(bend, t).lerp(bend.lerp(bottom, t), t);
        for t in (0..6).map(|step| step as f32 / 6.0) {
            parts.mirrored(|p| p.bar(along(t), along(t + 0.18), [0.03; 2], 8, glaze));
        }
    }
}

//! Barrels, crates and vases.

use super::paint::{BODYWORK, CERAMIC, METAL, PAINTED, WOOD, contrasting, paint, shaded};
use super::parts::{Parts, ROUND};
use glam::{Vec3, vec3};
use propsmith_kernels::noise::Random;
use std::f32::consts::PI;

pub fn barrel(parts: &mut Parts, random: &mut Random) {
    let drum = random.chance(0.3);
    let body = paint(random, if drum { BODYWORK } else { WOOD });
    let hoop = if drum { shaded(body, 0.55) } else { paint(random, &METAL[..3]) };
    let (end, bulge) = (random.range(0.25, 0.44), if drum { 0.0 } else { random.range(0.04, 0.13) });
    let radius = |y: f32| end + bulge * (1.0 - (2.0 * y - 1.0).powi(2));
    let (sides, recess) = (random.pick(&[32, 32, 32, 8]), random.range(0.04, 0.07));
    let recess = if random.chance(0.15) { random.range(0.2, 0.5) } else { recess };
    let mut profile: Vec<_> = (0..=10).map(|level| level as f32 / 10.0).map(|y| (y, radius(y))).collect();
    profile.extend([(1.0, end - 0.05), (1.0 - recess, end - 0.05)]);
    parts.lathe(&profile, sides, body);
    let band = |parts: &mut Parts, [low, high]: [f32; 2], rise: f32, colour| {
        let inside = radius(low).min(radius(high)) - 0.02;
        let outside = [(low, radius(low) + rise), (high, radius(high) + rise)];
        let ring = [outside[0], outside[1], (high, inside), (low, inside)];
        parts.lathe(if parts.coarse.is_some() { &outside } else { &ring }, sides, colour);
    };
    let (height, half) = (if drum { 0.32 } else { random.range(0.14, 0.3) }, random.range(0.04, 0.07));
    let hoops: &[f32] = if !drum && height < 0.2 { &[height, 0.5, 1.0 - height] } else { &[height, 1.0 - height] };
    for y in hoops {
        band(parts, [y - half, y + half], 0.022, hoop);
    }
    if drum && random.chance(0.4) {
        band(parts, [height, 1.0 - height], parts.coat(), paint(random, &PAINTED[..1]));
    }
}

pub fn any_crate(parts: &mut Parts, random: &mut Random) {
    match random.below(10) {
        0 | 1 => chest(parts, random),
        2 => carton(parts, random),
        3 => tray(parts, random),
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
        parts.loft(&xs.map(|x| outline.iter().map(|&(y, z)| vec3(x, y, z)).collect()), colour);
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

pub fn vessel(parts: &mut Parts, random: &mut Random) {
    let (glaze, accent) = (paint(random, CERAMIC), paint(random, CERAMIC));
    match random.below(10) {
        0 | 1 => {
            let (body, shoulder) = (random.range(0.12, 0.3), random.range(0.45, 0.68));
            let (neck, collar) = (random.range(0.045, 0.08), shoulder + random.range(0.1, 0.2));
            let curve = (0..=6).map(|step| step as f32 / 6.0);
            let curve = curve
                .map(|t| (shoulder + (collar - shoulder) * t, neck + (body - neck) * (0.5 + 0.5 * (t * PI).cos())));
            parts.lathe(
                &[(0.0, body)].into_iter().chain(curve).chain([(0.95, neck)]).collect::<Vec<_>>(),
                ROUND,
                glaze,
            );
            parts.lathe(&[(0.91, neck + 0.02), (1.0, neck + 0.02)], ROUND, paint(random, WOOD));
            if random.chance(0.5) {
                parts.lathe(&[0.3, 0.8].map(|share| (shoulder * share, body + parts.coat())), ROUND, accent);
            }
        }
        2 => {
            let (lip, height) = (random.range(0.36, 0.6), random.range(0.75, 1.0));
            let (foot, rim) = (lip * random.range(0.6, 0.85), height - random.range(0.12, 0.2));
            let outside = [(0.0, foot), (rim, lip - 0.04), (rim, lip), (height, lip), (height, lip - 0.08)];
            parts.lathe(&[&outside[..], &[(0.2, foot - 0.05)]].concat(), ROUND + 8, glaze);
        }
        3 => {
            let stem = if random.chance(0.5) { random.range(0.35, 0.55) } else { 0.06 };
            let (lip, depth) =
                if stem > 0.1 { (random.range(0.2, 0.34), 1.0 - stem) } else { (0.5, random.range(0.25, 0.5)) };
            let bowl = |inset: f32| {
                let arc = (1..=8).map(|step| (step as f32 * PI / 16.0).sin_cos());
                arc.map(move |(sin, cos)| (stem + depth - (depth - inset) * cos, (lip - inset) * sin))
            };
            parts.lathe(&bowl(0.0).chain(bowl(0.045).rev()).collect::<Vec<_>>(), ROUND + 8, glaze);
            let (foot, waist) = if stem > 0.1 { (lip * 0.75, random.range(0.035, 0.06)) } else { (0.22, 0.2) };
            parts.lathe(&[(0.0, foot), (0.035, foot), (stem.min(0.14), waist), (stem + 0.03, waist)], ROUND, glaze);
        }
        4 => {
            let (body, lid) = (random.range(0.26, 0.5), random.range(0.78, 0.88));
            parts.lathe(&[(0.0, body - 0.04), (0.05, body), (lid - 0.1, body), (lid, body * 0.78)], ROUND + 8, glaze);
            parts.lathe(&[(lid, body * 0.86), (1.0, body * 0.86)], ROUND + 8, contrasting(glaze));
        }
        _ => vase(parts, random),
    }
}

fn vase(parts: &mut Parts, random: &mut Random) {
    let (glaze, band) = (paint(random, CERAMIC), paint(random, CERAMIC));
    let (belly, belly_y) = (random.range(0.18, 0.52), random.range(0.25, 0.62));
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
        let painted = (first..=first + 2 + random.below(2)).map(wall).map(|(y, outer)| (y, outer + parts.coat() * 1.3));
        parts.lathe(&painted.collect::<Vec<_>>(), ROUND + 8, band);
    }
    if neck < belly * 0.55 && random.chance(0.35) {
        let (top, bottom) = (vec3(neck - 0.01, neck_y, 0.0), vec3(belly - 0.03, belly_y + 0.04, 0.0));
        let bend = vec3(belly + 0.16, neck_y + 0.12, 0.0);
        let along = |t: f32| top.lerp(bend, t).lerp(bend.lerp(bottom, t), t);
        let steps = if parts.coarse.is_some() { 2 } else { 6 };
        for t in (0..steps).map(|step| step as f32 / steps as f32) {
            parts.mirrored(|p| p.bar(along(t), along(t + 1.08 / steps as f32), [0.03; 2], 8, glaze));
        }
    }
}

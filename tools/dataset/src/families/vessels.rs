//! Vases, bottles, pots and cups.

use super::paint::{CERAMIC, WOOD, contrasting, paint};
use super::parts::{Parts, ROUND};
use glam::vec3;
use propsmith::geometry::Colour;
use propsmith_kernels::noise::Random;
use std::f32::consts::PI;

pub fn vessel(parts: &mut Parts, random: &mut Random) {
    let (glaze, accent) = (paint(random, CERAMIC), paint(random, CERAMIC));
    match random.below(15) {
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
        5 | 6 => flask(parts, random, glaze),
        7 | 8 => pot(parts, random, glaze),
        9 => urn(parts, random, glaze),
        _ => vase(parts, random),
    }
}

/// A stoppered bottle, from a cone to a diamond.
fn flask(parts: &mut Parts, random: &mut Random, glaze: Colour) {
    let (belly, belly_y, neck) = (random.range(0.16, 0.48), random.range(0.06, 0.45), random.range(0.06, 0.11));
    let (foot, collar) = (belly * (1.0 - belly_y * random.range(0.8, 1.7)), belly_y + random.range(0.2, 0.35));
    let sides = random.pick(&[6, 8, ROUND, ROUND + 8]);
    parts.lathe(&[(0.0, foot), (belly_y, belly), (collar, neck), (0.9, neck)], sides, glaze);
    parts.lathe(&[(0.88, neck + 0.025), (1.0, neck + 0.025)], sides, paint(random, WOOD));
}

/// Straight sides, from a pan to a tumbler.
fn pot(parts: &mut Parts, random: &mut Random, glaze: Colour) {
    let (height, wall) = (random.range(0.35, 1.0), random.range(0.05, 0.07));
    let lip = if height > 0.8 { random.range(0.18, 0.45) } else { random.range(0.36, 0.5) };
    let (foot, sides) = (lip * random.range(0.7, 1.0), random.pick(&[8, ROUND + 8, ROUND + 8]));
    let inside = [(height, lip - wall), (height * 0.25, foot + (lip - foot) * 0.25 - wall)];
    parts.lathe(&[&[(0.0, foot), (height, lip)][..], &inside].concat(), sides, glaze);
    if lip > 0.3 && random.chance(0.5) {
        parts.mirrored(|p| p.block([lip - wall, height - 0.14, -0.11], [lip + 0.12, height - 0.07, 0.11], glaze));
    }
}

fn urn(parts: &mut Parts, random: &mut Random, glaze: Colour) {
    let (belly, waist, rim) = (random.range(0.24, 0.45), random.range(0.06, 0.12), random.range(0.62, 0.78));
    let foot = [(0.0, belly * 0.7), (0.06, belly * 0.7), (0.14, waist), (0.22, waist)];
    let sides = random.pick(&[4, 8, ROUND + 8, ROUND + 8]);
    parts.lathe(&[&foot[..], &[(0.42, belly * 0.9), (rim, belly)]].concat(), sides, glaze);
    let lid = [(rim, belly + 0.035), (rim + 0.06, belly + 0.035), (0.9, 0.07), (1.0, 0.07)];
    parts.lathe(&lid, sides, if random.chance(0.5) { glaze } else { contrasting(glaze) });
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

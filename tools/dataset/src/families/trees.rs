//! Trees, each about one unit high.

use super::paint::{BARK, BLOSSOM, LEAVES, paint, shaded};
use super::parts::{Parts, ROUND};
use super::rocks::boulder;
use glam::{Vec3, vec3};
use propsmith::geometry::Colour;
use propsmith_kernels::noise::Random;
use std::f32::consts::TAU;

struct Tree {
    bark: Colour,
    leaves: Colour,
    /// The trunk's radius.
    trunk: f32,
    /// The height below which the trunk is bare.
    clear: f32,
}

pub fn tree(parts: &mut Parts, random: &mut Random) {
    let (bark, leaves) = (paint(random, BARK), paint(random, LEAVES));
    let mut tree = Tree { bark, leaves, trunk: random.range(0.026, 0.075), clear: random.range(0.12, 0.5) };
    let design = random.below(14);
    if design > 5 && random.chance(0.2) {
        tree.leaves = paint(random, BLOSSOM);
    }
    match design {
        0..=3 => tree.conifer(parts, random),
        4 | 5 => tree.palm(parts, random),
        6 => tree.dead(parts, random),
        7 | 8 => tree.single_crown(parts, random),
        9 | 10 => tree.forked(parts, random),
        _ => tree.clumped(parts, random),
    }
}

/// A level direction.
fn bearing(angle: f32) -> Vec3 {
    vec3(angle.sin(), 0.0, angle.cos())
}

impl Tree {
    fn stem(&self, parts: &mut Parts, random: &mut Random, height: f32) {
        let flare = self.trunk * random.range(1.2, 1.7);
        parts.lathe(&[(0.0, flare), (0.08, self.trunk * 1.1), (height, self.trunk * 0.7)], 12, self.bark);
    }

    fn clump(&self, parts: &mut Parts, centre: Vec3, radii: Vec3, is_blocky: bool) {
        let colour = shaded(self.leaves, 0.75 + 0.35 * centre.y);
        if is_blocky {
            parts.block((centre - radii * 0.8).into(), (centre + radii * 0.8).into(), colour);
        } else if parts.coarse.is_some() {
            let profile = [(-0.85, 0.5), (-0.1, 1.0), (0.85, 0.45)].map(|(y, r)| (y * radii.y, r * radii.x));
            parts.revolve(centre, Vec3::Y, &profile, 6, colour);
        } else {
            parts.ellipsoid(centre, radii, 16, colour);
        }
    }

    fn conifer(&self, parts: &mut Parts, random: &mut Random) {
        let (tiers, radius, bottom) = (1 + random.below(4), random.range(0.12, 0.44), self.clear * 0.9);
        let pitch = (1.0 - bottom) / (tiers as f32 + 0.6);
        self.stem(parts, random, bottom + 0.1);
        for tier in 0..tiers {
            let (y, width) = (bottom + pitch * tier as f32, radius * (1.0 - 0.65 * tier as f32 / tiers as f32));
            let tip = if tier + 1 == tiers { 0.012 } else { width * 0.22 };
            parts.lathe(&[(y, width), (y + pitch * 1.6, tip)], ROUND, self.leaves);
        }
    }

    fn palm(&self, parts: &mut Parts, random: &mut Random) {
        let top = bearing(random.below(4) as f32 * TAU / 4.0) * random.range(0.03, 0.3) + Vec3::Y * 0.88;
        let thick = self.trunk.clamp(0.035, 0.055);
        parts.tube(&[Vec3::ZERO, (top * 0.2).with_y(0.45), top], [thick, thick * 0.65], self.bark);
        let (length, droop, width) = (random.range(0.3, 0.5), random.range(0.02, 0.22), random.range(0.06, 0.1));
        let section =
            |z: f32, y: f32, half: f32| vec![vec3(-half, y - 0.02, z), vec3(0.0, y + 0.03, z), vec3(half, y - 0.02, z)];
        let frond = [section(0.0, 0.0, 0.025), section(length * 0.5, 0.09, width), section(length, -droop, 0.02)];
        let fronds = random.pick(&[4, 5, 6]).min(if parts.coarse.is_some() { 5 } else { 6 });
        parts.moved(|point| point + top, |parts| parts.around(fronds, |p| p.loft(&frond, self.leaves)));
    }

    fn dead(&self, parts: &mut Parts, random: &mut Random) {
        let (phase, limbs, spread) = (random.range(0.0, TAU), 3 + random.below(2), random.range(0.12, 0.28));
        let flare = self.trunk * 1.5;
        parts.lathe(&[(0.0, flare), (0.1, self.trunk * 1.1), (0.6, self.trunk * 0.7), (1.0, 0.016)], 12, self.bark);
        for limb in 0..limbs {
            let outwards = bearing(phase + 2.4 * limb as f32);
            let fork = Vec3::Y * (0.3 + 0.35 * limb as f32 / limbs as f32);
            let elbow = fork + (outwards + Vec3::Y * 0.6) * spread * random.range(0.7, 1.1);
            let tip = elbow + (outwards * 0.4 + Vec3::Y) * random.range(0.12, 0.24);
            parts.tube(&[fork, elbow, tip], [self.trunk.max(0.04) * 0.55, 0.015], self.bark);
        }
    }

    fn single_crown(&self, parts: &mut Parts, random: &mut Random) {
        let (radius, half) = (random.range(0.12, 0.55), (1.0 - self.clear) / 2.0);
        let (centre, radii) = (Vec3::Y * (self.clear + half), vec3(radius, half, radius));
        self.stem(parts, random, centre.y);
        if random.chance(0.5) {
            boulder(parts, random, centre, radii, self.leaves);
        } else {
            self.clump(parts, centre, radii, random.chance(0.12));
        }
    }

    /// Limbs that each carry a flat canopy.
    fn forked(&self, parts: &mut Parts, random: &mut Random) {
        let (limbs, phase, fork) = (2 + random.below(2), random.range(0.0, TAU), self.clear.clamp(0.2, 0.4));
        let flatness = random.range(0.4, 0.85);
        self.stem(parts, random, fork + 0.04);
        for limb in 0..limbs {
            let outwards = bearing(phase + TAU * limb as f32 / limbs as f32) * random.range(0.12, 0.38);
            let (centre, radius) = (outwards.with_y(0.88 - 0.13 * limb as f32), random.range(0.17, 0.34));
            parts.bar(Vec3::Y * fork, centre, [self.trunk.min(0.07) * 0.7, 0.02], 8, self.bark);
            self.clump(parts, centre, vec3(radius, radius * flatness, radius), false);
        }
    }

    fn clumped(&self, parts: &mut Parts, random: &mut Random) {
        let (radius, clumps, phase) = (random.range(0.17, 0.34), 2 + random.below(2), random.range(0.0, TAU));
        let (top, is_blocky) = (1.0 - radius, random.chance(0.12));
        self.stem(parts, random, top);
        self.clump(parts, Vec3::Y * top, Vec3::splat(radius * 1.1), is_blocky);
        for clump in 0..clumps {
            let outwards = bearing(phase + TAU * clump as f32 / clumps as f32) * radius * random.range(0.6, 0.95);
            let centre = outwards.with_y(top - radius * random.range(0.3, 0.8));
            self.clump(parts, centre, Vec3::splat(radius * random.range(0.7, 0.9)), is_blocky);
        }
    }
}

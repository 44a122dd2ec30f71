//! Tables and desks.

use super::paint::{FABRIC, METAL, contrasting, paint, shaded, timber};
use super::parts::{Parts, ROUND};
use glam::{Vec3, vec3};
use propsmith::geometry::Colour;
use propsmith_kernels::noise::Random;

/// What a base must fit: the outer corner of its footprint, at the height of the top's underside.
struct Base {
    corner: Vec3,
    post: f32,
    wood: Colour,
    frame: Colour,
}

pub fn table(parts: &mut Parts, random: &mut Random) {
    let wood = timber(random);
    let frame = if random.chance(0.25) { paint(random, METAL) } else { shaded(wood, random.pick(&[1.0, 0.75])) };
    let (height, slab, post) = (random.range(0.26, 1.0), random.range(0.045, 0.12), random.range(0.06, 0.15));
    let base = |x, z| Base { corner: vec3(x, height - slab, z), post, wood, frame };
    if random.chance(0.25) {
        let (radius, stretch) = (random.range(0.3, 0.62), random.pick(&[1.0, 1.0, 1.0, 1.5]));
        let sides = random.pick(&[32, 32, 32, 8]);
        let top = |parts: &mut Parts| parts.lathe(&[(height - slab, radius), (height, radius)], sides, wood);
        parts.moved(|point| point.with_x(point.x * stretch), top);
        let base = base(radius * stretch * 0.64, radius * 0.64);
        return if random.chance(0.55) { base.pedestal(parts, random) } else { base.legs(parts, random) };
    }
    let z = random.range(0.2, 0.55);
    let (x, inset) =
        (random.range(z.max(0.28), (height * 2.2).min(1.0)), (z * 0.2).min(random.pick(&[0.0, 0.04, 0.08])));
    parts.block([-x, height - slab, -z], [x, height, z], wood);
    let base = base(x - inset, z - inset);
    match random.below(16) {
        0 => base.end_panels(parts, random),
        1 => base.sleds(parts),
        2 | 3 => base.trestles(parts, random),
        4 => base.crosses(parts),
        5 if x > 0.55 => base.benches(parts),
        6 | 7 if x > 0.45 && height > 0.5 => base.desk(parts, random),
        8 => base.pedestal(parts, random),
        _ => base.legs(parts, random),
    }
    match random.below(10) {
        0 => parts.block(
            [0.1 - x, height - 0.02, 0.1 - z],
            [x - 0.1, height + parts.coat(), z - 0.1],
            paint(random, FABRIC),
        ),
        1 if height > 0.55 => parts.block([-x, height, -z], [x, height + random.range(0.1, 0.4), 0.06 - z], frame),
        _ => {}
    }
}

impl Base {
    /// Where the middle of a corner post meets the top.
    fn socket(&self) -> Vec3 {
        self.corner - vec3(0.5, 0.0, 0.5) * self.post
    }

    fn legs(&self, parts: &mut Parts, random: &mut Random) {
        let (Vec3 { x, y, z }, half) = (self.socket(), self.post / 2.0);
        let (taper, sides) = (random.pick(&[1.0, 1.0, 0.65]), random.pick(&[4, 4, 4, 12]));
        if random.chance(0.22) {
            let (top, spread) = (vec3(x * 0.8, y + 0.01, z * 0.75), random.range(1.0, 1.2));
            let foot = vec3(x * spread, 0.0, z * spread);
            let lean = |point: Vec3| point + foot.lerp(top, point.y / top.y).with_y(0.0);
            let leg = |p: &mut Parts| p.bar(Vec3::ZERO, Vec3::Y * top.y, [half * taper, half], sides, self.frame);
            return parts.at_corners(|p| p.moved(lean, leg));
        }
        parts.at_corners(|p| p.bar(vec3(x, 0.0, z), vec3(x, y, z), [half * taper, half], sides, self.frame));
        if random.chance(0.5) {
            let apron = random.range(0.06, 0.2).min(y * 0.35);
            parts.block([-x - half, y - apron, -z - half], self.corner.into(), self.frame);
        }
        let (level, rail) = (y * random.range(0.18, 0.38), (half * 0.75).max(0.026));
        match random.below(if y > 0.35 { 7 } else { 1 }) {
            1 | 2 => parts.block([-x - half, level, -z - half], [x + half, level + 0.05, z + half], self.wood),
            3 => {
                parts.mirrored(|p| p.bar(vec3(x, level, -z), vec3(x, level, z), [rail; 2], 4, self.frame));
                parts.bar(vec3(-x, level, 0.0), vec3(x, level, 0.0), [rail; 2], 4, self.frame);
            }
            _ => {}
        }
    }

    fn pedestal(&self, parts: &mut Parts, random: &mut Random) {
        let (foot, under) = (self.corner.z * random.range(0.75, 1.1), self.corner.y);
        let stem = (self.post * random.pick(&[0.5, 0.65, 1.4])).min(foot * 0.6);
        if random.chance(0.35) {
            let reach = foot * 1.15;
            parts.lathe(&[(0.03, stem), (under, stem)], ROUND, self.frame);
            parts.block([-reach, 0.0, -0.045], [reach, 0.08, 0.045], self.frame);
            parts.block([-0.045, 0.0, -reach], [0.045, 0.08, reach], self.frame);
        } else {
            let profile = [(0.0, foot), (0.045, foot), (random.range(0.05, 0.14).min(under), stem), (under, stem)];
            parts.lathe(&profile, random.pick(&[4, ROUND, ROUND]), self.frame);
        }
    }

    fn end_panels(&self, parts: &mut Parts, random: &mut Random) {
        let Vec3 { x, y, z } = self.corner;
        parts.mirrored(|p| p.block([x - self.post * 0.8, 0.0, -z], [x, y, z], self.frame));
        match random.below(3) {
            0 => parts.block([-x, y * 0.2, -z], [x, y * 0.2 + 0.05, z], self.frame),
            1 => parts.block([-x, y * 0.4, -z], [x, y, 0.05 - z], self.frame),
            _ => {}
        }
    }

    fn sleds(&self, parts: &mut Parts) {
        let (Vec3 { x, y, z }, post) = (self.corner, self.post.min(0.1));
        parts.at_corners(|p| p.block([x - post, 0.0, z - post], [x, y, z], self.frame));
        parts.mirrored(|p| p.block([x - post, 0.0, -z], [x, post * 0.8, z], self.frame));
    }

    fn trestles(&self, parts: &mut Parts, random: &mut Random) {
        let (Vec3 { x, y, z }, half) = (self.corner, self.post / 2.0);
        let (at, width) = (x * random.range(0.55, 0.85), z * random.range(0.18, 0.5));
        parts.mirrored(|p| {
            p.block([at - half, 0.0, -z], [at + half, (half * 1.6).min(y * 0.4), z], self.frame);
            p.block([at - half, 0.0, -width], [at + half, y, width], self.frame);
        });
        parts.bar(vec3(-at, y * 0.5, 0.0), vec3(at, y * 0.5, 0.0), [(half * 0.9).min(width); 2], 4, self.frame);
    }

    fn crosses(&self, parts: &mut Parts) {
        let (Vec3 { x, y, z }, half) = (self.socket(), self.post.min(0.11) * 0.45);
        parts.at_corners(|p| p.bar(vec3(x, half, z), vec3(x, y - half * 0.4, -z), [half; 2], 4, self.frame));
        let middle = vec3(x, y / 2.0 + half * 0.3, 0.0);
        parts.bar(middle.with_x(-x), middle, [half * 0.9; 2], 4, self.frame);
    }

    /// A picnic table's legs and seats.
    fn benches(&self, parts: &mut Parts) {
        let Vec3 { x, y, z } = self.corner;
        let (at, seat, reach) = (x * 0.75, y * 0.55, z + 0.32);
        parts.at_corners(|p| p.block([at - 0.04, 0.0, z * 0.8 - 0.1], [at + 0.04, y, z * 0.8], self.frame));
        parts.mirrored(|p| p.block([at - 0.04, seat - 0.08, -reach], [at + 0.04, seat, reach], self.frame));
        for side in [-1.0, 1.0] {
            parts.block([-x, seat, side * (reach - 0.22)], [x, seat + 0.06, side * reach], self.wood);
        }
    }

    fn desk(&self, parts: &mut Parts, random: &mut Random) {
        let Vec3 { x, y, z } = self.corner;
        let (knee, floor) = (x * random.range(0.35, 0.55), random.pick(&[0.0, 0.0, y * 0.55]));
        parts.mirrored(|p| {
            p.block([knee, floor, -z], [x, y, z], self.frame);
            p.block([knee + 0.05, y - 0.2, 0.0], [x - 0.05, y - 0.05, z + 0.025], contrasting(self.frame));
        });
        if floor > 0.0 {
            parts.at_corners(|p| p.block([x - 0.07, 0.0, z - 0.07], [x, floor, z], self.frame));
        } else {
            parts.block([-knee, y * 0.4, -z], [knee, y, 0.05 - z], self.frame);
        }
    }
}

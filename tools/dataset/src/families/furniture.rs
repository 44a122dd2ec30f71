//! Tables and cabinets.

use super::paint::{METAL, PAINTED, contrasting, paint, shaded, timber};
use super::parts::{Parts, ROUND};
use glam::vec3;
use propsmith::geometry::Colour;
use propsmith_kernels::noise::Random;

pub fn table(parts: &mut Parts, random: &mut Random) {
    let wood = timber(random);
    let frame = if random.chance(0.25) { paint(random, METAL) } else { shaded(wood, random.pick(&[1.0, 0.75])) };
    let (height, slab, post) = (random.range(0.32, 0.9), random.range(0.045, 0.11), random.range(0.06, 0.13));
    let under = height - slab;
    if random.chance(0.25) {
        let radius = random.range(0.38, 0.6);
        parts.lathe(&[(under, radius), (height, radius)], 32, wood);
        if random.chance(0.6) {
            let (foot, stem) = (radius * random.range(0.45, 0.65), post * 0.65);
            let profile = [(0.0, foot), (0.045, foot), (random.range(0.05, 0.14), stem), (under, stem)];
            parts.lathe(&profile, random.pick(&[4, ROUND, ROUND]), frame);
        } else {
            let (top, foot) = (radius * 0.5, radius * random.range(0.5, 0.68));
            parts.at_corners(|p| p.bar(vec3(foot, 0.0, foot), vec3(top, under + 0.02, top), [post * 0.4; 2], 4, frame));
        }
        return;
    }
    let (x, z) = (random.range(0.36, 0.9), random.range(0.28, 0.52));
    let inset = random.pick(&[0.0, 0.04, 0.08]);
    let (leg_x, leg_z) = (x - inset - post / 2.0, z - inset - post / 2.0);
    parts.block([-x, under, -z], [x, height, z], wood);
    match random.below(9) {
        0 => {
            parts.mirrored(|p| p.block([x - inset - post * 0.8, 0.0, inset - z], [x - inset, under, z - inset], frame))
        }
        2 => {
            let foot = vec3(leg_x, post / 2.0, leg_z);
            parts.at_corners(|p| p.bar(foot, vec3(leg_x, under - post * 0.2, -leg_z), [post * 0.45; 2], 4, frame));
            let middle = vec3(leg_x, (under + post * 0.3) / 2.0, 0.0);
            parts.bar(middle.with_x(-leg_x), middle, [post * 0.4; 2], 4, frame);
        }
        3 => {
            let (knee, side) = (x * random.range(0.4, 0.55), z - 0.03);
            parts.mirrored(|p| p.block([knee, 0.0, -side], [x - 0.03, under, side], frame));
            parts.block([-knee, under * 0.4, -side], [knee, under, 0.05 - side], frame);
        }
        1 => {
            let at = x * 0.68;
            parts.mirrored(|p| {
                p.block([at - post / 2.0, 0.0, -leg_z], [at + post / 2.0, post * 0.8, leg_z], frame);
                p.block([at - post / 2.0, 0.0, -z * 0.3], [at + post / 2.0, under, z * 0.3], frame);
            });
            parts.bar(vec3(-at, under * 0.45, 0.0), vec3(at, under * 0.45, 0.0), [post * 0.45; 2], 4, frame);
        }
        _ => {
            let (radii, sides) =
                ([post / 2.0 * random.pick(&[1.0, 1.0, 0.65]), post / 2.0], random.pick(&[4, 4, 4, 12]));
            parts.at_corners(|p| p.bar(vec3(leg_x, 0.0, leg_z), vec3(leg_x, under, leg_z), radii, sides, frame));
            let (outer_x, outer_z) = (x - inset, z - inset);
            if random.chance(0.5) {
                parts.block([-outer_x, under - random.range(0.06, 0.12), -outer_z], [outer_x, under, outer_z], frame);
            }
            if random.chance(0.2) {
                let y = under * random.range(0.2, 0.35);
                parts.block([-outer_x, y, -outer_z], [outer_x, y + 0.045, outer_z], wood);
            }
        }
    }
}

/// The box of a cabinet, which is filled with fronts or shelves.
struct Carcass {
    inner: f32,
    front: f32,
    board: f32,
    body: Colour,
    panel: Colour,
    handle: Colour,
}

pub fn cabinet(parts: &mut Parts, random: &mut Random) {
    let body = timber(random);
    let tall = random.chance(0.5);
    let (x, height) =
        if tall { (random.range(0.17, 0.42), 1.0) } else { (random.range(0.28, 0.55), random.range(0.38, 0.8)) };
    let (z, board) = (random.range(0.13, if tall { 0.22 } else { 0.32 }), random.range(0.04, 0.06));
    if random.chance(0.1) {
        let levels = if tall { 4 } else { 2 + random.below(2) };
        parts.at_corners(|p| p.block([x - board, 0.0, z - board], [x, height, z], body));
        for y in (0..levels).map(|level| height - (height - 0.14) * level as f32 / (levels - 1) as f32) {
            parts.block([-x, y - board * 0.8, -z], [x, y, z], body);
        }
        return;
    }
    let floor = if !tall && random.chance(0.15) { height * 0.35 } else { random.pick(&[0.0, 0.05, 0.09]) };
    if floor > 0.0 {
        parts.at_corners(|p| p.block([x - 0.06, 0.0, z - 0.06], [x, floor, z], body));
    }
    let lip = random.pick(&[0.0, 0.02, 0.03]);
    parts.block([-x - lip, height - board, -z], [x + lip, height, z + lip], body);
    parts.block([-x, floor, -z], [x, floor + board, z], body);
    parts.block([-x, floor, -z], [x, height - board, board - z], body);
    parts.mirrored(|p| p.block([x - board, floor, -z], [x, height - board, z], body));
    let panel = if random.chance(0.2) { paint(random, PAINTED) } else { contrasting(body) };
    let carcass = Carcass {
        inner: x - board,
        front: z,
        board,
        body,
        panel,
        handle: if random.chance(0.5) { body } else { contrasting(panel) },
    };
    let (bottom, top) = (floor + board, height - board);
    let between = |share: f32| bottom + (top - bottom) * share;
    // A low carcass has room for one row only.
    let rows = |wanted: usize| wanted.min(((top - bottom) / 0.17) as usize).max(1);
    match (random.below(if rows(3) < 3 { 3 } else { 4 }), tall) {
        (0, _) => carcass.shelves(parts, bottom, top, rows(2 + random.below(1 + 2 * usize::from(tall)))),
        (1, _) => carcass.drawers(parts, bottom, top, rows(2 + random.below(2))),
        (2, _) => carcass.doors(parts, bottom, top),
        (_, true) => {
            carcass.doors(parts, bottom, between(0.4));
            carcass.shelves(parts, between(0.4), top, 2);
        }
        (_, false) => {
            carcass.doors(parts, bottom, between(0.68));
            carcass.drawers(parts, between(0.68), top, 1);
        }
    }
}

impl Carcass {
    fn shelves(&self, parts: &mut Parts, bottom: f32, top: f32, bays: usize) {
        for bay in 0..bays {
            let y = bottom + (top - bottom + self.board) * bay as f32 / bays as f32;
            parts.block([-self.inner, y - self.board, -self.front], [self.inner, y, self.front], self.body);
        }
    }

    fn fill(&self, parts: &mut Parts, bottom: f32, top: f32) {
        parts.block([-self.inner, bottom, -self.front], [self.inner, top, self.front], self.body);
    }

    fn drawers(&self, parts: &mut Parts, bottom: f32, top: f32, count: usize) {
        self.fill(parts, bottom, top);
        let (pitch, face) = ((top - bottom) / count as f32, self.front + 0.025);
        for y in (0..count).map(|drawer| bottom + pitch * (drawer as f32 + 0.5)) {
            let half = pitch / 2.0 - 0.028;
            parts.block([-self.inner, y - half, 0.0], [self.inner, y + half, face], self.panel);
            parts.block([-0.08, y - 0.024, 0.0], [0.08, y + 0.024, face + 0.04], self.handle);
        }
    }

    fn doors(&self, parts: &mut Parts, bottom: f32, top: f32) {
        self.fill(parts, bottom, top);
        let (y, face) = (bottom + (top - bottom) * 0.56, self.front + 0.025);
        parts.mirrored(|p| {
            p.block([0.028, bottom + 0.01, 0.0], [self.inner, top - 0.025, face], self.panel);
            let (inner, half) = (0.028 + (self.inner * 0.15).min(0.04), ((top - bottom) * 0.2).min(0.06));
            p.block([inner, y - half, 0.0], [inner + 0.045, y + half, face + 0.04], self.handle);
        });
    }
}

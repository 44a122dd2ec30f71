//! Cabinets and shelves.

use super::paint::{PAINTED, contrasting, paint, timber};
use super::parts::Parts;
use propsmith::geometry::Colour;
use propsmith_kernels::noise::Random;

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
        if tall { (random.range(0.15, 0.48), 1.0) } else { (random.range(0.28, 0.58), random.range(0.32, 0.8)) };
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
    let worktop = if !tall && lip > 0.0 && random.chance(0.4) { contrasting(body) } else { body };
    parts.block([-x - lip, height - board, -z], [x + lip, height, z + lip], worktop);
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
        (0, _) => {
            carcass.shelves(parts, bottom, top, rows(2 + random.below(1 + 2 * usize::from(tall))));
            if x > 0.36 && random.chance(0.5) {
                parts.block([-board / 2.0, bottom, -z], [board / 2.0, top, z], body);
            }
        }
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

//! The mass of parts that overlap.

use crate::finishing::mass;
use crate::geometry::{Bounds, TriangleMesh};
use glam::{Vec2, Vec3, Vec3Swizzles};

/// Overlaps are measured along this many upright lines a side.
const COLUMNS: usize = 48;

/// The volume of the parts together, and its centre: the exact sum, less what is counted more than once.
pub fn joint_mass(solids: &[TriangleMesh]) -> (f32, Vec3) {
    let (mut volume, mut moment) =
        solids.iter().map(mass).fold((0.0, Vec3::ZERO), |(volume, moment), (own, centre)| {
            if own > 0.0 { (volume + own, moment + centre * own) } else { (volume, moment) }
        });
    let bounds = Bounds::of(solids.iter().flat_map(|solid| solid.positions.iter().copied()));
    // The odd offsets keep the lines off the edges of a regular mesh.
    let (pitch, offset) = (bounds.size().xz() / COLUMNS as f32, Vec2::new(0.5137, 0.4711));
    let place = |column: usize| {
        bounds.min.xz() + (Vec2::new((column % COLUMNS) as f32, (column / COLUMNS) as f32) + offset) * pitch
    };
    let mut crossings = Vec::new();
    for corners in solids.iter().flat_map(|solid| (0..solid.triangles.len()).map(|face| solid.corners(face))) {
        let [a, b, c] = corners.map(Vec3::xz);
        let (area, cell) = ((b - a).perp_dot(c - a), |point: Vec2| {
            ((point - bounds.min.xz()) / pitch).as_usizevec2().min(glam::USizeVec2::splat(COLUMNS - 1))
        });
        let (low, high) = (cell(a.min(b).min(c)), cell(a.max(b).max(c)));
        for column in
            (low.y..=high.y).filter(|_| area != 0.0).flat_map(|z| (low.x..=high.x).map(move |x| z * COLUMNS + x))
        {
            let point = place(column);
            let shares =
                Vec3::new((c - b).perp_dot(point - b), (a - c).perp_dot(point - c), (b - a).perp_dot(point - a)) / area;
            if shares.min_element() >= 0.0 {
                crossings.push((column, shares.dot(corners.map(|corner| corner.y).into()), area.signum()));
            }
        }
    }
    crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.total_cmp(&b.2)));
    for line in crossings.chunk_by(|a, b| a.0 == b.0) {
        let mut depth = 0.0;
        for pair in line.windows(2) {
            depth += pair[0].2;
            let surplus = f32::max(depth - 1.0, 0.0) * (pair[1].1 - pair[0].1) * pitch.element_product();
            (volume, moment) =
                (volume - surplus, moment - place(pair[0].0).extend(pair[0].1.midpoint(pair[1].1)).xzy() * surplus);
        }
    }
    if volume > 0.0 { (volume.min(bounds.size().element_product()), moment / volume) } else { (0.0, bounds.centre()) }
}

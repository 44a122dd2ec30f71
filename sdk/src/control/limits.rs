//! Keeps an encoded prop to the box of its mesh. A lump under the floor would otherwise lift the whole prop.

use super::skeleton::Skeleton;
use crate::geometry::{Bounds, MIN_THICKNESS, TriangleMesh};
use glam::Vec3;

/// What lies outside keeps this share of its depth. Pressed quite flat, its faces would have no area.
const KEPT_DEPTH: f32 = 0.2;

/// The mesh's box, with room for a flat mesh to be grown.
pub fn around(mesh: &TriangleMesh) -> Bounds {
    let (bounds, least) = (mesh.bounds(), Vec3::splat(MIN_THICKNESS / 2.0));
    Bounds::of([bounds.min, bounds.max, bounds.centre() - least, bounds.centre() + least])
}

/// Each side gives way as far as any point has moved towards it.
pub fn eased(limits: Bounds, before: &Skeleton, after: &Skeleton) -> Bounds {
    let moves = before.points.iter().zip(&after.points).map(|(before, after)| after - before);
    let reach = Bounds::of(moves.chain([Vec3::ZERO]));
    Bounds { min: limits.min + reach.min, max: limits.max + reach.max }
}

pub fn press(mesh: &mut TriangleMesh, limits: Bounds) {
    for position in &mut mesh.positions {
        let inside = position.max(limits.min).min(limits.max);
        *position = inside + (*position - inside) * KEPT_DEPTH;
    }
}

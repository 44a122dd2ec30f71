//! The hulls that colliders are made of.

use crate::Hull;
use crate::geometry::{TriangleMesh, convex_hull};
use crate::placement::Placement;
use glam::Vec3;

/// A closed hull of 129 vertices has 254 triangles, and Unity takes 255.
const MAX_VERTICES: usize = 129;

pub fn around(points: &[Vec3]) -> Option<TriangleMesh> {
    convex_hull(points, MAX_VERTICES)
}

pub fn placed(solid: &TriangleMesh, placement: Placement) -> Hull {
    let positions = solid.positions.iter().map(|&position| placement.place(position).into()).collect();
    Hull { positions, indices: solid.triangles.concat() }
}

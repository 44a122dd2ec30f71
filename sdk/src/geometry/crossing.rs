//! Finds the faces of a welded mesh that cut through others.

use super::{Bounds, TriangleMesh};
use glam::DVec3;

/// Whether each face is cut by another, by a sweep along the longest axis.
pub fn cut_faces(mesh: &TriangleMesh) -> Vec<bool> {
    let axis = mesh.bounds().size().max_position();
    let mut boxes: Vec<(Bounds, usize)> = (0..mesh.triangles.len()).map(|f| (Bounds::of(mesh.corners(f)), f)).collect();
    boxes.sort_unstable_by(|(a, _), (b, _)| a.min[axis].total_cmp(&b.min[axis]));
    let mut cut = vec![false; boxes.len()];
    for (index, &(bounds, face)) in boxes.iter().enumerate() {
        for &(other_bounds, other) in boxes[index + 1..].iter().take_while(|(b, _)| b.min[axis] <= bounds.max[axis]) {
            let apart = (other_bounds.min - bounds.max).max(bounds.min - other_bounds.max).max_element() > 0.0;
            if !apart && (pierces(mesh, face, other) || pierces(mesh, other, face)) {
                (cut[face], cut[other]) = (true, true);
            }
        }
    }
    cut
}

/// Whether an edge of `face` that shares no vertex with `target` passes through the inside of `target`.
fn pierces(mesh: &TriangleMesh, face: usize, target: usize) -> bool {
    let [a, b, c] = mesh.corners(target).map(DVec3::from);
    let normal = (b - a).cross(c - a);
    // Coplanar faces lie a rounding error to either side of each other.
    let tolerance = 1e-12 * normal.length_squared() * a.distance_squared(b);
    let (vertices, corners) = (mesh.triangles[face], mesh.corners(face).map(DVec3::from));
    let heights = corners.map(|corner| (corner - a).dot(normal));
    [(0, 1), (1, 2), (2, 0)].into_iter().any(|(from, to)| {
        let crosses_plane = heights[from] * heights[to] < -tolerance;
        if !crosses_plane || [from, to].iter().any(|&end| mesh.triangles[target].contains(&vertices[end])) {
            return false;
        }
        let hit = corners[from].lerp(corners[to], heights[from] / (heights[from] - heights[to]));
        let is_left_of = |start: DVec3, end: DVec3| (end - start).cross(hit - start).dot(normal) > 0.0;
        is_left_of(a, b) && is_left_of(b, c) && is_left_of(c, a)
    })
}

//! Finds the faces of a welded mesh that cut through others.

use super::{Bounds, TriangleMesh};
use glam::DVec3;

struct Face {
    index: usize,
    vertices: [u32; 3],
    corners: [DVec3; 3],
    normal: DVec3,
}

/// Whether each face is cut by another, by a sweep along the longest axis.
pub fn cut_faces(mesh: &TriangleMesh) -> Vec<bool> {
    let axis = mesh.bounds().size().max_position();
    let mut boxes: Vec<(Bounds, usize)> = (0..mesh.triangles.len()).map(|f| (Bounds::of(mesh.corners(f)), f)).collect();
    boxes.sort_unstable_by(|(a, _), (b, _)| a.min[axis].total_cmp(&b.min[axis]));
    let face = |&(_, index): &(Bounds, usize)| {
        let [a, b, c] = mesh.corners(index).map(DVec3::from);
        Face { index, vertices: mesh.triangles[index], corners: [a, b, c], normal: (b - a).cross(c - a) }
    };
    let (faces, mut cut): (Vec<Face>, _) = (boxes.iter().map(face).collect(), vec![false; boxes.len()]);
    for (at, ((bounds, _), face)) in boxes.iter().zip(&faces).enumerate() {
        let later = boxes[at + 1..].iter().zip(&faces[at + 1..]);
        for ((other_bounds, _), other) in later.take_while(|((b, _), _)| b.min[axis] <= bounds.max[axis]) {
            let apart = (other_bounds.min.cmpgt(bounds.max) | bounds.min.cmpgt(other_bounds.max)).any();
            if !apart && (pierces(face, other) || pierces(other, face)) {
                (cut[face.index], cut[other.index]) = (true, true);
            }
        }
    }
    cut
}

/// Whether an edge of `face` that shares no vertex with `target` passes through the inside of `target`.
fn pierces(Face { vertices, corners, .. }: &Face, target: &Face) -> bool {
    let ([a, b, c], normal) = (target.corners, target.normal);
    // Coplanar faces lie a rounding error to either side of each other.
    let tolerance = 1e-12 * normal.length_squared() * a.distance_squared(b);
    let height = |corner: usize| (corners[corner] - a).dot(normal);
    let heights = [height(0), height(1), height(2)];
    [(0, 1), (1, 2), (2, 0)].into_iter().any(|(from, to)| {
        let crosses_plane = heights[from] * heights[to] < -tolerance;
        if !crosses_plane || [from, to].iter().any(|&end| target.vertices.contains(&vertices[end])) {
            return false;
        }
        let hit = corners[from].lerp(corners[to], heights[from] / (heights[from] - heights[to]));
        let is_left_of = |start: DVec3, end: DVec3| (end - start).cross(hit - start).dot(normal) > 0.0;
        is_left_of(a, b) && is_left_of(b, c) && is_left_of(c, a)
    })
}

//! Finds the faces of a welded mesh that cut through others.

use super::{Bounds, TriangleMesh};
use glam::DVec3;

struct Face {
    index: usize,
    vertices: [u32; 3],
    corners: [DVec3; 3],
    normal: DVec3,
    /// From the edge that starts at each corner.
    inwards: [DVec3; 3],
}

/// Whether each face is cut by another, or could be once rounding has moved them by `margin`. It sweeps along the
/// longest axis.
pub fn cut_faces(mesh: &TriangleMesh, margin: f32) -> Vec<bool> {
    let axis = mesh.bounds().size().max_position();
    let grown = |Bounds { min, max }| Bounds { min, max: max + margin };
    let mut boxes: Vec<_> =
        (0..mesh.triangles.len()).map(|face| (grown(Bounds::of(mesh.corners(face))), face)).collect();
    boxes.sort_unstable_by(|(a, _), (b, _)| a.min[axis].total_cmp(&b.min[axis]));
    let face = |&(_, index): &(Bounds, usize)| {
        let [a, b, c] = mesh.corners(index).map(DVec3::from);
        let normal = (b - a).cross(c - a).normalize_or_zero();
        let inwards = [b - a, c - b, a - c].map(|edge| normal.cross(edge).normalize_or_zero());
        Face { index, vertices: mesh.triangles[index], corners: [a, b, c], normal, inwards }
    };
    let (faces, mut cut): (Vec<Face>, _) = (boxes.iter().map(face).collect(), vec![false; boxes.len()]);
    for (at, ((bounds, _), face)) in boxes.iter().zip(&faces).enumerate() {
        let later = boxes[at + 1..].iter().zip(&faces[at + 1..]);
        for ((other_bounds, _), other) in later.take_while(|((b, _), _)| b.min[axis] <= bounds.max[axis]) {
            let apart = (other_bounds.min.cmpgt(bounds.max) | bounds.min.cmpgt(other_bounds.max)).any();
            if !apart && (pierces(face, other, margin.into()) || pierces(other, face, margin.into())) {
                (cut[face.index], cut[other.index]) = (true, true);
            }
        }
    }
    cut
}

/// Whether an edge of `face` that shares no vertex with `target` passes through it, or within `margin` of it.
fn pierces(Face { vertices, corners, .. }: &Face, target: &Face, margin: f64) -> bool {
    let is_free = |corner: usize| !target.vertices.contains(&vertices[corner]);
    let is_free = [is_free(0), is_free(1), is_free(2)];
    // Coplanar faces lie a rounding error to either side of each other. With a margin, their overlap counts.
    let tolerance = 1e-12 * target.corners[0].distance_squared(target.corners[1]);
    [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(from, to)| is_free[from] && is_free[to]).any(|(from, to)| {
        let depths = |origin: DVec3, direction: DVec3| {
            ((corners[from] - origin).dot(direction), (corners[to] - origin).dot(direction))
        };
        let (first, last) = depths(target.corners[0], target.normal);
        // The part of the edge that is on the inner side of every plane so far.
        let (mut start, mut end) = (0.0_f64, 1.0_f64);
        let mut clip = |(first, last): (f64, f64)| {
            let (first, last) = (first + margin, last + margin);
            match (first > 0.0, last > 0.0) {
                (true, true) => {}
                (true, false) => end = end.min(first / (first - last)),
                (false, true) => start = start.max(first / (first - last)),
                (false, false) => return false,
            }
            start <= end
        };
        (margin > 0.0 || first * last < -tolerance)
            && clip((first, last))
            && clip((-first, -last))
            && (0..3).all(|side| clip(depths(target.corners[side], target.inwards[side])))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec3;

    #[test]
    fn a_margin_counts_faces_that_rounding_could_make_cut_each_other() {
        let cut = |shift: f32, tilt: f32, margin: f32| {
            let first = [vec3(0.0, 0.0, 0.0), vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0)];
            let second = first.map(|corner| corner + vec3(shift, shift, tilt * (corner.x - 0.3)));
            let (positions, triangles) = ([first, second].concat(), vec![[0, 1, 2], [3, 4, 5]]);
            cut_faces(&TriangleMesh { positions, triangles, colours: Vec::new() }, margin) == [true; 2]
        };
        assert!(cut(0.1, 1e-5, 0.0) && cut(0.1, 1e-5, 1e-6));
        assert!(!cut(0.1, 0.0, 0.0) && cut(0.1, 0.0, 1e-6));
        assert!(!cut(0.6, 0.0, 1e-6) && !cut(0.6, 1.0, 1e-6));
    }
}

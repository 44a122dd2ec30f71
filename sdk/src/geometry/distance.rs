//! Distances to triangles.

use super::{Bounds, PointIndex, TriangleMesh};
use glam::Vec3;

/// The point of a triangle that is nearest to `point`.
pub fn closest_point([a, b, c]: [Vec3; 3], point: Vec3) -> Vec3 {
    let (normal, edges) = ((b - a).cross(c - a), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return point - (point - a).project_onto(normal);
    }
    let on_edge = |(from, to): (Vec3, Vec3)| {
        from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to).max(1e-20)).clamp(0.0, 1.0))
    };
    let nearer = |p: Vec3, q: Vec3| if q.distance_squared(point) < p.distance_squared(point) { q } else { p };
    edges.map(on_edge).into_iter().fold(a, nearer)
}

/// The farthest that a vertex or a face's centre of `mesh` lies from `target`.
pub fn deviation(mesh: &TriangleMesh, target: &TriangleMesh) -> f32 {
    let faces: Vec<_> =
        (0..target.triangles.len()).map(|face| target.corners(face)).map(|c| (Bounds::of(c), c)).collect();
    let centre = |face: usize| mesh.corners(face).into_iter().sum::<Vec3>() / 3.0;
    let (mut farthest, mut start) = (0.0_f32, 0);
    for point in mesh.welded().positions.into_iter().chain((0..mesh.triangles.len()).map(centre)) {
        // The previous point's face is usually near, and any face within the farthest distance so far ends the search.
        let mut nearest = f32::INFINITY;
        for face in (start..faces.len()).chain(0..start) {
            let (bounds, corners) = faces[face];
            if point.clamp(bounds.min, bounds.max).distance_squared(point) < nearest {
                let squared = closest_point(corners, point).distance_squared(point);
                if squared < nearest {
                    (nearest, start) = (squared, face);
                }
                if nearest <= farthest {
                    break;
                }
            }
        }
        farthest = farthest.max(nearest);
    }
    farthest.sqrt()
}

/// The harmonic mean of the shares of each surface's samples that lie within `distance` of the other surface.
pub fn f_score(first: (&TriangleMesh, &[Vec3]), second: (&TriangleMesh, &[Vec3]), distance: f32) -> f32 {
    let (precision, recall) = (share_near(first.1, second.0, distance), share_near(second.1, first.0, distance));
    2.0 * precision * recall / (precision + recall).max(f32::MIN_POSITIVE)
}

/// The share of the samples that lie within `distance` of a mesh.
pub fn share_near(samples: &[Vec3], mesh: &TriangleMesh, distance: f32) -> f32 {
    let (index, mut near) = (PointIndex::new(samples), vec![false; samples.len()]);
    for corners in (0..mesh.triangles.len()).map(|face| mesh.corners(face)) {
        let Bounds { min, max } = Bounds::of(corners);
        index.within(Bounds { min: min - distance, max: max + distance }, &mut |sample| {
            let point = samples[sample];
            near[sample] = near[sample] || closest_point(corners, point).distance_squared(point) <= distance * distance;
        });
    }
    near.iter().filter(|&&near| near).count() as f32 / samples.len() as f32
}

//! Judges a low-poly mesh part by part. Parts may touch and overlap.

use super::{Lattice, PolygonMesh};
use crate::geometry::{Bounds, Flaw, Inspection, TriangleMesh, closest_point, winds_around};
use glam::Vec3;

/// Parts this near each other touch.
const TOUCHING: f32 = 2.01 * Lattice::UNIT.step;

/// Why a low-poly mesh is not delivered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// A part is not sound.
    Unsound(Flaw),
    /// A part does not touch the others.
    Floating,
}

/// The first thing wrong with some parts of a mesh that is 2 long. Those `trusted` need only touch the rest.
pub fn fault(parts: &[PolygonMesh], trusted: &[PolygonMesh]) -> Option<Fault> {
    let solids: Vec<TriangleMesh> = parts.iter().chain(trusted).map(PolygonMesh::triangulated).collect();
    let flaw = solids[..parts.len()].iter().find_map(|solid| Inspection::of(solid).flaw);
    let flaw = flaw.or(solids.is_empty().then_some(Flaw::NoGeometry));
    flaw.map(Fault::Unsound).or_else(|| has_floater(&solids).then_some(Fault::Floating))
}

/// Whether the parts fall into more than one group that touches.
fn has_floater(parts: &[TriangleMesh]) -> bool {
    let (mut loose, mut joined): (Vec<_>, _) = (parts[1..].iter().collect(), vec![&parts[0]]);
    while let Some(part) = joined.pop() {
        joined.extend(loose.extract_if(.., |other| overlap(part.bounds(), other.bounds()) && touch(part, other)));
    }
    !loose.is_empty()
}

fn overlap(a: Bounds, b: Bounds) -> bool {
    (a.min - b.max).max(b.min - a.max).max_element() <= TOUCHING
}

fn touch(a: &TriangleMesh, b: &TriangleMesh) -> bool {
    let is_inside =
        |inner: &TriangleMesh, outer: &TriangleMesh| winds_around(outer, 0..outer.triangles.len(), inner.positions[0]);
    reaches(a, b) || reaches(b, a) || is_inside(a, b) || is_inside(b, a)
}

/// Whether a corner of `mesh`, or a point where an edge of it meets the plane of a face of `other`, is near that face.
fn reaches(mesh: &TriangleMesh, other: &TriangleMesh) -> bool {
    let near_faces = (0..other.triangles.len()).filter(|&face| overlap(mesh.bounds(), Bounds::of(other.corners(face))));
    near_faces.into_iter().any(|face| {
        let (corners, normal) = (other.corners(face), other.area_normal(face));
        let is_near = |point: Vec3| closest_point(corners, point).distance_squared(point) <= TOUCHING * TOUCHING;
        let edges =
            (0..mesh.triangles.len()).map(|own| mesh.corners(own)).flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
        edges.into_iter().any(|(from, to)| {
            let [start, end] = [from, to].map(|point| (point - corners[0]).dot(normal));
            let meeting =
                if start == end { from.midpoint(to) } else { from.lerp(to, (start / (start - end)).clamp(0.0, 1.0)) };
            is_near(from) || is_near(meeting)
        })
    })
}

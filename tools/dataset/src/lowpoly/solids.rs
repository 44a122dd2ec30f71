//! Closed n-gon parts.

use glam::Vec3;
use propsmith::geometry::{Bounds, Colour, convex_hull};
use propsmith::lowpoly::PolygonMesh;

/// Joins rings of equally many points in order, and caps both ends. The faces go ring by ring, and the caps last.
pub fn loft(rings: &[Vec<Vec3>], colour: Colour) -> PolygonMesh {
    let (sides, last) = (rings[0].len() as u32, rings.len() as u32 - 1);
    let at = |ring: u32, side: u32| ring * sides + side % sides;
    let quad = |(ring, side)| vec![at(ring, side), at(ring, side + 1), at(ring + 1, side + 1), at(ring + 1, side)];
    let mut faces: Vec<_> = (0..last * sides).map(|face| quad((face / sides, face % sides))).collect();
    faces.extend([(0..sides).rev().collect(), (0..sides).map(|side| at(last, side)).collect()]);
    PolygonMesh { positions: rings.concat(), colours: vec![colour; faces.len()], faces }
}

/// The convex hull of the `most` points that matter most.
pub fn hull(points: &[Vec3], most: usize, colour: Colour) -> Option<PolygonMesh> {
    let mesh = convex_hull(points, most)?;
    let faces: Vec<_> = mesh.triangles.into_iter().map(Vec::from).collect();
    Some(PolygonMesh { positions: mesh.positions, colours: vec![colour; faces.len()], faces })
}

/// One mesh with every part facing outwards. Boxes of one colour that make a box together become one.
pub fn assembled(mut solids: Vec<PolygonMesh>) -> PolygonMesh {
    let as_box = |solid: &PolygonMesh| {
        let is_corner = |point: &Vec3| solid.bounds().corners().iter().any(|corner| corner.abs_diff_eq(*point, 1e-5));
        let is_plain = solid.colours.iter().all(|colour| *colour == solid.colours[0]);
        (is_plain && solid.positions.len() == 8 && solid.positions.iter().all(is_corner)).then(|| solid.bounds())
    };
    let union = |a: &PolygonMesh, b: &PolygonMesh| {
        let (first, second) = (as_box(a).filter(|_| a.colours[0] == b.colours[0])?, as_box(b)?);
        let (both, volume) = (Bounds::of([first.min, first.max, second.min, second.max]), |sides: Vec3| {
            sides.max(Vec3::ZERO).element_product()
        });
        let shared = volume(first.max.min(second.max) - first.min.max(second.min));
        (volume(both.size()) <= 1.0001 * (volume(first.size()) + volume(second.size()) - shared)).then_some(both)
    };
    let pairs = |count: usize| (0..count).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    while let Some((kept, gone, both)) =
        pairs(solids.len()).find_map(|(a, b)| Some((a, b, union(&solids[a], &solids[b])?)))
    {
        let corners = both.corners();
        solids[kept] = loft(
            &[[0, 1, 5, 4], [2, 3, 7, 6]].map(|ring| ring.map(|at| corners[at]).into()),
            solids.remove(gone).colours[0],
        );
    }
    solids.into_iter().map(PolygonMesh::facing_outwards).collect()
}

/// The points of a path that keep it within `tolerance` (Douglas and Peucker 1973).
pub fn simplified<const N: usize>(path: &[[f32; N]], tolerance: f32) -> Vec<[f32; N]> {
    let [first, inner @ .., last] = path else { return path.to_vec() };
    let dot =
        |a: &[f32; N], b: &[f32; N]| (0..N).map(|axis| (a[axis] - first[axis]) * (b[axis] - first[axis])).sum::<f32>();
    let squared_gap = |point: &[f32; N]| {
        let along = (dot(point, last) / dot(last, last).max(1e-12)).clamp(0.0, 1.0);
        dot(point, point) - 2.0 * along * dot(point, last) + along * along * dot(last, last)
    };
    match (1..).zip(inner.iter().map(squared_gap)).max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((at, squared)) if squared > tolerance * tolerance => {
            [&simplified(&path[..=at], tolerance)[..], &simplified(&path[at..], tolerance)[1..]].concat()
        }
        _ => vec![*first, *last],
    }
}

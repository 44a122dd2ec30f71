//! What a generated mesh needs before an engine draws it.

use super::lattice::{find, reflected};
use super::{Face, Lattice, LatticeMesh, PolygonMesh};
use crate::geometry::Bounds;
use glam::Vec3;
use propsmith_kernels::tokens::Mirror;

const STEP: f32 = Lattice::UNIT.step;
/// A face with a corner farther from its plane is cut into triangles. Rounding to the lattice stays below it.
const FLAT: f32 = 1.5 * STEP;
/// How far a part is lifted off one that it would flicker against: a millimetre of a prop that is a metre long.
const LIFT: f32 = 0.25 * STEP;

/// In a part that mirrors itself, each face takes the colour of its earlier image.
pub fn evenly_painted(mesh: &LatticeMesh) -> LatticeMesh {
    let mut mesh = mesh.clone();
    for part in mesh.parts.iter_mut().filter(|part| part.mirror == Mirror::Half) {
        for index in 0..part.faces.len() {
            let corners = part.faces[index]
                .corners
                .iter()
                .rev()
                .flat_map(|&vertex| find(&part.vertices, reflected(part.vertices[vertex])));
            let image = Face::new(corners.collect(), [0; 3]).corners;
            let earlier = part.faces[..index].iter().find(|face| face.corners == image);
            part.faces[index].colour = earlier.unwrap_or(&part.faces[index]).colour;
        }
    }
    mesh
}

/// The part, with only flat faces.
pub fn flattened(part: PolygonMesh) -> PolygonMesh {
    let (mut faces, mut colours) = (Vec::new(), Vec::new());
    for (index, face) in part.faces.iter().enumerate() {
        let normal = part.area_normal(index).normalize_or_zero();
        let heights = Bounds::of(face.iter().map(|&vertex| Vec3::splat(part.positions[vertex as usize].dot(normal))));
        match heights.size().x <= FLAT && face.len() <= super::merge::MOST_CORNERS {
            true => faces.push(face.clone()),
            false => faces.extend(part.triangles(index).into_iter().map(Vec::from)),
        }
        colours.resize(faces.len(), part.colours[index]);
    }
    PolygonMesh { faces, colours, ..part }
}

/// Where faces of two colours overlap in one plane, grows the smaller part a little, so that it is the one drawn.
pub fn separate_coats(parts: &mut [PolygonMesh]) {
    let facet = |part: &PolygonMesh, face: usize| {
        let corners = part.faces[face].iter().map(|&vertex| part.positions[vertex as usize]);
        (
            part.area_normal(face).normalize_or_zero(),
            Bounds::of(corners),
            part.positions[part.faces[face][0] as usize],
            part.colours[face],
        )
    };
    let facets: Vec<Vec<_>> =
        parts.iter().map(|part| (0..part.faces.len()).map(|face| facet(part, face)).collect()).collect();
    let clash = |a: usize, b: usize| {
        facets[a].iter().any(|&(normal, bounds, corner, colour)| {
            facets[b].iter().any(|&(other_normal, other_bounds, other_corner, other_colour)| {
                let shared = bounds.max.min(other_bounds.max) - bounds.min.max(other_bounds.min);
                let overlaps =
                    shared.min_element() > -LIFT && shared.cmpgt(Vec3::splat(LIFT)).bitmask().count_ones() >= 2;
                colour != other_colour
                    && normal.dot(other_normal) > 0.9999
                    && (corner - other_corner).dot(normal).abs() < LIFT
                    && overlaps
            })
        })
    };
    let (mut order, mut layers) = (Vec::from_iter(0..parts.len()), vec![0.0; parts.len()]);
    order.sort_by_cached_key(|&part| std::cmp::Reverse(parts[part].bounds().size().element_product().to_bits()));
    for (rank, &part) in order.iter().enumerate() {
        let beneath = order[..rank].iter().filter(|&&larger| clash(part, larger));
        layers[part] = beneath.map(|&larger| layers[larger] + 1.0).fold(0.0, f32::max);
    }
    for (part, layer) in parts.iter_mut().zip(layers).filter(|&(_, layer)| layer > 0.0) {
        let bounds = part.bounds();
        for position in &mut part.positions {
            let lifted = *position + (*position - bounds.centre()) / bounds.size() * 2.0 * LIFT * layer;
            *position = lifted.with_y(lifted.y.max(0.0));
        }
    }
}

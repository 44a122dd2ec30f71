//! Convex hulls by Quickhull (Barber et al. 1996), on an integer lattice, where every test is exact.
//!
//! The farthest point goes in first, so stopping at a vertex limit leaves out only the least that it can.

use super::TriangleMesh;
use glam::{I64Vec3, Vec3};

/// Lattice steps in one unit. Volumes of points within 8 units of each other then fit in 64 bits.
const LATTICE: f32 = 65536.0;
/// A point this close outside a face, in lattice steps, is not worth a vertex.
const TOLERANCE: f64 = 64.0;

struct Face {
    corners: [usize; 3],
    normal: I64Vec3,
    /// The point farthest outside it, and how far.
    farthest: (f64, usize),
}

/// The hull of the points, or of the `most` that matter most, unless they are flat.
pub fn convex_hull(points: &[Vec3], most: usize) -> Option<TriangleMesh> {
    let lattice: Vec<I64Vec3> = points.iter().map(|point| (*point * LATTICE).round().as_i64vec3()).collect();
    let extreme = |measure: &dyn Fn(I64Vec3) -> i64| (0..lattice.len()).max_by_key(|&index| measure(lattice[index]));
    let a = extreme(&|point| point.element_sum())?;
    let b = extreme(&|point| point.distance_squared(lattice[a]))?;
    let across = |point: I64Vec3| (lattice[b] - lattice[a]).cross(point - lattice[a]);
    let c = extreme(&|point| across(point).abs().element_sum())?;
    let height = |point: I64Vec3| across(lattice[c]).dot(point - lattice[a]);
    let d = extreme(&|point| height(point).abs())?;
    let (b, c) = match height(lattice[d]).signum() {
        0 => return None,
        1 => (c, b),
        _ => (b, c),
    };

    let face = |corners: [usize; 3]| {
        let [p, q, r] = corners.map(|corner| lattice[corner]);
        let normal = (q - p).cross(r - p);
        let point = (0..lattice.len()).max_by_key(|&index| normal.dot(lattice[index] - p)).unwrap_or(0);
        Face { corners, normal, farthest: (normal.dot(lattice[point] - p) as f64 / normal.as_dvec3().length(), point) }
    };
    let mut faces = Vec::from([[a, b, c], [a, d, b], [b, d, c], [c, d, a]].map(face));
    for _ in 4..most {
        let (gap, apex) = faces.iter().map(|face| face.farthest).max_by(|a, b| a.0.total_cmp(&b.0))?;
        if gap <= TOLERANCE {
            break;
        }
        let lit = faces.extract_if(.., |face| face.normal.dot(lattice[apex] - lattice[face.corners[0]]) > 0);
        let edges: Vec<_> = lit.flat_map(|Face { corners: [p, q, r], .. }| [(p, q), (q, r), (r, p)]).collect();
        let horizon = edges.iter().filter(|&&(from, to)| !edges.contains(&(to, from)));
        faces.extend(horizon.map(|&(from, to)| face([from, to, apex])));
    }
    let positions = lattice.iter().map(|point| point.as_vec3() / LATTICE).collect();
    let triangles = faces.iter().map(|face| face.corners.map(|corner| corner as u32)).collect();
    Some(TriangleMesh { positions, triangles, colours: Vec::new() }.welded())
}

//! Convex decomposition. The piece whose hull holds the most air is cut along an axis, where that best separates solid
//! voxels from empty ones, as a decision tree would. Hulls are then taken of the mesh itself, clipped to each piece.

use super::{hull, mass};
use crate::geometry::{Bounds, TriangleMesh};
use crate::jobs::pause;
use glam::{USizeVec3, Vec2, Vec3, Vec3Swizzles};

const MAX_HULLS: usize = 24;
/// Voxels along each side of the mesh's box.
const VOXELS: usize = 48;
/// A hull may hold this share of the box in air.
const TOLERATED_AIR: f32 = 0.025;
/// All of them together may block this share of the empty space in the box, or else hold twice the air that one may.
const TOLERATED_BLOCKING: f32 = 0.12;
/// Vertical lines pass slightly off, so that they miss the edges along the mirror plane.
const ASIDE: Vec2 = Vec2::new(1.3e-5, 0.7e-5);

struct Solid<'a> {
    mesh: &'a TriangleMesh,
    bounds: Bounds,
}

struct Piece {
    voxels: Vec<USizeVec3>,
    hull: Option<TriangleMesh>,
    /// The share of the box that is in its hull and not in the solid.
    air: f32,
}

pub async fn decompose(mesh: &TriangleMesh) -> Vec<TriangleMesh> {
    let solid = Solid { mesh, bounds: mesh.bounds() };
    let voxels = solid.voxels().await;
    if voxels.is_empty() {
        return hull::around(&mesh.positions).into_iter().collect();
    }
    let empty = 1.0 - voxels.len() as f32 / VOXELS.pow(3) as f32;
    let tolerated = (TOLERATED_BLOCKING * empty).max(2.0 * TOLERATED_AIR);
    let mut pieces = vec![solid.piece(voxels)];
    while let Some(worst) = (0..pieces.len()).max_by(|&a, &b| pieces[a].air.total_cmp(&pieces[b].air)) {
        pause().await;
        let air: f32 = pieces.iter().map(|piece| piece.air).sum();
        if pieces.len() == MAX_HULLS || (pieces[worst].air <= TOLERATED_AIR && air <= tolerated) {
            break;
        }
        let Some((axis, at)) = best_cut(&pieces[worst].voxels) else {
            pieces[worst].air = 0.0;
            continue;
        };
        let (below, above) = pieces.remove(worst).voxels.into_iter().partition(|voxel| voxel[axis] < at);
        pieces.extend([solid.piece(below), solid.piece(above)]);
    }
    pieces.into_iter().filter_map(|piece| piece.hull).collect()
}

/// The cut through the voxels' own box after which the two sides differ most in density.
fn best_cut(voxels: &[USizeVec3]) -> Option<(usize, usize)> {
    let cuts = (0..3).flat_map(|axis| {
        let mut layers = [0_usize; VOXELS];
        voxels.iter().for_each(|voxel| layers[voxel[axis]] += 1);
        let first = layers.iter().position(|&count| count > 0).unwrap_or(0);
        let end = layers.iter().rposition(|&count| count > 0).unwrap_or(0) + 1;
        (first + 1..end).map(move |at| {
            let below = layers[..at].iter().sum::<usize>() as f32;
            let above = voxels.len() as f32 - below;
            let share = (at - first) as f32 / (end - first) as f32;
            (below * below / share + above * above / (1.0 - share), axis, at)
        })
    });
    cuts.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, axis, at)| (axis, at))
}

impl Solid<'_> {
    fn place(&self, voxels: Vec3) -> Vec3 {
        self.bounds.min + self.bounds.size() * voxels / VOXELS as f32
    }

    /// The faces that reach the plane of one x.
    fn slice(&self, x: f32) -> Vec<[Vec3; 3]> {
        let (faces, x) = ((0..self.mesh.triangles.len()).map(|face| self.mesh.corners(face)), x + ASIDE.x);
        faces.filter(|[a, b, c]| a.x.min(b.x).min(c.x) <= x && x <= a.x.max(b.x).max(c.x)).collect()
    }

    async fn voxels(&self) -> Vec<USizeVec3> {
        let mut voxels = Vec::new();
        for x in 0..VOXELS {
            pause().await;
            let centre = |y: usize, z: usize| self.place(USizeVec3::new(x, y, z).as_vec3() + 0.5);
            let slice = self.slice(centre(0, 0).x);
            for z in 0..VOXELS {
                let crossings = crossings(&slice, centre(0, z));
                let filled = (0..VOXELS).filter(|&y| is_inside(&crossings, centre(y, z)));
                voxels.extend(filled.map(|y| USizeVec3::new(x, y, z)));
            }
        }
        voxels
    }

    fn piece(&self, voxels: Vec<USizeVec3>) -> Piece {
        // The surface may lie anywhere short of the next voxel's centre, so neighbouring pieces overlap a little.
        let centres = Bounds::of(voxels.iter().map(|voxel| voxel.as_vec3() + 0.5));
        let cell = Bounds { min: self.place(centres.min - 1.0), max: self.place(centres.max + 1.0) };
        let mut points: Vec<Vec3> =
            cell.corners().into_iter().filter(|&c| is_inside(&crossings(&self.slice(c.x), c), c)).collect();
        for corners @ [a, b, c] in (0..self.mesh.triangles.len()).map(|face| self.mesh.corners(face)) {
            if a.min(b).min(c).cmple(cell.max).all() && a.max(b).max(c).cmpge(cell.min).all() {
                points.extend(clip(corners, cell));
            }
        }
        points.sort_unstable_by_key(|point| point.to_array().map(f32::to_bits));
        points.dedup();
        let hull = hull::around(&points);
        let filled = hull.as_ref().map_or(0.0, |hull| mass(hull).0) / self.bounds.size().element_product();
        Piece { air: filled - voxels.len() as f32 / VOXELS.pow(3) as f32, voxels, hull }
    }
}

/// The height at which each face crosses the vertical line through a point.
fn crossings(faces: &[[Vec3; 3]], point: Vec3) -> Vec<f32> {
    let point = point.xz() + ASIDE;
    let crossing = |&[a, b, c]: &[Vec3; 3]| {
        let heights = Vec3::new(a.y, b.y, c.y);
        let (a, b, c) = (a.xz() - point, b.xz() - point, c.xz() - point);
        let shares = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let inside = shares.min_element() > 0.0 || shares.max_element() < 0.0;
        inside.then(|| shares.dot(heights) / shares.element_sum())
    };
    faces.iter().filter_map(crossing).collect()
}

fn is_inside(crossings: &[f32], point: Vec3) -> bool {
    crossings.iter().filter(|&&height| height < point.y).count() % 2 == 1
}

/// The part of a triangle within a box (Sutherland and Hodgman 1974).
fn clip(corners: [Vec3; 3], cell: Bounds) -> Vec<Vec3> {
    let mut polygon = corners.to_vec();
    for (axis, sign, limit) in (0..3).flat_map(|axis| [(axis, 1.0, cell.max[axis]), (axis, -1.0, cell.min[axis])]) {
        let excess = |point: Vec3| sign * (point[axis] - limit);
        if polygon.iter().all(|&point| excess(point) <= 0.0) {
            continue;
        }
        let edges = polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1));
        let kept = edges.flat_map(|(from, to)| {
            let crosses = (excess(from) > 0.0) != (excess(to) > 0.0);
            [
                (excess(from) <= 0.0).then_some(from),
                crosses.then(|| from.lerp(to, excess(from) / (excess(from) - excess(to)))),
            ]
        });
        polygon = kept.flatten().collect();
    }
    polygon
}

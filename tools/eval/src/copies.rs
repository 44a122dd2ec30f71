//! Finds near copies: shapes that are the same once each axis is scaled to 1.

use crate::Specimen;
use crate::pairs::F_DISTANCE;
use glam::Vec3;
use propsmith::geometry::{TriangleMesh, f_score, share_near};

const NEAR_COPY: f32 = 0.98;
/// An F-score above 0.98 needs 96% of the samples on each side, so a pair that misses far more of a few is none.
const GLANCE: usize = 64;
const GLANCE_SHARE: f32 = 0.85;
const CELLS: usize = 16;

/// A shape stretched to fill a unit cube.
pub struct Outline {
    mesh: TriangleMesh,
    points: Vec<Vec3>,
    /// Whether each cell of the cube holds a sample or is next to one that does.
    near: Vec<bool>,
}

fn cell(point: Vec3) -> usize {
    let at = ((point + 0.5) * CELLS as f32).as_usizevec3().min(glam::USizeVec3::splat(CELLS - 1));
    (at.x * CELLS + at.y) * CELLS + at.z
}

impl Outline {
    /// Stretches a shape.
    pub fn of(Specimen { mesh, points, .. }: &Specimen) -> Self {
        let size = mesh.bounds().size().max(Vec3::splat(1e-6));
        let stretched = |points: &[Vec3]| points.iter().map(|point| point / size).collect::<Vec<_>>();
        let (points, mut near) = (stretched(points), vec![false; CELLS.pow(3)]);
        let reach =
            propsmith::geometry::Bounds { min: Vec3::splat(-0.5 / CELLS as f32), max: Vec3::splat(0.5 / CELLS as f32) };
        points
            .iter()
            .flat_map(|point| reach.corners().map(|corner| cell(point + corner)))
            .for_each(|at| near[at] = true);
        Self {
            mesh: TriangleMesh {
                positions: stretched(&mesh.positions),
                triangles: mesh.triangles.clone(),
                colours: Vec::new(),
            },
            points,
            near,
        }
    }

    /// Whether the F-score between the two is above 0.98.
    pub fn is_near_copy_of(&self, other: &Self) -> bool {
        let mut both = [(self, other), (other, self)];
        // A look costs as much as its target has triangles, and the first mostly decides.
        both.sort_by_key(|(_, target)| target.mesh.triangles.len());
        both.iter()
            .all(|(a, b)| crate::share(a.points[..4 * GLANCE].iter().map(|&point| b.near[cell(point)])) > GLANCE_SHARE)
            && both.iter().all(|(a, b)| share_near(&a.points[..GLANCE], &b.mesh, F_DISTANCE) > GLANCE_SHARE)
            && f_score((&self.mesh, &self.points), (&other.mesh, &other.points), F_DISTANCE) > NEAR_COPY
    }
}

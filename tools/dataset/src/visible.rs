//! The solid that a viewer sees in a mesh, which may be open, inside out or full of hidden faces.

use glam::Vec3;
use propsmith::geometry::{DepthImage, TriangleMesh};

const VIEW_PIXELS: usize = 224;
const GROUND_CELLS: usize = 48;

/// Depth images of a mesh from the 26 directions of a cube's faces, edges and corners.
pub struct Views(Vec<(Vec3, DepthImage)>);

impl Views {
    /// Looks at the mesh from all round, after closing a bottom that the artist left open.
    pub fn close_and_render(mesh: &mut TriangleMesh) -> Self {
        let lattice = (0..27).map(|i| Vec3::new((i % 3) as f32, (i / 3 % 3) as f32, (i / 9) as f32) - 1.0);
        let (upper, lower): (Vec<_>, Vec<_>) = lattice.filter_map(Vec3::try_normalize).partition(|d| d.y >= 0.0);
        let mut views = Self(Vec::new());
        views.add(mesh, upper);
        views.close_bottom(mesh);
        views.add(mesh, lower);
        views
    }

    fn add(&mut self, mesh: &TriangleMesh, directions: Vec<Vec3>) {
        self.0.extend(directions.into_iter().map(|d| (d, DepthImage::render(mesh, d, VIEW_PIXELS))));
    }

    /// Floors the ground that is hidden from above and from the sides, unless it has a floor already.
    fn close_bottom(&self, mesh: &mut TriangleMesh) {
        let bounds = mesh.bounds();
        let below = DepthImage::render(mesh, Vec3::NEG_Y, VIEW_PIXELS);
        let cell = bounds.size() * Vec3::new(1.0, 0.0, 1.0) / GROUND_CELLS as f32;
        let colour = mesh.colours.first().copied();
        for index in 0..GROUND_CELLS * GROUND_CELLS {
            let corner =
                bounds.min + cell * Vec3::new((index % GROUND_CELLS) as f32, 0.0, (index / GROUND_CELLS) as f32);
            let centre = corner + cell / 2.0;
            let open = below.clearances(centre).iter().all(|&gap| gap > 0.06);
            if open && !self.sees(centre + Vec3::Y * 0.05) {
                let first = mesh.positions.len() as u32;
                mesh.positions.extend([corner, corner + cell * Vec3::X, corner + cell, corner + cell * Vec3::Z]);
                mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
                mesh.colours.extend(colour.into_iter().chain(colour));
            }
        }
    }

    /// Whether a point is certainly in open air.
    pub fn sees(&self, point: Vec3) -> bool {
        self.0.iter().any(|(_, image)| image.clearances(point).iter().all(|&gap| gap > 0.0))
    }

    /// Whether the side of a surface point that faces `normal` can be seen.
    pub fn sees_side(&self, point: Vec3, normal: Vec3) -> bool {
        self.0.iter().any(|(direction, image)| {
            direction.dot(normal) > 0.3
                && image.clearances(point).iter().any(|&gap| gap.abs() < 0.002 || (0.0..0.04).contains(&gap))
        }) && self.sees(point + normal * 0.015)
    }
}

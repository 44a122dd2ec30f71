//! Depth images from all round, which tell what is visible and what is open air.

use crate::geometry::{DepthImage, TriangleMesh, all_round};
use crate::jobs::pause;
use glam::Vec3;

const VIEW_PIXELS: usize = 224;
const GROUND_CELLS: usize = 48;

/// Depth images of a mesh from the 26 directions of a cube's faces, edges and corners.
pub struct Views(Vec<(Vec3, DepthImage)>);

impl Views {
    /// Looks at the mesh from all round, after closing a bottom that the artist left open.
    pub async fn close_and_render(mesh: &mut TriangleMesh) -> Self {
        let (upper, lower): (Vec<_>, Vec<_>) = all_round().partition(|d| d.y >= 0.0);
        let mut views = Self(Vec::new());
        views.add(mesh, upper).await;
        views.close_bottom(mesh);
        views.add(mesh, lower).await;
        views
    }

    /// Each image with the direction that it is seen from.
    pub fn images(&self) -> impl Iterator<Item = (Vec3, &DepthImage)> {
        self.0.iter().map(|(direction, image)| (*direction, image))
    }

    async fn add(&mut self, mesh: &TriangleMesh, directions: Vec<Vec3>) {
        for direction in directions {
            pause().await;
            self.0.push((direction, DepthImage::render(mesh, direction, VIEW_PIXELS)));
        }
    }

    /// Floors the ground that is hidden from above and from the sides, if most of it has no floor.
    fn close_bottom(&self, mesh: &mut TriangleMesh) {
        let bounds = mesh.bounds();
        let below = DepthImage::render(mesh, Vec3::NEG_Y, VIEW_PIXELS);
        let cell = bounds.size() * Vec3::new(1.0, 0.0, 1.0) / GROUND_CELLS as f32;
        let corner = |index: usize| {
            bounds.min + cell * Vec3::new((index % GROUND_CELLS) as f32, 0.0, (index / GROUND_CELLS) as f32)
        };
        let corners = (0..GROUND_CELLS * GROUND_CELLS).map(corner);
        let hidden = Vec::from_iter(corners.filter(|corner| !self.sees(corner + cell / 2.0 + Vec3::Y * 0.05)));
        let hollows = |depth: f32| {
            let below = &below;
            hidden.iter().filter(move |&corner| below.clearances(corner + cell / 2.0).iter().all(|&gap| gap > depth))
        };
        // Flooring only the deep places of a closed bottom would leave loose scraps under it.
        if 2 * hollows(0.1).count() < hidden.len() {
            return;
        }
        let colour = mesh.colours.first().copied();
        for &corner in hollows(0.01) {
            let first = mesh.positions.len() as u32;
            mesh.positions.extend([corner, corner + cell * Vec3::X, corner + cell, corner + cell * Vec3::Z]);
            mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
            mesh.colours.extend(colour.into_iter().chain(colour));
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

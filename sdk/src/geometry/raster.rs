//! An orthographic depth rasteriser, for visibility tests and for contact sheets.

use super::TriangleMesh;
use glam::{Affine3A, Mat3, Vec2, Vec3, Vec3Swizzles};

/// The nearest face at each pixel, as seen from one direction. Both sides of a face are drawn.
pub struct DepthImage {
    /// Pixels along each side.
    pub size: usize,
    /// Height towards the viewer at each pixel, row by row from the top; minus infinity where nothing is drawn.
    pub heights: Vec<f32>,
    /// The face at each drawn pixel.
    pub faces: Vec<u32>,
    to_image: Affine3A,
}

impl DepthImage {
    /// Draws the mesh as large as fits, seen from the unit direction `towards_viewer` with +Y up.
    pub fn render(mesh: &TriangleMesh, towards_viewer: Vec3, size: usize) -> Self {
        let right = Vec3::Y.cross(towards_viewer).normalize_or(Vec3::X);
        let rotation = Mat3::from_cols(right, right.cross(towards_viewer), towards_viewer).transpose();
        let bounds = super::Bounds::of(mesh.positions.iter().map(|&position| rotation * position));
        let pixels_per_unit = (size as f32 - 4.0) / bounds.size().xy().max_element().max(1e-12);
        let scale = Vec3::new(pixels_per_unit, pixels_per_unit, 1.0);
        let shift = Vec2::splat((size - 1) as f32 / 2.0) - bounds.centre().xy() * pixels_per_unit;
        let to_image = Affine3A::from_mat3_translation(Mat3::from_diagonal(scale) * rotation, shift.extend(0.0));
        let mut image =
            Self { size, heights: vec![f32::NEG_INFINITY; size * size], faces: vec![0; size * size], to_image };
        let projected: Vec<Vec3> = mesh.positions.iter().map(|&position| image.project(position)).collect();
        for (face, triangle) in mesh.triangles.iter().enumerate() {
            image.draw(face as u32, triangle.map(|vertex| projected[vertex as usize]));
        }
        image
    }

    /// Column, row and height of a point. Pixel centres are at whole numbers.
    pub fn project(&self, point: Vec3) -> Vec3 {
        self.to_image.transform_point3(point)
    }

    /// The point on the surface that a drawn pixel shows.
    pub fn unproject(&self, pixel: usize) -> Vec3 {
        let (column, row) = ((pixel % self.size) as f32, (pixel / self.size) as f32);
        self.to_image.inverse().transform_point3(Vec3::new(column, row, self.heights[pixel]))
    }

    /// How far a point lies in front of the surface at each of the four pixels around it.
    pub fn clearances(&self, point: Vec3) -> [f32; 4] {
        let at = self.project(point);
        if at.xy().min_element() < 0.0 || at.xy().max_element() >= (self.size - 1) as f32 {
            return [f32::INFINITY; 4];
        }
        let first = at.y as usize * self.size + at.x as usize;
        [0, 1, self.size, self.size + 1].map(|offset| at.z - self.heights[first + offset])
    }

    fn draw(&mut self, face: u32, [a, b, c]: [Vec3; 3]) {
        // Neighbouring faces overlap by this much, so that rounding leaves no pinholes between them.
        const OVERLAP: f32 = 1e-3;
        let normal = (b - a).cross(c - a);
        if normal.z.abs() < 1e-6 {
            return;
        }
        let slope = -normal.xy() / normal.z;
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        for row in (low.y - OVERLAP).ceil() as usize..=(high.y + OVERLAP) as usize {
            let y = (row as f32).clamp(low.y, high.y);
            let (mut left, mut right) = (f32::INFINITY, f32::NEG_INFINITY);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if from.y != to.y && (y - from.y) * (y - to.y) <= 0.0 {
                    let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            let row_height = a.z + slope.y * (y - a.y);
            for column in (left - OVERLAP).ceil() as usize..=(right + OVERLAP) as usize {
                let height = (row_height + slope.x * (column as f32 - a.x)).clamp(low.z, high.z);
                let pixel = row * self.size + column;
                if height > self.heights[pixel] {
                    self.heights[pixel] = height;
                    self.faces[pixel] = face;
                }
            }
        }
    }
}

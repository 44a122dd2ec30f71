//! An orthographic depth rasteriser, for visibility tests and for contact sheets.

use super::TriangleMesh;
use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

/// The nearest face at each pixel, as seen from one direction. Both sides of a face are drawn.
pub struct DepthImage {
    /// Pixels along each side.
    pub size: usize,
    /// Height towards the viewer at each pixel, row by row from the top; minus infinity where nothing is drawn.
    pub heights: Vec<f32>,
    /// The face at each drawn pixel.
    pub faces: Vec<u32>,
    // glam's SIMD types would round differently on each architecture.
    to_image: Mat3,
    from_image: Mat3,
    shift: Vec3,
}

impl DepthImage {
    /// Draws the mesh as large as fits, seen from the unit direction `towards_viewer` with +Y up.
    pub fn render(mesh: &TriangleMesh, towards_viewer: Vec3, size: usize) -> Self {
        let right = Vec3::Y.cross(towards_viewer).normalize_or(Vec3::X);
        let rotation = Mat3::from_cols(right, right.cross(towards_viewer), towards_viewer).transpose();
        let bounds = super::Bounds::of(mesh.positions.iter().map(|&position| rotation * position));
        let pixels_per_unit = (size as f32 - 4.0) / bounds.size().xy().max_element().max(1e-12);
        let scale = Vec3::new(pixels_per_unit, pixels_per_unit, 1.0);
        let shift = (Vec2::splat((size - 1) as f32 / 2.0) - bounds.centre().xy() * pixels_per_unit).extend(0.0);
        let (to_image, from_image) =
            (Mat3::from_diagonal(scale) * rotation, rotation.transpose() * Mat3::from_diagonal(scale.recip()));
        let mut image = Self {
            size,
            heights: vec![f32::NEG_INFINITY; size * size],
            faces: vec![0; size * size],
            to_image,
            from_image,
            shift,
        };
        let projected: Vec<Vec3> = mesh.positions.iter().map(|&position| image.project(position)).collect();
        for (face, &[a, b, c]) in (0..).zip(&mesh.triangles) {
            image.draw(face, [projected[a as usize], projected[b as usize], projected[c as usize]]);
        }
        image
    }

    /// Column, row and height of a point. Pixel centres are at whole numbers.
    pub fn project(&self, point: Vec3) -> Vec3 {
        self.to_image * point + self.shift
    }

    /// The point on the surface that a drawn pixel shows.
    pub fn unproject(&self, pixel: usize) -> Vec3 {
        let (column, row) = ((pixel % self.size) as f32, (pixel / self.size) as f32);
        self.from_image * (Vec3::new(column, row, self.heights[pixel]) - self.shift)
    }

    /// How far a point lies in front of the surface at each of the four pixels around it.
    #[inline(always)]
    pub fn clearances(&self, point: Vec3) -> [f32; 4] {
        let at = self.project(point);
        if at.xy().min_element() < 0.0 || at.xy().max_element() >= (self.size - 1) as f32 {
            return [f32::INFINITY; 4];
        }
        let first = at.y as u32 as usize * self.size + at.x as u32 as usize;
        let (upper, lower) = (&self.heights[first..][..2], &self.heights[first + self.size..][..2]);
        [at.z - upper[0], at.z - upper[1], at.z - lower[0], at.z - lower[1]]
    }

    fn draw(&mut self, face: u32, [a, b, c]: [Vec3; 3]) {
        // Neighbouring faces overlap by this much, so that rounding leaves no pinholes between them.
        const OVERLAP: f32 = 1e-3;
        let (normal, low, high) = ((b - a).cross(c - a), a.min(b).min(c), a.max(b).max(c));
        // Most faces of a dense mesh fall between the pixels.
        let misses = |low: f32, high: f32| (low - OVERLAP) as i32 == (high + OVERLAP) as i32;
        if normal.z.abs() < 1e-6 || misses(low.x, high.x) || misses(low.y, high.y) {
            return;
        }
        let slope = -normal.xy() / normal.z;
        for row in (low.y - OVERLAP) as usize + 1..(high.y + OVERLAP) as usize + 1 {
            let y = (row as f32).clamp(low.y, high.y);
            let (mut left, mut right) = (f32::INFINITY, f32::NEG_INFINITY);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if from.y != to.y && (y - from.y) * (y - to.y) <= 0.0 {
                    let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            let row_height = a.z + slope.y * (y - a.y);
            if left > right {
                continue;
            }
            let columns = (left - OVERLAP) as i32 + 1..(right + OVERLAP) as i32 + 1;
            let pixels = row * self.size + columns.start as usize..row * self.size + columns.end as usize;
            // Without branches the loop is vectorised.
            for ((nearest, shown), column) in
                self.heights[pixels.clone()].iter_mut().zip(&mut self.faces[pixels]).zip(columns)
            {
                let height = (row_height + slope.x * (column as f32 - a.x)).clamp(low.z, high.z);
                (*nearest, *shown) = if height > *nearest { (height, face) } else { (*nearest, *shown) };
            }
        }
    }
}

/// The 26 directions of a cube's faces, edges and corners.
pub(crate) fn all_round() -> impl Iterator<Item = Vec3> {
    (0..27).filter_map(|i| (Vec3::new((i % 3) as f32, (i / 3 % 3) as f32, (i / 9) as f32) - 1.0).try_normalize())
}

//! A picture of one object, cut out and shrunk to what the vertex model reads.

use crate::Result;
use crate::geometry::{Colour, DepthImage, TriangleMesh};
use crate::input::{check_count, invalid};
use glam::Vec3;
use serde::Serialize;

/// Cells along each side, and along each side of one token.
const SIDE: usize = 64;
const PATCH: usize = 8;
/// A pixel whose colour is farther than this from the background's is part of the object. JPEG noise is nearer.
const CONTRAST: f32 = 22.0;
/// Rows and columns at the object's ends that hold less than this share of it are specks.
const SPECKS: f64 = 0.0005;
/// The pixels that a depth image leaves around its mesh.
const MARGIN: usize = 2;
const SMALLEST_OBJECT: usize = 8;

/// One object on a plain or transparent background.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Picture {
    /// For each cell, its mean colour and the share that the object covers.
    cells: Vec<[u8; 4]>,
}

impl Picture {
    /// The most pixels in a picture.
    pub const MAX_PIXELS: usize = 1 << 27;
    /// The values in one token of [`Picture::tokens`].
    pub const TOKEN: usize = 2 * PATCH * PATCH;

    /// Takes sRGB pixels with alpha, row by row from the top.
    pub fn new(width: usize, height: usize, rgba: &[u8]) -> Result<Self> {
        let (pixels, count) = (rgba.as_chunks::<4>().0, width.saturating_mul(height));
        check_count(count, Self::MAX_PIXELS, "pixels")?;
        if count == 0 || rgba.len() != 4 * count {
            return Err(invalid(format!("{} bytes are no picture of {width} x {height} RGBA pixels", rgba.len())));
        }
        let rim = (0..width)
            .flat_map(|x| [x, count - 1 - x])
            .chain((0..height).flat_map(|y| [y * width, (y + 1) * width - 1]));
        let background: [u8; 4] = std::array::from_fn(|channel| {
            let mut values: Vec<u8> = rim.clone().map(|at| pixels[at][channel]).collect();
            *values.select_nth_unstable(width + height).1
        });
        // A picture that is trimmed to its object may have little of its rim transparent.
        let is_cut_out = rim.clone().any(|at| pixels[at][3] < 128);
        let is_object = |pixel: [u8; 4]| {
            pixel[3] >= 128 && (is_cut_out || colour(pixel).distance_squared(colour(background)) > CONTRAST * CONTRAST)
        };
        let (mut columns, mut rows) = (vec![0; width], vec![0; height]);
        for (line, row) in pixels.chunks(width).zip(&mut rows) {
            for (&pixel, column) in line.iter().zip(&mut columns) {
                let found = u32::from(is_object(pixel));
                (*column, *row) = (*column + found, *row + found);
            }
        }
        let (across, down) = (extent(&columns), extent(&rows));
        let longest = across.len().max(down.len());
        if longest < SMALLEST_OBJECT {
            let cause = format!(
                "the picture is blank: nothing of {SMALLEST_OBJECT} pixels or more stands out from its background"
            );
            return Err(invalid(cause));
        }
        // The pixels of a cell along one axis, which are at least one.
        let span = |range: &std::ops::Range<usize>, cell: usize| {
            let edge = |cell: usize| {
                (range.start + range.end) as f64 / 2.0 + (cell as f64 / SIDE as f64 - 0.5) * longest as f64
            };
            let first = edge(cell).round() as isize;
            first..(edge(cell + 1).round() as isize).max(first + 1)
        };
        let cell = |at: usize| {
            let (xs, ys) = (span(&across, at % SIDE), span(&down, at / SIDE));
            let (mut sum, mut covered) = (glam::DVec3::ZERO, 0.0);
            for y in ys.clone().map(|y| y as usize).filter(|y| down.contains(y)) {
                let line = xs.clone().map(|x| x as usize).filter(|x| across.contains(x)).map(|x| pixels[y * width + x]);
                for pixel in line.filter(|&pixel| is_object(pixel)) {
                    (sum, covered) = (sum + colour(pixel).as_dvec3(), covered + 1.0);
                }
            }
            (sum / f64::max(covered, 1.0))
                .extend(255.0 * covered / (xs.len() * ys.len()) as f64)
                .to_array()
                .map(|value| value as u8)
        };
        Ok(Self { cells: (0..SIDE * SIDE).map(cell).collect() })
    }

    /// The colours of the cells that the object fills.
    pub fn colours(&self) -> impl Iterator<Item = Colour> {
        self.cells.iter().filter(|cell| cell[3] >= 128).map(|&[red, green, blue, _]| [red, green, blue])
    }

    /// Of the likeliest views of a mesh, the one whose outline is nearest, with 1 less their overlap.
    pub(super) fn best_view(&self, mesh: &TriangleMesh) -> (f32, DepthImage) {
        let views = (-5..=5)
            .flat_map(|turn| [0.1, 0.3, 0.5].map(|rise| (libm::sincosf(turn as f32 * 0.25), libm::sincosf(rise))));
        let mismatches = views.map(|((x, z), (y, level))| {
            let image = DepthImage::render(mesh, Vec3::new(x * level, y, z * level), SIDE + 2 * MARGIN);
            let (mut both, mut either) = (0, 1);
            for (at, cell) in self.cells.iter().enumerate() {
                let drawn = 255 * u32::from(image.heights[pixel_of(at)].is_finite());
                (both, either) = (both + drawn.min(cell[3].into()), either + drawn.max(cell[3].into()));
            }
            (1.0 - both as f32 / either as f32, image)
        });
        mismatches.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are views")
    }

    /// The triangle that a best view shows behind each cell of the object, with the cell's colour.
    pub(super) fn votes(&self, image: &DepthImage) -> Vec<(usize, Colour)> {
        let shown = self
            .cells
            .iter()
            .enumerate()
            .filter(|(at, cell)| cell[3] >= 128 && image.heights[pixel_of(*at)].is_finite());
        shown.map(|(at, &[red, green, blue, _])| (image.faces[pixel_of(at)] as usize, [red, green, blue])).collect()
    }

    /// For each patch, each cell's coverage, and its brightness against the object's mean.
    pub fn tokens(&self) -> Vec<f32> {
        let (coverage, light) = (|cell: [u8; 4]| f32::from(cell[3]) / 255.0, |cell| colour(cell).element_sum() + 30.0);
        let total =
            |value: &dyn Fn([u8; 4]) -> f32| self.cells.iter().map(|&cell| coverage(cell) * value(cell)).sum::<f32>();
        let mean = total(&light) / total(&|_| 1.0).max(1e-6);
        let values = |at: usize| {
            let (patch, inner, patches) = (at / (PATCH * PATCH), at % (PATCH * PATCH), SIDE / PATCH);
            let cell =
                self.cells[(patch / patches * PATCH + inner / PATCH) * SIDE + patch % patches * PATCH + inner % PATCH];
            [coverage(cell), coverage(cell) * (2.0 * (light(cell) / mean - 1.0)).min(2.0)]
        };
        (0..SIDE * SIDE).flat_map(values).collect()
    }
}

fn pixel_of(cell: usize) -> usize {
    (cell / SIDE + MARGIN) * (SIDE + 2 * MARGIN) + cell % SIDE + MARGIN
}

fn colour([red, green, blue, _]: [u8; 4]) -> Vec3 {
    Vec3::from([red, green, blue].map(f32::from))
}

/// The lines that hold the object, from the number of its pixels in each.
fn extent(counts: &[u32]) -> std::ops::Range<usize> {
    let speck = (counts.iter().map(|&count| f64::from(count)).sum::<f64>() * SPECKS) as u32;
    let margin = |counts: &mut dyn Iterator<Item = &u32>| {
        let mut sum = 0;
        counts
            .take_while(|&&count| {
                sum += count;
                sum <= speck
            })
            .count()
    };
    margin(&mut counts.iter())..counts.len() - margin(&mut counts.iter().rev())
}

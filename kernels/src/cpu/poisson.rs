//! The steps of spectral Poisson reconstruction around the transforms (Peng et al. 2021, "Shape As Points").

use super::fft::MAX_FFT_SIZE;
use crate::op::{Grid, SPLAT_UNIT};

/// The eight nodes around a point of a periodic cube of 2^n nodes a side, with their trilinear weights.
#[inline]
fn corners(grid: Grid, point: [f32; 3]) -> [(usize, f32); 8] {
    let size = grid.size[0];
    let along: [f32; 3] = std::array::from_fn(|axis| (point[axis] - grid.origin[axis]) / grid.spacing);
    let cells = along.map(|along| (along as i32).saturating_sub(i32::from(along < 0.0)));
    std::array::from_fn(|corner| {
        (0..3).fold((0, 1.0), |(index, weight), axis| {
            let (upper, fraction) = (corner >> axis & 1, along[axis] - cells[axis] as f32);
            let node = (cells[axis] as usize).wrapping_add(upper) & (size - 1);
            (index * size + node, weight * if upper == 1 { fraction } else { 1.0 - fraction })
        })
    })
}

/// Interpolates a grid.
#[inline]
pub fn sample(values: &[f32], grid: Grid, point: [f32; 3]) -> f32 {
    corners(grid, point).iter().map(|(index, weight)| values[*index] * weight).sum()
}

pub fn splat(points: &[[f32; 6]], grid: Grid, output: &mut [i32]) {
    for &[x, y, z, ref normal @ ..] in points {
        for (axis, component) in normal.iter().enumerate().filter(|(_, component)| **component != 0.0) {
            let mut behind = [x, y, z];
            behind[axis] -= grid.spacing / 2.0;
            let stride = grid.size[0].pow(2 - axis as u32);
            let along = (grid.size[0] - 1) * stride;
            for (index, weight) in corners(grid, behind) {
                let (amount, next) =
                    ((component * weight * SPLAT_UNIT) as i32, index & !along | (index + stride) & along);
                output[index] = output[index].wrapping_add(amount);
                output[next] = output[next].wrapping_sub(amount);
            }
        }
    }
}

/// Divides the divergence's spectrum by the grid Laplacian's, behind a Gaussian filter. `first` is the offset of `output`.
///
/// The spectrum is of pairs of nodes taken as complex numbers. With the opposite entry, each one holds two frequencies
/// of the real grid that lie half its range apart along z. This separates, filters and joins them in one step.
pub fn solve(spectrum: &[[f32; 2]], size: usize, sigma: f32, first: usize, output: &mut [[f32; 2]]) {
    let [mut curvatures, mut filters, mut sines, mut cosines] = [[0.0; MAX_FFT_SIZE]; 4];
    for index in 0..size {
        let frequency = index.min(size - index) as f32 / size as f32;
        let (sine, cosine) = libm::sincosf(std::f32::consts::PI * frequency);
        (curvatures[index], filters[index]) =
            (sine * sine, libm::expf(-2.0 * (sigma * frequency) * (sigma * frequency)));
        (sines[index], cosines[index]) = (2.0 * sine * cosine, cosine * cosine - sine * sine);
    }
    let (half, mut responses) = (size / 2, [0.0; MAX_FFT_SIZE]);
    for (line, output) in (first / half..).zip(output.chunks_exact_mut(half)) {
        let (i, j) = (line / size, line % size);
        for (k, response) in responses[..size].iter_mut().enumerate() {
            let laplacian = (curvatures[i] + curvatures[j] + curvatures[k]).max(curvatures[1]);
            *response = -filters[i] * filters[j] * filters[k] / laplacian;
        }
        let opposites = &spectrum[((size - i) % size * size + (size - j) % size) * half..][..half];
        for (k, (output, own)) in output.iter_mut().zip(&spectrum[line * half..]).enumerate() {
            let (low, high, opposite) = (responses[k], responses[k + half], opposites[(half - k) & (half - 1)]);
            let (kept, crossed) = (low + high - (low - high) * sines[k], (low - high) * cosines[k]);
            *output = [own[0] * kept + opposite[1] * crossed, own[1] * kept + opposite[0] * crossed];
        }
    }
}

/// The mean of a solution at the points, each weighted by the length of its normal.
pub fn level(solution: &[f32], points: &[[f32; 6]], grid: Grid) -> f32 {
    let (sum, total) = points.iter().fold((0.0, 0.0), |(sum, total), &[x, y, z, nx, ny, nz]| {
        let weight = f64::from((nx * nx + ny * ny + nz * nz).sqrt());
        (sum + weight * f64::from(sample(solution, grid, [x, y, z])), total + weight)
    });
    (sum / total.max(1e-20)) as f32
}

pub fn indicator(solution: &[f32], level: f32, first: usize, output: &mut [f32]) {
    let scale = 0.5 / (solution[0] - level).abs().max(1e-20);
    for (output, value) in output.iter_mut().zip(&solution[first..]) {
        *output = (value - level) * scale;
    }
}

//! Makes the zero level pass through the samples.
//!
//! One level for the whole indicator loses thin parts, where it never falls far. So its value at the samples is spread
//! over a coarse grid and taken off, which does what screening does in Kazhdan and Hoppe 2013.

use super::samples::AT_ONCE;
use crate::jobs::pause;
use glam::Vec3;
use propsmith_kernels::Grid;

/// Where the samples' weights add up to less, the correction fades out.
const FAINT: f32 = 0.05;

/// The eight nodes around a point, with their trilinear weights.
fn corners(grid: Grid, point: Vec3) -> impl Iterator<Item = (usize, f32)> {
    let size = grid.size[0];
    let along = ((point - Vec3::from(grid.origin)) / grid.spacing).clamp(Vec3::ZERO, Vec3::splat(size as f32 - 1.001));
    let cell = along.as_usizevec3();
    let shares = [1.0 - (along - cell.as_vec3()), along - cell.as_vec3()];
    (0..8).map(move |corner| {
        let [x, y, z] = [corner >> 2, corner >> 1 & 1, corner & 1];
        (((cell.x + x) * size + cell.y + y) * size + cell.z + z, shares[x].x * shares[y].y * shares[z].z)
    })
}

fn interpolate(values: &[f32], grid: Grid, point: Vec3) -> f32 {
    corners(grid, point).map(|(node, weight)| values[node] * weight).sum()
}

pub fn gradient(field: &[f32], grid: Grid, point: Vec3) -> Vec3 {
    let slope = |axis: Vec3| {
        interpolate(field, grid, point + axis * grid.spacing / 2.0)
            - interpolate(field, grid, point - axis * grid.spacing / 2.0)
    };
    Vec3::from(Vec3::AXES.map(slope)).normalize_or_zero()
}

/// `gap` is the usual distance between samples, in cells.
pub async fn follow_samples(field: &mut [f32], grid: Grid, positions: &[Vec3], weights: &[f32], gap: f32) {
    let (size, factor) = (grid.size[0], ((2.0 * gap) as usize).max(3));
    let coarse = Grid { spacing: grid.spacing * factor as f32, size: [size.div_ceil(factor) + 1; 3], ..grid };
    let (mut levels, mut totals) = (vec![0.0; coarse.nodes()], vec![FAINT; coarse.nodes()]);
    for (index, (&position, weight)) in positions.iter().zip(weights).enumerate() {
        if index % AT_ONCE == 0 {
            pause().await;
        }
        let level = interpolate(field, grid, position);
        for (node, share) in corners(coarse, position) {
            (levels[node], totals[node]) = (levels[node] + level * share * weight, totals[node] + share * weight);
        }
    }
    levels.iter_mut().zip(totals).for_each(|(level, total)| *level /= total);
    let cells = coarse.size[0] - 1;
    for (x, y) in (0..cells).flat_map(|x| (0..cells).map(move |y| (x, y))) {
        if y == 0 {
            pause().await;
        }
        for cell in (0..cells).map(|z| [x, y, z]) {
            let centre = Vec3::from(coarse.position(cell)) + coarse.spacing / 2.0;
            if corners(coarse, centre).all(|(node, _)| levels[node] == 0.0) {
                continue;
            }
            let [xs, ys, zs] = cell.map(|at| at * factor..((at + 1) * factor).min(size));
            for (x, y) in xs.flat_map(|x| ys.clone().map(move |y| (x, y))) {
                zs.clone().for_each(|z| {
                    field[(x * size + y) * size + z] -= interpolate(&levels, coarse, grid.position([x, y, z]).into())
                });
            }
        }
    }
}

//! The area that each oriented point stands for. One point is a lane; its neighbours add up in ascending order.

use super::Cpu;
use super::isa::dispatch;
use super::knn::squared_distance;
use fearless_simd::prelude::*;

/// Consecutive points lie close together, so whole runs of them are passed over by their boxes.
const RUNS: usize = 192;

type Run<'a> = (&'a [[f32; 6]], [[f32; 3]; 2]);

pub fn area_weights(cpu: Cpu, points: &[[f32; 6]], radius: f32, output: &mut [[f32; 6]]) {
    let (mut runs, length): ([Run; RUNS], _) = ([Default::default(); RUNS], points.len().div_ceil(RUNS).max(12));
    for (run, points) in runs.iter_mut().zip(points.chunks(length)) {
        let corner = |pick: fn(f32, f32) -> f32| {
            std::array::from_fn(|axis| points.iter().fold(points[0][axis], |found, point| pick(found, point[axis])))
        };
        *run = (points, [corner(f32::min), corner(f32::max)]);
    }
    let runs = &runs[..points.len().div_ceil(length)];
    cpu.divide(output, 16, points.len() * points.len(), |start, output| {
        output.copy_from_slice(&points[start..start + output.len()]);
        dispatch!(cpu.isa.level, simd => weigh(simd, runs, radius, output));
    });
}

#[inline(always)]
fn weigh<S: Simd>(simd: S, runs: &[Run], radius: f32, output: &mut [[f32; 6]]) {
    let zero = S::f32s::splat(simd, 0.0);
    for group in output.chunks_mut(S::f32s::LEN) {
        let mut lanes = [zero; 6];
        for (channel, values) in lanes.iter_mut().enumerate() {
            for (lane, value) in values.as_mut_slice().iter_mut().enumerate() {
                *value = group[lane.min(group.len() - 1)][channel];
            }
        }
        let [x, y, z, nx, ny, nz] = lanes;
        let mut density = zero;
        for &(points, [low, high]) in runs {
            let mut outside = [x, y, z];
            for (axis, lanes) in outside.iter_mut().enumerate() {
                *lanes -= lanes.max(low[axis]).min(high[axis]);
            }
            if !squared_distance::<S>(outside, [0.0; 3]).simd_lt(1.001 * radius * radius).any_true() {
                continue;
            }
            for other in points {
                let gap = squared_distance::<S>([x, y, z], [other[0], other[1], other[2]]);
                let nearness = gap.mul_add_precise(-1.0 / (radius * radius), 1.0).max(0.0);
                let facing = nz.mul_add_precise(other[5], ny.mul_add_precise(other[4], nx * other[3]));
                density = (nearness * nearness).mul_add_precise(facing.max(0.0), density);
            }
        }
        for (point, density) in group.iter_mut().zip(density.as_slice()) {
            for component in &mut point[3..] {
                *component /= density.max(1.0);
            }
        }
    }
}

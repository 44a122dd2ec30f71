//! The area that each oriented point stands for. One point is a lane; its neighbours add up in ascending order.

use super::Cpu;
use super::knn::squared_distance;
use fearless_simd::{dispatch, prelude::*};

pub fn area_weights(cpu: Cpu, points: &[[f32; 6]], radius: f32, output: &mut [[f32; 6]]) {
    cpu.divide(output, 16, 4 * points.len() * points.len(), |start, output| {
        output.copy_from_slice(&points[start..start + output.len()]);
        dispatch!(cpu.isa.level, simd => weigh(simd, points, radius, output));
    });
}

#[inline(always)]
fn weigh<S: Simd>(simd: S, points: &[[f32; 6]], radius: f32, output: &mut [[f32; 6]]) {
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
        for other in points {
            let gap = squared_distance::<S>([x, y, z], [other[0], other[1], other[2]]);
            let nearness = gap.mul_add_precise(-1.0 / (radius * radius), 1.0);
            if nearness.simd_gt(0.0).any_true() {
                let facing = nz.mul_add_precise(other[5], ny.mul_add_precise(other[4], nx * other[3]));
                let nearness = nearness.max(0.0);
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

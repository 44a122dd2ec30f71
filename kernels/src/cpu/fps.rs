//! Farthest point sampling (Eldar et al. 1997). Starts at point 0; ties go to the lower index.

use super::Isa;
use super::isa::dispatch;
use super::knn::{squared_distance, transpose};
use fearless_simd::prelude::*;

/// The most points that one sampling reads.
pub const MAX_SAMPLED_POINTS: usize = 4096;

/// Fills `chosen` with indices of `points`, each the farthest from all before it.
///
/// # Panics
/// If there are no points or more than 4,096.
pub fn farthest_points(isa: Isa, points: &[[f32; 3]], chosen: &mut [u32]) {
    assert!((1..=MAX_SAMPLED_POINTS).contains(&points.len()));
    dispatch!(isa.level, simd => sample(simd, points, chosen));
}

#[inline(always)]
fn sample<S: Simd>(simd: S, points: &[[f32; 3]], chosen: &mut [u32]) {
    let lanes = S::f32s::LEN;
    let padded = points.len().next_multiple_of(lanes);
    let mut axes = [[0.0; MAX_SAMPLED_POINTS]; 3];
    for (start, chunk) in (0..).step_by(lanes).zip(points.chunks(lanes)) {
        for (axis, values) in axes.iter_mut().zip(transpose(simd, chunk)) {
            values.store_slice(&mut axis[start..start + lanes]);
        }
    }
    let mut gaps = [f32::INFINITY; MAX_SAMPLED_POINTS];
    let mut latest = 0;
    for slot in chosen {
        *slot = latest as u32;
        let mut widest = S::f32s::splat(simd, 0.0);
        for start in (0..padded).step_by(lanes) {
            let span = start..start + lanes;
            let x = S::f32s::from_slice(simd, &axes[0][span.clone()]);
            let y = S::f32s::from_slice(simd, &axes[1][span.clone()]);
            let z = S::f32s::from_slice(simd, &axes[2][span.clone()]);
            let gap = squared_distance::<S>([x, y, z], points[latest]);
            let gap = gap.min(S::f32s::from_slice(simd, &gaps[span.clone()]));
            gap.store_slice(&mut gaps[span]);
            widest = widest.max(gap);
        }
        let widest = widest.reduce_max();
        latest = gaps[..points.len()].iter().position(|&gap| gap == widest).unwrap_or(0);
    }
}

//! The maximum that ends SA and FT. Only one neighbour wins each channel, so the gradient skips all the others.

use crate::arrays::{Bf16, examples, outputs};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use std::slice::from_raw_parts;

/// Writes each centre's highest value in each channel, and the neighbour that has it.
///
/// # Safety
/// `values` holds `centres * neighbours * width` items, and each output `centres * width`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pool(
    centres: usize,
    neighbours: usize,
    width: usize,
    values: *const Bf16,
    peaks: *mut f32,
    winners: *mut u32,
) {
    // SAFETY: the caller's promise.
    let parts = unsafe {
        (
            examples(values, centres, neighbours * width),
            outputs(peaks, centres, width),
            outputs(winners, centres, width),
        )
    };
    parts.into_par_iter().for_each(|(values, peaks, winners)| {
        peaks.fill(f32::MIN);
        winners.fill(0);
        dispatch!(Level::new(), _simd => for (neighbour, values) in (0..).zip(values.chunks(width)) {
            for ((peak, winner), value) in peaks.iter_mut().zip(&mut *winners).zip(values) {
                (*peak, *winner) = if value.get() > *peak { (value.get(), neighbour) } else { (*peak, *winner) };
            }
        });
    });
}

/// The gradients of a ReLU, a layer of `width` by `hidden_width` weights, and [`pool`]. `hidden` is what the ReLU gave.
/// Each example adds to its own gradient of the weights.
///
/// # Safety
/// `hidden` and its gradient hold `batch * centres * neighbours * hidden_width` items, `winners` and `upstream`
/// `batch * centres * width`, and `by_weights` `batch` times as many as `weights`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pool_gradient(
    batch: usize,
    centres: usize,
    neighbours: usize,
    hidden_width: usize,
    width: usize,
    hidden: *const Bf16,
    weights: *const f32,
    winners: *const u32,
    upstream: *const f32,
    by_hidden: *mut Bf16,
    by_weights: *mut f32,
) {
    let group = neighbours * hidden_width;
    // SAFETY: the caller's promise.
    let (weights, parts) = unsafe {
        let parts = (
            examples(hidden, batch, centres * group),
            examples(winners, batch, centres * width),
            examples(upstream, batch, centres * width),
            outputs(by_hidden, batch, centres * group),
            outputs(by_weights, batch, width * hidden_width),
        );
        (from_raw_parts(weights, width * hidden_width), parts)
    };
    parts.into_par_iter().for_each(|(hidden, winners, upstream, by_hidden, by_weights)| {
        let (mut wide, mut sums) = (vec![0.0; group], vec![0.0; group]);
        let outcomes = winners.chunks(width).zip(upstream.chunks(width));
        let centres = hidden.chunks(group).zip(by_hidden.chunks_mut(group)).zip(outcomes);
        dispatch!(Level::new(), simd => for ((hidden, by_hidden), (winners, upstream)) in centres {
            wide.iter_mut().zip(hidden).for_each(|(wide, narrow)| *wide = narrow.get());
            sums.fill(0.0);
            let channels = weights.chunks(hidden_width).zip(by_weights.chunks_mut(hidden_width));
            for ((weights, by_weights), (&winner, &upstream)) in channels.zip(winners.iter().zip(upstream)) {
                let row = winner as usize * hidden_width;
                add_scaled(simd, by_weights, &wide[row..][..hidden_width], upstream);
                add_scaled(simd, &mut sums[row..][..hidden_width], weights, upstream);
            }
            for ((by_value, value), sum) in by_hidden.iter_mut().zip(&wide).zip(&sums) {
                *by_value = Bf16::new(if *value > 0.0 { *sum } else { 0.0 });
            }
        });
    });
}

#[inline(always)]
fn add_scaled<S: Simd>(simd: S, sums: &mut [f32], values: &[f32], factor: f32) {
    let (mut sums, mut values) = (sums.chunks_exact_mut(S::f32s::LEN), values.chunks_exact(S::f32s::LEN));
    for (sums, values) in (&mut sums).zip(&mut values) {
        S::f32s::from_slice(simd, values).mul_add(factor, S::f32s::from_slice(simd, sums)).store_slice(sums);
    }
    sums.into_remainder().iter_mut().zip(values.remainder()).for_each(|(sum, value)| *sum += value * factor);
}

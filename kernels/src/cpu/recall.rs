//! Attention of one query over a cache. A dot product has sixteen lanes and a fixed tree; other sums ascend.

use super::Isa;
use super::isa::dispatch;
use super::math::exponentiate;
use crate::op::{HEAD_WIDTH, ROTARY_PAIRS};
use fearless_simd::{f32x16, prelude::*};

pub const MAX_CACHED: usize = 1024;

fn rotate(heads: &mut [f32], turn: usize) {
    let (mut sin, mut cos) = libm::sincosf(turn as f32 / (1 << (ROTARY_PAIRS - 1)) as f32);
    for pair in (0..ROTARY_PAIRS).rev() {
        for head in heads.chunks_exact_mut(HEAD_WIDTH) {
            let (real, imaginary) = (head[2 * pair], head[2 * pair + 1]);
            (head[2 * pair], head[2 * pair + 1]) = (real * cos - imaginary * sin, real * sin + imaginary * cos);
        }
        (sin, cos) = (2.0 * sin * cos, cos * cos - sin * sin);
    }
}

/// Copies the last `columns` of each row, and turns the first `rotated` of those.
pub fn remember(input: &[f32], input_columns: usize, turn: usize, rotated: usize, columns: usize, cache: &mut [f32]) {
    for (input, row) in input.chunks_exact(input_columns).zip(cache.chunks_exact_mut(columns)) {
        row.copy_from_slice(&input[input_columns - columns..]);
        rotate(&mut row[..rotated], turn);
    }
}

/// The scaled dot product of `query` with the start of each row of `keys`.
pub fn scaled_products(isa: Isa, query: &[f32], keys: &[f32], stride: usize, products: &mut [f32]) {
    #[inline(always)]
    fn run<S: Simd>(simd: S, query: &[f32], keys: &[f32], stride: usize, products: &mut [f32]) {
        let scale = (1.0 / query.len() as f32).sqrt();
        for (product, key) in products.iter_mut().zip(keys.chunks(stride)) {
            let mut sums = f32x16::splat(simd, 0.0);
            for (query, key) in query.chunks_exact(16).zip(key.chunks_exact(16)) {
                sums = f32x16::from_slice(simd, query).mul_add_precise(f32x16::from_slice(simd, key), sums);
            }
            let (low, high) = sums.split();
            let (low, high) = (low + high).split();
            let [a, b, c, d] = (low + high).to_array();
            *product = ((a + c) + (b + d)) * scale;
        }
    }
    dispatch!(isa.level, simd => run(simd, query, keys, stride, products));
}

pub fn peak(values: &[f32]) -> f32 {
    values.iter().fold(f32::MIN, |peak, &value| if value > peak { value } else { peak })
}

pub fn recall(isa: Isa, qkv: &[f32], cache: &[f32], turn: usize, output: &mut [f32]) {
    #[inline(always)]
    fn mean<S: Simd>(simd: S, shares: &[f32], values: &[f32], stride: usize, output: &mut [f32]) {
        let (mut sums, mut total) = ([f32x16::splat(simd, 0.0); HEAD_WIDTH / 16], 0.0);
        for (&share, row) in shares.iter().zip(values.chunks(stride)) {
            for (sum, values) in sums.iter_mut().zip(row[..HEAD_WIDTH].chunks_exact(16)) {
                *sum = f32x16::from_slice(simd, values).mul_add_precise(share, *sum);
            }
            total += share;
        }
        for (sum, output) in sums.into_iter().zip(output.chunks_exact_mut(16)) {
            (sum / total).store_slice(output);
        }
    }
    let (width, mut shares) = (output.len(), [0.0; MAX_CACHED]);
    let shares = &mut shares[..cache.len() / (2 * width)];
    output.copy_from_slice(&qkv[..width]);
    rotate(output, turn);
    for (head, output) in (0..).step_by(HEAD_WIDTH).zip(output.chunks_exact_mut(HEAD_WIDTH)) {
        scaled_products(isa, output, &cache[head..], 2 * width, shares);
        exponentiate(isa, shares, peak(shares));
        dispatch!(isa.level, simd => mean(simd, shares, &cache[width + head..], 2 * width, output));
    }
}

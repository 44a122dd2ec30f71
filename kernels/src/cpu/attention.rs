//! Self-attention (Vaswani et al. 2017) with one query a lane, so that every sum ascends and none crosses lanes.

use super::Cpu;
use super::isa::dispatch;
use super::knn::{squared_distance, transpose};
use super::math::exp_negative;
use crate::op::HEAD_WIDTH;
use fearless_simd::prelude::*;

pub const MAX_KEYS: usize = 512;
/// Independent chains in flight, to hide the latency of a multiply-add.
const CHAINS: usize = 8;

pub fn attention(
    cpu: Cpu,
    qkv: &[f32],
    width: usize,
    positions: Option<&[[f32; 3]]>,
    falloff: f32,
    output: &mut [f32],
) {
    let keys = output.len() / width;
    cpu.divide(output, 16 * width, 2 * keys * keys * width, |start, output| {
        // Short sequences run often, and clearing the longest scratch would cost as much as their work.
        dispatch!(cpu.isa.level, simd => match keys {
            ..=48 => attend::<_, 48>(simd, qkv, width, positions, falloff, start / width, output),
            _ => attend::<_, MAX_KEYS>(simd, qkv, width, positions, falloff, start / width, output),
        });
    });
}

#[inline(always)]
fn attend<S: Simd, const CAPACITY: usize>(
    simd: S,
    qkv: &[f32],
    width: usize,
    positions: Option<&[[f32; 3]]>,
    falloff: f32,
    first_query: usize,
    output: &mut [f32],
) {
    let (zero, stride) = (S::f32s::splat(simd, 0.0), 3 * width);
    let keys = qkv.len() / stride;
    let head_of = |row: usize, column: usize| -> &[f32; HEAD_WIDTH] {
        qkv[row * stride + column..].first_chunk().expect("heads divide the width")
    };
    let (mut logits, mut distances) = ([zero; CAPACITY], [zero; CAPACITY]);
    for (group, output) in output.chunks_mut(S::f32s::LEN * width).enumerate() {
        let (first, count) = (first_query + group * S::f32s::LEN, output.len() / width);
        if let Some(positions) = positions {
            let lanes = transpose(simd, &positions[first..first + count]);
            for (distance, &position) in distances.iter_mut().zip(positions) {
                *distance = squared_distance::<S>(lanes, position);
            }
        }
        let mut falloff = falloff;
        for head in (0..width).step_by(HEAD_WIDTH) {
            let mut query = [zero; HEAD_WIDTH];
            for lane in 0..count {
                for (lanes, value) in query.iter_mut().zip(head_of(first + lane, head)) {
                    lanes.as_mut_slice()[lane] = value * (1.0 / HEAD_WIDTH as f32).sqrt();
                }
            }
            let mut peak = S::f32s::splat(simd, f32::NEG_INFINITY);
            for start in (0..keys).step_by(CHAINS) {
                let (mut rows, mut sums) = ([&[0.0; HEAD_WIDTH]; CHAINS], [zero; CHAINS]);
                for (offset, row) in rows.iter_mut().enumerate() {
                    *row = head_of((start + offset).min(keys - 1), width + head);
                }
                for (channel, lanes) in query.iter().enumerate() {
                    for (sum, row) in sums.iter_mut().zip(rows) {
                        *sum = lanes.mul_add_precise(row[channel], *sum);
                    }
                }
                for (key, sum) in (start..keys).zip(sums) {
                    logits[key] = distances[key].mul_add_precise(-falloff, sum);
                    peak = peak.max(logits[key]);
                }
            }
            let mut total = zero;
            for logit in &mut logits[..keys] {
                *logit = exp_negative(simd, *logit - peak);
                total += *logit;
            }
            for start in (head..head + HEAD_WIDTH).step_by(CHAINS) {
                let mut sums = [zero; CHAINS];
                for (share, row) in logits.iter().zip(qkv.chunks_exact(stride)) {
                    for (sum, &value) in sums.iter_mut().zip(&row[2 * width + start..][..CHAINS]) {
                        *sum = share.mul_add_precise(value, *sum);
                    }
                }
                for sum in &mut sums {
                    *sum /= total;
                }
                for (lane, row) in output.chunks_exact_mut(width).enumerate() {
                    for (value, sum) in row[start..start + CHAINS].iter_mut().zip(&sums) {
                        *value = sum.as_slice()[lane];
                    }
                }
            }
            falloff *= 0.25;
        }
    }
}

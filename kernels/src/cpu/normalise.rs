//! RMS normalisation. Squares sum in sixteen interleaved chains, which a fixed tree then joins.

use super::Cpu;
use super::isa::dispatch;
use super::linear::load;
use crate::op::NORM_EPSILON;
use fearless_simd::{f32x16, prelude::*};

pub fn normalise(cpu: Cpu, input: &[f32], columns: usize, modulation: Option<&[f32]>, output: &mut [f32]) {
    dispatch!(cpu.isa.level, simd => rows(simd, input, columns, modulation, output));
}

#[inline(always)]
fn rows<S: Simd>(simd: S, input: &[f32], columns: usize, modulation: Option<&[f32]>, output: &mut [f32]) {
    for (row, output) in input.chunks_exact(columns).zip(output.chunks_exact_mut(columns)) {
        let factor = 1.0 / (squared_length(simd, row) / columns as f32 + NORM_EPSILON).sqrt();
        for (output, value) in output.iter_mut().zip(row) {
            *output = value * factor;
        }
        if let Some((scales, shifts)) = modulation.map(|row| row.split_at(columns)) {
            for ((output, scale), shift) in output.iter_mut().zip(scales).zip(shifts) {
                *output = *output * (1.0 + scale) + shift;
            }
        }
    }
}

#[inline(always)]
pub fn squared_length<S: Simd>(simd: S, row: &[f32]) -> f32 {
    let mut squares = f32x16::splat(simd, 0.0);
    for values in row.chunks(16) {
        let values = load(simd, values);
        squares = values.mul_add_precise(values, squares);
    }
    let mut sums = squares.to_array();
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            sums[lane] += sums[lane + half];
        }
    }
    sums[0]
}

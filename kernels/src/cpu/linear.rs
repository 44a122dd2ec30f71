//! Matrix products over packed panels. Lanes are output columns; each output is bias, then one ascending chain of
//! fused multiply-adds, then the residual.

use super::isa::{dispatch, has_fma};
use super::widen::widen;
use super::{Cpu, integer_linear};
use crate::op::Activation;
use crate::weights::{Line, PANEL, Panels, Weights};
use fearless_simd::{f32x16, prelude::*};

/// Rows that stay in the cache while every panel passes over them.
const ROW_BLOCK: usize = 96;
/// Panels that a single row passes over at once, to hide the latency of a multiply-add.
const STRIP: usize = 4;

pub fn linear(
    cpu: Cpu,
    input: &[f32],
    weights: &Weights,
    residual: Option<&[f32]>,
    activation: Activation,
    output: &mut [f32],
) {
    let (inputs, outputs, panels) = (weights.inputs, weights.outputs, &weights.panels);
    cpu.divide(output, 6 * outputs, input.len() * outputs, |start, output| {
        for (block, output) in output.chunks_mut(ROW_BLOCK * outputs).enumerate() {
            let first = start / outputs + block * ROW_BLOCK;
            let (input, residual) = (&input[first * inputs..], residual.map(|values| &values[first * outputs..]));
            let mut product = Product { input, residual, output, inputs, outputs, activation };
            match panels {
                Panels::Halves(lines) => dispatch!(cpu.isa.level, simd => product.run(simd, lines)),
                Panels::Integers(integers) => {
                    dispatch!(cpu.isa.level, simd => integer_linear::run(simd, &mut product, integers));
                }
            }
        }
    });
}

pub(super) struct Product<'a> {
    pub input: &'a [f32],
    residual: Option<&'a [f32]>,
    pub output: &'a mut [f32],
    pub inputs: usize,
    pub outputs: usize,
    activation: Activation,
}

impl Product<'_> {
    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, panels: &[Line]) {
        let rows = self.output.len() / self.outputs;
        // Multiply-adds in software gain nothing from large tiles, and take a lot of code.
        let (mut done, has_fma) = (0, has_fma::<S>());
        while has_fma && rows == 1 && panels.len() >= (done + STRIP) * (self.inputs + 1) {
            self.strip(simd, panels, done);
            done += STRIP;
        }
        for (index, panel) in panels.chunks_exact(self.inputs + 1).enumerate().skip(done) {
            let (mut row, column) = (0, index * PANEL);
            while row < rows {
                // A tile has as many rows as the registers hold.
                row += match rows - row {
                    12.. if S::f32s::LEN == PANEL => self.tile::<S, 12>(simd, panel, row, column),
                    6.. if has_fma => self.tile::<S, 6>(simd, panel, row, column),
                    3.. if has_fma => self.tile::<S, 3>(simd, panel, row, column),
                    _ => self.tile::<S, 1>(simd, panel, row, column),
                };
            }
        }
    }

    #[inline(always)]
    fn tile<S: Simd, const ROWS: usize>(&mut self, simd: S, panel: &[Line], first: usize, column: usize) -> usize {
        let (bias, lines) = (&panel[0], &panel[1..]);
        let mut rows = [self.input; ROWS];
        for (offset, row) in rows.iter_mut().enumerate() {
            *row = &self.input[(first + offset) * self.inputs..][..lines.len()];
        }
        let mut sums = [widen(simd, bias); ROWS];
        for (input, line) in lines.iter().enumerate() {
            let weights = widen(simd, line);
            for (sum, row) in sums.iter_mut().zip(rows) {
                // SAFETY: each row was cut to the number of lines.
                *sum = weights.mul_add_precise(unsafe { *row.get_unchecked(input) }, *sum);
            }
        }
        for (offset, sum) in sums.into_iter().enumerate() {
            self.store(simd, sum, first + offset, column);
        }
        ROWS
    }

    #[inline(always)]
    fn strip<S: Simd>(&mut self, simd: S, panels: &[Line], first: usize) {
        let (mut lines, mut sums) = ([panels; STRIP], [f32x16::splat(simd, 0.0); STRIP]);
        for (offset, (lines, sum)) in lines.iter_mut().zip(&mut sums).enumerate() {
            let panel = &panels[(first + offset) * (self.inputs + 1)..][..self.inputs + 1];
            (*sum, *lines) = (widen(simd, &panel[0]), &panel[1..]);
        }
        for (input, &value) in self.input[..self.inputs].iter().enumerate() {
            for (sum, lines) in sums.iter_mut().zip(lines) {
                *sum = widen(simd, &lines[input]).mul_add_precise(value, *sum);
            }
        }
        for (offset, sum) in sums.into_iter().enumerate() {
            self.store(simd, sum, 0, (first + offset) * PANEL);
        }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, simd: S, mut sum: f32x16<S>, row: usize, column: usize) {
        let (at, width) = (row * self.outputs + column, PANEL.min(self.outputs - column));
        if let Some(residual) = self.residual {
            sum += load(simd, &residual[at..at + width]);
        }
        if self.activation != Activation::None {
            sum = sum.simd_gt(0.0).select(sum, f32x16::splat(simd, 0.0));
        }
        if self.activation == Activation::SquaredRelu {
            sum *= sum;
        }
        match width {
            PANEL => sum.store_slice(&mut self.output[at..at + PANEL]),
            _ => self.output[at..at + width].copy_from_slice(&sum.to_array()[..width]),
        }
    }
}

/// Up to sixteen values, padded with zeros.
#[inline(always)]
pub fn load<S: Simd>(simd: S, values: &[f32]) -> f32x16<S> {
    if values.len() == PANEL {
        return f32x16::from_slice(simd, values);
    }
    let mut padded = [0.0; PANEL];
    padded[..values.len()].copy_from_slice(values);
    f32x16::load_array(simd, padded)
}

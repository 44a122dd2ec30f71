//! One pass of a 3D Fourier transform: radix 2, decimation in time, one line a lane.
//!
//! A pass transforms the slowest axis and stores it as the fastest, so three passes restore the order of the axes.

use super::Cpu;
use super::isa::dispatch;
use crate::op::SPLAT_UNIT;
use bytemuck::cast_slice;
use fearless_simd::prelude::*;

pub const MAX_FFT_SIZE: usize = 256;

/// `input` is complex, in floats or in fixed point. `output` is whole groups of 16 lines, from offset `first` on.
pub fn fft(
    cpu: Cpu,
    (input, fixed_point): (&[f32], bool),
    twiddles: &[[f32; 2]],
    inverse: bool,
    first: usize,
    output: &mut [[f32; 2]],
) {
    let size = 2 * twiddles.len();
    cpu.divide(output, 16 * size, 32 * output.len(), |start, output| {
        dispatch!(cpu.isa.level, simd => pass(simd, input, fixed_point, twiddles, inverse, (first + start) / size, output));
    });
}

#[inline(always)]
fn pass<S: Simd>(
    simd: S,
    input: &[f32],
    fixed_point: bool,
    twiddles: &[[f32; 2]],
    inverse: bool,
    first_line: usize,
    output: &mut [[f32; 2]],
) {
    let (size, lanes, zero) = (2 * twiddles.len(), S::f32s::LEN, S::f32s::splat(simd, 0.0));
    let plane = input.len() / (2 * size);
    let mut values = [[zero; 2]; MAX_FFT_SIZE];
    let values = &mut values[..size];
    for (line, output) in (first_line..).step_by(lanes).zip(output.chunks_exact_mut(lanes * size)) {
        for (place, value) in values.iter_mut().enumerate() {
            let at = line + (place.reverse_bits() >> (usize::BITS - size.ilog2())) * plane;
            let [low, high] = [&input[2 * at..][..lanes], &input[2 * at + lanes..][..lanes]];
            let (low, high) = if fixed_point {
                let (low, high) =
                    (S::i32s::from_slice(simd, cast_slice(low)), S::i32s::from_slice(simd, cast_slice(high)));
                (low.to_float::<S::f32s>() * (1.0 / SPLAT_UNIT), high.to_float::<S::f32s>() * (1.0 / SPLAT_UNIT))
            } else {
                (S::f32s::from_slice(simd, low), S::f32s::from_slice(simd, high))
            };
            *value = low.deinterleave(high).into();
        }
        for stage in 0..size.ilog2() {
            let half = 1 << stage;
            for run in values.chunks_exact_mut(2 * half) {
                let (evens, odds) = run.split_at_mut(half);
                for (step, (even, odd)) in evens.iter_mut().zip(odds).enumerate() {
                    let [cos, sin] = twiddles[step * (size >> (stage + 1))];
                    let sin = if inverse { sin } else { -sin };
                    let real = odd[0].mul_add_precise(cos, odd[1] * -sin);
                    let imaginary = odd[1].mul_add_precise(cos, odd[0] * sin);
                    *odd = [even[0] - real, even[1] - imaginary];
                    *even = [even[0] + real, even[1] + imaginary];
                }
            }
        }
        for value in values.iter_mut() {
            *value = value[0].interleave(value[1]).into();
        }
        for (lane, output) in output.chunks_exact_mut(size).enumerate() {
            for (output, halves) in output.iter_mut().zip(values.iter()) {
                *output = halves[2 * lane / lanes].as_slice().as_chunks().0[lane % (lanes / 2)];
            }
        }
    }
}

//! What lies between the matrix products of an attention block, each in one pass over bf16 rows, with its gradient.
//! `fused.py` holds the same in PyTorch. Loops are plain, for the compiler to vectorise.

use crate::arrays::{Bf16, examples, outputs};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use propsmith_kernels::cpu::exp_negative;
use rayon::prelude::*;
use std::slice::from_raw_parts;

const NORM_EPSILON: f32 = 1e-5;

#[inline(always)]
fn dot<S: Simd>(simd: S, first: &[f32], second: &[f32]) -> f32 {
    let (first, second) = (first.chunks_exact(S::f32s::LEN), second.chunks_exact(S::f32s::LEN));
    let rest: f32 = first.remainder().iter().zip(second.remainder()).map(|(a, b)| a * b).sum();
    let mut sums = S::f32s::splat(simd, 0.0);
    for (first, second) in first.zip(second) {
        sums = S::f32s::from_slice(simd, first).mul_add(S::f32s::from_slice(simd, second), sums);
    }
    sums.reduce_sum() + rest
}

#[inline(always)]
fn inverse_length<S: Simd>(simd: S, row: &[f32]) -> f32 {
    (dot(simd, row, row) / row.len() as f32 + NORM_EPSILON).sqrt().recip()
}

/// Normalises each row, then applies its example's `modulation`: `width` scales less one, and `width` shifts.
///
/// # Safety
/// `input` and `output` hold `batch * rows * width` values, and `modulation` `batch * 2 * width`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modulate(
    batch: usize,
    rows: usize,
    width: usize,
    input: *const f32,
    modulation: *const f32,
    output: *mut Bf16,
) {
    let size = rows * width;
    // SAFETY: the caller's promise.
    let parts =
        unsafe { (examples(input, batch, size), examples(modulation, batch, 2 * width), outputs(output, batch, size)) };
    parts.into_par_iter().for_each(|(input, modulation, output)| {
        let (scales, shifts) = modulation.split_at(width);
        dispatch!(Level::new(), simd => for (input, output) in input.chunks(width).zip(output.chunks_mut(width)) {
            let factor = inverse_length(simd, input);
            for (((output, value), scale), shift) in output.iter_mut().zip(input).zip(scales).zip(shifts) {
                *output = Bf16::new(value * factor * (1.0 + scale) + shift);
            }
        });
    });
}

/// The gradients of [`modulate`]. `by_modulation` starts at zero.
///
/// # Safety
/// As there, and each gradient has the size of its value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn modulate_gradient(
    batch: usize,
    rows: usize,
    width: usize,
    input: *const f32,
    modulation: *const f32,
    upstream: *const Bf16,
    by_input: *mut f32,
    by_modulation: *mut f32,
) {
    let size = rows * width;
    // SAFETY: the caller's promise.
    let parts = unsafe {
        (
            examples(input, batch, size),
            examples(modulation, batch, 2 * width),
            examples(upstream, batch, size),
            outputs(by_input, batch, size),
            outputs(by_modulation, batch, 2 * width),
        )
    };
    parts.into_par_iter().for_each(|(input, modulation, upstream, by_input, by_modulation)| {
        let rows = input.chunks(width).zip(upstream.chunks(width)).zip(by_input.chunks_mut(width));
        let (by_scales, by_shifts) = by_modulation.split_at_mut(width);
        dispatch!(Level::new(), simd => for ((input, upstream), by_input) in rows {
            let factor = inverse_length(simd, input);
            for (((scale, shift), upstream), value) in by_scales.iter_mut().zip(&mut *by_shifts).zip(upstream).zip(input) {
                *scale += upstream.get() * value * factor;
                *shift += upstream.get();
            }
            for ((by_value, upstream), scale) in by_input.iter_mut().zip(upstream).zip(modulation) {
                *by_value = upstream.get() * (1.0 + scale) * factor;
            }
            let along = dot(simd, by_input, input) * factor * factor / width as f32;
            for (by_value, value) in by_input.iter_mut().zip(input) {
                *by_value -= along * value;
            }
        });
    });
}

/// The square of each value's positive part.
///
/// # Safety
/// Both arrays hold `batch * size` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn squared_relu(batch: usize, size: usize, input: *const Bf16, output: *mut Bf16) {
    // SAFETY: the caller's promise.
    let parts = unsafe { (examples(input, batch, size), outputs(output, batch, size)) };
    parts.into_par_iter().for_each(|(input, output)| {
        dispatch!(Level::new(), _simd => for (output, value) in output.iter_mut().zip(input) {
            *output = Bf16::new(value.get().max(0.0) * value.get());
        });
    });
}

/// The gradient of [`squared_relu`].
///
/// # Safety
/// Each array holds `batch * size` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn squared_relu_gradient(
    batch: usize,
    size: usize,
    input: *const Bf16,
    upstream: *const Bf16,
    by_input: *mut Bf16,
) {
    // SAFETY: the caller's promise.
    let parts =
        unsafe { (examples(input, batch, size), examples(upstream, batch, size), outputs(by_input, batch, size)) };
    parts.into_par_iter().for_each(|(input, upstream, by_input)| {
        dispatch!(Level::new(), _simd => for ((by_value, value), upstream) in by_input.iter_mut().zip(input).zip(upstream) {
            *by_value = Bf16::new(2.0 * value.get().max(0.0) * upstream.get());
        });
    });
}

/// Turns each head's square of products into attention weights, in place. `factors` holds the scale of the products,
/// then how much each head's logits fall with the squared distance between the points.
///
/// # Safety
/// `products` holds `batch * heads * points * points` values, `axes` `batch * 3 * points`, and `factors` `1 + heads`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn attention_weights(
    batch: usize,
    heads: usize,
    points: usize,
    products: *mut Bf16,
    axes: *const f32,
    factors: *const f32,
) {
    // SAFETY: the caller's promise.
    let (parts, factors) = unsafe {
        let products = outputs(products, batch, heads * points * points);
        ((products, examples(axes, batch, 3 * points)), from_raw_parts(factors, 1 + heads))
    };
    parts.into_par_iter().for_each(|(products, axes)| {
        dispatch!(Level::new(), simd => weigh(simd, products, axes, factors[0], &factors[1..]));
    });
}

#[inline(always)]
fn weigh<S: Simd>(simd: S, products: &mut [Bf16], axes: &[f32], scale: f32, falloffs: &[f32]) {
    let (points, lanes) = (axes.len() / 3, S::f32s::LEN);
    let (mut squared, mut logits) = (vec![0.0; points], vec![0.0; points.next_multiple_of(lanes)]);
    for query in 0..points {
        squared.fill(0.0);
        for axis in axes.chunks(points) {
            let own = axis[query];
            squared.iter_mut().zip(axis).for_each(|(sum, other)| *sum += (other - own) * (other - own));
        }
        for (head, falloff) in falloffs.iter().enumerate() {
            let row = &mut products[(head * points + query) * points..][..points];
            for ((logit, product), squared) in logits.iter_mut().zip(&*row).zip(&squared) {
                *logit = product.get() * scale - falloff * squared;
            }
            logits[points..].fill(f32::MIN);
            let (mut peaks, mut totals) = (S::f32s::splat(simd, f32::MIN), S::f32s::splat(simd, 0.0));
            for logits in logits.chunks_exact(lanes) {
                peaks = peaks.max(S::f32s::from_slice(simd, logits));
            }
            let peak = peaks.reduce_max();
            for logits in logits.chunks_exact_mut(lanes) {
                let powers = exp_negative(simd, S::f32s::from_slice(simd, logits) - peak);
                powers.store_slice(logits);
                totals += powers;
            }
            let share = totals.reduce_sum().recip();
            row.iter_mut().zip(&logits).for_each(|(weight, power)| *weight = Bf16::new(power * share));
        }
    }
}

/// Turns the gradient of the weights of [`attention_weights`] into that of the products, in place.
///
/// # Safety
/// Both arrays hold `batch * heads * points * points` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn attention_gradient(
    batch: usize,
    heads: usize,
    points: usize,
    head_width: usize,
    weights: *const Bf16,
    gradient: *mut Bf16,
) {
    let (size, scale) = (heads * points * points, (head_width as f32).sqrt().recip());
    // SAFETY: the caller's promise.
    let parts = unsafe { (examples(weights, batch, size), outputs(gradient, batch, size)) };
    parts.into_par_iter().for_each(|(weights, gradient)| {
        let (mut shares, mut upstream) = (vec![0.0; points], vec![0.0; points]);
        dispatch!(Level::new(), simd => for (weights, gradient) in weights.chunks(points).zip(gradient.chunks_mut(points)) {
            shares.iter_mut().zip(weights).for_each(|(wide, narrow)| *wide = narrow.get());
            upstream.iter_mut().zip(&*gradient).for_each(|(wide, narrow)| *wide = narrow.get());
            let mean = dot(simd, &shares, &upstream);
            for ((by_product, share), upstream) in gradient.iter_mut().zip(&shares).zip(&upstream) {
                *by_product = Bf16::new(share * (upstream - mean) * scale);
            }
        });
    });
}

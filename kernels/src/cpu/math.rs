//! Lane-wise exponential and logarithm from multiply-adds, so that every instruction set rounds alike.

use super::Isa;
use super::isa::dispatch;
use fearless_simd::prelude::*;

/// `e^x` for `x <= 0`, within 4e-6 relative. Below -30 it stays at `e^-30`, which keeps denormals out.
#[inline(always)]
pub fn exp_negative<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    // Adding this rounds to a whole number and leaves that number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let power = x.max(-30.0) * std::f32::consts::LOG2_E;
    let rounded = power + ROUNDER;
    let fraction = power - (rounded - ROUNDER);
    // 2^f for f within a half of zero: the Taylor series, with its sixth power folded into the lower ones.
    let mut series = S::f32s::splat(simd, 1.333_355_8e-3);
    for coefficient in [9.671_6e-3, 5.550_411e-2, 0.240_222_35, std::f32::consts::LN_2, 1.0] {
        series = series.mul_add_precise(fraction, coefficient);
    }
    S::f32s::from_bits(series.to_bits() + (rounded.to_bits() << 23))
}

/// Replaces each value with the exponential of its distance below `peak`.
pub fn exponentiate(isa: Isa, values: &mut [f32], peak: f32) {
    #[inline(always)]
    fn run<S: Simd>(simd: S, values: &mut [f32], peak: f32) {
        for values in values.chunks_mut(S::f32s::LEN) {
            let mut lanes = S::f32s::splat(simd, peak);
            lanes.as_mut_slice()[..values.len()].copy_from_slice(values);
            values.copy_from_slice(&exp_negative(simd, lanes - peak).as_slice()[..values.len()]);
        }
    }
    dispatch!(isa.level, simd => run(simd, values, peak));
}

/// `ln x` for `x` from 1 to 6, within 3e-5, from the series of `2 artanh` about 2.4.
#[inline(always)]
pub fn ln_small<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    const LN_CENTRE: f32 = 0.875_468_73;
    let ratio = (x - 2.4) / (x + 2.4);
    let square = ratio * ratio;
    let mut series = S::f32s::splat(simd, 2.0 / 9.0);
    for coefficient in [2.0 / 7.0, 2.0 / 5.0, 2.0 / 3.0, 2.0] {
        series = series.mul_add_precise(square, coefficient);
    }
    series.mul_add_precise(ratio, LN_CENTRE)
}

/// `1 / (1 + e^-x)`.
#[inline(always)]
pub fn logistic<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    let power = exp_negative(simd, -x.abs());
    x.simd_gt(0.0).select(S::f32s::splat(simd, 1.0), power) / (power + 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_stay_within_their_bounds() {
        #[inline(always)]
        fn both<S: Simd>(simd: S, negative: f32, small: f32) -> [f32; 2] {
            let splat = |value| S::f32s::splat(simd, value);
            [exp_negative(simd, splat(negative)).as_slice()[0], ln_small(simd, splat(small)).as_slice()[0]]
        }
        for step in 0..=20_000 {
            let (negative, small) = (step as f32 * -0.0015, 1.0 + step as f32 * 0.00025);
            let [exp, ln] = dispatch!(Isa::best().level, simd => both(simd, negative, small));
            assert!((exp / negative.exp() - 1.0).abs() < 4e-6, "exp({negative}) = {exp}");
            assert!((ln - small.ln()).abs() < 3e-5, "ln({small}) = {ln}");
        }
    }
}

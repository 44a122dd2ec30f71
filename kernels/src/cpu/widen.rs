//! Widens halves, which the portable SIMD layer cannot. It is exact, so every instruction set agrees.

use crate::weights::Line;
use fearless_simd::{Level, f32x16, prelude::*};
#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

#[inline(always)]
pub fn widen<S: Simd>(simd: S, Line(halves): &Line) -> f32x16<S> {
    let values: [f32; 16] = match simd.level() {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: the level proves that the processor has these instructions.
        Level::Avx512(_) => bytemuck::cast(unsafe { _mm512_cvtph_ps(bytemuck::cast(*halves)) }),
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(_) => {
            let [low, high]: [__m128i; 2] = bytemuck::cast(*halves);
            // SAFETY: that level includes F16C.
            bytemuck::cast(unsafe { [_mm256_cvtph_ps(low), _mm256_cvtph_ps(high)] })
        }
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => {
            let quarters: [uint16x4_t; 4] = bytemuck::cast(*halves);
            // SAFETY: the level proves that the processor has NEON.
            bytemuck::cast(quarters.map(|quarter| unsafe { vcvt_f32_f16(vreinterpret_f16_u16(quarter)) }))
        }
        _ => halves.map(f32::from),
    };
    f32x16::load_array(simd, values)
}

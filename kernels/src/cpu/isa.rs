//! The instruction set that the CPU kernels run on.

use fearless_simd::{Level, Simd, SimdBase};

/// An instruction set that this processor has. Every one gives the same bits.
#[derive(Clone, Copy, Debug)]
pub struct Isa {
    name: &'static str,
    pub(crate) level: Level,
}

impl Isa {
    /// The widest instruction set of this processor.
    pub fn best() -> Self {
        Self::available()[0]
    }

    /// Every instruction set of this processor, widest first.
    pub fn available() -> Vec<Self> {
        let detected = Level::new();
        #[cfg(target_arch = "x86_64")]
        let levels = [
            ("avx512", detected.as_avx512().map(Level::Avx512)),
            ("avx2", detected.as_avx2().map(Level::Avx2)),
            ("baseline", Some(Level::baseline())),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let levels = [(if cfg!(target_arch = "aarch64") { "neon" } else { "baseline" }, Some(detected))];
        levels.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    /// `avx512`, `avx2`, `neon` or `baseline`.
    pub fn name(self) -> &'static str {
        self.name
    }
}

/// Whether multiply-adds are instructions. Of the sets that are dispatched to, only x86-64's narrowest lacks them.
#[inline(always)]
pub(super) fn has_fma<S: Simd>() -> bool {
    cfg!(not(target_arch = "x86_64")) || S::f32s::LEN > 4
}

/// Compiles an expression for each set of [`Isa::available`]. `fearless_simd`'s own macro would add SSE4.2, which is
/// never picked and costs 110 kB.
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $work:expr) => {
        match $level {
            fearless_simd::Level::Avx512($simd) => dispatch!($simd => $work),
            fearless_simd::Level::Avx2($simd) => dispatch!($simd => $work),
            level => {
                let $simd = level.as_sse2().expect("x86-64 has SSE2");
                dispatch!($simd => $work)
            }
        }
    };
    ($simd:ident => $work:expr) => {
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work)
    };
}
#[cfg(target_arch = "x86_64")]
pub(super) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(super) use fearless_simd::dispatch;

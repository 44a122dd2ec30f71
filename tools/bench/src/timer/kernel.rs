//! What the processor can do at best.

use fearless_simd::{Level, dispatch, prelude::*};
use std::hint::black_box;

/// Enough independent sums to fill every pipeline, and few enough for sixteen registers.
const CHAINS: usize = 12;
const ROUNDS: usize = 4_000_000;

/// Fused multiply-adds a second, over all threads.
pub fn peak(threads: usize) -> f64 {
    let spin = || dispatch!(Level::new(), simd => spin(simd));
    let (counts, seconds) = crate::timed(|| {
        std::thread::scope(|scope| {
            let workers: Vec<_> = (0..threads).map(|_| scope.spawn(spin)).collect();
            workers.into_iter().flat_map(|worker| worker.join()).sum::<usize>()
        })
    });
    counts as f64 / seconds
}

#[inline(always)]
fn spin<S: Simd>(simd: S) -> usize {
    let [factor, term] = black_box([0.999, 0.001]).map(|value| S::f32s::splat(simd, value));
    let mut sums = black_box([term; CHAINS]);
    for _ in 0..ROUNDS {
        for sum in &mut sums {
            *sum = sum.mul_add(factor, term);
        }
    }
    black_box(sums.map(|sum| sum + term));
    ROUNDS * CHAINS * S::f32s::LEN
}

//! Matrix products in 16-bit integers. Each row of inputs is scaled to a fixed length and rounded. The sums are exact,
//! so their order does not matter.

use super::linear::Product;
use super::normalise::squared_length;
use crate::weights::{INTEGER_LENGTHS, Integers, MOST_INTEGERS, PANEL, PairLine, SHEAF, rounded};
use fearless_simd::{Level, f32x16, i32x16, prelude::*};
#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

/// Rows that are rounded together, and stay in the cache while all weights pass over them.
const ROW_BLOCK: usize = 24;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row {
    pairs: [[i16; 2]; MOST_INTEGERS / 2],
    unit: f32,
}

#[inline(always)]
pub(super) fn run<S: Simd>(simd: S, product: &mut Product, weights: &Integers) {
    let (inputs, count) = (product.inputs, product.output.len() / product.outputs);
    let mut rows = [Row { pairs: [[0; 2]; MOST_INTEGERS / 2], unit: 0.0 }; ROW_BLOCK];
    for (first, block) in (0..).step_by(ROW_BLOCK).zip(product.input[..count * inputs].chunks(ROW_BLOCK * inputs)) {
        for (row, values) in rows.iter_mut().zip(block.chunks_exact(inputs)) {
            row.unit = (squared_length(simd, values).sqrt() + 1e-15) / INTEGER_LENGTHS[0];
            let scale = 1.0 / row.unit;
            for (integer, value) in row.pairs.as_flattened_mut().iter_mut().zip(values) {
                *integer = rounded(value * scale);
            }
        }
        let height = block.len() / inputs;
        for (column, lines) in (0..).step_by(SHEAF * PANEL).zip(weights.sheaves.chunks_exact(inputs / 2)) {
            let mut tile = Tile { product, weights, lines, column };
            // A tile holds as many sums as the registers do. One that overhangs the block stores only its real rows.
            for (at, rows) in rows.as_chunks::<6>().0.iter().enumerate().take(height.div_ceil(6)) {
                let (row, real) = (first + 6 * at, (height - 6 * at).min(6));
                match (S::f32s::LEN == PANEL, real) {
                    (true, ..=3) => tile.run::<S, 3, SHEAF>(simd, rows, row, real),
                    (true, _) => tile.run::<S, 6, SHEAF>(simd, rows, row, real),
                    (false, _) => tile.run::<S, 6, 1>(simd, rows, row, real),
                }
            }
        }
    }
}

struct Tile<'a, 'b> {
    product: &'a mut Product<'b>,
    weights: &'a Integers,
    lines: &'a [[PairLine; SHEAF]],
    column: usize,
}

impl Tile<'_, '_> {
    #[inline(always)]
    fn run<S: Simd, const ROWS: usize, const PANELS: usize>(
        &mut self,
        simd: S,
        rows: &[Row; 6],
        first: usize,
        real: usize,
    ) {
        for start in (0..SHEAF).step_by(PANELS) {
            let mut sums = [[i32x16::splat(simd, 0); ROWS]; PANELS];
            for (pair, lines) in (0..MOST_INTEGERS / 2).zip(self.lines) {
                for row in 0..ROWS {
                    for panel in 0..PANELS {
                        sums[panel][row] =
                            add_products(simd, sums[panel][row], &lines[start + panel], rows[row].pairs[pair]);
                    }
                }
            }
            // A copy, so that the loop above keeps its sums in registers.
            let finished = std::hint::black_box(sums);
            let columns = (self.column + start * PANEL..self.product.outputs).step_by(PANEL);
            for (column, sums) in columns.zip(&finished) {
                let units = f32x16::from_slice(simd, &self.weights.units[column..column + PANEL]);
                let biases = f32x16::from_slice(simd, &self.weights.biases[column..column + PANEL]);
                for (offset, (sum, row)) in sums.iter().zip(rows).enumerate().take(real) {
                    let value = sum.to_float::<f32x16<S>>() * row.unit * units + biases;
                    self.product.store(simd, value, first + offset, column);
                }
            }
        }
    }
}

/// Adds the dot product of each output's two weights with a pair of inputs, which the portable SIMD layer cannot.
#[inline(always)]
fn add_products<S: Simd>(simd: S, sums: i32x16<S>, PairLine(weights): &PairLine, pair: [i16; 2]) -> i32x16<S> {
    use bytemuck::cast;
    let sums = sums.to_array();
    let sums: [i32; PANEL] = match simd.level() {
        #[cfg(target_arch = "x86_64")]
        Level::Avx512(_) => {
            // SAFETY: that level includes VNNI.
            cast(unsafe { _mm512_dpwssd_epi32(cast(sums), cast(*weights), _mm512_set1_epi32(cast(pair))) })
        }
        #[cfg(target_arch = "x86_64")]
        Level::Avx2(_) => {
            let (mut sums, weights): ([__m256i; 2], [__m256i; 2]) = (cast(sums), cast(*weights));
            for (sum, weights) in sums.iter_mut().zip(weights) {
                // SAFETY: the level proves that the processor has AVX2.
                *sum = unsafe { _mm256_add_epi32(*sum, _mm256_madd_epi16(weights, _mm256_set1_epi32(cast(pair)))) };
            }
            cast(sums)
        }
        #[cfg(target_arch = "x86_64")]
        Level::Sse2(_) => {
            let (mut sums, weights): ([__m128i; 4], [__m128i; 4]) = (cast(sums), cast(*weights));
            for (sum, weights) in sums.iter_mut().zip(weights) {
                // SAFETY: x86-64 has SSE2.
                *sum = unsafe { _mm_add_epi32(*sum, _mm_madd_epi16(weights, _mm_set1_epi32(cast(pair)))) };
            }
            cast(sums)
        }
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => {
            let (mut sums, weights): ([int32x4_t; 4], [int32x4_t; 4]) = (cast(sums), cast(*weights));
            for (sum, both) in sums.iter_mut().zip(weights) {
                // SAFETY: the level proves that the processor has NEON.
                *sum = unsafe {
                    vmlal_n_s16(vmlal_n_s16(*sum, vmovn_s32(both), pair[0]), vshrn_n_s32::<16>(both), pair[1])
                };
            }
            cast(sums)
        }
        _ => std::array::from_fn(|lane| {
            let [first, second] = [0, 1].map(|at| i32::from(weights[lane][at]) * i32::from(pair[at]));
            sums[lane].wrapping_add(first).wrapping_add(second)
        }),
    };
    i32x16::load_array(simd, sums)
}

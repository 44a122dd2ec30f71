//! Brute-force nearest neighbours, one query a lane. Nearest first; ties go to the lower index.

use super::Isa;
use super::isa::dispatch;
use fearless_simd::prelude::*;

/// The most neighbours that one search returns.
pub const MAX_NEIGHBOURS: usize = 32;

/// Writes the `count` nearest `sources` of each query into consecutive rows of `nearest`.
///
/// # Panics
/// If `count` exceeds 32 or the number of sources, or `nearest` has another length.
pub fn nearest_neighbours(isa: Isa, queries: &[[f32; 3]], sources: &[[f32; 3]], count: usize, nearest: &mut [u32]) {
    assert!((1..=MAX_NEIGHBOURS.min(sources.len())).contains(&count) && nearest.len() == queries.len() * count);
    dispatch!(isa.level, simd => match count {
        1 => search::<_, 1>(simd, queries, sources, count, nearest),
        2..=6 => search::<_, 6>(simd, queries, sources, count, nearest),
        7..=16 => search::<_, 16>(simd, queries, sources, count, nearest),
        _ => search::<_, MAX_NEIGHBOURS>(simd, queries, sources, count, nearest),
    });
}

#[inline(always)]
pub(super) fn squared_distance<S: Simd>([x, y, z]: [S::f32s; 3], point: [f32; 3]) -> S::f32s {
    let (dx, dy, dz) = (x - point[0], y - point[1], z - point[2]);
    dz.mul_add_precise(dz, dy.mul_add_precise(dy, dx * dx))
}

/// Spreads up to one vector's worth of points over the lanes, repeating the last.
#[inline(always)]
pub(super) fn transpose<S: Simd>(simd: S, points: &[[f32; 3]]) -> [S::f32s; 3] {
    let mut axes = [S::f32s::splat(simd, 0.0); 3];
    for (axis, lanes) in axes.iter_mut().enumerate() {
        for (lane, value) in lanes.as_mut_slice().iter_mut().enumerate() {
            *value = points[lane.min(points.len() - 1)][axis];
        }
    }
    axes
}

#[inline(always)]
fn search<S: Simd, const KEPT: usize>(
    simd: S,
    queries: &[[f32; 3]],
    sources: &[[f32; 3]],
    count: usize,
    nearest: &mut [u32],
) {
    for (queries, nearest) in queries.chunks(S::f32s::LEN).zip(nearest.chunks_mut(S::f32s::LEN * count)) {
        let lanes = transpose(simd, queries);
        let mut distances = [S::f32s::splat(simd, f32::INFINITY); KEPT];
        let mut indices = [S::u32s::splat(simd, 0); KEPT];
        for (index, &source) in sources.iter().enumerate() {
            let distance = squared_distance::<S>(lanes, source);
            let mut closer = distance.simd_lt(distances[KEPT - 1]);
            if KEPT > 1 && !closer.any_true() {
                continue;
            }
            let index = S::u32s::splat(simd, index as u32);
            for slot in (1..KEPT).rev() {
                let shifts = distance.simd_lt(distances[slot - 1]);
                distances[slot] = shifts.select(distances[slot - 1], closer.select(distance, distances[slot]));
                indices[slot] = shifts.select(indices[slot - 1], closer.select(index, indices[slot]));
                closer = shifts;
            }
            distances[0] = closer.select(distance, distances[0]);
            indices[0] = closer.select(index, indices[0]);
        }
        for (lane, row) in nearest.chunks_mut(count).enumerate() {
            for (out, slot) in row.iter_mut().zip(&indices) {
                *out = slot.as_slice()[lane];
            }
        }
    }
}

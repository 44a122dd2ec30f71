//! The arrays that Python passes: contiguous, with one example after another.

use rayon::prelude::*;
use rayon::slice::{Chunks, ChunksMut};
use std::slice::{from_raw_parts, from_raw_parts_mut};

/// The upper half of an `f32`. The `half` crate's conversions branch on NaN, which stops vectorisation.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Bf16(u16);

impl Bf16 {
    #[inline(always)]
    pub fn new(value: f32) -> Self {
        Self((value.to_bits().wrapping_add(0x8000) >> 16) as u16)
    }

    #[inline(always)]
    pub fn get(self) -> f32 {
        f32::from_bits(u32::from(self.0) << 16)
    }
}

/// The parts of an array that each of `batch` examples reads. It must hold `batch * each` values.
pub unsafe fn examples<'a, T: Sync + 'a>(start: *const T, batch: usize, each: usize) -> Chunks<'a, T> {
    // SAFETY: the caller's promise.
    unsafe { from_raw_parts(start, batch * each) }.par_chunks(each)
}

/// The parts of an array that each of `batch` examples writes. It must hold `batch * each` values.
pub unsafe fn outputs<'a, T: Send + 'a>(start: *mut T, batch: usize, each: usize) -> ChunksMut<'a, T> {
    // SAFETY: the caller's promise.
    unsafe { from_raw_parts_mut(start, batch * each) }.par_chunks_mut(each)
}

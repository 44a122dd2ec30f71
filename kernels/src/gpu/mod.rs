//! The WGSL backend, on wgpu.
//!
//! Shaders run under WebGPU's default limits with no optional feature. Items are the z of every dispatch, and a tensor
//! holds its items one after another.

mod batch;
mod device;
mod launch;
mod rewrite;

pub use batch::{Advance, Batch, Traffic};
pub use device::{Gpu, GpuError};
pub use wgpu;

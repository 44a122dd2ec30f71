//! Recorded tensor programs, and the two backends that run them. This crate knows nothing of props.
//!
//! A [`Builder`] records shape-checked ops for one item. A backend runs the [`Program`] for many items, and no item
//! depends on another. [`cpu`] gives the same bits on every instruction set and thread count; `gpu` runs WGSL.

mod builder;
pub mod cpu;
#[cfg(feature = "gpu")]
pub mod gpu;
pub mod noise;
mod op;
mod program;
pub mod tokens;
mod weights;

pub use builder::{Builder, Loop, ShapeError};
pub use op::{Activation, Grid, HEAD_WIDTH, PATCH_CHANNELS, Sides, Tensor};
pub use program::{Branch, Program};
pub use weights::Weights;

//! The CPU backend.
//!
//! Results are the same on every instruction set and thread count by construction: lanes hold independent outputs,
//! sums ascend or follow a fixed tree, every multiply-add is explicit, and transcendentals are ours or `libm`'s.

mod area_weights;
mod attention;
mod fft;
mod field;
mod float_mode;
mod fps;
mod integer_linear;
mod isa;
mod knn;
mod linear;
mod math;
mod memory;
mod normalise;
mod patches;
mod pick;
mod poisson;
mod recall;
mod rows;
mod threads;
mod widen;
mod workspace;

pub(crate) use attention::MAX_KEYS;
pub(crate) use fft::MAX_FFT_SIZE;
pub use float_mode::with_default_float_mode;
pub(crate) use fps::MAX_SAMPLED_POINTS;
pub use fps::farthest_points;
pub use isa::Isa;
pub(crate) use knn::MAX_NEIGHBOURS;
pub use knn::nearest_neighbours;
pub use math::{exp_negative, ln_small, logistic};
pub(crate) use patches::{BLENDED_PATCHES, MAX_PATCHES};
pub use patches::{Surface, SurfaceSample};
pub(crate) use recall::MAX_CACHED;
pub use threads::{Cpu, Pool};
pub use workspace::Workspace;

//! PolyGen's training data: n-gon meshes in three forms, and the batches that are drawn from them.

mod batch;
mod build;
mod example;
mod fit;
mod photo;
mod primitive;
pub(crate) mod solids;
mod votes;

pub use batch::{Condition, Order};
pub use build::{Collection, Summary, raw_form};
pub use fit::fitted_form;
pub use photo::photograph;

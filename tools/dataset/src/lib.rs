//! Builds Propsmith's training data from folders of meshes, and draws augmented examples from it.

mod augment;
mod build;
mod catalogue;
mod example;
pub mod families;
pub mod import;
mod index;
pub mod measure;
mod sampling;
mod shape;
mod visible;

pub use build::{Plan, Report};
pub use catalogue::{Class, Entry, Manifest, Split};
pub use example::{Augmentation, Half};
pub use shape::{Probe, Shape, SurfacePoint};

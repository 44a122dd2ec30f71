//! Builds Propsmith's training data from folders of meshes, and draws augmented examples from it.

mod augment;
mod build;
mod catalogue;
mod example;
pub mod families;
mod index;
pub mod lowpoly;
mod shape;

pub use build::{MeshFile, Plan, Report};
pub use catalogue::{Class, Entry, Manifest, Split};
pub use example::{Augmentation, Half};
pub use shape::{Probe, Shape};

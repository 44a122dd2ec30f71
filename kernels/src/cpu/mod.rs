//! x
mod fps;
mod isa;
mod knn;
pub use fps::{MAX_SAMPLED_POINTS, farthest_points};
pub use isa::Isa;
pub use knn::{MAX_NEIGHBOURS, nearest_neighbours};

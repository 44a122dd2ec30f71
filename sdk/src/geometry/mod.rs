//! Triangle meshes and point sets, shared with the dataset builder and the other tools.

mod control;
mod raster;
mod triangles;

pub use control::control_points;
pub use raster::DepthImage;
pub use triangles::{Bounds, Colour, TriangleMesh};

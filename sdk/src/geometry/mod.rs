//! Triangle meshes and point sets, shared with the dataset builder and the other tools.

mod control;
mod crossing;
mod distance;
mod normals;
mod parts;
mod raster;
mod soundness;
mod triangles;

pub use control::control_points;
pub use distance::{closest_point, deviation};
pub use normals::corner_normals;
pub(crate) use parts::connected_parts;
pub use raster::DepthImage;
pub use soundness::{Flaw, Inspection};
pub use triangles::{Bounds, Colour, TriangleMesh};

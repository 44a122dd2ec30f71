//! Triangle meshes and point sets, shared with the dataset builder and the other tools.

mod assignment;
mod control;
mod crossing;
mod distance;
mod hull;
mod index;
mod normals;
mod parts;
#[cfg(any(feature = "import", feature = "lowpoly"))]
mod polygon;
mod raster;
mod sampling;
mod scan;
mod soundness;
mod triangles;

pub use assignment::assignment;
pub use control::control_points;
pub(crate) use control::{in_control_order, sort_along};
pub use distance::{closest_point, deviation, f_score, share_near};
pub use hull::convex_hull;
pub use index::PointIndex;
pub use normals::corner_normals;
pub use parts::connected_parts;
#[cfg(any(feature = "import", feature = "lowpoly"))]
pub(crate) use polygon::cut_polygon;
pub use raster::DepthImage;
pub(crate) use raster::all_round;
pub use sampling::by_area;
pub(crate) use scan::MIN_THICKNESS;
pub use scan::{Cloud, Sample, Scan, SurfacePoint, Survey};
pub use soundness::{Flaw, Inspection, winds_around};
pub use triangles::{Bounds, Colour, TriangleMesh, UNPAINTED};

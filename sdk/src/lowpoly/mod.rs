//! PolyGen: compact meshes of flat n-gons, from a class or from a [`Guide`].
//!
//! ```
//! use propsmith::{Context, Request};
//!
//! let chair = Context::new()?.generate(&Request::lowpoly("chair").seed(7))?;
//! println!("{} n-gons", chair.mesh().polygon_sizes.len());
//! # Ok::<(), propsmith::Error>(())
//! ```
//!
//! The rest is the meshes and tokens that the dataset builder and the other tools share.

mod colours;
mod generate;
mod guide;
mod lattice;
mod layout;
mod merge;
mod picture;
mod polygons;
pub(crate) mod sampling;
mod soundness;
mod tidy;
mod voxels;

pub use colours::{nearest_entry, packed};
pub(crate) use generate::{make, reopen};
pub use guide::Guide;
pub use lattice::{Face, Lattice, LatticeMesh, LatticePart};
pub use layout::Layout;
pub use picture::Picture;
pub use polygons::PolygonMesh;
pub use soundness::{Fault, fault};
pub use voxels::Voxels;

/// The tokens that a picture or a voxel grid becomes.
pub const CONTEXT_TOKENS: usize = 64;

/// The form of a mesh. Both models are told it, and only the regular forms are generated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// An artist's mesh as it is.
    Raw,
    /// Some parts of one, or one that is turned any way.
    Fragment,
    /// A member of a procedural family.
    Procedural,
    /// Simple solids fitted to an artist's mesh.
    Fitted,
}

impl Style {
    /// How many there are.
    pub const COUNT: usize = 4;

    /// Whether meshes of this form are closed, coloured and made of simple solids.
    pub fn is_regular(self) -> bool {
        matches!(self, Self::Procedural | Self::Fitted)
    }
}

//! Generates coloured, closed, simplified 3D props from small diffusion models, offline.
//!
//! ```
//! use propsmith::{Context, Request};
//!
//! let context = Context::new()?;
//! let chair = context.generate(&Request::new("chair").seed(7))?;
//! println!("{} triangles", chair.mesh().indices.len() / 3);
//! let glb: Vec<u8> = chair.to_glb();
//! # assert_eq!(&glb[..4], b"glTF");
//! # Ok::<(), propsmith::Error>(())
//! ```
//!
//! On the default CPU backend, one release, pack and request always give the same bytes.

#![forbid(unsafe_code)]

mod context;
mod control;
mod engine;
mod error;
mod export;
mod finishing;
mod frame;
pub mod geometry;
mod import;
mod input;
mod jobs;
#[cfg(feature = "lowpoly")]
pub mod lowpoly;
mod meshing;
mod model;
mod network;
mod pack;
mod placement;
mod prop;
mod reconstruct;
mod record;
mod request;
#[doc(hidden)]
pub mod stages;

pub use context::{Backend, Context, Options};
pub use error::{Error, Result};
pub use export::{Export, Format, write_atomically};
pub use frame::Frame;
#[cfg(feature = "import")]
pub use import::is_mesh_file;
pub use input::{MAX_ELEMENTS, PointCloud, SourceMesh, Up};
pub use jobs::{Cache, Job, Status};
pub use model::{Collider, Hull, Lod, Mesh, Model};
pub use pack::{Class, Pack};
pub use prop::Prop;
pub use propsmith_kernels::cpu::Isa;
#[cfg(feature = "gpu")]
pub use propsmith_kernels::gpu::wgpu;
pub use request::{Edit, Part, Quality, Regenerate, Request, Sampler, Settings};

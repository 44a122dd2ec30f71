//! Everything that can go wrong. Each message is one line and names its cause.

use std::path::PathBuf;
use std::sync::Arc;

/// The result of a call that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The pack has no such class.
    #[error("unknown class {name:?}; the classes are {}", known.join(", "))]
    UnknownClass {
        /// What was asked for.
        name: String,
        /// What the pack has.
        known: Vec<String>,
    },
    /// An option is outside its range.
    #[error("{0}")]
    InvalidOption(String),
    /// The bytes are not a pack that this release can use.
    #[error("invalid pack: {0}")]
    InvalidPack(String),
    /// The GPU is missing or failed.
    #[error("cannot use the GPU: {0}")]
    Gpu(String),
    /// Every draw gave a broken prop.
    #[error("every draw of {class} from seed {seed} was broken; try another seed, or more steps")]
    NoSoundDraw {
        /// The request's class.
        class: String,
        /// The request's seed.
        seed: u64,
    },
    /// No sound mesh that keeps the prop's shape fits the triangle budget.
    #[error("no sound mesh of {class} seed {seed} fits in {triangles} triangles; allow more")]
    TooFewTriangles {
        /// The request's class.
        class: String,
        /// The request's seed.
        seed: u64,
        /// The request's budget.
        triangles: usize,
    },
    /// The mesh could not be given lightmap UVs.
    #[error("cannot make lightmap UVs: {0}")]
    Lightmap(String),
    /// A file could not be written.
    #[error("cannot write {path:?}: {cause}")]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: Arc<std::io::Error>,
    },
    /// The system refused to start a thread.
    #[error("cannot start threads: {0}")]
    Threads(Arc<std::io::Error>),
}

/// Requests are checked first, so only a pack can make a network's shapes disagree.
impl From<propsmith_kernels::ShapeError> for Error {
    fn from(error: propsmith_kernels::ShapeError) -> Self {
        Self::InvalidPack(error.to_string())
    }
}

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
    /// A mesh, point cloud, prop file or latent cannot be used.
    #[error("{0}")]
    InvalidInput(String),
    /// The bytes are not a pack that this release can use.
    #[error("invalid pack: {0}")]
    InvalidPack(String),
    /// Latent bytes, or a prop in memory, come from another pack.
    #[error("the prop was made with pack {made_with:?}, not with this one, {pack}; open it from its prop file")]
    OtherPack {
        /// The id of the prop's pack.
        made_with: String,
        /// The id of the context's.
        pack: String,
    },
    /// The pack cannot represent a mesh.
    #[error("the pack cannot represent this mesh: its fit score is {score:.3}, and must be at least {lowest}")]
    PoorFit {
        /// See [`crate::Prop::fit_score`].
        score: f32,
        /// The least that is accepted.
        lowest: f32,
    },
    /// The job was cancelled, or its context was dropped.
    #[error("the job was cancelled")]
    Cancelled,
    /// The context has as many unfinished jobs as it may.
    #[error("the queue is full with {capacity} jobs; submit again when some have ended")]
    QueueFull {
        /// See [`crate::Options::queue`].
        capacity: usize,
    },
    /// A bug in Propsmith. Only this job is lost.
    #[error("internal error: {0}")]
    Internal(String),
    /// A file could not be read, or what it holds cannot be used.
    #[error("cannot read {path:?}: {cause}")]
    Read {
        /// The file.
        path: PathBuf,
        /// What was wrong.
        cause: String,
    },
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
    /// Every draw of a low-poly prop was too long, open or in pieces.
    #[error(
        "every low-poly draw from seed {seed} was too long, unsound or had a floating part; try another seed or class"
    )]
    NoSoundPolygons {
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

impl Error {
    /// The [`Error::Internal`] for a panic that was caught.
    pub fn from_panic(payload: &(dyn std::any::Any + Send)) -> Self {
        let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Self::Internal(message.unwrap_or("a panic").into())
    }
}

/// Requests are checked first, so only a pack can make a network's shapes disagree.
impl From<propsmith_kernels::ShapeError> for Error {
    fn from(error: propsmith_kernels::ShapeError) -> Self {
        Self::InvalidPack(error.to_string())
    }
}

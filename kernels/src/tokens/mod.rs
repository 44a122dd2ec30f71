//! The token sequences of PolyGen (Nash et al. 2020): what may come next, and what a network is told about it.
//!
//! A sequence is plain words that a program updates in place, so sampling needs no readback. The trainer steps the
//! same code through its examples. `shaders/shared/` holds the twin of each layout.

mod faces;
mod vertices;

pub use faces::{Choice, Corner, FaceSequence, Options, Point};
pub use vertices::{Mirror, VertexSequence};

use bytemuck::{Pod, Zeroable};

/// The highest coordinate. It is even, so that the mirror plane is on the lattice.
pub const LAST: u32 = 254;
/// The coordinate of the mirror plane.
pub const MIDDLE: u32 = LAST / 2;
/// The most vertices in a sequence of either kind.
pub const MAX_VERTICES: usize = 256;
/// The colours that a face chooses from.
pub const PALETTE: usize = 256;
/// The values that describe one coordinate to a network.
pub const WAVES: usize = 15;

/// How a sequence is sampled, and how far it has come.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Draw {
    /// [`Draw::RUNNING`], [`Draw::STOPPED`] or [`Draw::STUCK`].
    pub status: u32,
    /// The tokens so far.
    pub count: u32,
    /// This many tokens are already in place, and are taken instead of sampled.
    pub scripted: u32,
    /// How many of the tokens were the likeliest.
    pub hits: u32,
    /// The low and the high word.
    pub seed: [u32; 2],
    /// Divides the log probabilities.
    pub temperature: f32,
    /// Only the likeliest tokens are drawn, up to this total probability.
    pub nucleus: f32,
    /// The information in the tokens so far, at temperature 1.
    pub bits: f32,
}

impl Draw {
    /// The draw that a sequence starts with.
    pub fn leading(sequence: &[f32]) -> Self {
        bytemuck::cast_slice(&sequence[..size_of::<Self>() / 4])[0]
    }

    /// The sequence goes on.
    pub const RUNNING: u32 = 0;
    /// It is complete.
    pub const STOPPED: u32 = 1;
    /// It reached the length cap, or no token was valid.
    pub const STUCK: u32 = 2;

    /// The start of a sequence.
    pub fn new(seed: u64, temperature: f32, nucleus: f32) -> Self {
        Self { seed: [seed as u32, (seed >> 32) as u32], temperature, nucleus, ..Self::zeroed() }
    }
}

/// A number of lattice steps, then its sine and cosine for each period from 256 down to 4.
pub fn waves(steps: f32) -> [f32; WAVES] {
    let (mut sin, mut cos) = libm::sincosf(steps * (std::f32::consts::PI / 128.0));
    let mut values = [steps / 64.0; WAVES];
    for pair in values[1..].as_chunks_mut().0 {
        *pair = [sin, cos];
        (sin, cos) = (2.0 * sin * cos, cos * cos - sin * sin);
    }
    values
}

//! The JSON that describes a pack. `docs/formats.md` is its reference.

#[cfg(feature = "lowpoly")]
mod polygen;

#[cfg(feature = "lowpoly")]
pub use polygen::{Block, Polygen, TokenSampling};
use serde::Deserialize;

pub const FORMAT: u32 = 1;

/// The part of the header that every format version keeps.
#[derive(Deserialize)]
pub struct Version {
    pub format: u32,
    pub generator: String,
}

#[derive(Debug, Deserialize)]
pub struct Header<N> {
    pub classes: Vec<Class>,
    pub credits: String,
    pub networks: N,
}

#[derive(Debug)]
pub enum Generator {
    Slide(Networks),
    #[cfg(feature = "lowpoly")]
    Polygen(Polygen),
}

/// A kind of prop that a pack generates.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[non_exhaustive]
pub struct Class {
    /// What requests call it.
    pub name: String,
    /// Its typical longest side.
    pub metres: f32,
    /// Whether its props are exact mirror images of themselves across x = 0.
    pub symmetric: bool,
    /// In a low-poly pack, the share of its props in the style that was fitted to art. The rest are procedural in style.
    #[serde(default)]
    pub fitted_share: f32,
    /// In a low-poly pack, the temperature of its vertices, where it has one of its own.
    #[serde(default)]
    pub temperature: Option<f32>,
}

#[derive(Debug, Deserialize)]
pub struct Networks {
    /// For each half of a prop.
    pub control_points: usize,
    /// The surface samples of one half that the encoder reads.
    pub cloud_points: usize,
    /// How many of those lie beside creases and colour borders.
    #[serde(default)]
    pub edge_points: usize,
    pub encoder: Vec<Module>,
    pub decoder: Vec<Module>,
    pub patch_head: Vec<Module>,
    pub upsampler: Vec<Module>,
    pub position_denoiser: Denoiser,
    pub feature_denoiser: Denoiser,
}

#[derive(Debug, Deserialize)]
pub struct Denoiser {
    /// Values for each control point.
    pub channels: usize,
    /// Control points in one token.
    pub group: usize,
    /// Values are multiplied by this before noise is added.
    pub scale: f32,
    pub width: usize,
    pub condition: usize,
    /// Scales the noise that sampling draws. Below 1, props are more typical of their class.
    pub temperature: f32,
    /// Classifier-free guidance. Above 1, props show their class more strongly, and each step costs twice as much.
    pub guidance: f32,
    pub modules: Vec<Module>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Module {
    Linear {
        width: usize,
    },
    Normalise,
    Position {
        octaves: usize,
    },
    SetAbstraction {
        centres: usize,
        #[serde(flatten)]
        pooling: Pooling,
    },
    FeatureTransfer(Pooling),
    PointUpsampling {
        width: usize,
        factor: usize,
        reach: f32,
    },
    Attention {
        heads: usize,
        hidden: usize,
        falloff: f32,
        condition: usize,
    },
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Pooling {
    pub hidden: usize,
    pub width: usize,
    pub neighbours: usize,
    pub zoom: f32,
}

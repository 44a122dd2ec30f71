//! What to generate.

use crate::{Collider, Error, Result};
use serde::Serialize;
use std::ops::RangeInclusive;

pub(crate) const DEFAULT_TRIANGLES: usize = 2000;
const LODS: RangeInclusive<usize> = 1..=8;
const STEPS: RangeInclusive<usize> = 1..=1000;
const TRIANGLES: RangeInclusive<usize> = 12..=1_000_000;
const METRES: RangeInclusive<f32> = 0.001..=10_000.0;

/// How the diffusion models go from noise to a prop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sampler {
    /// Stochastic DPM-Solver++(2M), which needs few steps.
    #[default]
    Dpm,
    /// The paper's sampler, which is first-order and takes 1,000 steps.
    Ancestral,
}

/// One prop to generate. Equal requests give equal props.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[must_use]
pub struct Request {
    pub(crate) class: String,
    pub(crate) seed: u64,
    pub(crate) sampler: Sampler,
    pub(crate) steps: Option<usize>,
    pub(crate) triangles: usize,
    pub(crate) size: Option<f32>,
    pub(crate) lods: usize,
    pub(crate) collider: Collider,
    pub(crate) tangents: bool,
    pub(crate) lightmap_uvs: bool,
}

impl Request {
    /// A prop of one of the pack's classes, from seed 0.
    pub fn new(class: impl Into<String>) -> Self {
        Self {
            class: class.into(),
            seed: 0,
            sampler: Sampler::default(),
            steps: None,
            triangles: DEFAULT_TRIANGLES,
            size: None,
            lods: 1,
            collider: Collider::None,
            tangents: false,
            lightmap_uvs: false,
        }
    }

    /// Picks the prop.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Picks the sampler.
    pub fn sampler(self, sampler: Sampler) -> Self {
        Self { sampler, ..self }
    }

    /// Denoising steps for each of the two models, from 1 to 1,000. The default depends on the sampler.
    pub fn steps(self, steps: usize) -> Self {
        Self { steps: Some(steps), ..self }
    }

    /// The most triangles that the prop may have, from 12 to 1,000,000. The default is 2,000.
    pub fn triangles(self, triangles: usize) -> Self {
        Self { triangles, ..self }
    }

    /// The longest side in metres, from 0.001 to 10,000. The default is typical of the class.
    pub fn size(self, metres: f32) -> Self {
        Self { size: Some(metres), ..self }
    }

    /// The most levels of detail, the full mesh included, from 1 (the default) to 8. Each has about half the triangles
    /// of the one before. The chain ends early where a level would lose part of the shape.
    pub fn lods(self, lods: usize) -> Self {
        Self { lods, ..self }
    }

    /// Adds a collider.
    pub fn collider(self, collider: Collider) -> Self {
        Self { collider, ..self }
    }

    /// Adds [`crate::Mesh::tangents`].
    pub fn tangents(self, tangents: bool) -> Self {
        Self { tangents, ..self }
    }

    /// Adds [`crate::Mesh::lightmap_uvs`].
    pub fn lightmap_uvs(self, lightmap_uvs: bool) -> Self {
        Self { lightmap_uvs, ..self }
    }

    pub(crate) fn step_count(&self) -> usize {
        self.steps.unwrap_or(match self.sampler {
            Sampler::Dpm => 12,
            Sampler::Ancestral => 1000,
        })
    }

    pub(crate) fn check(&self) -> Result<()> {
        within("steps", self.step_count(), STEPS)?;
        within("triangles", self.triangles, TRIANGLES)?;
        within("lods", self.lods, LODS)?;
        self.size.map_or(Ok(()), check_size)
    }
}

pub(crate) fn check_size(metres: f32) -> Result<()> {
    within("size", metres, METRES)
}

pub(crate) fn within<T: PartialOrd + std::fmt::Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Error::InvalidOption(format!("{name} must be from {} to {}, not {value}", range.start(), range.end())))
}

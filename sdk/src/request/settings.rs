//! The options of a request, which its prop remembers.

use crate::network::Sampling;
use crate::{Collider, Error, Result};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

pub(crate) const DEFAULT_TRIANGLES: usize = 2000;
const LODS: RangeInclusive<usize> = 1..=8;
const STEPS: RangeInclusive<usize> = 1..=1000;
const TRIANGLES: RangeInclusive<usize> = 12..=1_000_000;
const METRES: RangeInclusive<f32> = 0.001..=10_000.0;
/// No side of a box to fit may be more times longer than another.
const FLATTEST: f32 = 20.0;

/// How the diffusion models go from noise to a prop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sampler {
    /// Stochastic DPM-Solver++(2M), which needs few steps.
    #[default]
    Dpm,
    /// The paper's sampler, which is first-order and takes 1,000 steps.
    Ancestral,
}

/// How finely the surface is extracted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Quality {
    /// A grid of 36³, for previews while dragging. Props made from a draft do not inherit it.
    Draft,
    /// A grid of 96³.
    #[default]
    Standard,
    /// A grid of 144³.
    High,
}

/// The options of a [`crate::Request`], whose methods of the same names describe them.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "described there")]
pub struct Settings {
    pub class: String,
    #[serde(with = "decimal")]
    pub seed: u64,
    pub sampler: Sampler,
    pub steps: Option<usize>,
    #[serde(default)]
    pub quality: Quality,
    pub triangles: usize,
    pub size: Option<f32>,
    pub lods: usize,
    pub collider: Collider,
    pub tangents: bool,
    pub lightmap_uvs: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub points: Option<Vec<[f32; 3]>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fit: Option<[f32; 3]>,
    #[serde(default)]
    pub lowest_fit: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub temperature: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nucleus: Option<f32>,
}

/// As a number, a large seed would lose digits in any tool that reads JSON numbers as doubles.
mod decimal {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(seed: &u64, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(seed)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

impl Sampler {
    fn usual_steps(self) -> usize {
        if self == Self::Dpm { 12 } else { 1000 }
    }
}

impl Settings {
    pub(crate) fn new(class: String) -> Self {
        Self {
            class,
            seed: 0,
            sampler: Sampler::default(),
            steps: None,
            quality: Quality::default(),
            triangles: DEFAULT_TRIANGLES,
            size: None,
            lods: 1,
            collider: Collider::None,
            tangents: false,
            lightmap_uvs: false,
            points: None,
            fit: None,
            lowest_fit: 0.8,
            temperature: None,
            nucleus: None,
        }
    }

    /// What a request that starts from a prop takes over. The prop's frame stands in for its size, points and box.
    pub(crate) fn inherited(&self) -> Self {
        let quality = if self.quality == Quality::Draft { Quality::Standard } else { self.quality };
        let steps = self.steps.filter(|&steps| steps != self.sampler.usual_steps());
        Self { size: None, points: None, fit: None, quality, steps, ..self.clone() }
    }

    pub(crate) fn sampling(&self) -> Sampling {
        Sampling { sampler: self.sampler, steps: self.steps.unwrap_or(self.sampler.usual_steps()) }
    }

    pub(super) fn check(&self) -> Result<()> {
        within("steps", self.sampling().steps, STEPS)?;
        within("triangles", self.triangles, TRIANGLES)?;
        within("lods", self.lods, LODS)?;
        within("the lowest fit score", self.lowest_fit, 0.0..=1.0)?;
        check_sampling(self.temperature, self.nucleus)?;
        self.size.map_or(Ok(()), check_size)?;
        self.points
            .iter()
            .flatten()
            .flatten()
            .try_for_each(|&value| within("a point's coordinate", value, -1e12..=1e12))?;
        let Some(sides) = self.fit else { return Ok(()) };
        sides.iter().try_for_each(|&side| within("each side of the box to fit", side, METRES))?;
        let sides = glam::Vec3::from(sides);
        within(
            "the longest side of the box to fit, over its shortest,",
            sides.max_element() / sides.min_element(),
            1.0..=FLATTEST,
        )
    }
}

pub(crate) fn check_sampling(temperature: Option<f32>, nucleus: Option<f32>) -> Result<()> {
    within("temperature", temperature.unwrap_or(1.0), 0.05..=2.0)?;
    within("nucleus", nucleus.unwrap_or(1.0), 0.0..=1.0)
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

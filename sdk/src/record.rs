//! How a prop was made, as prop files and latent bytes store it. `docs/formats.md` is its reference.

use crate::geometry::Bounds;
use crate::input::invalid;
use crate::placement::Placement;
use crate::{Error, Result, Settings};
use glam::Vec3;
use serde::{Deserialize, Serialize};

pub const FORMAT: u32 = 1;
const MAGIC: &[u8; 4] = b"PSLT";
/// No stored point lies farther from the origin of the networks' frame.
pub const FARTHEST: f32 = 8.0;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Record {
    pub format: u32,
    pub pack: String,
    pub request: Settings,
    pub redraws: u32,
    /// How well it matches the mesh that it was encoded from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fit_score: Option<f32>,
    /// A reconstruction has none, and nor has a low-poly prop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latent: Option<Latent>,
    #[cfg(feature = "lowpoly")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub polygons: Option<crate::finishing::Faceted>,
}

/// What a mesh is decoded from, in the networks' frame, with each half mirrored onto +X.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Latent {
    pub halves: usize,
    pub positions: Vec<f32>,
    pub features: Vec<f32>,
    #[serde(default)]
    pub wide: bool,
    /// The box that an encoded prop is kept to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limits: Option<Bounds>,
    #[serde(flatten)]
    pub placement: Placement,
}

impl Record {
    pub fn new(pack: &str, request: Settings) -> Self {
        Self {
            format: FORMAT,
            pack: pack.into(),
            request,
            redraws: 0,
            fit_score: None,
            latent: None,
            #[cfg(feature = "lowpoly")]
            polygons: None,
        }
    }

    /// Reads and checks the JSON of any release up to this one.
    pub fn from_json(json: &serde_json::Value) -> Result<Self> {
        let record = Self::unchecked(json)?;
        record.check()?;
        Ok(record)
    }

    fn unchecked(json: &serde_json::Value) -> Result<Self> {
        if json["format"] != FORMAT {
            return Err(invalid(format!("it has format {}, and this release reads format {FORMAT}", json["format"])));
        }
        Self::deserialize(json).map_err(damaged)
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string(self).expect("records have only string keys")
    }

    pub fn latent(&self) -> Result<&Latent> {
        let cause = "a reconstructed or low-poly prop has no control points; encode its mesh first";
        self.latent.as_ref().ok_or_else(|| invalid(cause))
    }

    /// Whether the prop can be made again from it.
    fn check(&self) -> Result<()> {
        #[cfg(feature = "lowpoly")]
        if let Some(polygons) = &self.polygons {
            return if polygons.is_plausible() { Ok(()) } else { Err(damaged("its polygons cannot be right")) };
        }
        self.latent().and_then(Latent::check)
    }

    /// The JSON without the latent's two long arrays, then those in binary.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.check()?;
        let mut bare = self.clone();
        let arrays =
            bare.latent.as_mut().map(|latent| [&mut latent.positions, &mut latent.features].map(std::mem::take));
        let ([positions, features], text) = (arrays.unwrap_or_default(), bare.to_text());
        let lengths = [text.len(), positions.len()].map(|length| (length as u32).to_le_bytes());
        let mut bytes = [MAGIC, lengths.as_flattened(), text.as_bytes()].concat();
        bytes.extend(positions.iter().chain(&features).flat_map(|value| value.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let split = || {
            let (body, _) =
                bytes.split_last_chunk().filter(|(body, sum)| crc32fast::hash(body).to_le_bytes() == **sum)?;
            let (text_length, body) = body.strip_prefix(MAGIC)?.split_first_chunk()?;
            let (position_count, body) = body.split_first_chunk()?;
            let (text, values) = body.split_at_checked(u32::from_le_bytes(*text_length) as usize)?;
            Some((text, values.as_chunks().0.split_at_checked(u32::from_le_bytes(*position_count) as usize)?))
        };
        let (text, (positions, features)) =
            split().ok_or_else(|| invalid("these are no latent bytes, or they are damaged"))?;
        let mut record = Self::unchecked(&serde_json::from_slice(text).map_err(damaged)?)?;
        if let Some(latent) = &mut record.latent {
            let floats = |words: &[[u8; 4]]| words.iter().copied().map(f32::from_le_bytes).collect();
            (latent.positions, latent.features) = (floats(positions), floats(features));
        }
        record.check()?;
        Ok(record)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    invalid(format!("its Propsmith record is damaged: {cause}"))
}

impl Latent {
    fn check(&self) -> Result<()> {
        let is_box = |limits: Bounds| limits.size().is_finite() && limits.size().min_element() > 0.0;
        let faults = [
            (!(1..=2).contains(&self.halves), "halves"),
            (
                self.positions.is_empty() || !self.positions.len().is_multiple_of(3 * self.halves.clamp(1, 2)),
                "number of positions",
            ),
            (!self.positions.iter().all(|value| value.abs() <= FARTHEST), "positions"),
            (!self.features.iter().all(|value| value.is_finite()), "features"),
            (!self.limits.is_none_or(is_box), "limits"),
            (!self.placement.is_plausible(), "pivot or scale"),
        ];
        faults
            .iter()
            .find(|(found, _)| *found)
            .map_or(Ok(()), |(_, field)| Err(damaged(format!("the latent's {field} cannot be right"))))
    }

    /// The control points of both halves, unmirrored.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        let points: &[Vec3] = bytemuck::cast_slice(&self.positions);
        let count = points.len() / self.halves;
        points[..count].iter().copied().chain(points[points.len() - count..].iter().map(|point| point.with_x(-point.x)))
    }
}

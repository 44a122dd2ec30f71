//! Values on the command line, and the small files that they name.

use anyhow::{Context as _, Result, anyhow};
use glam::DVec3;
use propsmith::{Context, Prop, Request, Up};
use std::path::Path;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum UpName {
    /// With the front at +Z
    Y,
    /// With the front at -Y
    Z,
}

impl From<UpName> for Up {
    fn from(name: UpName) -> Self {
        match name {
            UpName::Y => Self::Y,
            UpName::Z => Self::Z,
        }
    }
}

/// Indices of control points. An alias, so that clap takes the list as one value.
pub type Indices = std::vec::Vec<usize>;

pub fn indices(text: &str) -> Result<Indices> {
    text.split(',').map(|index| index.trim().parse().context("it must be indices like 0,3,7")).collect()
}

pub fn vector(text: &str) -> Result<[f32; 3]> {
    let numbers: Option<Vec<f32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).context("it must be three numbers like 1,0.5,2")
}

pub fn shift(text: &str) -> Result<(usize, [f32; 3])> {
    let parts = text.split_once(':').and_then(|(index, by)| Some((index.trim().parse().ok()?, vector(by).ok()?)));
    parts.context("it must be an index and a move, like 3:0,0.1,0")
}

pub fn split(text: &str) -> Result<(usize, f32)> {
    let axis = |name: &str| ["x", "y", "z"].iter().position(|axis| name.trim().eq_ignore_ascii_case(axis));
    let parts = text.split_once(':').and_then(|(name, fraction)| Some((axis(name)?, fraction.trim().parse().ok()?)));
    parts.context("it must be an axis and a fraction, like y:0.5")
}

pub fn json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let read =
        || Ok::<_, anyhow::Error>(serde_json::from_str(std::fs::read_to_string(path)?.trim_start_matches('\u{feff}'))?);
    read().with_context(|| format!("cannot read {path:?}"))
}

/// Gives a request the points of a file, if there is one, measured from `origin`.
pub fn with_points(request: Request, path: Option<&Path>, origin: [f64; 3]) -> Result<Request> {
    let Some(path) = path else { return Ok(request) };
    let points = json::<Vec<[f64; 3]>>(path)?
        .into_iter()
        .map(|point| (DVec3::from(point) - DVec3::from(origin)).as_vec3().into());
    Ok(request.points(&points.collect::<Vec<_>>()))
}

pub fn open_prop(context: &Context, path: &Path) -> Result<Prop> {
    let open = || Ok(context.generate(&Request::open(&std::fs::read(path)?)?)?);
    let prop = open().map_err(|cause: anyhow::Error| anyhow!("cannot open {path:?}: {cause}"))?;
    if let Some(score) = prop.fit_score().filter(|_| prop.reencoded()) {
        eprintln!("note: {path:?} comes from another pack, so it was encoded anew, with a fit score of {score:.3}");
    }
    Ok(prop)
}

//! What a dataset holds: `dataset.json`.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::path::Path;

const FILE_NAME: &str = "dataset.json";

/// The use that a shape may be put to.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Split {
    /// For gradients.
    Train,
    /// For tuning.
    Validation,
    /// For published figures only. Never part of a dataset.
    Test,
}

/// One class of a dataset.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Class {
    /// The name of its folder.
    pub name: String,
    /// The typical longest side.
    pub metres: f32,
    /// Whether its props are mirror images of themselves across x = 0.
    pub symmetric: bool,
}

/// One shape of a dataset.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Entry {
    /// Its samples, relative to the dataset's folder.
    pub file: String,
    /// The name of its class.
    pub class: String,
    /// Train or validation.
    pub split: Split,
    /// Whether it comes from a procedural family.
    pub procedural: bool,
    /// Whether its mesh had colours.
    pub coloured: bool,
    /// Whether it is a mirror image of itself across x = 0.
    pub symmetric: bool,
    /// In a low-poly dataset, its form and lengths.
    #[serde(flatten)]
    pub lowpoly: Option<crate::lowpoly::Summary>,
}

/// The table of contents of a dataset.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Manifest {
    /// The classes, by name.
    pub classes: Vec<Class>,
    /// The shapes.
    pub shapes: Vec<Entry>,
}

impl Manifest {
    /// Reads the manifest of the dataset in `folder`.
    pub fn load(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        serde_json::from_slice(&bytes).with_context(|| format!("{} is not a dataset manifest", path.display()))
    }

    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        let path = folder.join(FILE_NAME);
        std::fs::write(&path, serde_json::to_vec(self)?).with_context(|| format!("cannot write {}", path.display()))
    }
}

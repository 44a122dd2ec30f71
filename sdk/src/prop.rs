//! A finished prop.

use crate::geometry::Bounds;
use crate::record::Record;
use crate::{Export, Format, Mesh, Model, Result, Settings, export};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

/// A generated prop. Clones share their data.
#[derive(Clone, Debug)]
pub struct Prop(pub(crate) Arc<Contents>);

#[derive(Clone, Debug)]
pub(crate) struct Contents {
    pub record: Record,
    pub outcome: Outcome,
}

/// What came of a record.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Outcome {
    pub model: Model,
    pub control_points: Vec<[f32; 3]>,
    pub origin: [f64; 3],
    /// In the networks' frame.
    pub bounds: Bounds,
    /// The share of the area in the largest part.
    pub wholeness: f32,
    pub reencoded: bool,
    pub finishing_time: Duration,
}

impl Prop {
    /// The finest level of detail.
    pub fn mesh(&self) -> &Mesh {
        &self.model().lods[0].mesh
    }

    /// Every level, the palette, the collider and the mass properties.
    pub fn model(&self) -> &Model {
        &self.0.outcome.model
    }

    /// The sparse points that the prop was generated from, in the mesh's frame: those of the +X half, then the rest.
    /// In a symmetric prop, point `i` mirrors point `i + len / 2`. A reconstructed or low-poly prop has none.
    pub fn control_points(&self) -> &[[f32; 3]] {
        &self.0.outcome.control_points
    }

    /// Its class, seed and options. Requests that start from this prop inherit them.
    pub fn settings(&self) -> &Settings {
        &self.0.record.request
    }

    /// Where its arrays are measured from: zero, unless it comes from geometry far from the origin. Files include it.
    /// See [`crate::SourceMesh::origin`].
    pub fn origin(&self) -> [f64; 3] {
        self.0.outcome.origin
    }

    /// For an encoded mesh, how much of it the prop captures, from 0 to 1: the F-score at 2% of the longest side.
    pub fn fit_score(&self) -> Option<f32> {
        self.0.record.fit_score
    }

    /// Whether it was opened from a file of another pack, and so was encoded anew from that file's mesh.
    pub fn reencoded(&self) -> bool {
        self.0.outcome.reencoded
    }

    /// How many broken draws were thrown away before this one.
    pub fn redraws(&self) -> u32 {
        self.0.record.redraws
    }

    /// How long simplifying, LODs, attributes and the collider took, for weighing what those options cost.
    pub fn finishing_time(&self) -> Duration {
        self.0.outcome.finishing_time
    }

    /// `CLASS-SEED`, or `prop-SEED` if it has no class.
    pub fn name(&self) -> String {
        let Settings { class, seed, .. } = self.settings();
        format!("{}-{seed}", if class.is_empty() { "prop" } else { class })
    }

    /// A few kilobytes from which [`crate::Request::from_latent`] makes this prop again, given the same pack.
    pub fn latent_bytes(&self) -> Result<Vec<u8>> {
        self.0.record.to_bytes()
    }

    /// The prop as a binary glTF file that needs no extension.
    pub fn to_glb(&self) -> Vec<u8> {
        export::glb(self)
    }

    /// The prop as a file of any format.
    pub fn export(&self, export: Export) -> Result<Vec<u8>> {
        export.bytes(self)
    }

    /// Writes a file in the format that its extension names. If that fails, any file already there stays as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        export::write_atomically(path, &self.export(Export::default().format(Format::of(path)?))?)
    }

    pub(crate) fn changed(mut self, change: impl FnOnce(&mut Contents)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// For the cache. Only the same release can read it.
    pub(crate) fn packed(&self) -> Vec<u8> {
        postcard::to_allocvec(&(self.0.record.to_text(), &self.0.outcome)).expect("every length is known")
    }

    pub(crate) fn unpacked(bytes: &[u8]) -> Option<Self> {
        let (record, outcome): (&str, _) = postcard::from_bytes(bytes).ok()?;
        Some(Self(Contents { record: serde_json::from_str(record).ok()?, outcome }.into()))
    }
}

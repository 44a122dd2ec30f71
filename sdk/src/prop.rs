//! A finished prop.

use crate::finishing::Placement;
use crate::network::Decoded;
use crate::{Export, Format, Mesh, Model, Pack, Request, Result, export};
use glam::Vec3;
use std::path::Path;
use std::time::Duration;

/// A generated prop.
#[derive(Clone, Debug)]
pub struct Prop {
    model: Model,
    control_points: Vec<[f32; 3]>,
    redraws: u32,
    finishing_time: Duration,
    pub(crate) request: Request,
    pub(crate) pack_id: String,
    pub(crate) latent: Latent,
}

/// What the mesh was decoded from, in the networks' own frame.
#[derive(Clone, Debug)]
pub(crate) struct Latent {
    pub halves: usize,
    pub positions: Vec<f32>,
    pub features: Vec<f32>,
    pub placement: Placement,
}

impl Prop {
    pub(crate) fn new(
        pack: &Pack,
        request: &Request,
        redraws: u32,
        (model, placement): (Model, Placement),
        decoded: &Decoded,
        finishing_time: Duration,
    ) -> Self {
        let points: &[Vec3] = bytemuck::cast_slice(decoded.control);
        let (right, left) = if decoded.symmetric { (points, points) } else { points.split_at(points.len() / 2) };
        let both = right.iter().copied().chain(left.iter().map(|point| point.with_x(-point.x)));
        let halves = if decoded.symmetric { 1 } else { 2 };
        Self {
            model,
            control_points: both.map(|point| placement.apply(point).into()).collect(),
            redraws,
            finishing_time,
            request: request.clone(),
            pack_id: pack.id().into(),
            latent: Latent { halves, positions: decoded.control.into(), features: decoded.features.into(), placement },
        }
    }

    /// The finest level of detail.
    pub fn mesh(&self) -> &Mesh {
        &self.model.lods[0].mesh
    }

    /// Every level, the palette, the collider and the mass properties.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The sparse points that the prop was generated from, in the mesh's frame: those of the +X half, then the rest.
    pub fn control_points(&self) -> &[[f32; 3]] {
        &self.control_points
    }

    /// How many broken draws were thrown away before this one.
    pub fn redraws(&self) -> u32 {
        self.redraws
    }

    /// How long simplifying, LODs, attributes and the collider took, for weighing what those options cost.
    pub fn finishing_time(&self) -> Duration {
        self.finishing_time
    }

    pub(crate) fn name(&self) -> String {
        format!("{}-{}", self.request.class, self.request.seed)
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
}

//! What to generate and how to write it, from the command line or from an entry of a manifest.

use anyhow::Result;
use propsmith::{Collider, Export, Format, Prop, Request, Sampler};
use serde::Deserialize;
use std::path::Path;

#[derive(Clone, Copy, Debug, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SamplerName {
    /// Stochastic DPM-Solver++(2M): few steps
    Dpm,
    /// The paper's sampler: 1,000 steps
    Ancestral,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ColliderName {
    None,
    /// The bounding box
    Box,
    /// One convex hull
    Hull,
    /// Several convex hulls, which leave hollows open
    Hulls,
}

#[derive(Debug, clap::Args, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Order {
    /// One of `propsmith classes`
    pub class: String,
    /// Picks the prop
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[serde(default)]
    pub seed: u64,
    /// Generate this many props, from consecutive seeds
    #[arg(long, value_name = "N")]
    pub count: Option<std::num::NonZeroU64>,
    /// The most triangles that a prop may have [default: 2000]
    #[arg(long, value_name = "N")]
    triangles: Option<usize>,
    /// The longest side [default: typical of the class]
    #[arg(long, value_name = "METRES")]
    size: Option<f32>,
    /// How the diffusion models are sampled [default: dpm]
    #[arg(long, value_name = "NAME", value_enum)]
    sampler: Option<SamplerName>,
    /// Denoising steps for each model [default: the sampler's own]
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
    /// The most levels of detail, the full mesh included [default: 1]
    #[arg(long, value_name = "N")]
    lods: Option<usize>,
    /// The collider to store, undrawn [default: none]
    #[arg(long, value_name = "KIND", value_enum)]
    collider: Option<ColliderName>,
    /// Add tangents
    #[arg(long)]
    #[serde(default)]
    tangents: bool,
    /// Add a second, non-overlapping UV set
    #[arg(long)]
    #[serde(default)]
    lightmap_uvs: bool,
    /// Store colour on the vertices instead of in a texture
    #[arg(long)]
    #[serde(default)]
    vertex_colours: bool,
    /// Quantise and compress; loaders then need two glTF extensions
    #[arg(long)]
    #[serde(default)]
    compress: bool,
    /// In a manifest, the file's name.
    #[arg(skip)]
    pub file: Option<String>,
}

impl Order {
    pub fn seeds(&self) -> Result<std::ops::RangeInclusive<u64>> {
        let last = self.seed.checked_add(self.count.map_or(0, |count| count.get() - 1));
        Ok(self.seed..=last.ok_or_else(|| anyhow::anyhow!("the seed and the count go past the largest seed"))?)
    }

    pub fn default_file(&self, seed: u64) -> String {
        format!("{}-{seed}.glb", self.class)
    }

    pub fn request(&self, seed: u64) -> Request {
        let mut request = Request::new(&self.class)
            .seed(seed)
            .tangents(self.tangents)
            .lightmap_uvs(self.lightmap_uvs)
            .sampler(match self.sampler {
                None | Some(SamplerName::Dpm) => Sampler::Dpm,
                Some(SamplerName::Ancestral) => Sampler::Ancestral,
            })
            .collider(match self.collider {
                None | Some(ColliderName::None) => Collider::None,
                Some(ColliderName::Box) => Collider::Box,
                Some(ColliderName::Hull) => Collider::Hull,
                Some(ColliderName::Hulls) => Collider::Hulls,
            });
        request = self.triangles.into_iter().fold(request, Request::triangles);
        request = self.size.into_iter().fold(request, Request::size);
        request = self.lods.into_iter().fold(request, Request::lods);
        self.steps.into_iter().fold(request, Request::steps)
    }

    pub fn export(&self, path: &Path) -> Result<Export> {
        Ok(Export::default().format(Format::of(path)?).vertex_colours(self.vertex_colours).compress(self.compress))
    }

    /// Returns the bytes that it wrote.
    pub fn write(&self, prop: &Prop, path: &Path) -> Result<Vec<u8>> {
        let bytes = prop.export(self.export(path)?)?;
        propsmith::write_atomically(path, &bytes)?;
        Ok(bytes)
    }
}

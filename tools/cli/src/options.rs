//! How to finish and write a prop, for every command that makes one and for the entries of a manifest.

use anyhow::{Context as _, Result};
use propsmith::{Collider, Context, Export, Format, Prop, Quality, Request, Sampler};
use serde::Deserialize;
use std::ops::RangeInclusive;
use std::path::Path;

/// Props in memory at once.
const BATCH: usize = 64;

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
enum QualityName {
    /// A coarse grid, for previews
    Draft,
    Standard,
    /// A finer grid
    High,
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

// A command that starts from a prop takes that prop's options as its defaults.
#[derive(Debug, Default, clap::Args, Deserialize)]
#[command(next_help_heading = "Options of the prop")]
#[serde(default, rename_all = "kebab-case")]
pub struct Options {
    /// Picks the prop [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How finely the surface is extracted [default: standard]
    #[arg(long, value_name = "NAME", value_enum)]
    quality: Option<QualityName>,
    /// The most triangles that a prop may have [default: 2000]
    #[arg(long, value_name = "N")]
    triangles: Option<usize>,
    /// The longest side [default: typical of the class, or the source's own]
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
    tangents: bool,
    /// Add a second, non-overlapping UV set
    #[arg(long)]
    lightmap_uvs: bool,
    /// Store colour on the vertices instead of in a texture
    #[arg(long)]
    vertex_colours: bool,
    /// Quantise and compress; loaders then need two glTF extensions
    #[arg(long)]
    compress: bool,
}

pub fn default_file(class: &str, seed: u64) -> String {
    format!("{class}-{seed}.glb")
}

impl Options {
    pub fn apply(&self, mut request: Request) -> Request {
        let settings = request.settings_mut();
        settings.seed = self.seed.unwrap_or(settings.seed);
        settings.triangles = self.triangles.unwrap_or(settings.triangles);
        settings.lods = self.lods.unwrap_or(settings.lods);
        (settings.size, settings.steps) = (self.size.or(settings.size), self.steps.or(settings.steps));
        settings.tangents |= self.tangents;
        settings.lightmap_uvs |= self.lightmap_uvs;
        settings.sampler = self.sampler.map_or(settings.sampler, |name| match name {
            SamplerName::Dpm => Sampler::Dpm,
            SamplerName::Ancestral => Sampler::Ancestral,
        });
        settings.quality = self.quality.map_or(settings.quality, |name| match name {
            QualityName::Draft => Quality::Draft,
            QualityName::Standard => Quality::Standard,
            QualityName::High => Quality::High,
        });
        settings.collider = self.collider.map_or(settings.collider, |name| match name {
            ColliderName::None => Collider::None,
            ColliderName::Box => Collider::Box,
            ColliderName::Hull => Collider::Hull,
            ColliderName::Hulls => Collider::Hulls,
        });
        request
    }

    pub fn seeds(&self, count: Option<std::num::NonZeroU64>) -> Result<RangeInclusive<u64>> {
        let first = self.seed.unwrap_or(0);
        let last = first.checked_add(count.map_or(0, |count| count.get() - 1));
        Ok(first..=last.context("the seed and the count go past the largest seed")?)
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

    /// Makes a prop and writes it.
    pub fn make(&self, context: &Context, request: Request, path: &Path) -> Result<Prop> {
        Format::of(path)?;
        let prop = context.generate(&self.apply(request))?;
        self.write(&prop, path)?;
        Ok(prop)
    }

    /// Makes one prop into a file, or with a count, that many into a folder.
    pub fn make_series(
        &self,
        context: &Context,
        request: Request,
        count: Option<std::num::NonZeroU64>,
        output: &Path,
    ) -> Result<()> {
        let (request, mut seeds) = (self.apply(request).seed(self.seed.unwrap_or(0)), self.seeds(count)?);
        let Some(count) = count else { return self.make(context, request, output).map(drop) };
        let (bar, mut jobs) = (crate::progress_bar(count.get()), std::collections::VecDeque::new());
        loop {
            for seed in seeds.by_ref().take(BATCH - jobs.len()) {
                jobs.push_back(context.submit(&request.clone().seed(seed), 0)?);
            }
            let Some(prop) = jobs.pop_front().map(|job| job.wait()).transpose()? else { return Ok(()) };
            std::fs::create_dir_all(output).with_context(|| format!("cannot create the folder {output:?}"))?;
            self.write(&prop, &output.join(prop.name() + ".glb"))?;
            bar.inc(1);
        }
    }
}

//! `propsmith generate`.

use anyhow::{Context as _, Result, ensure};
use propsmith::{Context, Request, Sampler};
use std::path::PathBuf;

/// Props in memory at once.
const BATCH: u64 = 64;

#[derive(Clone, Copy, clap::ValueEnum)]
enum SamplerName {
    /// DPM-Solver++(2M): few steps
    Dpm,
    /// The paper's sampler: 1,000 steps
    Ancestral,
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Generate {
    /// One of `propsmith classes`
    class: String,
    /// The .glb file to write; with --count, the folder that gets CLASS-SEED.glb
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Picks the prop
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Generate this many props, from consecutive seeds
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    count: Option<u64>,
    /// The most triangles that a prop may have [default: 2000]
    #[arg(long, value_name = "N")]
    triangles: Option<usize>,
    /// The longest side [default: typical of the class]
    #[arg(long, value_name = "METRES")]
    size: Option<f32>,
    /// How the diffusion models are sampled
    #[arg(long, value_name = "NAME", value_enum, default_value = "dpm")]
    sampler: SamplerName,
    /// Denoising steps for each model [default: the sampler's own]
    #[arg(long, value_name = "N")]
    steps: Option<usize>,
}

impl Generate {
    fn request(&self, seed: u64) -> Request {
        let mut request = Request::new(&self.class).seed(seed).sampler(match self.sampler {
            SamplerName::Dpm => Sampler::Dpm,
            SamplerName::Ancestral => Sampler::Ancestral,
        });
        request = self.triangles.into_iter().fold(request, Request::triangles);
        request = self.size.into_iter().fold(request, Request::size);
        self.steps.into_iter().fold(request, Request::steps)
    }

    pub fn run(&self, context: &Context) -> Result<()> {
        let output = &self.output;
        let Some(count) = self.count else {
            let is_glb = output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb"));
            ensure!(is_glb, "cannot write {output:?}: its name must end in .glb");
            return Ok(context.generate(&self.request(self.seed))?.save(output)?);
        };
        let last = self.seed.checked_add(count - 1).context("--seed and --count go past the largest seed")?;
        let bar = crate::progress_bar(count);
        for first in (self.seed..=last).step_by(BATCH as usize) {
            let seeds = first..=last.min(first.saturating_add(BATCH - 1));
            let requests: Vec<Request> = seeds.clone().map(|seed| self.request(seed)).collect();
            for (seed, prop) in seeds.zip(context.generate_many(&requests)) {
                let prop = prop?;
                std::fs::create_dir_all(output).with_context(|| format!("cannot create the folder {output:?}"))?;
                prop.save(output.join(format!("{}-{seed}.glb", self.class)))?;
                bar.inc(1);
            }
        }
        Ok(())
    }
}

//! `propsmith dataset`.

use anyhow::Result;
use propsmith_dataset::{Plan, Report, Split};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Dataset {
    /// A folder with a subfolder of GLB, glTF, OBJ, PLY or STL files for each class; +Y up, front +Z
    meshes: PathBuf,
    /// The folder to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// A tab-separated table with the column id, and any of split, group and metres
    #[arg(long, value_name = "FILE")]
    index: Option<PathBuf>,
    /// Procedural shapes to add to each class that has a built-in family
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=100_000))]
    procedural: u64,
    /// Build n-gon meshes for PolyGen, instead of samples for SLIDE
    #[arg(long)]
    lowpoly: bool,
}

impl Dataset {
    pub fn run(&self) -> Result<()> {
        let plan = Plan::new(&self.meshes, self.index.as_deref(), self.procedural)?;
        let bar = crate::progress_bar(plan.shape_count() as u64);
        let Report { manifest, skipped } =
            if self.lowpoly { Plan::build_lowpoly } else { Plan::build }(&plan, &self.output, || bar.inc(1))?;
        drop(bar);
        for error in &skipped {
            eprintln!("skipped {}", crate::one_line(&format!("{error:#}")));
        }
        let held_out = manifest.shapes.iter().filter(|shape| shape.split == Split::Validation).count();
        let (shapes, classes) = (manifest.shapes.len(), manifest.classes.len());
        let summary =
            format!("{shapes} shapes of {classes} classes, {held_out} for validation; {} skipped", skipped.len());
        crate::print([summary.as_str()].into_iter())
    }
}

//! `propsmith generate`.

use crate::options::Options;
use crate::values;
use anyhow::Result;
use propsmith::{Context, Request};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Generate {
    /// One of `propsmith classes`
    class: String,
    /// The .glb, .gltf, .obj or .ply file to write; with --count, the folder that gets CLASS-SEED.glb
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Generate this many props, from consecutive seeds
    #[arg(long, value_name = "N")]
    count: Option<std::num::NonZeroU64>,
    /// Control points to generate on, as `propsmith points` prints them; fewer are filled in
    #[arg(long, value_name = "FILE")]
    points: Option<PathBuf>,
    /// Fill a box with these sides, in metres
    #[arg(long, value_name = "X,Y,Z", value_parser = values::vector, allow_hyphen_values = true)]
    fit: Option<[f32; 3]>,
    #[command(flatten)]
    options: Options,
}

impl Generate {
    pub fn run(&self, context: &Context) -> Result<()> {
        let request = values::with_points(Request::new(&self.class), self.points.as_deref(), [0.0; 3])?;
        self.options.make_series(context, self.fit.into_iter().fold(request, Request::fit), self.count, &self.output)
    }
}

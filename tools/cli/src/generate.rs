//! `propsmith generate`.

use crate::order::Order;
use anyhow::{Context as _, Result};
use propsmith::{Context, Format, Request};
use std::path::PathBuf;

/// Props in memory at once.
const BATCH: usize = 64;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Generate {
    /// The .glb, .gltf, .obj or .ply file to write; with --count, the folder that gets CLASS-SEED.glb
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    order: Order,
}

impl Generate {
    pub fn run(&self, context: &Context) -> Result<()> {
        let Self { output, order } = self;
        let Some(count) = order.count else {
            Format::of(output)?;
            return order.write(&context.generate(&order.request(order.seed))?, output).map(drop);
        };
        let (mut seeds, bar) = (order.seeds()?.peekable(), crate::progress_bar(count.get()));
        while seeds.peek().is_some() {
            let batch: Vec<u64> = seeds.by_ref().take(BATCH).collect();
            let requests: Vec<Request> = batch.iter().map(|&seed| order.request(seed)).collect();
            for (seed, prop) in batch.into_iter().zip(context.generate_many(&requests)) {
                let prop = prop?;
                std::fs::create_dir_all(output).with_context(|| format!("cannot create the folder {output:?}"))?;
                order.write(&prop, &output.join(order.default_file(seed)))?;
                bar.inc(1);
            }
        }
        Ok(())
    }
}

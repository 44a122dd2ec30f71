//! Single programs on the WGSL backend.

use anyhow::{Context as _, Result};
use propsmith::lowpoly::{Lattice, LatticeMesh, Style};
use propsmith::{Context, stages};
use propsmith_dataset::families::FAMILIES;
use propsmith_kernels::gpu::{Advance, Batch, Gpu, Traffic};
use std::time::Duration;

/// The seconds of a batch, its items, its longest submission, and its dispatches, submissions and readbacks.
pub fn measure(context: &Context, stage: &str, class: &str, items: usize) -> Result<Vec<f64>> {
    let (program, inputs) = if let Some(model) = ["vertices", "faces"].iter().position(|name| *name == stage) {
        let mesh = FAMILIES.iter().find(|family| family.class == class).context("no such family")?.polygons(1 << 40);
        let mesh = LatticeMesh::new(&mesh, Lattice::around(mesh.bounds()));
        let runs = stages::polygen(context.lowpoly_pack()?, &mesh, class, Style::Procedural)?;
        runs.into_iter().flatten().nth(model).context("the mesh is too large")?
    } else {
        stages::slide(context.pack(), class, 0, stage == "field")?
    };
    let mut batch = Batch::new(Gpu::open(true)?.into(), program.into(), items)?;
    let items = vec![inputs; batch.capacity()];
    batch.run(&items)?;
    let (outputs, seconds) = crate::timed(|| batch.run(&items));
    outputs?;
    // Waiting after each submission stalls the device, so this is a run of its own.
    batch.start(&items)?;
    let mut longest: f64 = 0.0;
    loop {
        let before = batch.traffic();
        let (advance, taken) = crate::timed(|| anyhow::Ok((batch.advance(Duration::ZERO)?, batch.drain()?).0));
        if batch.traffic() != before {
            longest = longest.max(taken);
        }
        if let Advance::Done(_) = advance? {
            let Traffic { dispatches, submissions, readbacks } = batch.traffic();
            return Ok(vec![
                seconds,
                items.len() as f64,
                longest,
                dispatches as f64,
                submissions as f64,
                readbacks as f64,
            ]);
        }
    }
}

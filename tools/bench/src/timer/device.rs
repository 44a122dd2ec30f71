//! Single programs on the WGSL backend.

use anyhow::{Context as _, Result};
use propsmith::lowpoly::{Lattice, LatticeMesh, Style};
use propsmith::{Context, stages};
use propsmith_dataset::families::FAMILIES;
use propsmith_kernels::gpu::{Advance, Batch, Gpu, Traffic};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A time is the median of this many runs, or of as many as start within `PATIENCE`.
const RUNS: usize = 15;
const PATIENCE: Duration = Duration::from_millis(300);

/// Opened on first use.
#[derive(Default)]
pub struct Device(Option<Arc<Gpu>>);

impl Device {
    /// The seconds of a batch, its items, its longest submission, and its dispatches, submissions and readbacks.
    pub fn measure(&mut self, context: &Context, stage: &str, class: &str, items: usize) -> Result<Vec<f64>> {
        let gpu = self.0.take().map_or_else(|| Gpu::open(true).map(Arc::new), Ok)?;
        let gpu = self.0.insert(gpu);
        let (program, inputs) = record(context, stage, class)?;
        let mut batch = Batch::new(gpu.clone(), program.into(), items)?;
        let items = vec![inputs; batch.capacity()];
        batch.run(&items)?;
        let seconds = median(|| {
            let (outputs, seconds) = crate::timed(|| batch.run(&items));
            Ok(outputs.map(|_| seconds)?)
        })?;
        let longest = median(|| longest_submission(&mut batch, &items))?;
        let Traffic { dispatches, submissions, readbacks } = batch.traffic();
        Ok(vec![seconds, items.len() as f64, longest, dispatches as f64, submissions as f64, readbacks as f64])
    }
}

fn record(context: &Context, stage: &str, class: &str) -> Result<stages::Run> {
    let Some(model) = ["vertices", "faces"].iter().position(|name| *name == stage) else {
        return Ok(stages::slide(context.pack(), class, 0, stage == "field")?);
    };
    let mesh = FAMILIES.iter().find(|family| family.class == class).context("no such family")?.polygons(1 << 40);
    let mesh = LatticeMesh::new(&mesh, Lattice::around(mesh.bounds()));
    let runs = stages::polygen(context.lowpoly_pack()?, &mesh, class, Style::Procedural)?;
    runs.into_iter().flatten().nth(model).context("the mesh is too large")
}

fn median(mut measure: impl FnMut() -> Result<f64>) -> Result<f64> {
    let (started, mut values) = (Instant::now(), vec![measure()?]);
    while values.len() < RUNS && started.elapsed() < PATIENCE {
        values.push(measure()?);
    }
    values.sort_by(f64::total_cmp);
    Ok(values[values.len() / 2])
}

/// With its encoding. Waiting after each submission stalls the device, so this is a run of its own.
fn longest_submission(batch: &mut Batch, items: &[Vec<u32>]) -> Result<f64> {
    batch.start(items)?;
    let mut longest: f64 = 0.0;
    loop {
        let before = batch.traffic();
        let (advance, taken) = crate::timed(|| anyhow::Ok((batch.advance(Duration::ZERO)?, batch.drain()?).0));
        if batch.traffic() != before {
            longest = longest.max(taken);
        }
        if let Advance::Done(_) = advance? {
            return Ok(longest);
        }
    }
}

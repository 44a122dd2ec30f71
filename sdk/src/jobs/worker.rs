//! What a job's work can ask for.

use super::{Ticket, pause};
use crate::engine::Engine;
use crate::network::Recipe;
use crate::{Pack, Result};
use propsmith_kernels::cpu::Cpu;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub struct Worker {
    pub engine: Arc<Engine>,
    pub(super) ticket: Arc<Ticket>,
}

impl Worker {
    pub fn pack(&self) -> &Pack {
        &self.engine.pack
    }

    pub fn cpu(&self) -> Cpu {
        Cpu { isa: self.engine.isa, threads: self.ticket.threads.load(Relaxed) }
    }

    /// Closes this share of the gap to the end. Nobody knows how many draws a job will take.
    pub fn advance(&self, share: f32) {
        let done = self.ticket.progress.load(Relaxed);
        self.ticket.progress.store(done + ((1000 - done) as f32 * share) as u32, Relaxed);
    }

    /// Runs a program on the context's backend.
    pub async fn run(&self, recipe: Recipe, inputs: Vec<u32>) -> Result<Vec<Vec<f32>>> {
        #[cfg(feature = "gpu")]
        if let Some(accelerator) = self.engine.accelerator() {
            match super::round::order(&self.ticket, recipe, inputs.clone()).await {
                Err(crate::Error::Gpu(_)) if accelerator.give_up() => {}
                result => return result,
            }
        }
        let mut workspace = self.engine.take_workspace(recipe)?;
        workspace.start(&inputs);
        while workspace.advance(self.cpu()) < 1.0 {
            pause().await;
        }
        let outputs = workspace.outputs().into_iter().map(<[f32]>::to_vec).collect();
        self.engine.keep_workspace(recipe, workspace);
        Ok(outputs)
    }
}

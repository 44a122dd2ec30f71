//! Runs programs on a context's backend, keeping the memory of recent ones.

use crate::network::{Decoded, Recipe};
use crate::{Backend, Error, Pack, Result};
use propsmith_kernels::Program;
use propsmith_kernels::cpu::{Cpu, Workspace};
#[cfg(feature = "gpu")]
use propsmith_kernels::gpu::{Batch, Gpu, GpuError};
use rayon::prelude::*;
use std::sync::{Arc, Mutex, PoisonError};

/// Things made for a recipe that are not in use. The oldest make room for new ones.
struct Shelf<T> {
    items: Mutex<Vec<(Recipe, T)>>,
    capacity: usize,
}

impl<T> Shelf<T> {
    fn new(capacity: usize) -> Self {
        Self { items: Mutex::default(), capacity }
    }

    fn take(&self, recipe: Recipe) -> Option<T> {
        let mut items = self.items.lock().unwrap_or_else(PoisonError::into_inner);
        let index = items.iter().rposition(|(made_for, _)| *made_for == recipe)?;
        Some(items.remove(index).1)
    }

    fn put(&self, recipe: Recipe, item: T) {
        let mut items = self.items.lock().unwrap_or_else(PoisonError::into_inner);
        if items.len() == self.capacity {
            items.remove(0);
        }
        items.push((recipe, item));
    }
}

pub struct Engine {
    pub pack: Pack,
    pub cpu: Cpu,
    programs: Shelf<Arc<Program>>,
    workspaces: Shelf<Workspace>,
    #[cfg(feature = "gpu")]
    gpu: Option<(Arc<Gpu>, Shelf<Batch>)>,
}

#[cfg(feature = "gpu")]
impl From<GpuError> for Error {
    fn from(error: GpuError) -> Self {
        Self::Gpu(error.to_string())
    }
}

impl Engine {
    pub fn new(pack: Pack, backend: Backend, cpu: Cpu) -> Result<Self> {
        if backend == Backend::Gpu && !cfg!(feature = "gpu") {
            return Err(Error::Gpu("this build lacks the `gpu` feature".into()));
        }
        Ok(Self {
            pack,
            cpu,
            programs: Shelf::new(8),
            workspaces: Shelf::new(2 * cpu.threads),
            #[cfg(feature = "gpu")]
            gpu: match backend {
                Backend::Cpu => None,
                Backend::Auto => Gpu::open(false).ok(),
                Backend::Gpu => Some(Gpu::open(true)?),
            }
            .map(|gpu| (Arc::new(gpu), Shelf::new(2))),
        })
    }

    pub fn adapter(&self) -> Option<&str> {
        #[cfg(feature = "gpu")]
        if let Some((gpu, _)) = &self.gpu {
            return Some(gpu.name());
        }
        None
    }

    fn program(&self, recipe: Recipe) -> Result<Arc<Program>> {
        let program = self.programs.take(recipe).map_or_else(|| recipe.record(&self.pack).map(Arc::new), Ok)?;
        self.programs.put(recipe, program.clone());
        Ok(program)
    }

    /// Runs a recipe on each item's inputs, and hands the outputs to `finish` with the item's index.
    pub fn run<T: Send>(
        &self,
        recipe: Recipe,
        items: &[[u32; 3]],
        finish: impl Fn(usize, Cpu, &Decoded) -> T + Sync,
    ) -> Result<Vec<T>> {
        let program = self.program(recipe)?;
        // Whole props divide among threads better than single kernels do.
        let cpu = Cpu { threads: (self.cpu.threads / items.len()).max(1), ..self.cpu };
        #[cfg(feature = "gpu")]
        if let Some((gpu, batches)) = &self.gpu {
            let wanted = items.len().min(Batch::limit(&program));
            let kept = batches.take(recipe).filter(|batch| batch.capacity() >= wanted);
            let mut batch = kept.map_or_else(|| Batch::new(gpu.clone(), program, wanted), Ok)?;
            let mut finished = Vec::with_capacity(items.len());
            for items in items.chunks(batch.capacity()) {
                let first = finished.len();
                finished.par_extend(batch.run(items)?.par_iter().enumerate().map(|(index, outputs)| {
                    finish(first + index, cpu, &recipe.decoded(&outputs.iter().map(Vec::as_slice).collect::<Vec<_>>()))
                }));
            }
            batches.put(recipe, batch);
            return Ok(finished);
        }
        let finished = items.par_iter().with_max_len(1).enumerate().map(|(index, inputs)| {
            let mut workspace = self.workspaces.take(recipe).unwrap_or_else(|| Workspace::new(program.clone()));
            let finished = finish(index, cpu, &recipe.decoded(&workspace.run(cpu, inputs)));
            self.workspaces.put(recipe, workspace);
            finished
        });
        Ok(finished.collect())
    }
}

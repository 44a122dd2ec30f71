//! A pack on a backend, with the programs and memory of recent recipes.

use crate::jobs::{Cache, lock};
use crate::network::Recipe;
use crate::{Backend, Error, Isa, Pack, Request, Result};
use propsmith_kernels::Program;
use propsmith_kernels::cpu::Workspace;
#[cfg(feature = "gpu")]
use propsmith_kernels::gpu::{Batch, Gpu, GpuError};
#[cfg(feature = "gpu")]
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

/// A program that needs more memory for one item gives it back after each run.
const LARGEST_KEPT: usize = 24 << 20;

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
        self.take_any(|made_for| made_for == recipe)
    }

    fn take_any(&self, suits: impl Fn(Recipe) -> bool) -> Option<T> {
        let mut items = lock(&self.items);
        let index = items.iter().rposition(|(made_for, _)| suits(*made_for))?;
        Some(items.remove(index).1)
    }

    fn put(&self, recipe: Recipe, item: T) {
        let mut items = lock(&self.items);
        if items.len() == self.capacity {
            items.remove(0);
        }
        items.push((recipe, item));
    }
}

#[cfg(feature = "gpu")]
pub struct Accelerator {
    gpu: Arc<Gpu>,
    batches: Shelf<Batch>,
    /// Whether the CPU may take over, and whether it has.
    optional: bool,
    abandoned: AtomicBool,
}

pub struct Engine {
    pub pack: Pack,
    #[cfg(feature = "lowpoly")]
    pub lowpoly_pack: OnceLock<Result<Pack>>,
    #[cfg(feature = "builtin-polygen")]
    builtin_classes: OnceLock<Result<Vec<crate::Class>>>,
    pub isa: Isa,
    pub cache: OnceLock<Cache>,
    programs: Shelf<Arc<Program>>,
    workspaces: Shelf<Workspace>,
    #[cfg(feature = "gpu")]
    accelerator: Option<Accelerator>,
}

impl Engine {
    pub fn new(pack: Pack, isa: Isa, threads: usize) -> Self {
        Self {
            #[cfg(feature = "lowpoly")]
            lowpoly_pack: if pack.is_lowpoly() { Ok(pack.clone()).into() } else { OnceLock::new() },
            #[cfg(feature = "builtin-polygen")]
            builtin_classes: OnceLock::new(),
            pack,
            isa,
            cache: OnceLock::new(),
            programs: Shelf::new(24),
            workspaces: Shelf::new(4 * threads + 8),
            #[cfg(feature = "gpu")]
            accelerator: None,
        }
    }

    /// The built-in one is loaded when it is first needed.
    #[cfg(feature = "lowpoly")]
    pub fn lowpoly_pack(&self) -> Result<&Pack> {
        #[cfg(feature = "builtin-polygen")]
        let pack = self.lowpoly_pack.get_or_init(Pack::builtin_lowpoly);
        #[cfg(not(feature = "builtin-polygen"))]
        let pack = self
            .lowpoly_pack
            .get()
            .ok_or(Error::InvalidOption("this build has no low-poly pack of its own; load one".into()))?;
        pack.as_ref().map_err(Error::clone)
    }

    /// Its classes. Whoever submits a job must not have to wait for the weights.
    #[cfg(feature = "lowpoly")]
    pub fn lowpoly_classes(&self) -> Result<&[crate::Class]> {
        #[cfg(feature = "builtin-polygen")]
        if self.lowpoly_pack.get().is_none() {
            let classes = self.builtin_classes.get_or_init(|| Pack::classes_in(propsmith_pack_polygen::PACK));
            return classes.as_deref().map_err(Error::clone);
        }
        self.lowpoly_pack().map(Pack::classes)
    }

    /// The pack that makes a request.
    pub fn pack_for(
        &self,
        #[allow(unused_variables, reason = "only one generator")] request: &Request,
    ) -> Result<&Pack> {
        #[cfg(feature = "lowpoly")]
        if let crate::request::Source::Lowpoly(_) = request.source {
            return self.lowpoly_pack();
        }
        Ok(&self.pack)
    }

    fn program(&self, recipe: Recipe) -> Result<Arc<Program>> {
        let pack = &self.pack;
        #[cfg(feature = "lowpoly")]
        let pack = if recipe.is_lowpoly() { self.lowpoly_pack()? } else { pack };
        let program = self.programs.take(recipe).map_or_else(|| recipe.record(pack).map(Arc::new), Ok)?;
        self.programs.put(recipe, program.clone());
        Ok(program)
    }

    fn is_worth_keeping(&self, recipe: Recipe) -> bool {
        self.program(recipe).is_ok_and(|program| program.bytes_per_item() <= LARGEST_KEPT)
    }

    pub fn take_workspace(&self, recipe: Recipe) -> Result<Workspace> {
        if let Some(workspace) = self.workspaces.take(recipe) {
            return Ok(workspace);
        }
        let program = self.program(recipe)?;
        // Each size of mesh has a face program of its own, and their large caches would pile up over a long run.
        #[cfg(feature = "lowpoly")]
        if let Some(other) =
            self.workspaces.take_any(|other| matches!((recipe, other), (Recipe::Faces { .. }, Recipe::Faces { .. })))
        {
            return Ok(other.refitted(program));
        }
        Ok(Workspace::new(program))
    }

    pub fn keep_workspace(&self, recipe: Recipe, workspace: Workspace) {
        if self.is_worth_keeping(recipe) {
            self.workspaces.put(recipe, workspace);
        }
    }
}

#[cfg(not(feature = "gpu"))]
impl Engine {
    pub fn on(self, backend: Backend) -> Result<Self> {
        if backend == Backend::Gpu { Err(Error::Gpu("this build lacks the `gpu` feature".into())) } else { Ok(self) }
    }

    pub fn adapter(&self) -> Option<&str> {
        None
    }
}

#[cfg(feature = "gpu")]
impl Engine {
    pub fn on(self, backend: Backend) -> Result<Self> {
        let gpu = match backend {
            Backend::Cpu => None,
            Backend::Auto => Gpu::open(false).ok(),
            Backend::Gpu => Some(Gpu::open(true)?),
        };
        Ok(gpu.into_iter().fold(self, |engine, gpu| engine.with_gpu(gpu, backend)))
    }

    pub fn with_gpu(self, gpu: Gpu, backend: Backend) -> Self {
        let (batches, optional) = (Shelf::new(4), backend == Backend::Auto);
        Self { accelerator: Some(Accelerator { gpu: gpu.into(), batches, optional, abandoned: false.into() }), ..self }
    }

    pub fn accelerator(&self) -> Option<&Accelerator> {
        self.accelerator.as_ref().filter(|accelerator| !accelerator.abandoned.load(Relaxed))
    }

    pub fn adapter(&self) -> Option<&str> {
        self.accelerator().map(|accelerator| accelerator.gpu.name())
    }

    /// A batch with room for `items`, or for as many as its memory allows.
    pub fn take_batch(&self, recipe: Recipe, items: usize) -> Result<Batch> {
        let Accelerator { gpu, batches, .. } = self.accelerator().ok_or(Error::Gpu("the device was lost".into()))?;
        let program = self.program(recipe)?;
        let wanted = items.next_power_of_two().min(Batch::limit(&program));
        let kept = batches.take(recipe).filter(|batch| batch.capacity() >= wanted);
        Ok(kept.map_or_else(|| Batch::new(gpu.clone(), program, wanted), Ok)?)
    }

    pub fn keep_batch(&self, recipe: Recipe, batch: Batch) {
        if let Some(accelerator) = self.accelerator().filter(|_| self.is_worth_keeping(recipe)) {
            accelerator.batches.put(recipe, batch);
        }
    }
}

#[cfg(feature = "gpu")]
impl Accelerator {
    /// After a failure: hands all work to the CPU from now on, if that is allowed.
    pub fn give_up(&self) -> bool {
        self.abandoned.store(self.optional, Relaxed);
        self.optional
    }
}

#[cfg(feature = "gpu")]
impl From<GpuError> for Error {
    fn from(error: GpuError) -> Self {
        Self::Gpu(error.to_string())
    }
}

//! A pack on a backend, with the threads that work for it.

use crate::engine::Engine;
use crate::finishing::Accepted;
use crate::meshing::{self, Meshed};
use crate::network::Recipe;
use crate::request::within;
use crate::{Error, Isa, Pack, Prop, Request, Result};
use propsmith_kernels::cpu::{Cpu, Pool};
use propsmith_kernels::noise::words;
use std::time::Instant;

/// A request is drawn at most this many times before the best draw is delivered, or an error.
const MAX_DRAWS: u32 = 6;
const MAX_THREADS: usize = 256;
/// No network draws noise from this stream.
const REDRAW_STREAM: u32 = u32::MAX;

/// Where the networks run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// The same bytes on every machine.
    #[default]
    Cpu,
    /// Any adapter, even a software one. Props match the CPU's closely, but not bit for bit.
    Gpu,
    /// A hardware GPU if there is one, and else the CPU.
    Auto,
}

/// How a context runs. Start from [`Options::default`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Options {
    backend: Backend,
    threads: usize,
    isa: Isa,
}

impl Default for Options {
    fn default() -> Self {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        Self { backend: Backend::default(), threads, isa: Isa::best() }
    }
}

impl Options {
    /// Picks the backend. The default is the CPU.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// How many threads the context starts, from 1 to 256. The default is one for each core.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Forces one of [`Isa::available`]. It changes the speed and never the result.
    pub fn isa(self, isa: Isa) -> Self {
        Self { isa, ..self }
    }
}

/// Generates props. Any number of threads may share one. Dropping it joins its own threads.
pub struct Context {
    engine: Engine,
    pool: Pool,
}

/// A request on its way to a prop.
struct Job<'a> {
    request: &'a Request,
    class_index: usize,
    recipe: Recipe,
    /// The most complete prop so far, with the share of its area in its largest part.
    best: Option<(f32, Result<Prop>)>,
    failure: Option<Error>,
}

impl Context {
    /// The built-in pack on the CPU.
    #[cfg(feature = "builtin-slide")]
    pub fn new() -> Result<Self> {
        Self::with_pack(Pack::builtin()?, Options::default())
    }

    /// Any pack, on any backend.
    pub fn with_pack(pack: Pack, Options { backend, threads, isa }: Options) -> Result<Self> {
        within("threads", threads, 1..=MAX_THREADS)?;
        let engine = Engine::new(pack, backend, Cpu { isa, threads })?;
        Ok(Self { engine, pool: Pool::new(threads).map_err(|cause| Error::Threads(cause.into()))? })
    }

    /// The pack that it generates from.
    pub fn pack(&self) -> &Pack {
        &self.engine.pack
    }

    /// The name of the GPU in use, or `None` on the CPU.
    pub fn adapter(&self) -> Option<&str> {
        self.engine.adapter()
    }

    /// Says whether a request names a class of the pack and has its options in range, without generating anything.
    pub fn check(&self, request: &Request) -> Result<()> {
        self.job(request).map(drop)
    }

    /// Generates one prop.
    pub fn generate(&self, request: &Request) -> Result<Prop> {
        self.generate_many(std::slice::from_ref(request)).swap_remove(0)
    }

    /// Generates many props faster than one by one. Each is the prop that [`Context::generate`] would give.
    pub fn generate_many(&self, requests: &[Request]) -> Vec<Result<Prop>> {
        self.pool.run(|| {
            let mut jobs: Vec<Result<Job>> = requests.iter().map(|request| self.job(request)).collect();
            for draw in 0..MAX_DRAWS {
                let mut pending: Vec<&mut Job> = jobs.iter_mut().flatten().filter(|job| job.is_pending()).collect();
                while let Some(recipe) = pending.first().map(|job| job.recipe) {
                    let mut alike: Vec<&mut Job> = pending.extract_if(.., |job| job.recipe == recipe).collect();
                    self.draw(recipe, &mut alike, draw);
                }
            }
            jobs.into_iter().map(|job| job?.finish()).collect()
        })
    }

    fn job<'a>(&self, request: &'a Request) -> Result<Job<'a>> {
        let class_index = self.pack().class_index(&request.class)?;
        request.check()?;
        let symmetric = self.pack().classes()[class_index].symmetric;
        let recipe = Recipe { symmetric, sampler: request.sampler, steps: request.step_count() };
        Ok(Job { request, class_index, recipe, best: None, failure: None })
    }

    fn draw(&self, recipe: Recipe, jobs: &mut [&mut Job], draw: u32) {
        let inputs: Vec<_> = jobs.iter().map(|job| Recipe::inputs(job.seed(draw), job.class_index)).collect();
        let drawn = self.engine.run(recipe, &inputs, |index, cpu, decoded| {
            let Job { request, class_index, .. } = *jobs[index];
            let Meshed { raw, wholeness } = meshing::mesh(cpu, decoded)?;
            let metres = request.size.unwrap_or(self.pack().classes()[class_index].metres);
            let started = Instant::now();
            let finished = Accepted::new(&raw)?.finish(request, metres);
            let prop = |finished| Prop::new(self.pack(), request, draw, finished, decoded, started.elapsed());
            Some((wholeness, finished.map(prop)))
        });
        match drawn {
            Ok(props) => {
                for (job, drawn) in jobs.iter_mut().zip(props) {
                    if drawn.as_ref().map(|(wholeness, _)| wholeness)
                        > job.best.as_ref().map(|(wholeness, _)| wholeness)
                    {
                        job.best = drawn;
                    }
                }
            }
            Err(error) => jobs.iter_mut().for_each(|job| job.failure = Some(error.clone())),
        }
    }
}

impl Job<'_> {
    fn is_pending(&self) -> bool {
        self.failure.is_none() && self.best.as_ref().is_none_or(|(wholeness, _)| *wholeness < meshing::ONE_PIECE)
    }

    fn seed(&self, draw: u32) -> u64 {
        let [low, high, ..] = words(self.request.seed, REDRAW_STREAM, draw);
        if draw == 0 { self.request.seed } else { u64::from(high) << 32 | u64::from(low) }
    }

    fn finish(self) -> Result<Prop> {
        let Request { ref class, seed, .. } = *self.request;
        match (self.failure, self.best) {
            (Some(failure), _) => Err(failure),
            (None, Some((_, prop))) => prop,
            (None, None) => Err(Error::NoSoundDraw { class: class.clone(), seed }),
        }
    }
}

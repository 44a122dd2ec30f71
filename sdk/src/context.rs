//! A pack on a backend, with the threads that work for it.

use crate::engine::Engine;
use crate::jobs::Scheduler;
use crate::request::within;
use crate::{Cache, Error, Isa, Job, Pack, Prop, Request, Result};
use propsmith_kernels::cpu::Pool;
use std::sync::Arc;
use std::time::Duration;

const MAX_THREADS: usize = 256;
const MAX_QUEUE: usize = 1 << 20;

/// Where the networks run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// The same bytes on every machine.
    #[default]
    Cpu,
    /// Any adapter, even a software one. Props match the CPU's closely, but not bit for bit.
    Gpu,
    /// A hardware GPU if there is one, and else the CPU. If the GPU fails, the CPU finishes its jobs and takes over.
    Auto,
}

/// How a context runs. Start from [`Options::default`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Options {
    backend: Backend,
    threads: usize,
    queue: usize,
    isa: Isa,
}

impl Default for Options {
    fn default() -> Self {
        let threads = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        Self { backend: Backend::default(), threads, queue: 4096, isa: Isa::best() }
    }
}

impl Options {
    /// Picks the backend. The default is the CPU.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// How many threads the context starts, up to 256. The default is one for each core. With none, work is done in
    /// [`Context::pump`] and in calls that wait.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The most unfinished jobs that [`Context::submit`] allows, from 1 to 1,048,576. The default is 4,096.
    pub fn queue(self, queue: usize) -> Self {
        Self { queue, ..self }
    }

    /// Forces one of [`Isa::available`]. It changes the speed and never the result.
    pub fn isa(self, isa: Isa) -> Self {
        Self { isa, ..self }
    }
}

/// Makes props. Any number of threads may share one. Dropping it cancels its jobs and joins its threads.
pub struct Context {
    scheduler: Arc<Scheduler>,
    pool: Option<Pool>,
    queue: usize,
}

impl Context {
    /// The built-in pack on the CPU.
    #[cfg(feature = "builtin-slide")]
    pub fn new() -> Result<Self> {
        Self::with_pack(Pack::builtin()?, Options::default())
    }

    /// Any pack, on any backend.
    pub fn with_pack(pack: Pack, options: Options) -> Result<Self> {
        Self::start(pack, options, |engine| engine.on(options.backend))
    }

    /// Works on the host's own device, which must have WebGPU's default limits. Losing it is an error unless the
    /// backend in `options` is [`Backend::Auto`].
    #[cfg(feature = "gpu")]
    pub fn with_device(
        pack: Pack,
        options: Options,
        device: crate::wgpu::Device,
        queue: crate::wgpu::Queue,
    ) -> Result<Self> {
        Self::start(pack, options, |engine| {
            Ok(engine.with_gpu(propsmith_kernels::gpu::Gpu::on(device, queue), options.backend))
        })
    }

    fn start(
        pack: Pack,
        Options { threads, queue, isa, .. }: Options,
        open: impl FnOnce(Engine) -> Result<Engine>,
    ) -> Result<Self> {
        within("threads", threads, 0..=MAX_THREADS)?;
        within("queue", queue, 1..=MAX_QUEUE)?;
        let scheduler = Scheduler::new(open(Engine::new(pack, isa, threads))?, threads);
        let pool =
            (threads > 0).then(|| Pool::new(threads)).transpose().map_err(|cause| Error::Threads(cause.into()))?;
        Ok(Self { scheduler, pool, queue })
    }

    /// Keeps finished props on disk, and answers equal requests from there. A context keeps its first cache.
    #[must_use]
    pub fn with_cache(self, cache: Cache) -> Self {
        self.scheduler.engine.cache.get_or_init(|| cache);
        self
    }

    /// Makes low-poly props from this pack instead of the built-in one. Call it before the first of them.
    #[cfg(feature = "lowpoly")]
    pub fn use_lowpoly_pack(&self, pack: Pack) -> Result<()> {
        pack.expect_lowpoly(true)?;
        let too_late = |_| Error::InvalidOption("the context has a low-poly pack already".into());
        self.scheduler.engine.lowpoly_pack.set(Ok(pack)).map_err(too_late)
    }

    /// The pack that it makes low-poly props from. This loads the built-in one, if no job has yet.
    #[cfg(feature = "lowpoly")]
    pub fn lowpoly_pack(&self) -> Result<&Pack> {
        self.scheduler.engine.lowpoly_pack()
    }

    /// The pack that it was opened with.
    pub fn pack(&self) -> &Pack {
        &self.scheduler.engine.pack
    }

    /// The name of the GPU in use, or `None` on the CPU.
    pub fn adapter(&self) -> Option<&str> {
        self.scheduler.engine.adapter()
    }

    /// Says whether a request suits the pack and has its options in range, without making anything.
    pub fn check(&self, request: &Request) -> Result<()> {
        request.check(&self.scheduler.engine)
    }

    /// Makes one prop, and blocks until it is done.
    pub fn generate(&self, request: &Request) -> Result<Prop> {
        self.enqueue(request, 0, usize::MAX)?.wait()
    }

    /// Makes many props faster than one by one. Each is the prop that [`Context::generate`] would give.
    pub fn generate_many(&self, requests: &[Request]) -> Vec<Result<Prop>> {
        let jobs: Vec<_> = requests.iter().map(|request| self.enqueue(request, 0, usize::MAX)).collect();
        jobs.into_iter().map(|job| job?.wait()).collect()
    }

    /// Starts a prop in the background, and never blocks. Higher priorities run first; blocking calls have priority 0.
    /// A request that [`Context::check`] refuses is an error here, and so is a full queue.
    pub fn submit(&self, request: &Request, priority: i32) -> Result<Job> {
        self.enqueue(request, priority, self.queue)
    }

    fn enqueue(&self, request: &Request, priority: i32, capacity: usize) -> Result<Job> {
        self.check(request)?;
        self.scheduler.submit(self.pool.as_ref(), request.clone(), priority, capacity)
    }

    /// In a context without threads, works on this thread for about `budget`. Returns [`Context::pending`].
    pub fn pump(&self, budget: Duration) -> usize {
        if self.pool.is_none() {
            self.scheduler.pump(budget);
        }
        self.pending()
    }

    /// How many jobs are queued or at work. A cancelled one counts until its work has stopped.
    pub fn pending(&self) -> usize {
        self.scheduler.pending()
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.scheduler.close();
        self.pool = None;
        self.scheduler.cancel_all();
    }
}

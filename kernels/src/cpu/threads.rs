//! The threads that kernels run on.

use super::{Isa, with_default_float_mode};
use std::sync::Mutex;
use std::thread::JoinHandle;

/// How a kernel may use the processor.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    /// The instruction set.
    pub isa: Isa,
    /// How many threads of the current pool may share one kernel.
    pub threads: usize,
}

impl Cpu {
    /// The fewest multiply-adds that are worth handing to another thread.
    const WORK_PER_THREAD: usize = 200_000;

    /// Divides `output`, which takes `work` multiply-adds, at multiples of `unit`. `kernel` gets each part's offset.
    pub fn divide<T: Send>(self, output: &mut [T], unit: usize, work: usize, kernel: impl Fn(usize, &mut [T]) + Sync) {
        let parts = self.threads.min(work / Self::WORK_PER_THREAD);
        if parts <= 1 || output.len() <= unit {
            return kernel(0, output);
        }
        // Long jobs are cut finer, because their parts differ in cost.
        let parts = if work > 64 * Self::WORK_PER_THREAD { 8 * parts } else { parts };
        let length = output.len().div_ceil(unit).div_ceil(parts) * unit;
        let (count, parts) = (output.len().div_ceil(length), Mutex::new(output.chunks_mut(length).enumerate()));
        spread(count, &|| {
            let next = parts.lock().expect("no kernel runs under the lock").next();
            next.into_iter().for_each(|(part, output)| kernel(part * length, output));
        });
    }

    /// The values of a function from 0 to `count`, where each takes as long as `work` multiply-adds.
    pub fn map<T: Clone + Default + Send>(
        self,
        count: usize,
        work: usize,
        value: impl Fn(usize) -> T + Sync,
    ) -> Vec<T> {
        let mut values = vec![T::default(); count];
        self.divide(&mut values, 64, count * work, |start, part| {
            (start..).zip(part).for_each(|(index, place)| *place = value(index));
        });
        values
    }
}

/// Not generic, because a copy of rayon's machinery for each kernel would swell the library.
fn spread(times: usize, work: &(dyn Fn() + Sync)) {
    if times == 1 {
        return work();
    }
    rayon::join(|| spread(times / 2, work), || spread(times - times / 2, work));
}

/// Threads with the default floating-point mode, whatever the host's is. Dropping the pool joins them.
pub struct Pool {
    pool: Option<rayon::ThreadPool>,
    threads: Vec<JoinHandle<()>>,
}

impl Pool {
    /// Starts the threads.
    pub fn new(count: usize) -> std::io::Result<Self> {
        let mut threads = Vec::new();
        let spawn = |thread: rayon::ThreadBuilder| {
            let builder = std::thread::Builder::new().name(format!("propsmith-{}", thread.index()));
            threads.push(builder.spawn(move || {
                with_default_float_mode(|| thread.run());
            })?);
            Ok(())
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).spawn_handler(spawn).build();
        Ok(Self { pool: Some(pool.map_err(std::io::Error::other)?), threads })
    }

    /// Starts `work` on the pool. It may start more with `rayon::spawn`; dropping the pool waits for all of it.
    pub fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        self.pool.as_ref().expect("only drop takes the pool").spawn(work);
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.pool = None;
        for thread in self.threads.drain(..) {
            // rayon aborts on a panic that escapes a job, so a thread cannot end in one.
            let _ = thread.join();
        }
    }
}

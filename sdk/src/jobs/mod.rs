//! Requests in the background.
//!
//! The work of a job is an `async` function that [`pause`]s every millisecond or so. That is what lets a job be
//! cancelled, overtaken or pumped in slices; no async runtime is involved.

mod cache;
mod pause;
#[cfg(feature = "gpu")]
mod round;
mod scheduler;
mod worker;

pub use cache::Cache;
pub(crate) use pause::{complete, pause};
pub(crate) use scheduler::Scheduler;
pub(crate) use worker::Worker;

use crate::{Error, Prop, Result};
use crossbeam_channel::{Receiver, Sender};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::time::{Duration, Instant};

/// Where a job stands. The last three are final.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It has not started.
    Queued,
    /// It has started.
    Running,
    /// Its prop is ready.
    Done,
    /// It ended in an error.
    Failed,
    /// It was cancelled, or its context was dropped.
    Cancelled,
}

/// A submitted request. Dropping it cancels it. Its result outlives the context.
#[must_use = "dropping a job cancels it"]
pub struct Job {
    ticket: Arc<Ticket>,
    scheduler: Weak<Scheduler>,
    /// Nothing is ever sent: the channel closes when the result is in, which wakes every waiter.
    ended: Receiver<()>,
}

/// What a job's owner, its work and the scheduler share.
struct Ticket {
    id: u64,
    priority: AtomicI32,
    started: AtomicBool,
    /// In thousandths.
    progress: AtomicU32,
    /// How many threads may share one of its kernels just now.
    threads: AtomicUsize,
    result: OnceLock<Result<Prop>>,
    end: Mutex<Option<Sender<()>>>,
    #[cfg(feature = "gpu")]
    mailbox: Mutex<round::Mailbox>,
}

impl Ticket {
    fn new(id: u64, priority: i32) -> (Arc<Self>, Receiver<()>) {
        let (end, ended) = crossbeam_channel::bounded(0);
        let ticket = Self {
            id,
            priority: priority.into(),
            started: false.into(),
            progress: 0.into(),
            threads: 1.into(),
            result: OnceLock::new(),
            end: Some(end).into(),
            #[cfg(feature = "gpu")]
            mailbox: Mutex::default(),
        };
        (ticket.into(), ended)
    }

    /// The first result stands.
    fn end(&self, result: Result<Prop>) {
        self.result.get_or_init(|| result);
        lock(&self.end).take();
    }

    fn has_ended(&self) -> bool {
        self.result.get().is_some()
    }
}

/// No lock is held across anything that leaves its data half changed, so a panic elsewhere spoils nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job {
    /// Where it stands.
    pub fn status(&self) -> Status {
        match self.ticket.result.get() {
            Some(Ok(_)) => Status::Done,
            Some(Err(Error::Cancelled)) => Status::Cancelled,
            Some(Err(_)) => Status::Failed,
            None if self.ticket.started.load(Relaxed) => Status::Running,
            None => Status::Queued,
        }
    }

    /// From 0 to 1. It never falls, and is 1 only once the job has ended.
    pub fn progress(&self) -> f32 {
        if self.ticket.has_ended() { 1.0 } else { self.ticket.progress.load(Relaxed).min(999) as f32 / 1000.0 }
    }

    /// The result, if the job has ended. It never blocks, and may be asked again.
    pub fn poll(&self) -> Option<Result<Prop>> {
        self.ticket.result.get().cloned()
    }

    /// Blocks until the job has ended. In a context without threads, the caller's thread does the work.
    pub fn wait(&self) -> Result<Prop> {
        loop {
            if let Some(result) = self.wait_for(Duration::from_secs(3600)) {
                return result;
            }
        }
    }

    /// As [`Job::wait`], but gives up after `timeout`. The job goes on.
    pub fn wait_for(&self, timeout: Duration) -> Option<Result<Prop>> {
        let started = Instant::now();
        while !self.ticket.has_ended() {
            let nap = match self.scheduler.upgrade().filter(|scheduler| scheduler.is_pumped()) {
                Some(scheduler) if scheduler.pump(Duration::ZERO) => Duration::ZERO,
                // Another caller, or the GPU, has the work.
                Some(_) => Duration::from_micros(200),
                None => timeout,
            };
            let Some(left) = timeout.checked_sub(started.elapsed()) else { break };
            let _ = self.ended.recv_timeout(nap.min(left));
        }
        self.poll()
    }

    /// Ends the job with [`Error::Cancelled`] at once, unless it has ended. Its work stops at the next pause.
    pub fn cancel(&self) {
        if !self.ticket.has_ended() {
            self.ticket.end(Err(Error::Cancelled));
            self.scheduler.upgrade().inspect(|scheduler| scheduler.forget(&self.ticket));
        }
    }

    /// Higher priorities run first, and overtake running jobs. Equal ones run in the order of submission.
    pub fn set_priority(&self, priority: i32) {
        self.scheduler.upgrade().inspect(|scheduler| scheduler.reprioritise(&self.ticket, priority));
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl std::fmt::Debug for Job {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Job").field(&self.ticket.id).field(&self.status()).finish()
    }
}

//! Decides which job gets the next slice of time.

#[cfg(feature = "gpu")]
use super::round::{self, Round};
use super::{Job, Ticket, Worker, lock};
use crate::engine::Engine;
use crate::{Error, Prop, Request, Result};
use propsmith_kernels::cpu::{Pool, with_default_float_mode};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

/// How long a job runs before the scheduler looks for a more urgent one.
const SLICE: Duration = Duration::from_millis(2);
/// The most jobs that have started at once on the GPU, where they batch. Each holds megabytes.
const GPU_STARTS: usize = 32;

pub(super) struct Task {
    pub ticket: Arc<Ticket>,
    work: Pin<Box<dyn Future<Output = Result<Prop>> + Send>>,
}

/// The most urgent sorts first.
type Rank = (Reverse<i32>, u64);

fn rank(ticket: &Ticket) -> Rank {
    (Reverse(ticket.priority.load(Relaxed)), ticket.id)
}

/// Each live job is in one of the maps, in the round, or with a thread.
#[derive(Default)]
struct State {
    fresh: BTreeMap<Rank, Task>,
    paused: BTreeMap<Rank, Task>,
    /// Waiting for the GPU.
    parked: BTreeMap<Rank, Task>,
    #[cfg(feature = "gpu")]
    round: Option<Round>,
    /// Whether a round is under way, here or with a thread.
    #[cfg(feature = "gpu")]
    in_round: bool,
    live: usize,
    /// Pool tasks that are taking turns, or about to.
    drivers: usize,
    submitted: u64,
    closed: bool,
}

enum Turn {
    Job(Task),
    #[cfg(feature = "gpu")]
    Round(Round),
}

pub struct Scheduler {
    pub engine: Arc<Engine>,
    /// 0 if the host pumps.
    threads: usize,
    state: Mutex<State>,
}

impl Scheduler {
    pub fn new(engine: Engine, threads: usize) -> Arc<Self> {
        Arc::new(Self { engine: engine.into(), threads, state: Mutex::default() })
    }

    pub fn is_pumped(&self) -> bool {
        self.threads == 0
    }

    pub fn pending(&self) -> usize {
        lock(&self.state).live
    }

    /// Refuses the request if `capacity` jobs are live.
    pub fn submit(
        self: &Arc<Self>,
        pool: Option<&Pool>,
        request: Request,
        priority: i32,
        capacity: usize,
    ) -> Result<Job> {
        let mut state = lock(&self.state);
        if state.live >= capacity {
            return Err(Error::QueueFull { capacity });
        }
        let (ticket, ended) = Ticket::new(state.submitted, priority);
        let worker = Worker { engine: self.engine.clone(), ticket: ticket.clone() };
        // The inner box keeps a queued job small until it starts.
        let work = Box::pin(async move { Box::pin(super::cache::fetch_or_make(&worker, &request)).await });
        state.fresh.insert(rank(&ticket), Task { ticket: ticket.clone(), work });
        (state.submitted, state.live) = (state.submitted + 1, state.live + 1);
        if let Some(pool) = pool.filter(|_| state.drivers < self.threads) {
            state.drivers += 1;
            let scheduler = self.clone();
            pool.spawn(|| scheduler.drive());
        }
        Ok(Job { ticket, scheduler: Arc::downgrade(self), ended })
    }

    /// One turn on the pool. A driver does not loop: a thread that waits inside a kernel may pick it up, and must get
    /// back to that kernel soon.
    fn drive(self: Arc<Self>) {
        let mut state = lock(&self.state);
        let Some(turn) = self.next(&mut state) else { return state.drivers -= 1 };
        drop(state);
        self.take(turn, SLICE);
        let mut state = lock(&self.state);
        let helpers = (self.threads - state.drivers).min((state.paused.len() + state.fresh.len()).saturating_sub(1));
        state.drivers += helpers;
        drop(state);
        for scheduler in std::iter::repeat_n(self, 1 + helpers) {
            rayon::spawn(|| scheduler.drive());
        }
    }

    /// Works on the caller's thread until `budget` is spent, or a little over. Returns whether there was work to do.
    pub fn pump(&self, budget: Duration) -> bool {
        let started = Instant::now();
        with_default_float_mode(|| {
            loop {
                let Some(turn) = self.next(&mut lock(&self.state)) else { return false };
                let busy = self.take(turn, budget.saturating_sub(started.elapsed()).min(SLICE));
                if !busy || started.elapsed() >= budget {
                    return busy;
                }
            }
        })
    }

    fn next(&self, state: &mut State) -> Option<Turn> {
        if state.closed {
            return None;
        }
        let starts = if self.engine.adapter().is_some() { GPU_STARTS.max(self.threads) } else { 2 * self.threads + 2 };
        let fresh = state.fresh.keys().next().filter(|_| state.live - state.fresh.len() < starts);
        let best = fresh.into_iter().chain(state.paused.keys().next()).min().copied();
        #[cfg(feature = "gpu")]
        if let Some(round) = state.take_round(best) {
            return Some(Turn::Round(round));
        }
        let task = best.and_then(|best| state.paused.remove(&best).or_else(|| state.fresh.remove(&best)))?;
        task.ticket.started.store(true, Relaxed);
        // Whole props divide among threads better than single kernels do.
        task.ticket.threads.store((self.threads / state.live).max(1), Relaxed);
        Some(Turn::Job(task))
    }

    /// Returns false if the turn only found the GPU still at work.
    fn take(&self, turn: Turn, slice: Duration) -> bool {
        match turn {
            Turn::Job(mut task) => {
                let result = catch_unwind(AssertUnwindSafe(|| task.resume(slice)))
                    .unwrap_or_else(|panic| Some(Err(Error::from_panic(&*panic))));
                // Under the lock, so that whoever sees the result also finds its place in the queue free.
                let mut state = lock(&self.state);
                result.into_iter().for_each(|result| task.ticket.end(result));
                let ended = state.put_back(task);
                drop(state);
                drop(ended);
                true
            }
            #[cfg(feature = "gpu")]
            Turn::Round(mut round) => {
                let busy = round.advance(&self.engine, if self.is_pumped() { Duration::ZERO } else { slice });
                let mut state = lock(&self.state);
                if busy.is_some() && round.tasks.iter().any(|task| !task.ticket.has_ended()) {
                    state.round = Some(round);
                } else {
                    state.in_round = false;
                    round.tasks.into_iter().for_each(|task| drop(state.put_back(task)));
                }
                busy != Some(false)
            }
        }
    }

    /// Drops a job that has ended, unless a thread or the GPU has it; then that drops it.
    pub(super) fn forget(&self, ticket: &Ticket) {
        let mut state = lock(&self.state);
        let task = state.queues().into_iter().find_map(|queue| queue.remove(&rank(ticket)));
        state.live -= usize::from(task.is_some());
        drop(state);
    }

    pub(super) fn reprioritise(&self, ticket: &Ticket, priority: i32) {
        let mut state = lock(&self.state);
        let before = rank(ticket);
        ticket.priority.store(priority, Relaxed);
        for queue in state.queues() {
            if let Some(task) = queue.remove(&before) {
                queue.insert(rank(ticket), task);
            }
        }
    }

    /// Gives no more turns.
    pub fn close(&self) {
        lock(&self.state).closed = true;
    }

    /// Cancels every job. The threads must have ended.
    pub fn cancel_all(&self) {
        let state = &mut *lock(&self.state);
        state.queues().into_iter().for_each(BTreeMap::clear);
        #[cfg(feature = "gpu")]
        drop(state.round.take());
    }
}

impl State {
    fn queues(&mut self) -> [&mut BTreeMap<Rank, Task>; 3] {
        [&mut self.fresh, &mut self.paused, &mut self.parked]
    }

    /// Hands the task back if it has ended.
    fn put_back(&mut self, task: Task) -> Option<Task> {
        if task.ticket.has_ended() {
            self.live -= 1;
            return Some(task);
        }
        if task.is_parked() { &mut self.parked } else { &mut self.paused }.insert(rank(&task.ticket), task);
        None
    }

    /// The round, unless a job at least as urgent can run: that job may yet join it.
    #[cfg(feature = "gpu")]
    fn take_round(&mut self, rival: Option<Rank>) -> Option<Round> {
        let members = self.round.iter().flat_map(|round| &round.tasks).map(|task| rank(&task.ticket));
        let urgency = members.chain(self.parked.keys().next().copied()).min()?;
        if rival.is_some_and(|rival| rival.0 <= urgency.0) {
            return None;
        }
        if std::mem::replace(&mut self.in_round, true) {
            return self.round.take();
        }
        let recipe =
            self.parked.values().find_map(|task| round::ordered(&task.ticket)).expect("parked jobs have ordered");
        let alike = self.parked.extract_if(.., |_, task| round::ordered(&task.ticket) == Some(recipe));
        Some(Round::new(recipe, alike.map(|(_, task)| task).collect()))
    }
}

impl Task {
    fn is_parked(&self) -> bool {
        #[cfg(feature = "gpu")]
        return round::ordered(&self.ticket).is_some();
        #[cfg(not(feature = "gpu"))]
        false
    }

    fn resume(&mut self, slice: Duration) -> Option<Result<Prop>> {
        let started = Instant::now();
        loop {
            match self.work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(result) => return Some(result),
                Poll::Pending if self.ticket.has_ended() || self.is_parked() || started.elapsed() >= slice => {
                    return None;
                }
                Poll::Pending => {}
            }
        }
    }
}

/// However a task goes, nobody is left waiting for it.
impl Drop for Task {
    fn drop(&mut self) {
        self.ticket.end(Err(Error::Cancelled));
    }
}

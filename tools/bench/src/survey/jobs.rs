//! How quickly jobs give way, and whether the queue holds up.

use crate::{heading, megabytes, milliseconds, quantile};
use anyhow::{Result, ensure};
use propsmith::{Context, Error, Options, Request};
use propsmith_kernels::noise::Random;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

const SUBMITTERS: u64 = 8;
/// Jobs that each submitter keeps in flight.
const WINDOW: usize = 4;

#[derive(clap::Args)]
pub struct Jobs {
    /// Instead, submit this many jobs from eight threads, and cancel at random
    #[arg(long)]
    soak: Option<u64>,
    /// The share of those that is cancelled
    #[arg(long, default_value_t = 0.5)]
    cancelled: f32,
}

impl Jobs {
    pub fn run(&self, context: Context, classes: &[String]) -> Result<()> {
        let requests: Vec<Request> = classes.iter().flat_map(|class| crate::seeds::requests(class, 4)).collect();
        if let Some(jobs) = self.soak {
            return self.soak(&context, &requests, jobs);
        }
        let (mut random, mut whole, mut cancels) = (Random::new(0, 0), Vec::new(), Vec::new());
        for request in &requests {
            whole.push(milliseconds(|| context.generate(request)).1);
            for _ in 0..4 {
                let job = context.submit(request, 0)?;
                if job.wait_for(Duration::from_secs_f32(random.range(0.0, whole[whole.len() - 1] / 1000.0))).is_none() {
                    let stop = || {
                        job.cancel();
                        while context.pending() > 0 {
                            std::thread::sleep(Duration::from_micros(20));
                        }
                    };
                    cancels.push(milliseconds(stop).1);
                }
            }
        }
        let pumped = Context::with_pack(context.pack().clone(), Options::default().threads(0))?;
        let _jobs = requests.iter().map(|request| pumped.submit(request, 0)).collect::<Result<Vec<_>, _>>()?;
        let frames = std::iter::repeat_with(|| milliseconds(|| pumped.pump(Duration::from_millis(4))));
        let frames: Vec<f32> = frames.take_while(|(pending, _)| *pending > 0).map(|(_, time)| time).collect();
        heading(&["Milliseconds", "Median", "90%", "99%", "Longest"]);
        for (name, times) in [
            ("One prop", whole),
            ("From a cancel until the work has stopped", cancels),
            ("A pump with a budget of 4 ms", frames),
        ] {
            println!(
                "| {name} | {} |",
                [0.5, 0.9, 0.99, 1.0].map(|share| format!("{:.1}", quantile(&times, share))).join(" | ")
            );
        }
        Ok(())
    }

    fn soak(&self, context: &Context, requests: &[Request], jobs: u64) -> Result<()> {
        let expected = context.generate_many(requests).into_iter().collect::<Result<Vec<_>, _>>()?;
        let (delivered, ended) = (AtomicUsize::new(0), AtomicUsize::new(0));
        heading(&["Jobs ended", "Delivered", "Resident MB"]);
        let submitter = |stream: u64| -> Result<()> {
            let mut random = Random::new(stream, 0);
            for _ in 0..(jobs / SUBMITTERS).div_ceil(WINDOW as u64) {
                let picks = [(); WINDOW]
                    .map(|()| (random.below(requests.len()), random.below(3) as i32, random.chance(self.cancelled)));
                let window = picks
                    .iter()
                    .map(|&(at, priority, _)| context.submit(&requests[at], priority))
                    .collect::<Result<Vec<_>, _>>()?;
                for (job, _) in window.iter().zip(picks).filter(|(_, pick)| pick.2) {
                    job.wait_for(Duration::from_secs_f32(random.range(0.0, 0.04)));
                    job.cancel();
                }
                for (job, (at, _, was_cancelled)) in window.iter().zip(picks) {
                    match job.wait() {
                        Err(Error::Cancelled) if was_cancelled => {}
                        prop => {
                            ensure!(prop?.model() == expected[at].model(), "a job gave another prop");
                            delivered.fetch_add(1, Relaxed);
                        }
                    }
                    let count = 1 + ended.fetch_add(1, Relaxed);
                    if count.is_multiple_of((jobs as usize / 5).max(1)) {
                        println!("| {count} | {} | {:.0} |", delivered.load(Relaxed), megabytes("VmRSS")?);
                    }
                }
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..SUBMITTERS).map(|stream| scope.spawn(move || submitter(stream))).collect();
            threads.into_iter().try_for_each(|thread| thread.join().expect("a submitter does not panic"))
        })
    }
}

//! Background jobs. A pumped context does nothing unasked, so these tests need no clock.

use crate::{context_with, generate};
use propsmith::{Context, Error, Job, Options, Request, Sampler, Status};
use propsmith_kernels::noise::Random;
use std::time::Duration;

fn slow() -> Request {
    Request::new("tree").sampler(Sampler::Ancestral)
}

#[test]
fn pumping_gives_the_same_prop_in_many_slices_with_rising_progress() {
    let (pumped, request) = (context_with(Options::default().threads(0)), Request::new("chair").seed(7));
    let job = pumped.submit(&request, 0).unwrap();
    assert!(job.status() == Status::Queued && job.poll().is_none());
    let mut progress = vec![job.progress()];
    while pumped.pump(Duration::ZERO) > 0 {
        assert_eq!(job.status(), Status::Running);
        progress.push(job.progress());
    }
    assert!(progress.len() > 20 && progress.is_sorted() && (0.5..1.0).contains(progress.last().unwrap()));
    drop(pumped);
    assert_eq!((job.status(), job.progress()), (Status::Done, 1.0));
    assert!(job.wait().unwrap().to_glb() == generate(&Context::new().unwrap(), request).to_glb());
}

#[test]
fn a_higher_priority_overtakes_a_running_job() {
    let context = context_with(Options::default().threads(0));
    let running = context.submit(&slow(), 0).unwrap();
    context.pump(Duration::ZERO);
    let [last, raised, high] = [-1, -2, 1].map(|priority| context.submit(&Request::new("vase"), priority).unwrap());
    raised.set_priority(2);
    raised.wait().unwrap();
    assert_eq!([&high, &running, &last].map(Job::status), [Status::Queued, Status::Running, Status::Queued]);
}

#[test]
fn the_queue_is_bounded_and_a_cancelled_or_dropped_job_frees_its_place() {
    let context = context_with(Options::default().threads(0).queue(2));
    let [cancelled, dropped] = [(); 2].map(|()| context.submit(&slow(), 0).unwrap());
    assert!(matches!(context.submit(&slow(), 0), Err(Error::QueueFull { capacity: 2 })));
    context.pump(Duration::ZERO);
    cancelled.cancel();
    drop(dropped);
    assert!(context.pending() == 0 && matches!(cancelled.wait(), Err(Error::Cancelled)));
    let failing = context.submit(&Request::new("chair").triangles(12), 0).unwrap();
    assert!(failing.wait().is_err() && failing.status() == Status::Failed);
}

#[test]
fn dropping_a_context_cancels_its_jobs_and_wakes_their_waiters() {
    for threads in [0, 1, 3] {
        let context = context_with(Options::default().threads(threads));
        let jobs: Vec<Job> = (0..200).map(|_| context.submit(&slow(), 0).unwrap()).collect();
        std::thread::scope(|scope| {
            let waiter = scope.spawn(|| jobs[199].wait());
            jobs[0].wait_for(Duration::from_millis(10));
            drop(context);
            assert!(matches!(waiter.join().unwrap(), Err(Error::Cancelled)));
        });
        assert!(jobs[10..].iter().all(|job| job.status() == Status::Cancelled));
    }
}

#[test]
fn random_cancels_from_many_threads_lose_no_result() {
    for threads in [0, 3] {
        let context = context_with(Options::default().threads(threads));
        let requests = ["vase", "lamp"].map(|class| Request::new(class).steps(4));
        let expected = requests.clone().map(|request| generate(&context, request));
        let submitter = |mut random: Random| {
            for _ in 0..5 {
                let (which, cancel) = (random.below(2), random.chance(0.6));
                let job = context.submit(&requests[which], random.below(3) as i32).unwrap();
                if cancel {
                    job.wait_for(Duration::from_millis(random.below(60) as u64));
                    job.cancel();
                }
                match job.wait() {
                    Err(Error::Cancelled) => assert!(cancel),
                    prop => assert!(prop.unwrap().model() == expected[which].model()),
                }
            }
        };
        std::thread::scope(|scope| (0..8).for_each(|seed| drop(scope.spawn(move || submitter(Random::new(seed, 0))))));
    }
}

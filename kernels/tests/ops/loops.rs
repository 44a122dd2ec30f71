use crate::harness::Fill::{Real, Whole};
use crate::harness::check;
use propsmith_kernels::gpu::{Batch, Gpu};
use propsmith_kernels::noise::gaussian;
use propsmith_kernels::{Branch, Builder};

const ANY_WORD: usize = u32::MAX as usize;

fn seed_of(words: &[f64]) -> u64 {
    words[0] as u64 | (words[1] as u64) << 32
}

#[test]
fn noise_is_keyed_by_seed_stream_and_element() {
    let reference = |words: &[f64]| (0..3 * 67).map(|element| gaussian(seed_of(words), 9, element).into()).collect();
    check([(1, 2, Whole(ANY_WORD))], 2e-3, |b, [seed]| b.noise(seed, 9, 3, 67), |[seed]| reference(&seed[0]));
}

#[test]
fn noise_is_standard_normal_and_unrelated_between_neighbouring_keys() {
    let count = 100_000;
    let mean = |value: &dyn Fn(u32) -> f32| (0..count).map(|at| f64::from(value(at))).sum::<f64>() / f64::from(count);
    assert!(mean(&|at| gaussian(0, 0, at)).abs() < 0.012);
    assert!((mean(&|at| gaussian(at.into(), 0, 0).powi(2)) - 1.0).abs() < 0.02);
    assert!((mean(&|at| gaussian(5, at, 1).powi(4)) - 3.0).abs() < 0.12);
    for (seed, stream, element) in [(1, 0, 0), (1 << 32, 0, 0), (0, 1, 0), (0, 0, 1)] {
        assert!(mean(&|at| gaussian(0, 0, at) * gaussian(seed, stream, at + element)).abs() < 0.012);
    }
}

#[test]
fn a_loop_carries_its_state_and_counts_its_turns() {
    for turns in [1, 5] {
        check(
            [(3, 23, Real), (3, 23, Real), (turns, 4, Real), (1, 2, Whole(ANY_WORD))],
            2e-3,
            |b, [start, fixed, table, seed]| {
                let zero = b.zero(3, 23)?;
                let open = b.begin_loop([start, zero])?;
                let [current, previous] = open.state;
                let doubled = b.combine(fixed, fixed, [1.0; 2])?;
                let next = b.mix([current, previous, doubled], table, open.turn, seed, 40)?;
                let halved = b.combine(current, current, [0.25; 2])?;
                Ok(b.end_loop(open, [next, halved], turns)?[0])
            },
            |[start, fixed, table, seed]| {
                let run = |(element, (start, fixed)): (u32, (f64, f64))| {
                    let turn = |(current, previous): (f64, f64), (turn, weights): (u32, &Vec<f64>)| {
                        let noise = f64::from(gaussian(seed_of(&seed[0]), 40 + turn, element));
                        (crate::harness::dot(weights, &[current, previous, 2.0 * fixed, noise]), current / 2.0)
                    };
                    (0..).zip(&table).fold((start, 0.0), turn).0
                };
                (0..).zip(start.concat().into_iter().zip(fixed.concat())).map(run).collect()
            },
        );
    }
}

#[test]
fn branches_keep_their_own_memory() {
    check(
        [(3, 23, Real)],
        1e-5,
        |b, [start]| {
            let open = b.begin_loop([start])?;
            let shared = b.combine(open.state[0], start, [0.5; 2])?;
            let mut chain = |branch, factor: f32| {
                b.enter(branch);
                (0..4).try_fold(shared, |value, _| b.combine(value, shared, [factor, 0.25]))
            };
            let (first, second) = (chain(Branch::First, 0.5)?, chain(Branch::Second, -0.75)?);
            assert!(b.combine(first, second, [1.0; 2]).is_err());
            b.enter(Branch::Trunk);
            let next = b.combine(first, second, [1.0, 2.0])?;
            Ok(b.end_loop(open, [next], 3)?[0])
        },
        |[start]| {
            let chain = |shared: f64, factor: f64| (0..4).fold(shared, |value, _| factor * value + 0.25 * shared);
            let turn = |shared: f64| chain(shared, 0.5) + 2.0 * chain(shared, -0.75);
            start.concat().into_iter().map(|start| (0..3).fold(start, |state, _| turn((state + start) / 2.0))).collect()
        },
    );
}

#[test]
fn what_never_changes_leaves_the_loop() {
    let mut b = Builder::default();
    let start = b.input(1, 1).unwrap();
    let open = b.begin_loop([start]).unwrap();
    let fixed = b.normalise(start, None).unwrap();
    let next = b.combine(open.state[0], fixed, [1.0; 2]).unwrap();
    let outputs = b.end_loop(open, [next], 100).unwrap();
    // Before the loop: the counter, the state and the normalisation. In it: the sum, its copy and the count.
    assert_eq!(b.finish(&outputs).dispatches(), 3 + 100 * 3);
}

#[test]
fn a_long_chain_reuses_two_buffers() {
    let mut b = Builder::default();
    let input = b.input(10, 10).unwrap();
    let output = (0..50).try_fold(input, |tensor, _| b.normalise(tensor, None)).unwrap();
    assert_eq!(b.finish(&[output]).bytes_per_item(), 3 * 400);
}

#[test]
fn heavy_dispatches_make_shorter_submissions() {
    let Some(gpu) = Gpu::for_tests() else { return };
    let mut b = Builder::default();
    let start = b.zero(1024, 1024).unwrap();
    let output = (0..3).try_fold(start, |sum, _| b.combine(sum, sum, [1.0; 2])).and_then(|sum| b.max_pool(sum, 1024));
    let mut batch = Batch::new(gpu, b.finish(&[output.unwrap()]).into(), 8).unwrap();
    for (items, submissions) in [(1, 1), (8, 3)] {
        assert_eq!(batch.run(&vec![[]; items]).unwrap(), vec![[[0.0; 1024]]; items]);
        assert_eq!(batch.traffic().submissions, submissions);
    }
}

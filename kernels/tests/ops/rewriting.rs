//! The GPU rewrites programs into fewer dispatches. The CPU runs them as they were recorded, so it is the reference.

use crate::harness::everywhere;
use half::f16;
use propsmith_kernels::gpu::{Batch, Gpu};
use propsmith_kernels::noise::Random;
use propsmith_kernels::{Activation, Branch, Builder, ShapeError, Tensor, Weights};
use std::sync::Arc;

type Recorded = Result<Tensor, ShapeError>;

fn random_weights(inputs: usize, outputs: usize) -> Arc<Weights> {
    let (mut random, spread) = (Random::new(inputs as u64, outputs as u32), (inputs as f32).sqrt());
    let matrix: Vec<f16> = (0..inputs * outputs).map(|_| f16::from_f32(random.gaussian() / spread)).collect();
    Weights::new(&matrix, &matrix[..outputs]).into()
}

/// Records with an index below 3 and with real inputs of these shapes. Checks the outputs, that no item depends on its
/// batch, and how many dispatches are left.
fn check<const N: usize>(
    shapes: [(usize, usize); N],
    dispatches: usize,
    record: impl Fn(&mut Builder, Tensor, [Tensor; N]) -> Recorded,
) {
    let program = || {
        let mut b = Builder::default();
        let (index, tensors) = (b.input(1, 1).unwrap(), shapes.map(|(rows, columns)| b.input(rows, columns).unwrap()));
        let output = record(&mut b, index, tensors).unwrap();
        b.finish(&[output])
    };
    let (mut random, length) = (Random::new(3, 0), shapes.iter().map(|(rows, columns)| rows * columns).sum());
    let item = |index| [index].into_iter().chain((0..length).map(|_| random.range(-1.0, 1.0).to_bits())).collect();
    let items: Vec<Vec<u32>> = (0..3).map(item).collect();
    let [(_, expected), (_, found)] = &everywhere(program(), &items)[..] else { return };
    for (found, expected) in found.concat().into_iter().zip(expected.concat()) {
        assert!((found - expected).abs() <= 2e-5 * (1.0 + expected.abs()), "{shapes:?}: {found}, not {expected}");
    }
    let mut alone = Batch::new(Gpu::for_tests().unwrap(), program().into(), 1).unwrap();
    assert_eq!(alone.run(&items[2..]).unwrap()[0][0], found[2]);
    assert_eq!(alone.traffic().dispatches, dispatches, "{shapes:?}");
}

#[test]
fn a_linear_layer_normalises_rows_that_it_takes_at_once() {
    for (rows, columns, dispatches) in [(1, 4, 1), (9, 160, 1), (3, 384, 1), (3, 388, 2), (3, 30, 2)] {
        for modulated in [false, true] {
            check([(rows, columns), (3, 2 * columns)], dispatches, |b, index, [input, table]| {
                let normalised = b.normalise(input, modulated.then_some((table, index)))?;
                b.linear(normalised, &random_weights(columns, 37), None, Activation::None)
            });
        }
    }
}

#[test]
fn a_normalisation_stays_if_it_is_read_in_another_way() {
    check([(4, 8)], 2, |b, _, [input]| {
        let normalised = b.normalise(input, None)?;
        b.linear(normalised, &random_weights(8, 8), Some(normalised), Activation::None)
    });
    check([(4, 8)], 2, |b, _, [input]| {
        let normalised = b.normalise(input, None)?;
        b.linear(b.reshape(normalised, 16)?, &random_weights(16, 8), None, Activation::None)
    });
}

#[test]
fn branches_that_are_alike_run_as_one() {
    let (time, qkv) = (random_weights(9, 64), random_weights(32, 96));
    for (second_qkv, dispatches) in [(qkv.clone(), 12 + 3 * 9), (random_weights(32, 96), 16 + 3 * 9)] {
        check([(5, 32), (5, 3), (3, 3)], dispatches, |b, index, [start, positions, classes]| {
            let open = b.begin_loop([start])?;
            let mut side = |branch, label: Option<Tensor>, qkv| {
                b.enter(branch);
                let (label, rows) = (label.map_or_else(|| b.zero(1, 1), Ok)?, b.zero(3, 1)?);
                let class = b.gather(classes, label).and_then(|class| b.gather(class, rows))?;
                let waves = b.combine(class, classes, [1.0; 2]).and_then(|levels| b.fourier(levels, 1))?;
                let table = b.linear(waves, &time, None, Activation::None)?;
                let normalised = b.normalise(open.state[0], Some((table, open.turn)))?;
                let qkv = b.linear(normalised, qkv, None, Activation::None)?;
                b.attention(qkv, Some(positions), 2.0)
            };
            let (first, second) = (side(Branch::First, Some(index), &qkv)?, side(Branch::Second, None, &second_qkv)?);
            b.enter(Branch::Trunk);
            let next = b.combine(first, second, [1.5, -0.5])?;
            Ok(b.end_loop(open, [next], 3)?[0])
        });
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Guidance {
    None,
    Alike,
    Unlike,
}

/// Three turns of a sampler whose denoiser is one layer. With `masked`, an op comes between its two mixes.
fn sampler(b: &mut Builder, [start, table, first, second]: [Tensor; 4], guidance: Guidance, masked: bool) -> Recorded {
    let (seed, zero, weights) = (b.constant(&[5_u32, 6], 2)?, b.zero(9, 32)?, random_weights(32, 32));
    // A GPU's noise is less exact than its sums, so there is little of it.
    let updates = b.constant(&[[0.5_f32, 0.4, -0.2, 0.001], [0.3, 0.6, 0.1, 0.002], [0.0, 1.0, 0.3, 0.0]], 4)?;
    let estimates = b.linear(table, &Weights::diagonal(&[1.0, 1.0, 1.0, 0.0]).into(), None, Activation::None)?;
    let open = b.begin_loop([start, zero])?;
    let [noisy, previous] = open.state;
    b.enter(if guidance == Guidance::None { Branch::Trunk } else { Branch::First });
    let mut velocity = b.linear(noisy, &weights, Some(first), Activation::None)?;
    if guidance != Guidance::None {
        b.enter(Branch::Second);
        let activation = if guidance == Guidance::Alike { Activation::None } else { Activation::Relu };
        let other = b.linear(noisy, &weights, Some(second), activation)?;
        b.enter(Branch::Trunk);
        velocity = b.combine(velocity, other, [1.5, -0.5])?;
    }
    let mut estimate = b.mix([noisy, velocity, previous], estimates, open.turn, seed, 0)?;
    if masked {
        estimate = b.combine(estimate, start, [0.5; 2])?;
    }
    let next = b.mix([noisy, estimate, previous], updates, open.turn, seed, 7)?;
    let [clean, estimate] = b.end_loop(open, [next, estimate], 3)?;
    b.concat(clean, estimate)
}

#[test]
fn the_end_of_a_samplers_turn_is_one_dispatch() {
    for (guidance, masked, outside, inside) in [
        (Guidance::None, false, 6, 2),
        (Guidance::Alike, false, 15, 2),
        (Guidance::Unlike, false, 14, 5),
        (Guidance::None, true, 6, 7),
        (Guidance::Alike, true, 7, 11),
    ] {
        let shapes = [(9, 32), (3, 4), (9, 32), (9, 32)];
        check(shapes, outside + 3 * inside, |b, _, inputs| sampler(b, inputs, guidance, masked));
    }
}

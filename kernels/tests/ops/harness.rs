//! Runs a recording everywhere and compares it with a reference.

use propsmith_kernels::cpu::{Cpu, Isa, Workspace};
use propsmith_kernels::gpu::{Batch, Gpu};
use propsmith_kernels::noise::Random;
use propsmith_kernels::{Builder, Program, ShapeError, Tensor};
use std::sync::Arc;

/// Three items with different inputs show that none reads another's.
const ITEMS: u64 = 3;

pub type Rows = Vec<Vec<f64>>;

/// How an input is filled.
#[derive(Clone, Copy)]
pub enum Fill {
    /// Uniform between -1 and 1.
    Real,
    /// Whole numbers below a bound, stored as `u32`.
    Whole(usize),
}

/// One backend's outputs for each item.
pub type Outputs = Vec<Vec<f32>>;

/// The first output of each item on the CPU, after checking that all instruction sets and thread counts agree.
fn on_cpu(program: &Arc<Program>, items: &[Vec<u32>]) -> Outputs {
    let run = |cpu: Cpu| -> Outputs {
        let mut workspace = Workspace::new(program.clone());
        items.iter().map(|words| workspace.run(cpu, words)[0].to_vec()).collect()
    };
    let bits = |outputs: &Outputs| outputs.iter().flatten().map(|value| value.to_bits()).collect::<Vec<_>>();
    let outputs = run(Cpu { isa: Isa::best(), threads: 1 });
    for isa in Isa::available() {
        assert!(bits(&run(Cpu { isa, threads: 3 })) == bits(&outputs), "{} on three threads differs", isa.name());
    }
    outputs
}

fn on_gpu(program: &Arc<Program>, items: &[Vec<u32>]) -> Option<Outputs> {
    let mut batch = Batch::new(Gpu::for_tests()?, program.clone(), items.len()).unwrap();
    let outputs = items.chunks(batch.capacity()).flat_map(|items| batch.run(items).unwrap());
    Some(outputs.map(|mut outputs| outputs.swap_remove(0)).collect())
}

/// Each backend's name and outputs.
pub fn everywhere(program: Program, items: &[Vec<u32>]) -> Vec<(&'static str, Outputs)> {
    let program = Arc::new(program);
    [("cpu", on_cpu(&program, items))].into_iter().chain(on_gpu(&program, items).map(|gpu| ("gpu", gpu))).collect()
}

/// Checks a recording against `reference` on random inputs. With a `tolerance` of 0, the output holds indices.
pub fn check<const N: usize>(
    inputs: [(usize, usize, Fill); N],
    tolerance: f64,
    record: impl FnOnce(&mut Builder, [Tensor; N]) -> Result<Tensor, ShapeError>,
    reference: impl Fn([Rows; N]) -> Vec<f64>,
) {
    let mut builder = Builder::default();
    let tensors = inputs.map(|(rows, columns, _)| builder.input(rows, columns).unwrap());
    let output = record(&mut builder, tensors).unwrap();
    let (mut items, mut expected) = (Vec::new(), Vec::new());
    for item in 0..ITEMS {
        let (mut random, mut words) = (Random::new(item, 7), Vec::new());
        let mut draw = |fill: Fill| match fill {
            Fill::Real => {
                let value = random.range(-1.0, 1.0);
                words.push(value.to_bits());
                f64::from(value)
            }
            Fill::Whole(bound) => {
                words.push(random.below(bound) as u32);
                f64::from(words[words.len() - 1])
            }
        };
        let values =
            inputs.map(|(rows, columns, fill)| (0..rows).map(|_| (0..columns).map(|_| draw(fill)).collect()).collect());
        expected.push(reference(values));
        items.push(words);
    }
    let shapes = inputs.map(|(rows, columns, _)| (rows, columns));
    for (backend, outputs) in everywhere(builder.finish(&[output]), &items) {
        for (found, expected) in outputs.iter().zip(&expected) {
            assert_eq!(found.len(), expected.len());
            for (at, (&found, &expected)) in found.iter().zip(expected).enumerate() {
                let found = if tolerance == 0.0 { f64::from(found.to_bits()) } else { f64::from(found) };
                let close = (found - expected).abs() <= tolerance * (1.0 + expected.abs());
                assert!(close, "{backend}, inputs {shapes:?}, element {at}: {found}, not {expected}");
            }
        }
    }
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Between the first three values of two rows.
pub fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum()
}

/// The indices of all `sources`, nearest to `query` first.
pub fn by_distance(query: &[f64], sources: &Rows) -> Vec<usize> {
    let mut order: Vec<usize> = (0..sources.len()).collect();
    order.sort_by(|&a, &b| squared_distance(query, &sources[a]).total_cmp(&squared_distance(query, &sources[b])));
    order
}

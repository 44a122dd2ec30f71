//! Every network against PyTorch's output for a tiny pack, on both backends. `propsmith_training.fixtures` writes both.

use super::autoencoder::{decode, encode};
use super::diffusion::Diffusion;
use super::modules::{Points, Recorder};
use super::schedule::Schedule;
use super::*;
use crate::Quality;
use propsmith_kernels::cpu::{Cpu, Isa, Surface, SurfaceSample, Workspace};
use propsmith_kernels::{Program, Sides, Tensor};
use std::sync::Arc;

fn tiny() -> Pack {
    Pack::from_bytes(include_bytes!("../../tests/fixtures/tiny.safetensors")).unwrap()
}

fn fixture(name: &str) -> Vec<f32> {
    let file =
        safetensors::SafeTensors::deserialize(include_bytes!("../../tests/fixtures/expected.safetensors")).unwrap();
    bytemuck::pod_collect_to_vec(file.tensor(name).unwrap().data())
}

fn constant(recorder: &mut Recorder, name: &str, columns: usize) -> Tensor {
    recorder.ops.constant(&fixture(name), columns).unwrap()
}

/// The outputs of each backend that this machine has.
pub(super) fn run(program: Program, inputs: &[u32]) -> Vec<Vec<Vec<f32>>> {
    let program = Arc::new(program);
    let mut workspace = Workspace::new(program.clone());
    let on_cpu = workspace.run(Cpu { isa: Isa::best(), threads: 1 }, inputs).into_iter().map(<[f32]>::to_vec).collect();
    #[cfg(feature = "gpu")]
    if let Some(gpu) = propsmith_kernels::gpu::Gpu::for_tests() {
        let mut batch = propsmith_kernels::gpu::Batch::new(gpu, program, 1).unwrap();
        return vec![on_cpu, batch.run(&[inputs]).unwrap().swap_remove(0)];
    }
    vec![on_cpu]
}

fn assert_matches(found: &[f32], name: &str) {
    let expected = fixture(name);
    assert_eq!(found.len(), expected.len(), "{name}");
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() < 1e-3, "{name}[{at}] is {found}, not {expected}");
    }
}

#[test]
fn encoder() {
    let pack = tiny();
    let mut recorder = Recorder::new(&pack);
    let (positions, features) =
        (constant(&mut recorder, "cloud.positions", 3), constant(&mut recorder, "cloud.features", 6));
    let control = constant(&mut recorder, "control", 3);
    let encoded = encode(&mut recorder, Points { positions, features }, control).unwrap();
    for outputs in run(recorder.ops.finish(&[encoded]), &[]) {
        assert_matches(&outputs[0], "features");
    }
}

#[test]
fn decoder_upsampler_and_patches() {
    let pack = tiny();
    let mut recorder = Recorder::new(&pack);
    let latent =
        Points { positions: constant(&mut recorder, "control", 3), features: constant(&mut recorder, "features", 5) };
    let half = decode(&mut recorder, latent).unwrap();
    for outputs in run(recorder.ops.finish(&[half.dense, half.patches]), &[]) {
        assert_matches(&outputs[0], "dense");
        let mut samples = [SurfaceSample::default(); 50];
        let surface = Surface::new(Isa::best(), Sides { right: &outputs[1], left: &outputs[1] });
        surface.sample(bytemuck::cast_slice(&fixture("queries")), &mut samples);
        assert_matches(&samples.map(|sample| sample.distance), "distance");
        assert_matches(samples.map(|sample| sample.normal).as_flattened(), "normal");
        assert_matches(samples.map(|sample| sample.colour).as_flattened(), "colour");
    }
}

#[test]
fn denoisers() {
    let pack = tiny();
    for stage in [Stage::Positions, Stage::Features] {
        let (name, denoiser) = (stage.name(), stage.denoiser(&pack));
        let mut recorder = Recorder::new(&pack);
        let [seed, label, step] = [2, 1, 1].map(|words| recorder.ops.input(1, words).unwrap());
        let control = constant(&mut recorder, &format!("{name}.control"), 3);
        let noisy = constant(&mut recorder, &format!("{name}.noisy"), denoiser.channels);
        let levels = recorder.ops.constant(&Schedule::new(Sampler::Dpm, 4, 1.0, 1.0).levels, 3).unwrap();
        let diffusion = Diffusion { stage, seed, label, control };
        let velocity = diffusion.velocity(&mut recorder, noisy, levels, step).unwrap();
        // Label 2, and step 2 of 4, which is time 0.5.
        for outputs in run(recorder.ops.finish(&[velocity]), &[0, 0, 2, 2]) {
            assert_matches(&outputs[0], &format!("{name}.velocity"));
        }
    }
}

#[test]
fn sampling_loops() {
    for (name, class, sampler) in
        [("even.dpm", 0, Sampler::Dpm), ("odd.dpm", 1, Sampler::Dpm), ("even.ancestral", 0, Sampler::Ancestral)]
    {
        let extent = Extent { halves: class + 1, quality: Quality::Draft, wide: false };
        let program = Recipe::Generate(Sampling { sampler, steps: 5 }, extent).record(&tiny()).unwrap();
        for outputs in run(program, &identity((1 << 40) + 7, class)) {
            assert_matches(&outputs[0], &format!("{name}.control"));
            assert_matches(&outputs[1], &format!("{name}.features"));
        }
    }
}

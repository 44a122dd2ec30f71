//! Every program that the SDK runs.

use super::autoencoder::encode;
use super::diffusion::{Diffusion, Stage};
use super::modules::{Points, Recorder};
use super::schedule::Sampling;
use super::slide::{Extent, decode_half};
use crate::{Pack, Result};
use propsmith_kernels::{Grid, Program, Tensor};

/// The times at which [`Recipe::Recognise`] tries the position model. The feature model hardly looks at the class.
const TRIALS: [f32; 16] = [0.15, 0.2, 0.2, 0.25, 0.25, 0.3, 0.3, 0.35, 0.35, 0.4, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7];

/// What a program depends on. Each lists its inputs, then its outputs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Recipe {
    /// [`identity`]; control points, features, and those of `Decode`.
    Generate(Sampling, Extent),
    /// [`identity`], control points and [`super::resample_inputs`]; the new values.
    Resample { stage: Stage, halves: usize, steps: usize },
    /// Control points and features; those of [`super::Decoded`].
    Decode(Extent),
    /// One half's cloud positions, their normals and colours, and control points; features.
    Encode,
    /// [`identity`] and control points; the position model's errors on them, in several trials.
    Recognise { halves: usize },
    /// Positions with weighted normals; the indicator on the grid.
    Poisson { grid: Grid, points: usize, sigma: f32 },
    /// See [`super::polygen::record_vertices`].
    #[cfg(feature = "lowpoly")]
    Vertices(Option<super::Condition>),
    /// See [`super::polygen::record_faces`].
    #[cfg(feature = "lowpoly")]
    Faces { rows: usize },
}

/// The seed and the class. The class is mixed into the seed, or one seed would give every class the same colours.
pub fn identity(seed: u64, class_index: usize) -> [u32; 3] {
    let label = class_index as u32 + 1;
    [seed as u32, (seed >> 32) as u32 ^ label.wrapping_mul(0x9e37_79b9), label]
}

impl Recipe {
    #[cfg(feature = "lowpoly")]
    pub fn is_lowpoly(self) -> bool {
        matches!(self, Self::Vertices(_) | Self::Faces { .. })
    }

    pub fn record(self, pack: &Pack) -> Result<Program> {
        match self {
            #[cfg(feature = "lowpoly")]
            Self::Vertices(condition) => super::polygen::record_vertices(pack, condition, false),
            #[cfg(feature = "lowpoly")]
            Self::Faces { rows } => super::polygen::record_faces(pack, rows, false),
            _ => self.record_slide(pack),
        }
    }

    fn record_slide(self, pack: &Pack) -> Result<Program> {
        let (mut recorder, networks) = (Recorder::new(pack), pack.networks());
        let (ops, count, channels) = (&mut recorder.ops, networks.control_points, networks.feature_denoiser.channels);
        let outputs = match self {
            #[cfg(feature = "lowpoly")]
            Self::Vertices(_) | Self::Faces { .. } => unreachable!("`record` has these"),
            Self::Generate(sampling, extent) => {
                let latent = sample_latent(&mut recorder, sampling, extent.halves)?;
                [&[latent.positions, latent.features][..], &extent.record(&mut recorder, latent)?].concat()
            }
            Self::Resample { stage, halves, steps } => {
                let (seed, label, control) = (ops.input(1, 2)?, ops.input(1, 1)?, ops.input(halves * count, 3)?);
                vec![Diffusion { stage, seed, label, control }.resample(&mut recorder, steps)?]
            }
            Self::Decode(extent) => {
                let (positions, features) =
                    (ops.input(extent.halves * count, 3)?, ops.input(extent.halves * count, channels)?);
                extent.record(&mut recorder, Points { positions, features })?.into()
            }
            Self::Encode => {
                let cloud = Points {
                    positions: ops.input(networks.cloud_points, 3)?,
                    features: ops.input(networks.cloud_points, 6)?,
                };
                let control = ops.input(count, 3)?;
                vec![encode(&mut recorder, cloud, control)?]
            }
            Self::Recognise { halves } => {
                let (seed, label, control) = (ops.input(1, 2)?, ops.input(1, 1)?, ops.input(halves * count, 3)?);
                let diffusion = Diffusion { stage: Stage::Positions, seed, label, control };
                let trial = |(stream, time)| denoising_error(&mut recorder, &diffusion, time, stream);
                (0..).zip(TRIALS).map(trial).collect::<Result<_>>()?
            }
            Self::Poisson { grid, points, sigma } => {
                let points = ops.input(points, 6)?;
                vec![ops.poisson(points, grid, sigma)?]
            }
        };
        Ok(recorder.ops.finish(&outputs))
    }
}

/// Declares the inputs of [`identity`].
fn sample_latent(recorder: &mut Recorder, sampling: Sampling, halves: usize) -> Result<Points> {
    let (count, ops) = (recorder.pack.networks().control_points, &mut recorder.ops);
    let (seed, label, control) = (ops.input(1, 2)?, ops.input(1, 1)?, ops.zero(halves * count, 3)?);
    let positions = Diffusion { stage: Stage::Positions, seed, label, control }.sample(recorder, sampling)?;
    let features = Diffusion { stage: Stage::Features, seed, label, control: positions }.sample(recorder, sampling)?;
    Ok(Points { positions, features })
}

/// [`Recipe::Generate`] without the surface: each half's dense points and patches.
pub fn record_networks(pack: &Pack, sampling: Sampling, halves: usize) -> Result<Program> {
    let (mut recorder, mut outputs) = (Recorder::new(pack), Vec::new());
    let latent = sample_latent(&mut recorder, sampling, halves)?;
    for half in 0..halves {
        let decoded = decode_half(&mut recorder, latent, half)?;
        outputs.extend([decoded.dense, decoded.patches]);
    }
    Ok(recorder.ops.finish(&outputs))
}

/// The velocity predicted for the control points less the true one, as in training.
fn denoising_error(recorder: &mut Recorder, diffusion: &Diffusion, time: f32, stream: u32) -> Result<Tensor> {
    let clean = diffusion.control;
    let (spread, signal) = libm::sincosf(time * std::f32::consts::FRAC_PI_2);
    let (scale, ops) = (diffusion.stage.denoiser(recorder.pack).scale, &mut recorder.ops);
    let noise = ops.noise(diffusion.seed, stream, clean.rows, clean.columns)?;
    let noisy = ops.combine(clean, noise, [signal * scale, spread])?;
    let target = ops.combine(clean, noise, [-spread * scale, signal])?;
    let (level, step) = (ops.constant(&[signal, spread, time], 3)?, ops.zero(1, 1)?);
    let velocity = diffusion.velocity(recorder, noisy, level, step)?;
    Ok(recorder.ops.combine(velocity, target, [1.0, -1.0])?)
}

//! A diffusion model's whole sampling loop, which stays on the device.

use super::modules::{Points, Recorder, Surroundings};
use super::schedule::Schedule;
use crate::pack::header::Denoiser;
use crate::{Error, Result};
use propsmith_kernels::{Activation, Tensor};

const TIME_OCTAVES: usize = 4;

/// One of a pack's two diffusion models, set up for one prop.
pub struct Diffusion<'a> {
    pub name: &'static str,
    pub denoiser: &'a Denoiser,
    /// The first of the noise streams that it draws from; each step takes the next.
    pub stream: u32,
    pub seed: Tensor,
    /// The class's index plus 1, or 0 for no class.
    pub label: Tensor,
    /// The control points of all halves. The position model gets zeros.
    pub control: Tensor,
}

impl Diffusion<'_> {
    /// A row of values for each control point.
    pub fn sample(&self, recorder: &mut Recorder, schedule: &Schedule) -> Result<Tensor> {
        let Denoiser { channels, scale, temperature, guidance, .. } = *self.denoiser;
        let ops = &mut recorder.ops;
        let (estimates, updates) = (ops.constant(&schedule.estimates, 4)?, ops.constant(&schedule.updates, 4)?);
        let levels = ops.constant(&schedule.levels, 3)?;
        let noise = ops.noise(self.seed, self.stream, self.control.rows, channels)?;
        let start = [ops.combine(noise, noise, [temperature, 0.0])?, ops.zero(noise.rows, channels)?];
        let sampling = recorder.ops.begin_loop(start)?;
        let ([noisy, previous], step) = (sampling.state, sampling.turn);
        let mut velocity = self.velocity(recorder, noisy, levels, step)?;
        if guidance != 1.0 {
            let unlabelled =
                Self { label: recorder.ops.zero(1, 1)?, ..*self }.velocity(recorder, noisy, levels, step)?;
            velocity = recorder.ops.combine(velocity, unlabelled, [guidance, 1.0 - guidance])?;
        }
        let ops = &mut recorder.ops;
        let estimate = ops.mix([noisy, velocity, previous], estimates, step, self.seed, 0)?;
        let next = ops.mix([noisy, estimate, previous], updates, step, self.seed, self.stream + 1)?;
        let [clean, _] = ops.end_loop(sampling, [next, estimate], levels.rows)?;
        Ok(ops.combine(clean, clean, [1.0 / scale, 0.0])?)
    }

    /// The denoiser at row `step` of `levels`. Whatever depends on the level alone is computed for all rows at once.
    pub fn velocity(&self, recorder: &mut Recorder, noisy: Tensor, levels: Tensor, step: Tensor) -> Result<Tensor> {
        let Denoiser { channels, group, width, condition, ref modules, .. } = *self.denoiser;
        let (name, pack) = (self.name, recorder.pack);
        if !pack.networks().control_points.is_multiple_of(group) {
            return Err(Error::InvalidPack(format!("{name}: the control points are no groups of {group}")));
        }
        let classes = pack.table(&format!("{name}.classes"), pack.classes().len() + 1, width)?;
        let classes = recorder.ops.constant(classes, width)?;
        let class = recorder.ops.gather(classes, self.label)?;
        let waves = recorder.ops.fourier(levels, TIME_OCTAVES)?;
        let first_row = recorder.ops.zero(levels.rows, 1)?;
        let class = recorder.ops.gather(class, first_row)?;
        let embedded = recorder.linear_onto(name, "time", waves, class, Activation::None)?;
        let rectified = recorder.linear_onto(name, "time", waves, class, Activation::Relu)?;
        let conditions = recorder.linear(name, "condition", rectified, condition)?;

        let grouped = recorder.ops.reshape(noisy, channels.saturating_mul(group))?;
        let slots = pack.table(&format!("{name}.slots"), 2 * pack.networks().control_points / group, width)?;
        let slots = recorder.ops.constant(&slots[..grouped.rows * width], width)?;
        let tokens = recorder.linear_onto(name, "input", grouped, slots, Activation::None)?;
        let embedded = recorder.ops.gather(embedded, step)?;
        let tokens = Points { positions: self.control, features: recorder.ops.combine(tokens, embedded, [1.0; 2])? };
        let around = Surroundings { control: None, condition: Some((conditions, step)) };
        let output = recorder.network(&format!("{name}.body"), modules, tokens, around)?;
        Ok(recorder.ops.reshape(output.features, channels)?)
    }
}

//! A diffusion model's whole sampling loop, which stays on the device.

use super::modules::{Points, Recorder, Surroundings};
use super::schedule::{Sampling, Schedule};
use crate::pack::header::Denoiser;
use crate::{Error, Pack, Result};
use propsmith_kernels::{Activation, Branch, Tensor};

const TIME_OCTAVES: usize = 4;

/// One of a pack's two diffusion models.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Positions,
    Features,
}

impl Stage {
    pub fn name(self) -> &'static str {
        if self == Self::Positions { "position_denoiser" } else { "feature_denoiser" }
    }

    pub fn denoiser(self, pack: &Pack) -> &Denoiser {
        if self == Self::Positions { &pack.networks().position_denoiser } else { &pack.networks().feature_denoiser }
    }

    /// The first of the noise streams that it draws from; each step takes the next.
    pub fn stream(self) -> u32 {
        (self as u32) << 16
    }
}

/// A diffusion model, set up for one prop.
pub struct Diffusion {
    pub stage: Stage,
    pub seed: Tensor,
    /// The class's index plus 1, or 0 for no class.
    pub label: Tensor,
    /// The control points of all halves. The position model ignores them.
    pub control: Tensor,
}

impl Diffusion {
    /// A row of values for each control point, from noise alone.
    pub fn sample(&self, recorder: &mut Recorder, Sampling { sampler, steps }: Sampling) -> Result<Tensor> {
        let Denoiser { channels, temperature, .. } = *self.stage.denoiser(recorder.pack);
        let (ops, schedule) = (&mut recorder.ops, Schedule::new(sampler, steps, temperature, 1.0));
        let tables = [
            ops.constant(&schedule.levels, 3)?,
            ops.constant(&schedule.estimates, 4)?,
            ops.constant(&schedule.updates, 4)?,
        ];
        let noise = ops.noise(self.seed, self.stage.stream(), self.control.rows, channels)?;
        let start = ops.combine(noise, noise, [temperature, 0.0])?;
        self.denoise(recorder, start, tables, None)
    }

    /// Adds noise to values and samples them again, keeping some rows. Declares the inputs of [`resample_inputs`].
    pub fn resample(&self, recorder: &mut Recorder, steps: usize) -> Result<Tensor> {
        let Denoiser { channels, scale, .. } = *self.stage.denoiser(recorder.pack);
        let ops = &mut recorder.ops;
        let (values, sources) = (ops.input(self.control.rows, channels)?, ops.input(self.control.rows, 1)?);
        let (noising, first) = (ops.input(1, 4)?, ops.zero(1, 1)?);
        let tables = [ops.input(steps, 3)?, ops.input(steps, 4)?, ops.input(steps, 4)?];
        let known = ops.combine(values, values, [scale, 0.0])?;
        let start = ops.mix([known; 3], noising, first, self.seed, self.stage.stream())?;
        self.denoise(recorder, start, tables, Some((known, sources)))
    }

    /// With `known` values, the paper's inpainting: each row of an estimate comes from itself or from those.
    fn denoise(
        &self,
        recorder: &mut Recorder,
        start: Tensor,
        [levels, estimates, updates]: [Tensor; 3],
        known: Option<(Tensor, Tensor)>,
    ) -> Result<Tensor> {
        let Denoiser { scale, guidance, .. } = *self.stage.denoiser(recorder.pack);
        let start = [start, recorder.ops.zero(start.rows, start.columns)?];
        let sampling = recorder.ops.begin_loop(start)?;
        let ([noisy, previous], step) = (sampling.state, sampling.turn);
        let velocity = if guidance == 1.0 {
            self.velocity(recorder, noisy, levels, step)?
        } else {
            recorder.ops.enter(Branch::First);
            let labelled = self.velocity(recorder, noisy, levels, step)?;
            recorder.ops.enter(Branch::Second);
            let unlabelled =
                Self { label: recorder.ops.zero(1, 1)?, ..*self }.velocity(recorder, noisy, levels, step)?;
            recorder.ops.enter(Branch::Trunk);
            recorder.ops.combine(labelled, unlabelled, [guidance, 1.0 - guidance])?
        };
        let ops = &mut recorder.ops;
        let mut estimate = ops.mix([noisy, velocity, previous], estimates, step, self.seed, 0)?;
        if let Some((known, sources)) = known {
            let both = ops.concat(estimate, known)?;
            estimate = ops.gather(both, sources)?;
        }
        let next = ops.mix([noisy, estimate, previous], updates, step, self.seed, self.stage.stream() + 1)?;
        let [clean, _] = ops.end_loop(sampling, [next, estimate], levels.rows)?;
        Ok(ops.combine(clean, clean, [1.0 / scale, 0.0])?)
    }

    /// The denoiser at row `step` of `levels`. Whatever depends on the level alone is computed for all rows at once.
    pub fn velocity(&self, recorder: &mut Recorder, noisy: Tensor, levels: Tensor, step: Tensor) -> Result<Tensor> {
        let Denoiser { channels, group, width, condition, ref modules, .. } = *self.stage.denoiser(recorder.pack);
        let (name, pack) = (self.stage.name(), recorder.pack);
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

/// The inputs of [`Diffusion::resample`]. Only the rows that are `free` change; `strength` is the time to start from.
pub fn resample_inputs(
    denoiser: &Denoiser,
    sampling: Sampling,
    values: &[f32],
    free: &[bool],
    strength: f32,
) -> Vec<u32> {
    let Schedule { levels, estimates, updates } =
        Schedule::new(sampling.sampler, sampling.steps, denoiser.temperature, strength);
    let sources: Vec<u32> =
        (0..free.len()).map(|row| (if free[row] { row } else { free.len() + row }) as u32).collect();
    let noising = [levels[0][0], 0.0, 0.0, levels[0][1] * denoiser.temperature];
    let floats = [&noising, levels.as_flattened(), estimates.as_flattened(), updates.as_flattened()].concat();
    [bytemuck::cast_slice(values), &sources[..], bytemuck::cast_slice(&floats)].concat()
}

//! The samplers as tables of coefficients, for v-prediction on a cosine schedule.
//!
//! At time t, from 0 (clean) to 1 (noise), x = cos(πt/2) clean + sin(πt/2) noise. Steps are even in t.
//! Both samplers add fresh noise at each step, which corrects earlier mistakes; a deterministic one gave more odd props.

use crate::Sampler;

/// A sampler and its number of steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampling {
    pub sampler: Sampler,
    pub steps: usize,
}

/// One row of each table for each step.
pub struct Schedule {
    /// Signal, noise and time, which the denoiser is told.
    pub levels: Vec<[f32; 3]>,
    /// The estimate of the clean value, as weights of x and v.
    pub estimates: Vec<[f32; 4]>,
    /// The next x, as weights of x, the estimate, the previous estimate and fresh noise.
    pub updates: Vec<[f32; 4]>,
}

impl Schedule {
    /// Runs from time `start` to 0.
    pub fn new(sampler: Sampler, steps: usize, temperature: f32, start: f32) -> Self {
        let time = |step: usize| f64::from(start) * (steps - step) as f64 / steps as f64;
        let weights = |step: usize| {
            let (noise, signal) = libm::sincos(time(step) * std::f64::consts::FRAC_PI_2);
            (signal, noise)
        };
        let log_ratio = |step: usize| libm::log(weights(step).0 / weights(step).1);
        let update = |step: usize| {
            let ((signal, noise), (next_signal, next_noise)) = (weights(step), weights(step + 1));
            // The posterior of Ho et al. 2020, between any two times.
            let kept = signal / next_signal * next_noise / noise;
            let fresh = 1.0 - kept * kept;
            // Lu et al. 2022 extrapolate the estimate. The log ratio is infinite at both ends, so not beside those.
            let ahead = if sampler == Sampler::Dpm && (2..steps - 1).contains(&step) {
                (log_ratio(step + 1) - log_ratio(step)) / (log_ratio(step) - log_ratio(step - 1)) / 2.0
            } else {
                0.0
            };
            let (towards, spread) = (next_signal * fresh, next_noise * fresh.sqrt() * f64::from(temperature));
            [kept * next_noise / noise, towards * (1.0 + ahead), -towards * ahead, spread]
        };
        Self {
            levels: (0..steps).map(|step| [weights(step).0, weights(step).1, time(step)].map(|v| v as f32)).collect(),
            estimates: (0..steps)
                .map(weights)
                .map(|(signal, noise)| [signal as f32, -noise as f32, 0.0, 0.0])
                .collect(),
            updates: (0..steps).map(|step| update(step).map(|weight| weight as f32)).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use propsmith_kernels::noise::Random;

    /// For Gaussian data the best denoiser is known, and a right sampler returns that Gaussian.
    #[test]
    fn samplers_recover_a_gaussian_from_its_exact_denoiser() {
        let (mean, deviation) = (0.7, 0.5);
        for (sampler, steps) in [(Sampler::Dpm, 24), (Sampler::Ancestral, 1000)] {
            let (schedule, mut random) = (Schedule::new(sampler, steps, 1.0, 1.0), Random::new(1, 0));
            let mut draw = || {
                let (mut x, mut previous) = (random.gaussian(), 0.0);
                for step in 0..steps {
                    let [signal, noise, _] = schedule.levels[step];
                    let variance = deviation * deviation;
                    let clean =
                        mean + signal * variance * (x - signal * mean) / (signal * signal * variance + noise * noise);
                    let velocity = (signal * x - clean) / noise;
                    let estimate = schedule.estimates[step][0] * x + schedule.estimates[step][1] * velocity;
                    let [a, b, c, d] = schedule.updates[step];
                    (x, previous) = (a * x + b * estimate + c * previous + d * random.gaussian(), estimate);
                }
                x
            };
            let samples: Vec<f32> = (0..4000).map(|_| draw()).collect();
            let found_mean = samples.iter().sum::<f32>() / 4000.0;
            let found_deviation = (samples.iter().map(|x| (x - found_mean).powi(2)).sum::<f32>() / 4000.0).sqrt();
            assert!((found_mean - mean).abs() < 0.025, "{sampler:?}: mean {found_mean}");
            assert!((found_deviation - deviation).abs() < 0.02, "{sampler:?}: deviation {found_deviation}");
        }
    }
}

//! The measures of `docs/quality.md`. Shapes are scaled to longest side 1 and sampled on their visible surface.

mod copies;
mod pairs;
mod report;
mod sets;
mod specimen;
mod statistics;

pub use copies::Outline;
pub use pairs::{CloudDistances, colour_errors, earth_movers, f_score};
pub use report::{Member, Report};
pub use sets::{Distances, SetScores, mmd_and_coverage};
pub use specimen::Specimen;
pub use statistics::Statistics;

/// The mean, or NaN of nothing.
pub fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
    (sum / count) as f32
}

/// The share that is true.
pub fn share(verdicts: impl IntoIterator<Item = bool>) -> f32 {
    mean(verdicts.into_iter().map(f32::from))
}

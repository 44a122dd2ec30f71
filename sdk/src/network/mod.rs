//! The networks. Each is a function that records ops, under PyTorch's parameter names, and names no backend.

mod autoencoder;
mod diffusion;
mod modules;
#[cfg(test)]
mod parity;
mod schedule;
mod slide;

pub use slide::{Decoded, Recipe};

use crate::{Error, Pack, Result, Sampler};
use modules::Recorder;

/// Records every network once, which checks the name and shape of every tensor that they use.
pub fn check(pack: &Pack) -> Result<()> {
    let networks = pack.networks();
    if !(1..=256).contains(&networks.control_points) {
        return Err(Error::InvalidPack(format!("it has {} control points, not 1 to 256", networks.control_points)));
    }
    Recipe { symmetric: false, sampler: Sampler::Dpm, steps: 1 }.record(pack)?;
    let mut recorder = Recorder::new(pack);
    let positions = recorder.ops.input(networks.cloud_points, 3)?;
    let features = recorder.ops.input(networks.cloud_points, 6)?;
    let control = recorder.ops.input(networks.control_points, 3)?;
    let latent = autoencoder::encode(&mut recorder, modules::Points { positions, features }, control)?;
    if (latent.rows, latent.columns) != (control.rows, networks.feature_denoiser.channels) {
        return Err(Error::InvalidPack("its encoder's output is not what its decoder reads".into()));
    }
    Ok(())
}

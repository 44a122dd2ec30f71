//! The networks. Each is a function that records ops, under PyTorch's parameter names, and names no backend.

mod autoencoder;
mod diffusion;
mod modules;
#[cfg(test)]
mod parity;
#[cfg(feature = "lowpoly")]
mod polygen;
mod recipe;
mod schedule;
mod slide;

pub use diffusion::{Stage, resample_inputs};
#[cfg(feature = "lowpoly")]
pub use polygen::Condition;
pub use recipe::{Recipe, identity, record_networks};
pub use schedule::Sampling;
pub use slide::{Decoded, Extent};

use crate::{Error, Pack, Result, Sampler};
use modules::Recorder;

/// Whether a layer runs in integers. The denoisers' blocks are nine tenths of the arithmetic. The decoder keeps to
/// floats, so that a stored latent gives the surface that it always did.
pub fn takes_integers(layer: &str) -> bool {
    let is_denoiser = [Stage::Positions, Stage::Features].iter().any(|stage| layer.starts_with(stage.name()));
    is_denoiser && [".qkv", ".merge", ".expand", ".reduce"].iter().any(|ending| layer.ends_with(ending))
}

/// Records every network once, which checks the name and shape of every tensor that they use.
pub fn check(pack: &Pack) -> Result<()> {
    #[cfg(feature = "lowpoly")]
    if pack.is_lowpoly() {
        return polygen::check(pack);
    }
    let networks = pack.networks();
    if !(1..=256).contains(&networks.control_points) {
        return Err(Error::InvalidPack(format!("it has {} control points, not 1 to 256", networks.control_points)));
    }
    if networks.edge_points > networks.cloud_points {
        return Err(Error::InvalidPack("it has more edge points than cloud points".into()));
    }
    let extent = Extent { halves: 2, quality: crate::Quality::Standard, wide: false };
    Recipe::Generate(Sampling { sampler: Sampler::Dpm, steps: 1 }, extent).record(pack)?;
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

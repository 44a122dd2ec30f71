//! The autoencoder and the upsampler. They see one half of a prop at a time, mirrored onto +X.

use super::modules::{Points, Recorder, Surroundings};
use crate::Result;
use propsmith_kernels::Tensor;

/// What the decoder makes of one half.
#[derive(Clone, Copy)]
pub struct Half {
    /// Prepared patches.
    pub patches: Tensor,
    /// The upsampler's points, close to the surface.
    pub dense: Tensor,
}

/// The features of the control points, from surface samples whose features are a normal and a colour.
pub fn encode(recorder: &mut Recorder, cloud: Points, control: Tensor) -> Result<Tensor> {
    let around = Surroundings { control: Some(control), condition: None };
    Ok(recorder.network("encoder", &recorder.pack.networks().encoder, cloud, around)?.features)
}

pub fn decode(recorder: &mut Recorder, latent: Points) -> Result<Half> {
    let (networks, around) = (recorder.pack.networks(), Surroundings::default());
    let anchors = recorder.network("decoder", &networks.decoder, latent, around)?;
    let patches = recorder.network("patch_head", &networks.patch_head, anchors, around)?;
    let dense = recorder.network("upsampler", &networks.upsampler, anchors, around)?.positions;
    Ok(Half { patches: recorder.ops.prepare_patches(patches.positions, patches.features)?, dense })
}

//! SLIDE (Lyu et al. 2023) from a seed to a field on a grid, as one program.

use super::autoencoder::{Half, decode};
use super::diffusion::Diffusion;
use super::modules::{Points, Recorder};
use super::schedule::Schedule;
use crate::{Pack, Result, Sampler};
use propsmith_kernels::{Activation, Grid, Program, Sides, Tensor, Weights};

/// The networks keep props within 1 of the origin, give or take.
const FIELD_REACH: f32 = 1.1;
const FIELD_NODES: usize = 96;
/// The patches hold the detail, so Poisson reconstruction only has to tell inside from outside.
const POISSON_GRID: Grid = Grid { origin: [-1.28; 3], spacing: 0.08, size: [32; 3] };
const POISSON_SIGMA: f32 = 2.0;
const DENSITY_RADIUS: f32 = 0.2;

/// What a program depends on. The seed and the class are its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    /// A symmetric prop has one half generated, at half the cost.
    pub symmetric: bool,
    pub sampler: Sampler,
    pub steps: usize,
}

/// The outputs of one run.
pub struct Decoded<'a> {
    pub symmetric: bool,
    /// Each half's control points, mirrored onto +X.
    pub control: &'a [f32],
    pub features: &'a [f32],
    pub patches: Sides<&'a [f32]>,
    pub grid: Grid,
    pub field: &'a [f32],
}

impl Recipe {
    /// The class is mixed into the seed, or one seed would give every class the same colours.
    pub fn inputs(seed: u64, class_index: usize) -> [u32; 3] {
        let label = class_index as u32 + 1;
        [seed as u32, (seed >> 32) as u32 ^ label.wrapping_mul(0x9e37_79b9), label]
    }

    /// No node lies on x = 0, so that a symmetric prop's mesh has a clean seam there.
    fn grid(&self) -> Grid {
        let spacing = 2.0 * FIELD_REACH / FIELD_NODES as f32;
        let whole = Grid { origin: [spacing / 2.0 - FIELD_REACH; 3], spacing, size: [FIELD_NODES; 3] };
        if !self.symmetric {
            return whole;
        }
        let [_, y, z] = whole.origin;
        Grid { origin: [spacing / 2.0, y, z], size: [FIELD_NODES / 2, FIELD_NODES, FIELD_NODES], spacing }
    }

    pub fn record(&self, pack: &Pack) -> Result<Program> {
        let (networks, recorder) = (pack.networks(), &mut Recorder::new(pack));
        let (seed, label) = (recorder.ops.input(1, 2)?, recorder.ops.input(1, 1)?);
        let unplaced = recorder.ops.zero(networks.control_points * if self.symmetric { 1 } else { 2 }, 3)?;
        let mut sample = |name, denoiser, stream, control| {
            let diffusion = Diffusion { name, denoiser, stream, seed, label, control };
            diffusion.sample(recorder, &Schedule::new(self.sampler, self.steps, diffusion.denoiser.temperature))
        };
        let positions = sample("position_denoiser", &networks.position_denoiser, 0, unplaced)?;
        let features = sample("feature_denoiser", &networks.feature_denoiser, 1 << 16, positions)?;
        let latent = Points { positions, features };

        let (patches, oriented) = if self.symmetric {
            let Half { patches, dense } = decode(recorder, latent)?;
            let patches = Sides { right: patches, left: patches };
            let right = recorder.ops.project(dense, patches)?;
            let left = mirror(recorder, right)?;
            (patches, recorder.ops.concat(right, left)?)
        } else {
            let (right, left) = (decode_half(recorder, latent, 0)?, decode_half(recorder, latent, 1)?);
            let patches = Sides { right: right.patches, left: left.patches };
            let left_dense = mirror(recorder, left.dense)?;
            let dense = recorder.ops.concat(right.dense, left_dense)?;
            (patches, recorder.ops.project(dense, patches)?)
        };
        let mut ops = std::mem::take(&mut recorder.ops);
        let weighted = ops.area_weights(oriented, DENSITY_RADIUS)?;
        let indicator = ops.poisson(weighted, POISSON_GRID, POISSON_SIGMA)?;
        let field = ops.field(patches, indicator, POISSON_GRID, self.grid())?;
        Ok(ops.finish(&[positions, features, patches.right, patches.left, field]))
    }

    /// Names the outputs of [`Recipe::record`]'s program.
    pub fn decoded<'a>(&self, outputs: &[&'a [f32]]) -> Decoded<'a> {
        let (control, features, right, left, field) = (outputs[0], outputs[1], outputs[2], outputs[3], outputs[4]);
        Decoded {
            symmetric: self.symmetric,
            control,
            features,
            patches: Sides { right, left },
            grid: self.grid(),
            field,
        }
    }
}

fn decode_half(recorder: &mut Recorder, both: Points, half: usize) -> Result<Half> {
    let count = both.positions.rows / 2;
    let rows: Vec<u32> = (half * count..(half + 1) * count).map(|row| row as u32).collect();
    let rows = recorder.ops.constant(&rows, 1)?;
    let (positions, features) = (recorder.ops.gather(both.positions, rows)?, recorder.ops.gather(both.features, rows)?);
    decode(recorder, Points { positions, features })
}

/// Negates the x of each vector in each row.
fn mirror(recorder: &mut Recorder, vectors: Tensor) -> Result<Tensor> {
    let weights = Weights::diagonal(&[-1.0, 1.0, 1.0].repeat(vectors.columns / 3));
    Ok(recorder.ops.linear(vectors, &weights.into(), None, Activation::None)?)
}

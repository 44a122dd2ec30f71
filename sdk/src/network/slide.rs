//! SLIDE (Lyu et al. 2023) from a latent to a field on a grid.

use super::autoencoder::{Half, decode};
use super::modules::{Points, Recorder};
use crate::{Quality, Result};
use propsmith_kernels::{Activation, Grid, Sides, Tensor, Weights};

/// The networks keep props within 1 of the origin, give or take.
const FIELD_REACH: f32 = 1.1;
/// The patches hold the detail, so Poisson reconstruction only has to tell inside from outside.
const POISSON_NODES: usize = 32;
const POISSON_REACH: f32 = 1.28;
const POISSON_SIGMA: f32 = 2.0;
const DENSITY_RADIUS: f32 = 0.2;

/// The part of space that a latent is decoded in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// A symmetric prop has one half, at half the cost.
    pub halves: usize,
    pub quality: Quality,
    /// Whether the grid reaches a third farther, for an edit that outgrew it. Its nodes stay where they were.
    pub wide: bool,
}

/// What decoding gives.
pub struct Decoded {
    pub extent: Extent,
    pub patches: Sides<Vec<f32>>,
    pub field: Vec<f32>,
}

impl Decoded {
    /// Takes the outputs of [`Extent::record`] off the end of a program's.
    pub fn take(extent: Extent, outputs: &mut Vec<Vec<f32>>) -> Self {
        let [field, left, right] = [(); 3].map(|()| outputs.pop().unwrap_or_default());
        Self { extent, patches: Sides { right, left }, field }
    }
}

impl Extent {
    /// How far from the origin a surface is sure to be whole, on the usual grid and on the wide one.
    pub const ROOM: [f32; 2] = [1.05, 1.4];

    /// A side must be a multiple of 16 nodes, which a draft's is only when it is wide.
    fn is_wide(self) -> bool {
        self.wide || self.quality == Quality::Draft
    }

    /// No node lies on x = 0, so that a symmetric prop's mesh has a clean seam there.
    pub fn grid(self) -> Grid {
        let usual = match self.quality {
            Quality::Draft => 36,
            Quality::Standard => 96,
            Quality::High => 144,
        };
        let (spacing, nodes) = (2.0 * FIELD_REACH / usual as f32, if self.is_wide() { usual / 3 * 4 } else { usual });
        let start = spacing * (0.5 - (nodes / 2) as f32);
        match self.halves {
            1 => Grid {
                origin: [spacing / 2.0, start, start],
                spacing,
                size: [usize::next_multiple_of(nodes / 2, 16), nodes, nodes],
            },
            _ => Grid { origin: [start; 3], spacing, size: [nodes; 3] },
        }
    }

    /// The patches of each side, and the field.
    pub(super) fn record(self, recorder: &mut Recorder, latent: Points) -> Result<[Tensor; 3]> {
        let (patches, oriented) = if self.halves == 1 {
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
        let reach = if self.is_wide() { POISSON_REACH * 4.0 / 3.0 } else { POISSON_REACH };
        let cube = Grid { origin: [-reach; 3], spacing: 2.0 * reach / POISSON_NODES as f32, size: [POISSON_NODES; 3] };
        let weighted = recorder.ops.area_weights(oriented, DENSITY_RADIUS)?;
        let indicator = recorder.ops.poisson(weighted, cube, POISSON_SIGMA)?;
        Ok([patches.right, patches.left, recorder.ops.field(patches, indicator, cube, self.grid())?])
    }
}

pub(super) fn decode_half(recorder: &mut Recorder, both: Points, half: usize) -> Result<Half> {
    let count = recorder.pack.networks().control_points;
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

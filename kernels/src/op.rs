//! The op set. Each op has a CPU kernel and a WGSL file of the same name; [`crate::Builder`] documents them.

use crate::Weights;
use std::sync::Arc;

/// Channels of one attention head.
pub const HEAD_WIDTH: usize = 32;
/// Channels of a patch: the x, y and z of 12 plane normals, their 12 offsets, the log sharpness of the two solids and
/// of their union, the plane of the colour border, and the colours behind and before it.
pub const PATCH_CHANNELS: usize = 61;
/// The pairs of a head's channels that turn with a token's position: pair `i` by `2^-i` radians a token.
pub(crate) const ROTARY_PAIRS: usize = 8;
/// A prepared patch also holds its anchor.
pub(crate) const PREPARED_CHANNELS: usize = PATCH_CHANNELS + 3;
pub(crate) const NORM_EPSILON: f32 = 1e-5;
/// One unit of a splatted grid, in fixed point.
pub(crate) const SPLAT_UNIT: f32 = 65536.0;

/// A row-major matrix of 32-bit values that belongs to one item of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tensor {
    pub(crate) id: usize,
    /// Its height.
    pub rows: usize,
    /// Its width.
    pub columns: usize,
}

impl Tensor {
    pub(crate) fn len(self) -> usize {
        self.rows * self.columns
    }
}

/// What a linear layer applies last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    /// Nothing.
    None,
    /// `max(x, 0)`.
    Relu,
    /// `max(x, 0)²`.
    SquaredRelu,
}

/// Evenly spaced nodes, stored with z fastest and x slowest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// Where node (0, 0, 0) is.
    pub origin: [f32; 3],
    /// The distance between neighbours.
    pub spacing: f32,
    /// Nodes along each axis.
    pub size: [usize; 3],
}

impl Grid {
    /// Nodes along each side of the blocks that a field skips or evaluates whole.
    pub const BLOCK: usize = 4;

    /// How many nodes there are.
    pub fn nodes(&self) -> usize {
        self.size.iter().product()
    }

    /// Where a node is.
    #[inline]
    pub fn position(&self, node: [usize; 3]) -> [f32; 3] {
        std::array::from_fn(|axis| self.origin[axis] + node[axis] as f32 * self.spacing)
    }

    /// The grid of the centres of this one's blocks.
    pub(crate) fn blocks(&self) -> Self {
        Self {
            origin: self.origin.map(|start| start + self.spacing * (Self::BLOCK - 1) as f32 / 2.0),
            spacing: self.spacing * Self::BLOCK as f32,
            size: self.size.map(|nodes| nodes / Self::BLOCK),
        }
    }
}

/// The prepared patches of a surface. `right` holds for x > 0, and `left` in mirror image for x < 0.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "described above")]
pub struct Sides<T> {
    pub right: T,
    pub left: T,
}

/// An [`Op::Normalise`] that a linear layer applies to its own input. Only the GPU's rewriting makes one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Normalisation {
    pub modulation: Option<(Tensor, Tensor)>,
}

/// The two [`Op::Mix`] that end a sampler's turn, with the copies and the count after them. Beside its output, the
/// noisy values, it changes `previous` and `turn` in place. Only the GPU's rewriting makes one.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "gpu"), expect(dead_code))]
pub(crate) struct Step {
    pub velocity: Tensor,
    pub previous: Tensor,
    /// Of the estimate and of the update, like `streams`.
    pub tables: [Tensor; 2],
    pub turn: Tensor,
    pub seed: Tensor,
    pub streams: [u32; 2],
    /// If `velocity` is a pair, the factors of its halves.
    pub guidance: Option<[f32; 2]>,
}

#[derive(Clone, Debug)]
#[rustfmt::skip]
pub(crate) enum Op {
    Linear {
        input: Tensor,
        weights: Arc<Weights>,
        residual: Option<Tensor>,
        activation: Activation,
        normalisation: Option<Normalisation>,
    },
    Normalise { input: Tensor, modulation: Option<(Tensor, Tensor)> },
    Attention { qkv: Tensor, positions: Option<Tensor>, falloff: f32 },
    Fourier { positions: Tensor },
    Fps { points: Tensor },
    Knn { queries: Tensor, sources: Tensor },
    Gather { table: Tensor, indices: Tensor },
    Combine { first: Tensor, second: Tensor, factors: [f32; 2] },
    MaxPool { input: Tensor },
    Concat { first: Tensor, second: Tensor },
    Copy { input: Tensor },
    Zero,
    Count,
    Noise { seed: Tensor, stream: u32 },
    Mix { terms: [Tensor; 3], table: Tensor, step: Tensor, seed: Tensor, stream: u32 },
    #[cfg_attr(not(feature = "gpu"), expect(dead_code))]
    Step(Step),
    Remember { input: Tensor, turn: Option<Tensor>, first_row: usize, rotated: usize },
    Recall { qkv: Tensor, cache: Tensor, turn: Tensor, first_row: usize },
    DescribeVertex { sequence: Tensor },
    PickVertex { scores: Tensor, keys: Option<Tensor> },
    DescribeFace { sequence: Tensor, encoded: Tensor, palette: Tensor },
    PickFace { scores: Tensor, keys: Tensor },
    PreparePatches { anchors: Tensor, patches: Tensor },
    Project { points: Tensor, patches: Sides<Tensor> },
    AreaWeights { points: Tensor, radius: f32 },
    Splat { points: Tensor, grid: Grid },
    Fft { input: Tensor, twiddles: Tensor, inverse: bool, fixed_point: bool },
    Poisson { spectrum: Tensor, resolution: usize, sigma: f32 },
    Level { solution: Tensor, points: Tensor, grid: Grid },
    Indicator { solution: Tensor, level: Tensor },
    Field { patches: Sides<Tensor>, indicator: Tensor, indicator_grid: Grid, grid: Grid, blocks: Option<Tensor> },
}

impl Op {
    /// The tensors that the op reads, in the order of its shader's bindings. `None` stands for an unused option.
    pub fn operands(&self) -> Vec<Option<Tensor>> {
        let all = |tensors: &[Tensor]| tensors.iter().copied().map(Some).collect();
        match *self {
            Self::Linear { input, residual, normalisation, .. } => {
                let (table, index) = normalisation.and_then(|first| first.modulation).unzip();
                vec![Some(input), residual, table, index]
            }
            Self::Normalise { input, modulation } => vec![Some(input), modulation.unzip().0, modulation.unzip().1],
            Self::Attention { qkv, positions, .. } => vec![Some(qkv), positions],
            Self::Fourier { positions } => all(&[positions]),
            Self::Fps { points } | Self::AreaWeights { points, .. } | Self::Splat { points, .. } => all(&[points]),
            Self::Knn { queries, sources } => all(&[queries, sources]),
            Self::Gather { table, indices } => all(&[table, indices]),
            Self::Combine { first, second, .. } | Self::Concat { first, second } => all(&[first, second]),
            Self::MaxPool { input } | Self::Copy { input } => all(&[input]),
            Self::Zero | Self::Count => Vec::new(),
            Self::Noise { seed, .. } => all(&[seed]),
            Self::Mix { terms: [a, b, c], table, step, seed, .. } => all(&[a, b, c, table, step, seed]),
            Self::Step(Step { velocity, previous, tables: [estimates, updates], turn, seed, .. }) => {
                all(&[velocity, previous, estimates, updates, turn, seed])
            }
            Self::Remember { input, turn, .. } => vec![Some(input), turn],
            Self::Recall { qkv, cache, turn, .. } => all(&[qkv, cache, turn]),
            Self::DescribeVertex { sequence } => all(&[sequence]),
            Self::PickVertex { scores, keys } => vec![Some(scores), keys],
            Self::DescribeFace { sequence, encoded, palette } => all(&[sequence, encoded, palette]),
            Self::PickFace { scores, keys } => all(&[scores, keys]),
            Self::PreparePatches { anchors, patches } => all(&[anchors, patches]),
            Self::Project { points, patches } => all(&[patches.right, patches.left, points]),
            Self::Fft { input, twiddles, .. } => all(&[input, twiddles]),
            Self::Poisson { spectrum, .. } => all(&[spectrum]),
            Self::Level { solution, points, .. } => all(&[solution, points]),
            Self::Indicator { solution, level } => all(&[solution, level]),
            Self::Field { patches, indicator, blocks, .. } => {
                vec![Some(patches.right), Some(patches.left), Some(indicator), blocks]
            }
        }
    }
}

/// An op and the tensor that it writes.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub op: Op,
    pub output: Tensor,
}

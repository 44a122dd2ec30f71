//! The typed modules that a pack lists its networks from.

use crate::pack::header::{Module, Pooling};
use crate::{Error, Pack, Result};
use propsmith_kernels::{Activation, Builder, HEAD_WIDTH, Tensor};

/// A set of points with a row of features for each.
#[derive(Clone, Copy)]
pub struct Points {
    pub positions: Tensor,
    pub features: Tensor,
}

/// What modules may read beside the running set of points.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    pub control: Option<Tensor>,
    /// A denoiser's condition for every step, and the current step.
    pub condition: Option<(Tensor, Tensor)>,
}

/// Records modules with one pack's weights.
pub struct Recorder<'a> {
    pub ops: Builder,
    pub pack: &'a Pack,
}

impl<'a> Recorder<'a> {
    pub fn new(pack: &'a Pack) -> Self {
        Self { ops: Builder::default(), pack }
    }

    pub fn network(&mut self, name: &str, modules: &[Module], input: Points, around: Surroundings) -> Result<Points> {
        modules.iter().enumerate().try_fold(input, |points, (index, &module)| {
            let name = format!("{name}.{index}");
            self.module(&name, module, points, around).map_err(|error| match error {
                Error::InvalidPack(cause) if !cause.contains(&name) => Error::InvalidPack(format!("{name}: {cause}")),
                error => error,
            })
        })
    }

    fn module(&mut self, name: &str, module: Module, points: Points, around: Surroundings) -> Result<Points> {
        let with_features = |features| Points { features, ..points };
        match module {
            Module::Linear { width } => self.linear(name, "linear", points.features, width).map(with_features),
            Module::Normalise => Ok(with_features(self.ops.normalise(points.features, None)?)),
            Module::Position { octaves } => {
                let waves = self.ops.fourier(points.positions, octaves)?;
                self.linear_onto(name, "linear", waves, points.features, Activation::None).map(with_features)
            }
            Module::SetAbstraction { centres, pooling } => {
                let chosen = self.ops.fps(points.positions, centres)?;
                let centres = self.ops.gather(points.positions, chosen)?;
                self.pool(name, pooling, points, centres)
            }
            Module::FeatureTransfer(pooling) => {
                let control =
                    around.control.ok_or_else(|| Error::InvalidPack("only an encoder transfers features".into()))?;
                self.pool(name, pooling, points, control)
            }
            Module::PointUpsampling { width, factor, reach } => {
                self.point_upsampling(name, points, width, factor, reach)
            }
            Module::Attention { heads, hidden, falloff, condition } => {
                let condition = around.condition.filter(|_| condition > 0);
                self.attention(name, points, heads, hidden, falloff, condition).map(with_features)
            }
        }
    }

    /// The body of SA and FT: a small network over each centre's nearest points, then their maximum.
    fn pool(&mut self, name: &str, sizes: Pooling, points: Points, centres: Tensor) -> Result<Points> {
        let nearest = self.ops.knn(centres, points.positions, sizes.neighbours)?;
        let neighbours = self.ops.gather(points.positions, nearest)?;
        let offsets = self.ops.combine(neighbours, centres, [sizes.zoom, -sizes.zoom])?;
        let sources = self.linear(name, "source", points.features, sizes.hidden)?;
        let sources = self.ops.gather(sources, nearest)?;
        let hidden = self.linear_onto(name, "offset", offsets, sources, Activation::Relu)?;
        let outputs = self.linear(name, "output", hidden, sizes.width)?;
        Ok(Points { positions: centres, features: self.ops.max_pool(outputs, sizes.neighbours)? })
    }

    fn point_upsampling(
        &mut self,
        name: &str,
        parents: Points,
        width: usize,
        factor: usize,
        reach: f32,
    ) -> Result<Points> {
        let normalised = self.ops.normalise(parents.features, None)?;
        let families = self.linear(name, "split", normalised, factor.saturating_mul(width))?;
        let features = self.ops.reshape(families, width)?;
        let offsets = self.linear(name, "offset", features, 3)?;
        Ok(Points { positions: self.ops.combine(offsets, parents.positions, [reach, 1.0])?, features })
    }

    fn attention(
        &mut self,
        name: &str,
        Points { positions, features }: Points,
        heads: usize,
        hidden: usize,
        falloff: f32,
        condition: Option<(Tensor, Tensor)>,
    ) -> Result<Tensor> {
        let normalised = self.modulated(name, "modulations.0", features, condition)?;
        let qkv = self.linear(name, "qkv", normalised, heads.saturating_mul(3 * HEAD_WIDTH))?;
        let attended = self.ops.attention(qkv, (falloff != 0.0).then_some(positions), falloff)?;
        let features = self.linear_onto(name, "merge", attended, features, Activation::None)?;
        self.feed_forward(name, features, hidden, condition)
    }

    pub fn feed_forward(
        &mut self,
        name: &str,
        features: Tensor,
        hidden: usize,
        condition: Option<(Tensor, Tensor)>,
    ) -> Result<Tensor> {
        let normalised = self.modulated(name, "modulations.1", features, condition)?;
        let expand = self.pack.layer(&format!("{name}.expand"), features.columns, hidden)?;
        let expanded = self.ops.linear(normalised, expand, None, Activation::SquaredRelu)?;
        self.linear_onto(name, "reduce", expanded, features, Activation::None)
    }

    fn modulated(
        &mut self,
        name: &str,
        layer: &str,
        input: Tensor,
        condition: Option<(Tensor, Tensor)>,
    ) -> Result<Tensor> {
        let modulation = match condition {
            Some((every_step, step)) => Some((self.linear(name, layer, every_step, 2 * input.columns)?, step)),
            None => None,
        };
        Ok(self.ops.normalise(input, modulation)?)
    }

    pub fn linear(&mut self, name: &str, layer: &str, input: Tensor, width: usize) -> Result<Tensor> {
        let weights = self.pack.layer(&format!("{name}.{layer}"), input.columns, width)?;
        Ok(self.ops.linear(input, weights, None, Activation::None)?)
    }

    /// A linear layer whose result is added to `residual` before the activation.
    pub fn linear_onto(
        &mut self,
        name: &str,
        layer: &str,
        input: Tensor,
        residual: Tensor,
        activation: Activation,
    ) -> Result<Tensor> {
        let weights = self.pack.layer(&format!("{name}.{layer}"), input.columns, residual.columns)?;
        Ok(self.ops.linear(input, weights, Some(residual), activation)?)
    }
}

//! PolyGen's two models. Each samples a whole sequence in one program.

mod face;
#[cfg(test)]
mod parity;
mod vertex;

pub use face::record_faces;
pub use vertex::{Condition, record_vertices};

use super::modules::Recorder;
use crate::lowpoly::{CONTEXT_TOKENS, Style};
use crate::pack::header::Block;
use crate::{Error, Pack, Result};
use propsmith_kernels::tokens::PALETTE;
use propsmith_kernels::{Activation, HEAD_WIDTH, Tensor};

/// Records every network once, which checks the name and shape of every tensor that they use.
pub fn check(pack: &Pack) -> Result<()> {
    let networks = pack.polygen();
    if networks.palette.len() != PALETTE {
        return Err(Error::InvalidPack(format!("its palette has {} colours, not {PALETTE}", networks.palette.len())));
    }
    for sampling in [networks.vertex_model.sampling, networks.face_model.sampling] {
        crate::request::check_sampling(Some(sampling.temperature), Some(sampling.nucleus))
            .map_err(|cause| Error::InvalidPack(cause.to_string()))?;
    }
    record_vertices(pack, Some(Condition::Picture), false)?;
    record_vertices(pack, Some(Condition::Voxels), false)?;
    record_faces(pack, 1, false).map(drop)
}

/// The causal blocks of a model, with their caches.
struct Decoder<'a> {
    name: &'a str,
    blocks: &'a [Block],
    style: Tensor,
    /// Each block's embedding of the class, and its cache.
    states: Vec<(Tensor, Tensor)>,
    /// The rows of each cache that hold a condition.
    given_rows: usize,
}

impl<'a> Decoder<'a> {
    /// Takes two inputs: the class's index plus 1, or 0 for none, and the style.
    fn new(
        recorder: &mut Recorder,
        name: &'a str,
        width: usize,
        blocks: &'a [Block],
        context: Option<Tensor>,
        turns: usize,
    ) -> Result<Self> {
        let (class, style) = (recorder.ops.input(1, 1)?, recorder.ops.input(1, 1)?);
        let embed = |recorder: &mut Recorder, table: String, rows: usize, index: Tensor| -> Result<Tensor> {
            let table = recorder.ops.constant(recorder.pack.table(&table, rows, width)?, width)?;
            Ok(recorder.ops.gather(table, index)?)
        };
        let style = embed(recorder, format!("{name}.styles"), Style::COUNT, style)?;
        let (given_rows, mut states) = (context.map_or(0, |_| CONTEXT_TOKENS), Vec::new());
        for (index, block) in blocks.iter().enumerate() {
            let cache = recorder.ops.cache(given_rows + turns, block.heads.saturating_mul(2 * HEAD_WIDTH))?;
            if let Some(context) = context {
                let known = recorder.linear(&format!("{name}.blocks.{index}"), "context", context, cache.columns)?;
                recorder.ops.remember(cache, known, None)?;
            }
            let class =
                embed(recorder, format!("{name}.blocks.{index}.classes"), recorder.pack.classes().len() + 1, class)?;
            states.push((class, cache));
        }
        Ok(Self { name, blocks, style, states, given_rows })
    }

    fn step(&self, recorder: &mut Recorder, input: Tensor, turn: Tensor) -> Result<Tensor> {
        let mut features = recorder.linear_onto(self.name, "input", input, self.style, Activation::None)?;
        for (index, (block, &(class, cache))) in self.blocks.iter().zip(&self.states).enumerate() {
            features = recorder.ops.combine(features, class, [1.0; 2])?;
            let (name, normalised) = (format!("{}.blocks.{index}", self.name), recorder.ops.normalise(features, None)?);
            let qkv = recorder.linear(&name, "qkv", normalised, cache.columns / 2 * 3)?;
            let attended = recorder.ops.attend(qkv, cache, turn, self.given_rows)?;
            features = recorder.linear_onto(&name, "merge", attended, features, Activation::None)?;
            features = recorder.feed_forward(&name, features, block.hidden, None)?;
        }
        Ok(features)
    }
}

/// A cache that keeps a row of every turn.
fn history(recorder: &mut Recorder, row: Tensor, turn: Tensor, turns: usize) -> Result<Tensor> {
    let cache = recorder.ops.cache(turns, row.columns)?;
    recorder.ops.remember(cache, row, Some(turn))?;
    Ok(cache)
}

//! The vertex model: one transformer step for each vertex, then a small step for each of its coordinates.

use super::{Decoder, history};
use crate::lowpoly::{CONTEXT_TOKENS, Picture, Voxels};
use crate::network::modules::{Points, Recorder, Surroundings};
use crate::{Pack, Result};
use propsmith_kernels::tokens::{MAX_VERTICES, VertexSequence};
use propsmith_kernels::{Activation, Program, Tensor};

const NAME: &str = "vertex_model";
const TURNS: usize = MAX_VERTICES + 1;

/// What the vertex model attends to, beside its own vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Picture,
    Voxels,
}

/// Takes any condition's tokens, the class, the style and a sequence. Returns the sequence, and if `traced`, every
/// turn's scores for the kind and for each coordinate.
pub fn record_vertices(pack: &Pack, condition: Option<Condition>, traced: bool) -> Result<Program> {
    let (model, mut recorder) = (&pack.polygen().vertex_model, Recorder::new(pack));
    let context = condition.map(|condition| encode(&mut recorder, condition)).transpose()?;
    let decoder = Decoder::new(&mut recorder, NAME, model.width, &model.blocks, context, TURNS)?;
    let start = recorder.ops.input(1, size_of::<VertexSequence>() / 4)?;
    let open = recorder.ops.begin_loop([start])?;
    let [sequence] = open.state;

    let described = recorder.ops.describe_vertex(sequence)?;
    let mut features = decoder.step(&mut recorder, described, open.turn)?;
    let trunk = recorder.ops.normalise(features, None)?;
    let mut all_scores = vec![recorder.linear(NAME, "kinds", trunk, VertexSequence::KINDS)?];
    recorder.ops.pick_kind(sequence, all_scores[0])?;
    for name in (0..3).map(|axis| format!("{NAME}.axes.{axis}")) {
        let key = recorder.linear(&name, "keys", trunk, VertexSequence::KEY)?;
        let (keys, described) =
            (history(&mut recorder, key, open.turn, TURNS)?, recorder.ops.describe_vertex(sequence)?);
        features = recorder.linear_onto(&name, "input", described, features, Activation::None)?;
        features = recorder.feed_forward(&name, features, model.axis_hidden, None)?;
        let normalised = recorder.ops.normalise(features, None)?;
        let scores = recorder.linear(&name, "scores", normalised, VertexSequence::SCORES)?;
        recorder.ops.pick_coordinate(sequence, scores, keys)?;
        all_scores.push(scores);
    }
    let traces =
        all_scores.into_iter().filter(|_| traced).map(|scores| history(&mut recorder, scores, open.turn, TURNS));
    let traces = traces.collect::<Result<Vec<_>>>()?;
    Ok(recorder.ops.finish_sequence(open, TURNS, &traces)?)
}

fn encode(recorder: &mut Recorder, condition: Condition) -> Result<Tensor> {
    let (name, inputs) = match condition {
        Condition::Picture => (format!("{NAME}.conditions.picture"), Picture::TOKEN),
        Condition::Voxels => (format!("{NAME}.conditions.voxels"), Voxels::TOKEN),
    };
    let (model, patches) = (&recorder.pack.polygen().vertex_model, recorder.ops.input(CONTEXT_TOKENS, inputs)?);
    let slots = recorder.pack.table(&format!("{name}.slots"), CONTEXT_TOKENS, model.context_width)?;
    let slots = recorder.ops.constant(slots, model.context_width)?;
    let features = recorder.linear_onto(&name, "input", patches, slots, Activation::None)?;
    let points = Points { positions: patches, features };
    Ok(recorder.network(&format!("{name}.body"), &model.context, points, Surroundings::default())?.features)
}

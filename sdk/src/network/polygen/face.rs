//! The face model: an encoder of the vertices, and a decoder that points at them and colours each face.

use super::{Decoder, history};
use crate::lowpoly::{Layout, packed};
use crate::network::modules::{Points, Recorder, Surroundings};
use crate::{Error, Pack, Result};
use propsmith_kernels::Program;
use propsmith_kernels::tokens::FaceSequence;

const NAME: &str = "face_model";
const TURNS: usize = FaceSequence::MAX_TOKENS;

/// Takes [`Layout::encoder_inputs`] for so many `rows`, the class, the style and a sequence. Returns the sequence, and
/// if `traced`, every turn's scores.
pub fn record_faces(pack: &Pack, rows: usize, traced: bool) -> Result<Program> {
    let (model, mut recorder) = (&pack.polygen().face_model, Recorder::new(pack));
    let (positions, described) = (recorder.ops.input(rows, 3)?, recorder.ops.input(rows, Layout::FEATURES)?);
    let points = Points { positions, features: recorder.linear(NAME, "points", described, model.width)? };
    let encoded =
        recorder.network(&format!("{NAME}.encoder"), &model.encoder, points, Surroundings::default())?.features;
    if encoded.rows != rows {
        return Err(Error::InvalidPack("its face encoder changes the number of vertices".into()));
    }
    let keys = recorder.linear(NAME, "keys", encoded, FaceSequence::KEY)?;
    let decoder = Decoder::new(&mut recorder, NAME, model.width, &model.blocks, None, TURNS)?;
    let palette = recorder.ops.constant(&packed(&pack.polygen().palette), 1)?;
    let start = recorder.ops.input(1, size_of::<FaceSequence>() / 4)?;
    let open = recorder.ops.begin_loop([start])?;
    let [sequence] = open.state;

    let described = recorder.ops.describe_face(sequence, encoded, palette)?;
    let features = decoder.step(&mut recorder, described, open.turn)?;
    let normalised = recorder.ops.normalise(features, None)?;
    let scores = recorder.linear(NAME, "output", normalised, FaceSequence::SCORES)?;
    recorder.ops.pick_face(sequence, scores, keys)?;
    let trace = traced.then(|| history(&mut recorder, scores, open.turn, TURNS)).transpose()?;
    Ok(recorder.ops.finish_sequence(open, TURNS, trace.as_slice())?)
}

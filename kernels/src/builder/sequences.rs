//! The ops of autoregressive decoding. [`crate::tokens`] describes the sequences.

use super::layers::require_columns;
use super::{Builder, Loop, Result, require};
use crate::Program;
use crate::cpu::MAX_CACHED;
use crate::op::{HEAD_WIDTH, Op, Tensor};
use crate::tokens::{FaceSequence, MAX_VERTICES, PALETTE, VertexSequence};

fn require_sequence<T>(tensor: Tensor) -> Result<()> {
    require!(4 * tensor.len() == size_of::<T>(), "{} words are no sequence", tensor.len());
    Ok(())
}

fn require_row(tensor: Tensor, columns: usize, what: &str) -> Result<()> {
    require!(tensor.rows == 1, "{what} must be one row, not {}", tensor.rows);
    require_columns(tensor, columns, what)
}

impl Builder {
    /// Rows that keep what [`Builder::remember`] puts there. Until then they hold anything.
    pub fn cache(&mut self, rows: usize, columns: usize) -> Result {
        require!(cfg!(feature = "sequences"), "this build lacks the `sequences` feature");
        let tensor = self.allocate(rows, columns)?;
        self.constants.push((tensor, Vec::new()));
        Ok(tensor)
    }

    /// Writes rows into a cache, from row `turn` or from the top. The cache must have a row for every turn.
    pub fn remember(&mut self, cache: Tensor, input: Tensor, turn: Option<Tensor>) -> Result<()> {
        require_columns(input, cache.columns, "what is remembered")?;
        require!(
            input.rows <= if turn.is_some() { 1 } else { cache.rows },
            "{} rows are too many to remember",
            input.rows
        );
        self.update(Op::Remember { input, turn, first_row: 0, rotated: 0 }, cache);
        Ok(())
    }

    /// Causal attention for one row of query, key and value, with rotary positions (Su et al. 2021). The key and value
    /// go into row `first_row + turn` of the cache, and the query sees every row up to that.
    pub fn attend(&mut self, qkv: Tensor, cache: Tensor, turn: Tensor, first_row: usize) -> Result {
        let width = cache.columns / 2;
        require!(cache.columns.is_multiple_of(2 * HEAD_WIDTH), "attention heads must be {HEAD_WIDTH} wide");
        require!(cache.rows <= MAX_CACHED, "a cache holds at most {MAX_CACHED} keys, not {}", cache.rows);
        require_row(qkv, 3 * width, "a query, key and value")?;
        self.update(Op::Remember { input: qkv, turn: Some(turn), first_row, rotated: width }, cache);
        self.record(Op::Recall { qkv, cache, turn, first_row }, 1, width)
    }

    /// [`VertexSequence::features`].
    pub fn describe_vertex(&mut self, sequence: Tensor) -> Result {
        require_sequence::<VertexSequence>(sequence)?;
        self.record(Op::DescribeVertex { sequence }, 1, VertexSequence::FEATURES)
    }

    /// Appends the kind of the next vertex, from its logits.
    pub fn pick_kind(&mut self, sequence: Tensor, scores: Tensor) -> Result<()> {
        require_sequence::<VertexSequence>(sequence)?;
        require_row(scores, VertexSequence::KINDS, "the scores of a kind")?;
        self.update(Op::PickVertex { scores, keys: None }, sequence);
        Ok(())
    }

    /// Appends a coordinate, from [`VertexSequence::SCORES`]. Row `i + 1` of `keys` is that of vertex `i`.
    pub fn pick_coordinate(&mut self, sequence: Tensor, scores: Tensor, keys: Tensor) -> Result<()> {
        require_sequence::<VertexSequence>(sequence)?;
        require_row(scores, VertexSequence::SCORES, "the scores of a coordinate")?;
        require!((keys.rows, keys.columns) == (MAX_VERTICES + 1, VertexSequence::KEY), "every step needs a key");
        self.update(Op::PickVertex { scores, keys: Some(keys) }, sequence);
        Ok(())
    }

    /// The rows of `encoded` for [`FaceSequence::focus`], then [`FaceSequence::features`].
    pub fn describe_face(&mut self, sequence: Tensor, encoded: Tensor, palette: Tensor) -> Result {
        require_sequence::<FaceSequence>(sequence)?;
        require!(palette.len() == PALETTE, "a palette has {PALETTE} colours, not {}", palette.len());
        self.record(Op::DescribeFace { sequence, encoded, palette }, 1, 4 * encoded.columns + FaceSequence::FEATURES)
    }

    /// Appends a token, from [`FaceSequence::SCORES`] and a key for each of the sequence's vertices.
    pub fn pick_face(&mut self, sequence: Tensor, scores: Tensor, keys: Tensor) -> Result<()> {
        require_sequence::<FaceSequence>(sequence)?;
        require_row(scores, FaceSequence::SCORES, "the scores of a face")?;
        require_columns(keys, FaceSequence::KEY, "the keys of the vertices")?;
        self.update(Op::PickFace { scores, keys }, sequence);
        Ok(())
    }

    /// Ends the recording with a loop that runs until its sequence is over, for at most `turns`. A run returns the
    /// sequence, and then `others`.
    pub fn finish_sequence(mut self, open: Loop<1>, turns: usize, others: &[Tensor]) -> Result<Program> {
        let (Loop { turn, state }, ops) = (open, self.open_loop.as_ref().map_or(0, Vec::len) + 1);
        self.end_loop(Loop { turn, state: [] }, [], turns)?;
        let mut program = self.finish(&[&state, others].concat());
        program.open_turn = Some(ops);
        Ok(program)
    }
}

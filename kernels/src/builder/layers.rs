//! The ops that networks and samplers are made of.

use super::{Builder, Result, require};
use crate::Weights;
use crate::cpu::{MAX_KEYS, MAX_NEIGHBOURS, MAX_SAMPLED_POINTS};
use crate::op::{Activation, HEAD_WIDTH, Op, Tensor};
use std::sync::Arc;

pub(super) fn require_columns(tensor: Tensor, columns: usize, what: &str) -> Result<()> {
    require!(tensor.columns == columns, "{what} must have {columns} columns, not {}", tensor.columns);
    Ok(())
}

impl Builder {
    /// `activation(bias + input × matrixᵀ + residual)`. Each sum is one ascending chain of fused multiply-adds,
    /// but see [`Weights::integer`].
    pub fn linear(
        &mut self,
        input: Tensor,
        weights: &Arc<Weights>,
        residual: Option<Tensor>,
        activation: Activation,
    ) -> Result {
        require_columns(input, weights.inputs, "a linear layer's input")?;
        if let Some(residual) = residual {
            require_columns(residual, weights.outputs, "a residual")?;
            require!(residual.rows == input.rows, "a residual has {} rows, not {}", residual.rows, input.rows);
        }
        let op = Op::Linear { input, weights: weights.clone(), residual, activation, normalisation: None };
        self.record(op, input.rows, weights.outputs)
    }

    /// Scales each row to a root mean square of 1. `modulation` is a table and an index: that row of the table holds
    /// scales and then shifts, which give `value × (1 + scale) + shift`.
    pub fn normalise(&mut self, input: Tensor, modulation: Option<(Tensor, Tensor)>) -> Result {
        if let Some((table, index)) = modulation {
            require_columns(table, 2 * input.columns, "a modulation table")?;
            require!(index.len() == 1, "a modulation takes one index");
        }
        self.record(Op::Normalise { input, modulation }, input.rows, input.columns)
    }

    /// Self-attention over rows of queries, keys and values, in heads of [`HEAD_WIDTH`]. With `positions`, the logits
    /// of head `h` fall by `falloff / 4^h` times the squared distance.
    pub fn attention(&mut self, qkv: Tensor, positions: Option<Tensor>, falloff: f32) -> Result {
        require!(qkv.columns.is_multiple_of(3 * HEAD_WIDTH), "attention heads must be {HEAD_WIDTH} wide");
        require!(qkv.rows <= MAX_KEYS, "attention takes at most {MAX_KEYS} rows, not {}", qkv.rows);
        if let Some(positions) = positions {
            require_columns(positions, 3, "positions")?;
            require!(positions.rows == qkv.rows, "{} positions do not fit {} rows", positions.rows, qkv.rows);
        }
        self.record(Op::Attention { qkv, positions, falloff }, qkv.rows, qkv.columns / 3)
    }

    /// Each position, then for each octave its sines and cosines, from a period of 4 down.
    pub fn fourier(&mut self, positions: Tensor, octaves: usize) -> Result {
        require_columns(positions, 3, "positions")?;
        require!(octaves <= 16, "there may be at most 16 octaves, not {octaves}");
        self.record(Op::Fourier { positions }, positions.rows, 3 + 6 * octaves)
    }

    /// The indices of `count` farthest point samples, starting at point 0. Ties go to the lower index.
    pub fn fps(&mut self, points: Tensor, count: usize) -> Result {
        require_columns(points, 3, "points")?;
        let most = MAX_SAMPLED_POINTS;
        require!(count <= points.rows && points.rows <= most, "cannot sample {count} of {} points", points.rows);
        self.record(Op::Fps { points }, count, 1)
    }

    /// For each query, the indices of its `count` nearest sources, nearest first. Ties go to the lower index.
    pub fn knn(&mut self, queries: Tensor, sources: Tensor, count: usize) -> Result {
        require_columns(queries, 3, "queries")?;
        require_columns(sources, 3, "sources")?;
        require!(count <= MAX_NEIGHBOURS.min(sources.rows), "cannot find {count} neighbours among {}", sources.rows);
        self.record(Op::Knn { queries, sources }, queries.rows, count)
    }

    /// One row of `table` for each index. An index past the end takes the last row.
    pub fn gather(&mut self, table: Tensor, indices: Tensor) -> Result {
        self.record(Op::Gather { table, indices }, indices.len(), table.columns)
    }

    /// `factors[0] × first + factors[1] × second`. Each row of `second` serves a run of consecutive rows of `first`.
    pub fn combine(&mut self, first: Tensor, second: Tensor, factors: [f32; 2]) -> Result {
        require_columns(second, first.columns, "the second term")?;
        require!(first.rows.is_multiple_of(second.rows), "{} rows do not spread over {}", second.rows, first.rows);
        self.record(Op::Combine { first, second, factors }, first.rows, first.columns)
    }

    /// The maximum over each run of `group` rows.
    pub fn max_pool(&mut self, input: Tensor, group: usize) -> Result {
        require!(group > 0 && input.rows.is_multiple_of(group), "{} rows are no groups of {group}", input.rows);
        self.record(Op::MaxPool { input }, input.rows / group, input.columns)
    }

    /// The rows of `first`, then those of `second`.
    pub fn concat(&mut self, first: Tensor, second: Tensor) -> Result {
        require_columns(second, first.columns, "the second part")?;
        self.record(Op::Concat { first, second }, first.rows + second.rows, first.columns)
    }

    /// [`crate::noise::gaussian`] for each element. `seed` holds its low and its high word.
    pub fn noise(&mut self, seed: Tensor, stream: u32, rows: usize, columns: usize) -> Result {
        require!(seed.len() == 2, "a seed is two words");
        self.record(Op::Noise { seed, stream }, rows, columns)
    }

    /// One step of a sampler: the three `terms` and fresh noise of stream `stream + step`, weighted by row `step` of
    /// `table`.
    pub fn mix(&mut self, terms: [Tensor; 3], table: Tensor, step: Tensor, seed: Tensor, stream: u32) -> Result {
        require_columns(table, 4, "a step table")?;
        require!(terms.iter().all(|term| term.len() == terms[0].len()), "the terms of a mix differ in size");
        require!(seed.len() == 2 && step.len() == 1, "a seed is two words and a step one");
        self.record(Op::Mix { terms, table, step, seed, stream }, terms[0].rows, terms[0].columns)
    }
}

//! Makes one op of the five that end a sampler's turn.

use super::Draft;
use crate::op::{Node, Op, Step};

pub fn fuse(draft: &mut Draft) {
    let reads = draft.reads();
    for nodes in &mut draft.stretches {
        if let Some(step) = nodes.last_chunk().and_then(|ending| as_step(ending, &reads)) {
            nodes.splice(nodes.len() - 5.., [step]);
        }
    }
}

fn as_step([estimate, next, keep_next, keep_estimate, count]: &[Node; 5], reads: &[usize]) -> Option<Node> {
    let Op::Mix { terms: [noisy, velocity, previous], table, step: turn, seed, stream } = estimate.op else {
        return None;
    };
    let Op::Mix { terms, table: updates, step: next_turn, seed: next_seed, stream: next_stream } = next.op else {
        return None;
    };
    let copies = |node: &Node, from, to| matches!(node.op, Op::Copy { input } if input == from) && node.output == to;
    let is_sampler = (terms, next_turn, next_seed) == ([noisy, estimate.output, previous], turn, seed)
        && table.rows == updates.rows
        && copies(keep_next, next.output, noisy)
        && copies(keep_estimate, estimate.output, previous)
        && matches!(count.op, Op::Count)
        && count.output == turn;
    let is_private = (reads[estimate.output.id], reads[next.output.id]) == (2, 1);
    // A buffer that a dispatch writes may be bound only once.
    let is_apart =
        [velocity, table, updates, seed].iter().all(|read| ![noisy.id, previous.id, turn.id].contains(&read.id));
    let (tables, streams) = ([table, updates], [stream, next_stream]);
    let op = Op::Step(Step { velocity, previous, tables, turn, seed, streams, guidance: None });
    (is_sampler && is_private && is_apart).then_some(Node { op, output: noisy })
}

//! Moves a normalisation into the linear layer that follows it.

use crate::gpu::launch::INPUTS_AT_ONCE;
use crate::op::{Node, Normalisation, Op};

/// The normalisations stay, since other ops may read them too.
pub fn fuse(nodes: &mut [Node]) {
    for at in 1..nodes.len() {
        if let Node { op: Op::Normalise { input: raw, modulation }, output } = nodes[at - 1]
            && let Op::Linear { input, normalisation, .. } = &mut nodes[at].op
            && *input == output
            && output.columns <= INPUTS_AT_ONCE
            && output.columns.is_multiple_of(4)
        {
            (*input, *normalisation) = (raw, Some(Normalisation { modulation }));
        }
    }
}

//! Rewrites a program into one of fewer dispatches. For one prop, a dispatch costs more than its arithmetic.

mod branches;
mod normalisations;

use crate::op::{Node, Tensor};
use crate::program::{Branch, Program, Stretch};

/// A program whose memory is not planned yet.
struct Draft {
    /// The nodes of each stretch. Every second one is a loop.
    stretches: Vec<Vec<Node>>,
    constants: Vec<(Tensor, Vec<u32>)>,
    /// The length of each tensor.
    lengths: Vec<usize>,
}

/// A program with the same inputs and outputs, for the GPU alone.
pub fn rewrite(program: &Program) -> Program {
    let mut draft = Draft {
        stretches: program.stretches.iter().map(|stretch| program.nodes[stretch.nodes.clone()].to_vec()).collect(),
        constants: program.constants.clone(),
        lengths: program.lengths.clone(),
    };
    draft.stretches.iter_mut().for_each(|nodes| normalisations::fuse(nodes));
    branches::pair(&mut draft, program);
    while draft.drop_unread(&program.outputs) {}

    let (mut nodes, mut stretches) = (Vec::new(), Vec::new());
    for (body, Stretch { times, .. }) in draft.stretches.into_iter().zip(&program.stretches) {
        stretches.push(Stretch { nodes: nodes.len()..nodes.len() + body.len(), times: *times });
        nodes.extend(body);
    }
    let open_turn = program.open_turn.map(|_| stretches[stretches.len() - 2].nodes.len());
    let tensors: Vec<_> = draft.lengths.into_iter().map(|length| (length, Branch::Trunk)).collect();
    let (inputs, outputs) = (program.inputs.clone(), program.outputs.clone());
    let mut rewritten = Program::plan(nodes, stretches, inputs, draft.constants, outputs, &tensors);
    rewritten.open_turn = open_turn;
    rewritten
}

impl Draft {
    fn allocate(&mut self, rows: usize, columns: usize) -> Tensor {
        self.lengths.push(rows * columns);
        Tensor { id: self.lengths.len() - 1, rows, columns }
    }

    /// Drops the nodes whose output nothing reads, and returns whether there were any.
    fn drop_unread(&mut self, outputs: &[Tensor]) -> bool {
        let mut is_read = vec![false; self.lengths.len()];
        let operands = self.stretches.iter().flatten().flat_map(|node| node.op.operands()).flatten();
        operands.chain(outputs.iter().copied()).for_each(|tensor| is_read[tensor.id] = true);
        let unread = |nodes: &mut Vec<Node>| nodes.extract_if(.., |node| !is_read[node.output.id]).count();
        self.stretches.iter_mut().map(unread).sum::<usize>() > 0
    }
}

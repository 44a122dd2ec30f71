//! Rewrites a program into one of fewer dispatches. For one prop, a dispatch costs more than its arithmetic.

mod branches;
mod normalisations;
mod steps;

use crate::op::{Node, Op, Tensor};
use crate::program::{Branch, Program, Stretch};

/// A program whose memory is not planned yet.
struct Draft {
    /// The nodes of each stretch. Every second one is a loop.
    stretches: Vec<Vec<Node>>,
    constants: Vec<(Tensor, Vec<u32>)>,
    outputs: Vec<Tensor>,
    /// The length of each tensor.
    lengths: Vec<usize>,
}

/// A program with the same inputs and outputs, for the GPU alone.
pub fn rewrite(program: &Program) -> Program {
    let mut draft = Draft {
        stretches: program.stretches.iter().map(|stretch| program.nodes[stretch.nodes.clone()].to_vec()).collect(),
        constants: program.constants.clone(),
        outputs: program.outputs.clone(),
        lengths: program.lengths.clone(),
    };
    draft.stretches.iter_mut().for_each(|nodes| normalisations::fuse(nodes));
    steps::fuse(&mut draft);
    branches::pair(&mut draft, program);
    draft.drop_unread();

    let (mut nodes, mut stretches) = (Vec::new(), Vec::new());
    for (body, Stretch { times, .. }) in draft.stretches.into_iter().zip(&program.stretches) {
        stretches.push(Stretch { nodes: nodes.len()..nodes.len() + body.len(), times: *times });
        nodes.extend(body);
    }
    let open_turn = program.open_turn.map(|_| stretches[stretches.len() - 2].nodes.len());
    let tensors: Vec<_> = draft.lengths.into_iter().map(|length| (length, Branch::Trunk)).collect();
    let mut rewritten =
        Program::plan(nodes, stretches, program.inputs.clone(), draft.constants, draft.outputs, &tensors);
    rewritten.open_turn = open_turn;
    rewritten
}

impl Draft {
    fn allocate(&mut self, rows: usize, columns: usize) -> Tensor {
        self.lengths.push(rows * columns);
        Tensor { id: self.lengths.len() - 1, rows, columns }
    }

    /// How often each tensor is read, by an op or as an output of the program.
    fn reads(&self) -> Vec<usize> {
        let mut reads = vec![0; self.lengths.len()];
        let in_place = |node: &Node| matches!(node.op, Op::Step(_)).then_some(node.output);
        let read = |node: &Node| node.op.operands().into_iter().chain([in_place(node)]).flatten();
        let operands = self.stretches.iter().flatten().flat_map(read);
        operands.chain(self.outputs.iter().copied()).for_each(|tensor| reads[tensor.id] += 1);
        reads
    }

    /// Drops the nodes whose output nothing needs.
    fn drop_unread(&mut self) {
        let reads = self.reads();
        let is_unread = |node: &mut Node| reads[node.output.id] == 0;
        if self.stretches.iter_mut().map(|nodes| nodes.extract_if(.., is_unread).count()).sum::<usize>() > 0 {
            self.drop_unread();
        }
    }
}

//! Runs the two branches of a loop's turn as one, on twice as many items.
//!
//! A pair is a tensor of twice the length that its shape says: two tensors, one after the other. An op that writes one
//! is dispatched for two items in place of each, and all of its operands are pairs too.

use super::Draft;
use crate::gpu::launch::Launch;
use crate::op::{Node, Op, Step, Tensor};
use crate::program::{Branch, Program};
use std::collections::HashMap;
use std::sync::Arc;

/// What the two branches did apart is left unread.
pub fn pair(draft: &mut Draft, program: &Program) {
    // Pairs are computed later than what they replace, so nothing may change in place in between.
    let is_update = |node: &Node| matches!(node.op, Op::Remember { .. } | Op::PickVertex { .. } | Op::PickFace { .. });
    if program.nodes.iter().any(is_update) {
        return;
    }
    for body in (1..draft.stretches.len()).step_by(2) {
        let joined = |(at, node): (usize, &Node)| match node.op {
            Op::Combine { first, second, factors } if first.len() == second.len() => {
                let is_join = [first, second].map(|term| program.owner(term)) == [Branch::First, Branch::Second];
                is_join.then_some((at, [first, second], factors))
            }
            _ => None,
        };
        let Some((at, terms, factors)) = draft.stretches[body].iter().enumerate().find_map(joined) else { continue };
        let (rest, reads) = (draft.stretches[body][at..].to_vec(), draft.reads());
        draft.stretches[body].truncate(at);
        let mut pairing = Pairing { draft, body, changing: Vec::new(), made: HashMap::new() };
        match rest[..] {
            [Node { output: joined, .. }, Node { op: Op::Step(step), output: noisy }]
                if step.velocity == joined && reads[joined.id] == 1 =>
            {
                pairing.up_to_the_end(terms, Step { guidance: Some(factors), ..step }, noisy);
            }
            _ => pairing.up_to_the_join(terms, factors, rest),
        }
    }
}

struct Pairing<'a> {
    draft: &'a mut Draft,
    /// The loop's stretch, which is cut off before the join.
    body: usize,
    /// What the rest of the turn writes. The state and the counter are among it.
    changing: Vec<usize>,
    made: HashMap<[usize; 2], usize>,
}

impl Pairing<'_> {
    /// Each turn copies its state into pairs, and the join reads the halves of one.
    fn up_to_the_join(&mut self, terms: [Tensor; 2], factors: [f32; 2], mut rest: Vec<Node>) {
        for node in &rest {
            self.changing.push(node.output.id);
            if let Op::Step(step) = node.op {
                self.changing.extend([step.previous.id, step.turn.id]);
            }
        }
        let pair = self.pair(terms);
        let [first, second] = [0, 1].map(|half| {
            let output = self.draft.allocate(pair.rows, pair.columns);
            let node = self.unpair(pair, half, output);
            self.draft.stretches[self.body].push(node);
            output
        });
        rest[0].op = Op::Combine { first, second, factors };
        self.draft.stretches[self.body].extend(rest);
    }

    /// The state stays in pairs through the whole loop, and is copied back for the ops that still read it singly.
    fn up_to_the_end(&mut self, terms: [Tensor; 2], step: Step, noisy: Tensor) {
        let state = [noisy, step.previous, step.turn];
        let pairs @ [output, previous, turn] = state.map(|tensor| self.pair([tensor; 2]));
        self.changing = state.map(|tensor| tensor.id).into();
        let [estimates, updates, seed] =
            [step.tables[0], step.tables[1], step.seed].map(|tensor| self.pair([tensor; 2]));
        let step = Step { velocity: self.pair(terms), previous, tables: [estimates, updates], turn, seed, ..step };
        self.draft.stretches[self.body].push(Node { op: Op::Step(step), output });
        let copies: Vec<_> = pairs.into_iter().zip(state).map(|(pair, tensor)| self.unpair(pair, 0, tensor)).collect();
        self.draft.drop_unread();
        for copy in copies {
            let is_it = |tensor: &Tensor| tensor.id == copy.output.id;
            let is_read = |nodes: &Vec<Node>| nodes.iter().any(|node| node.op.operands().iter().flatten().any(is_it));
            let Draft { stretches, outputs, .. } = &mut *self.draft;
            if is_read(&stretches[self.body]) {
                stretches[self.body].insert(0, copy.clone());
            }
            if outputs.iter().any(is_it) || stretches[self.body + 1..].iter().any(is_read) {
                stretches[self.body + 1].insert(0, copy);
            }
        }
    }

    /// The node that copies half of a pair.
    fn unpair(&mut self, pair: Tensor, half: u32, output: Tensor) -> Node {
        let (table, indices) = (Tensor { rows: 2, columns: pair.len(), ..pair }, self.draft.allocate(1, 1));
        self.draft.constants.push((indices, vec![half]));
        Node { op: Op::Gather { table, indices }, output: Tensor { rows: 1, id: output.id, ..table } }
    }

    /// Two tensors of one length as a pair: from one op if theirs are alike, and else by copying them.
    fn pair(&mut self, both: [Tensor; 2]) -> Tensor {
        let ([first, second], key) = (both, both.map(|tensor| tensor.id));
        if let Some(&id) = self.made.get(&key) {
            return Tensor { id, ..first };
        }
        let whole = self.draft.allocate(2, first.len());
        let pair = Tensor { id: whole.id, ..first };
        let node = match self.paired_op(both) {
            Some((op, shape)) => Node { op, output: Tensor { id: whole.id, ..shape } },
            None => Node { op: Op::Concat { first, second }, output: whole },
        };
        let varies = |id: &usize| self.changing.contains(id) || self.writer(self.body, *id).is_some();
        let stretch = if key.iter().any(varies) { self.body } else { self.body - 1 };
        self.draft.stretches[stretch].push(node);
        self.made.insert(key, pair.id);
        pair
    }

    /// The op that writes both tensors at once, and its output's shape.
    fn paired_op(&mut self, both: [Tensor; 2]) -> Option<(Op, Tensor)> {
        let writer = |Tensor { id, .. }| self.writer(self.body, id).or_else(|| self.writer(self.body - 1, id)).cloned();
        let (mut first, mut second) = (writer(both[0])?, writer(both[1])?);
        let is_fixed = both.iter().all(|tensor| !self.changing.contains(&tensor.id));
        if both[0].id == both[1].id || !is_fixed || !are_alike(&first, &second) {
            return None;
        }
        for (own, twin) in operands(&mut first.op)?.into_iter().zip(operands(&mut second.op)?) {
            *own = self.pair([*own, *twin]);
        }
        Some((first.op, first.output))
    }

    fn writer(&self, stretch: usize, id: usize) -> Option<&Node> {
        self.draft.stretches[stretch].iter().rfind(|node| node.output.id == id)
    }
}

/// Whether two nodes differ in nothing but the values of their operands.
fn are_alike(first: &Node, second: &Node) -> bool {
    let essence = |node: &Node| {
        let launch = Launch::of(node);
        let weights = if let Op::Linear { weights, .. } = &node.op { Some(Arc::as_ptr(weights)) } else { None };
        let lengths: Vec<_> = node.op.operands().into_iter().map(|operand| operand.map(Tensor::len)).collect();
        (launch.words(), launch.shader.name, launch.shader.constants, weights, lengths)
    };
    essence(first) == essence(second)
}

/// The operands of the ops that are worth pairing.
fn operands(op: &mut Op) -> Option<Vec<&mut Tensor>> {
    Some(match op {
        Op::Linear { input, residual, normalisation, .. } => {
            let modulation = normalisation.iter_mut().flat_map(|first| &mut first.modulation);
            [input].into_iter().chain(residual).chain(modulation.flat_map(|(table, index)| [table, index])).collect()
        }
        Op::Normalise { input, modulation } => {
            [input].into_iter().chain(modulation.iter_mut().flat_map(|(table, index)| [table, index])).collect()
        }
        Op::Attention { qkv, positions, .. } => [qkv].into_iter().chain(positions).collect(),
        Op::Fourier { positions } => vec![positions],
        Op::Gather { table, indices } => vec![table, indices],
        Op::Combine { first, second, .. } => vec![first, second],
        Op::Zero => Vec::new(),
        _ => return None,
    })
}

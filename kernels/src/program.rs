//! A finished recording, with its memory planned.

use crate::op::{Node, Tensor};
use std::ops::Range;

/// Consecutive nodes that run `times` times.
#[derive(Clone, Debug)]
pub(crate) struct Stretch {
    pub nodes: Range<usize>,
    pub times: usize,
}

/// A part of a loop's turn. See [`crate::Builder::enter`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Branch {
    /// What comes before and after the other two.
    #[default]
    Trunk,
    /// Ops that read nothing of the second branch.
    First,
    /// Ops that read nothing of the first.
    Second,
}

/// Ops for one item. Each tensor has a whole buffer, which it shares with tensors that are never alive at once.
#[derive(Debug)]
pub struct Program {
    pub(crate) nodes: Vec<Node>,
    pub(crate) stretches: Vec<Stretch>,
    pub(crate) inputs: Vec<Tensor>,
    pub(crate) constants: Vec<(Tensor, Vec<u32>)>,
    pub(crate) outputs: Vec<Tensor>,
    /// If the last loop ends once the first word of the first output is not zero, the ops in one turn.
    pub(crate) open_turn: Option<usize>,
    /// The length of each buffer, in values.
    pub(crate) buffers: Vec<usize>,
    /// The only branch that writes each buffer.
    pub(crate) owners: Vec<Branch>,
    buffer_of: Vec<usize>,
    /// The length of each tensor.
    #[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "only the GPU rewrites programs"))]
    pub(crate) lengths: Vec<usize>,
}

impl Program {
    pub(crate) fn plan(
        nodes: Vec<Node>,
        stretches: Vec<Stretch>,
        inputs: Vec<Tensor>,
        constants: Vec<(Tensor, Vec<u32>)>,
        outputs: Vec<Tensor>,
        tensors: &[(usize, Branch)],
    ) -> Self {
        let mut lives: Vec<Option<Range<usize>>> = vec![None; tensors.len()];
        for tensor in inputs.iter().chain(constants.iter().map(|(tensor, _)| tensor)) {
            lives[tensor.id] = Some(0..usize::MAX);
        }
        for stretch in &stretches {
            for at in stretch.nodes.clone() {
                for tensor in nodes[at].op.operands().into_iter().flatten().chain([nodes[at].output]) {
                    let life = lives[tensor.id].get_or_insert(at..at);
                    // What a loop finds in place must last through its every turn.
                    let outlasts_loop = stretch.times > 1 && life.start < stretch.nodes.start;
                    life.end = life.end.max(if outlasts_loop { stretch.nodes.end } else { at + 1 });
                }
            }
        }
        for tensor in &outputs {
            lives[tensor.id].get_or_insert(0..0).end = usize::MAX;
        }

        // Longest first, so that a buffer's first tenant sets its size.
        let mut order: Vec<usize> = (0..tensors.len()).collect();
        order.sort_unstable_by_key(|&id| (std::cmp::Reverse(tensors[id].0), id));
        let (mut buffers, mut owners, mut tenants) = (Vec::new(), Vec::new(), Vec::<Vec<Range<usize>>>::new());
        let mut buffer_of = vec![0; tensors.len()];
        for id in order {
            let (life, (length, branch)) = (lives[id].take().unwrap_or_default(), tensors[id]);
            let is_free = |lives: &Vec<Range<usize>>| lives.iter().all(|l| l.end <= life.start || life.end <= l.start);
            // The last free buffer is the smallest, which keeps small tensors together in the cache.
            let free = tenants.iter().zip(&owners).rposition(|(lives, &owner)| owner == branch && is_free(lives));
            buffer_of[id] = free.unwrap_or_else(|| {
                buffers.push(length);
                owners.push(branch);
                tenants.push(Vec::new());
                buffers.len() - 1
            });
            tenants[buffer_of[id]].push(life);
        }
        let lengths = tensors.iter().map(|&(length, _)| length).collect();
        Self { nodes, stretches, inputs, constants, outputs, open_turn: None, buffers, owners, buffer_of, lengths }
    }

    pub(crate) fn buffer(&self, tensor: Tensor) -> usize {
        self.buffer_of[tensor.id]
    }

    pub(crate) fn owner(&self, tensor: Tensor) -> Branch {
        self.owners[self.buffer(tensor)]
    }

    /// The index of each node, in the order and as often as it runs.
    pub(crate) fn schedule(&self) -> Vec<usize> {
        // Nested `flat_map`s compile to a harmless read of padding, which valgrind would report to every host.
        let repeated = |stretch: &Stretch| Vec::from_iter(stretch.nodes.clone()).repeat(stretch.times);
        self.stretches.iter().map(repeated).collect::<Vec<_>>().concat()
    }

    /// How many ops one run executes, at most.
    pub fn dispatches(&self) -> usize {
        self.stretches.iter().map(|stretch| stretch.nodes.len() * stretch.times).sum()
    }

    /// The memory that one item needs, weights aside.
    pub fn bytes_per_item(&self) -> usize {
        self.buffers.iter().sum::<usize>() * size_of::<f32>()
    }

    /// Each input with its part of one item's words.
    pub(crate) fn split_inputs<'a>(&self, mut words: &'a [u32]) -> impl Iterator<Item = (Tensor, &'a [u32])> {
        assert_eq!(words.len(), self.inputs.iter().map(|input| input.len()).sum(), "the inputs have another length");
        self.inputs.iter().map(move |&input| (input, words.split_off(..input.len()).unwrap_or_default()))
    }
}

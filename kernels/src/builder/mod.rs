//! Records ops into a program, checking their shapes.

mod layers;
mod sequences;
mod surface;

use crate::op::{Node, Op, Tensor};
use crate::program::{Branch, Program, Stretch};

/// An op was given tensors that do not fit it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ShapeError(pub(crate) String);

type Result<T = Tensor> = std::result::Result<T, ShapeError>;

macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::ShapeError(format!($($message)+)));
        }
    };
}
use require;

/// The most values in one tensor: WebGPU's default limit on a binding.
const MAX_VALUES: usize = 1 << 25;

/// A loop that is being recorded.
#[non_exhaustive]
pub struct Loop<const N: usize> {
    /// The number of the current turn, from 0.
    pub turn: Tensor,
    /// What the previous turn left.
    pub state: [Tensor; N],
}

/// Records a program for one item.
#[derive(Default)]
pub struct Builder {
    nodes: Vec<Node>,
    stretches: Vec<Stretch>,
    inputs: Vec<Tensor>,
    constants: Vec<(Tensor, Vec<u32>)>,
    lengths: Vec<usize>,
    /// Whether each tensor may differ between two turns of a loop.
    varies: Vec<bool>,
    /// The branch that writes each tensor, and the one that is being recorded.
    branches: Vec<Branch>,
    branch: Branch,
    open_loop: Option<Vec<Node>>,
}

impl Builder {
    fn allocate(&mut self, rows: usize, columns: usize) -> Result {
        let fits = rows.checked_mul(columns).is_some_and(|length| (1..=MAX_VALUES).contains(&length));
        require!(fits, "a tensor of {rows} x {columns} is empty or has more than {MAX_VALUES} values");
        self.lengths.push(rows * columns);
        self.varies.push(false);
        self.branches.push(Branch::Trunk);
        Ok(Tensor { id: self.lengths.len() - 1, rows, columns })
    }

    /// Inside a loop, an op whose operands never change is moved before it.
    fn record(&mut self, op: Op, rows: usize, columns: usize) -> Result {
        let output = self.allocate(rows, columns)?;
        let varies = op.operands().iter().flatten().any(|operand| self.varies[operand.id]);
        match &mut self.open_loop {
            Some(body) if varies => {
                let is_near = |operand: &Tensor| [Branch::Trunk, self.branch].contains(&self.branches[operand.id]);
                let is_apart = self.branch == Branch::Trunk || op.operands().iter().flatten().all(is_near);
                require!(is_apart, "one branch reads what the other writes");
                (self.varies[output.id], self.branches[output.id]) = (true, self.branch);
                body.push(Node { op, output });
            }
            _ => self.nodes.push(Node { op, output }),
        }
        Ok(output)
    }

    /// Records an op that changes a tensor in place.
    fn update(&mut self, op: Op, output: Tensor) {
        self.varies[output.id] = true;
        self.open_loop.as_mut().unwrap_or(&mut self.nodes).push(Node { op, output });
    }

    fn close_stretch(&mut self, times: usize) {
        let start = self.stretches.last().map_or(0, |stretch| stretch.nodes.end);
        self.stretches.push(Stretch { nodes: start..self.nodes.len(), times });
    }

    /// A tensor that each run supplies. A run takes the words of all inputs in the order they were declared.
    pub fn input(&mut self, rows: usize, columns: usize) -> Result {
        let tensor = self.allocate(rows, columns)?;
        self.inputs.push(tensor);
        Ok(tensor)
    }

    /// A tensor of `f32` or `u32` that every item shares.
    pub fn constant<T: bytemuck::NoUninit>(&mut self, values: &[T], columns: usize) -> Result {
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(values);
        require!(columns > 0 && words.len().is_multiple_of(columns), "{} values are no rows of {columns}", words.len());
        let tensor = self.allocate(words.len() / columns, columns)?;
        self.constants.push((tensor, words));
        Ok(tensor)
    }

    /// A tensor of zeros.
    pub fn zero(&mut self, rows: usize, columns: usize) -> Result {
        self.record(Op::Zero, rows, columns)
    }

    /// The same values in rows of another width. Nothing is copied.
    pub fn reshape(&self, tensor: Tensor, columns: usize) -> Result {
        let length = tensor.len();
        require!(columns > 0 && length.is_multiple_of(columns), "{length} values are no rows of {columns}");
        Ok(Tensor { rows: length / columns, columns, ..tensor })
    }

    /// Starts a loop that runs on the device. Its state starts as a copy of `initial`.
    pub fn begin_loop<const N: usize>(&mut self, initial: [Tensor; N]) -> Result<Loop<N>> {
        require!(self.open_loop.is_none(), "loops do not nest");
        let (turn, mut state) = (self.zero(1, 1)?, initial);
        for tensor in &mut state {
            *tensor = self.record(Op::Copy { input: *tensor }, tensor.rows, tensor.columns)?;
        }
        self.varies.fill(false);
        for tensor in state.iter().chain([&turn]) {
            self.varies[tensor.id] = true;
        }
        self.open_loop = Some(Vec::new());
        Ok(Loop { turn, state })
    }

    /// Says which branch of a loop's turn the next ops belong to. The CPU may run a first branch and the second that
    /// follows it side by side, which costs less than dividing each of their ops.
    pub fn enter(&mut self, branch: Branch) {
        self.branch = branch;
    }

    /// Ends a loop of `times` turns, each of which leaves `next` as the state. Returns the last state.
    pub fn end_loop<const N: usize>(&mut self, open: Loop<N>, next: [Tensor; N], times: usize) -> Result<[Tensor; N]> {
        let mut nodes = self.open_loop.take().unwrap_or_default();
        for (input, output) in next.into_iter().zip(open.state) {
            let is_new = open.state.iter().all(|old| old.id != input.id);
            require!(is_new && input.len() == output.len(), "a loop's next state must be new tensors of the same size");
            nodes.push(Node { op: Op::Copy { input }, output });
        }
        nodes.push(Node { op: Op::Count, output: open.turn });
        self.close_stretch(1);
        self.nodes.extend(nodes);
        self.close_stretch(times);
        Ok(open.state)
    }

    /// Plans the memory. A run returns `outputs`.
    pub fn finish(mut self, outputs: &[Tensor]) -> Program {
        self.close_stretch(1);
        let tensors: Vec<_> = self.lengths.into_iter().zip(self.branches).collect();
        Program::plan(self.nodes, self.stretches, self.inputs, self.constants, outputs.to_vec(), &tensors)
    }
}

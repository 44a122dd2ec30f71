//! Runs a program for one item at a time.

use super::memory::Memory;
use super::{Cpu, fft};
use crate::op::{Grid, Node, Op, Tensor};
use crate::program::{Branch, Program};
use bytemuck::cast_slice;
use std::sync::Arc;

/// A program with its memory. Runs allocate nothing.
pub struct Workspace {
    program: Arc<Program>,
    /// By branch, with an empty place for each buffer that another one owns.
    buffers: [Vec<Vec<f32>>; 3],
    schedule: Vec<usize>,
    /// The place in the schedule, and how many values of that op's output are done.
    cursor: (usize, usize),
}

impl Workspace {
    /// Allocates the program's buffers.
    pub fn new(program: Arc<Program>) -> Self {
        Self::in_memory(program, Vec::new())
    }

    /// A workspace for a similar program, which takes over each buffer that has the right length.
    pub fn refitted(self, program: Arc<Program>) -> Self {
        Self::in_memory(program, self.buffers.into_iter().flatten().collect())
    }

    fn in_memory(program: Arc<Program>, mut spare: Vec<Vec<f32>>) -> Self {
        let mut buffers = [(); 3].map(|()| vec![Vec::new(); program.buffers.len()]);
        for (index, (&length, &owner)) in program.buffers.iter().zip(&program.owners).enumerate() {
            let fitting = spare.iter().position(|buffer| buffer.len() == length);
            buffers[owner as usize][index] = fitting.map_or_else(|| vec![0.0; length], |at| spare.swap_remove(at));
        }
        for (tensor, words) in &program.constants {
            buffer(&mut buffers, &program, *tensor)[..words.len()].copy_from_slice(cast_slice(words));
        }
        Self { schedule: program.schedule(), program, buffers, cursor: (0, 0) }
    }

    /// Runs the program and lends out its outputs.
    ///
    /// # Panics
    /// If `inputs` is not as long as the program's inputs together.
    pub fn run(&mut self, cpu: Cpu, inputs: &[u32]) -> Vec<&[f32]> {
        self.start(inputs);
        while self.advance(cpu) < 1.0 {}
        self.outputs()
    }

    /// Begins a run, for [`Workspace::advance`] to carry out.
    ///
    /// # Panics
    /// As [`Workspace::run`].
    pub fn start(&mut self, inputs: &[u32]) {
        for (tensor, words) in self.program.split_inputs(inputs) {
            buffer(&mut self.buffers, &self.program, tensor)[..words.len()].copy_from_slice(cast_slice(words));
        }
        self.cursor = (0, 0);
    }

    /// Runs the next op, part of one, or pair of branches. Returns the share of the ops that is done, which is 1 at the end.
    pub fn advance(&mut self, cpu: Cpu) -> f64 {
        let (place, first) = self.cursor;
        let Some(node) = self.schedule.get(place).map(|&index| &self.program.nodes[index]) else { return 1.0 };
        if cpu.threads > 1 && first == 0 && self.program.owner(node.output) == Branch::First {
            self.fork(cpu);
            return self.cursor.0 as f64 / self.schedule.len() as f64;
        }
        // Threads wait for each other after each part, so they take more at once.
        let parts = if cpu.threads == 1 { 1 } else { 8 * cpu.threads };
        let end = node.output.len().min(first.saturating_add(part_length(node).saturating_mul(parts)));
        let mut output = std::mem::take(buffer(&mut self.buffers, &self.program, node.output));
        self.memory().execute(cpu, node, first, &mut output[first..end]);
        *buffer(&mut self.buffers, &self.program, node.output) = output;
        self.cursor = if end == node.output.len() { (place + 1, 0) } else { (place, end) };
        let ends_turn = self.program.open_turn.is_some() && matches!(node.op, Op::Count);
        if ends_turn && self.memory().read::<u32>(self.program.outputs[0])[0] != 0 {
            self.cursor.0 = self.schedule.len();
        }
        self.cursor.0 as f64 / self.schedule.len() as f64
    }

    /// The outputs of a finished run.
    pub fn outputs(&self) -> Vec<&[f32]> {
        self.program.outputs.iter().map(|&tensor| self.memory().read(tensor)).collect()
    }

    fn memory(&self) -> Memory<'_> {
        Memory { program: &self.program, branches: self.buffers.each_ref().map(Vec::as_slice) }
    }

    /// Runs the two branches that start at the cursor side by side.
    fn fork(&mut self, cpu: Cpu) {
        let (program, [trunk, first, second]) = (&*self.program, &mut self.buffers);
        let mut rest = &self.schedule[self.cursor.0..];
        let [first_nodes, second_nodes] = [Branch::First, Branch::Second].map(|branch| {
            let count = rest.iter().take_while(|&&index| program.owner(program.nodes[index].output) == branch).count();
            rest.split_off(..count).unwrap_or_default()
        });
        self.cursor.0 += first_nodes.len() + second_nodes.len();
        let mut work = [(first_nodes, first), (second_nodes, second)];
        cpu.divide(&mut work, 1, usize::MAX, |_, work| {
            for (nodes, own) in work {
                for node in nodes.iter().map(|&index| &program.nodes[index]) {
                    let mut output = std::mem::take(&mut own[program.buffer(node.output)]);
                    let memory = Memory { program, branches: [trunk, own, own] };
                    memory.execute(Cpu { threads: cpu.threads / 2, ..cpu }, node, 0, &mut output[..node.output.len()]);
                    own[program.buffer(node.output)] = output;
                }
            }
        });
    }
}

/// The buffer that holds a tensor.
fn buffer<'a>(buffers: &'a mut [Vec<Vec<f32>>; 3], program: &Program, tensor: Tensor) -> &'a mut Vec<f32> {
    &mut buffers[program.owner(tensor) as usize][program.buffer(tensor)]
}

/// How many values of an op's output can be computed apart from the rest, in well under a millisecond.
fn part_length(node: &Node) -> usize {
    match node.op {
        Op::Field { grid, .. } => Grid::BLOCK * grid.size[1] * grid.size[2],
        Op::Fft { .. } | Op::Poisson { .. } | Op::Indicator { .. } => 2 * fft::MAX_FFT_SIZE * fft::MAX_FFT_SIZE,
        _ => usize::MAX,
    }
}

//! Runs a program for one item at a time.

use super::patches::{self, Surface};
use super::{Cpu, area_weights, attention, fft, field, fps, knn, linear, normalise, poisson, rows};
use crate::op::{Node, Op, Sides, Tensor};
use crate::program::Program;
use bytemuck::{cast_slice, cast_slice_mut};
use std::sync::Arc;

/// A program with its memory. Runs allocate nothing.
pub struct Workspace {
    program: Arc<Program>,
    buffers: Vec<Vec<f32>>,
}

impl Workspace {
    /// Allocates the program's buffers.
    pub fn new(program: Arc<Program>) -> Self {
        let mut buffers: Vec<Vec<f32>> = program.buffers.iter().map(|&length| vec![0.0; length]).collect();
        for (tensor, words) in &program.constants {
            buffers[program.buffer(*tensor)][..words.len()].copy_from_slice(cast_slice(words));
        }
        Self { program, buffers }
    }

    /// Runs the program and lends out its outputs.
    ///
    /// # Panics
    /// If `inputs` is not as long as the program's inputs together.
    pub fn run(&mut self, cpu: Cpu, inputs: &[u32]) -> Vec<&[f32]> {
        let program = self.program.clone();
        for (tensor, words) in program.split_inputs(inputs) {
            self.buffers[program.buffer(tensor)][..words.len()].copy_from_slice(cast_slice(words));
        }
        for index in program.schedule() {
            let node = &program.nodes[index];
            let mut output = std::mem::take(&mut self.buffers[program.buffer(node.output)]);
            self.execute(cpu, node, &mut output[..node.output.len()]);
            self.buffers[program.buffer(node.output)] = output;
        }
        program.outputs.iter().map(|&tensor| self.read(tensor)).collect()
    }

    fn read<T: bytemuck::Pod>(&self, tensor: Tensor) -> &[T] {
        cast_slice(&self.buffers[self.program.buffer(tensor)][..tensor.len()])
    }

    fn execute(&self, cpu: Cpu, node: &Node, output: &mut [f32]) {
        let columns = node.output.columns;
        let floats = |tensor| self.read::<f32>(tensor);
        let word = |tensor| self.read::<u32>(tensor)[0];
        let seed_of = |tensor| u64::from(word(tensor)) | u64::from(self.read::<u32>(tensor)[1]) << 32;
        let surface = |Sides { right, left }| Surface::new(cpu.isa, Sides { right: floats(right), left: floats(left) });
        match node.op {
            Op::Linear { input, ref weights, residual, activation } => {
                linear::linear(cpu, floats(input), weights, residual.map(floats), activation, output);
            }
            Op::Normalise { input, modulation } => {
                let modulation = modulation.map(|(table, index)| rows::row(floats(table), table.columns, word(index)));
                normalise::normalise(cpu, floats(input), columns, modulation, output);
            }
            Op::Attention { qkv, positions, falloff } => {
                attention::attention(cpu, floats(qkv), columns, positions.map(|p| self.read(p)), falloff, output);
            }
            Op::Fourier { positions } => rows::fourier(self.read(positions), output),
            Op::Fps { points } => fps::farthest_points(cpu.isa, self.read(points), cast_slice_mut(output)),
            Op::Knn { queries, sources } => {
                knn::nearest_neighbours(
                    cpu.isa,
                    self.read(queries),
                    self.read(sources),
                    columns,
                    cast_slice_mut(output),
                );
            }
            Op::Gather { table, indices } => rows::gather(floats(table), self.read(indices), output),
            Op::Combine { first, second, factors } => {
                rows::combine(floats(first), floats(second), columns, factors, output)
            }
            Op::MaxPool { input } => rows::max_pool(floats(input), columns, output),
            Op::Concat { first, second } => {
                output[..first.len()].copy_from_slice(floats(first));
                output[first.len()..].copy_from_slice(floats(second));
            }
            Op::Copy { input } => output.copy_from_slice(floats(input)),
            Op::Zero => output.fill(0.0),
            Op::Count => cast_slice_mut::<_, u32>(output)[0] += 1,
            Op::Noise { seed, stream } => rows::noise(seed_of(seed), stream, output),
            Op::Mix { terms, table, step, seed, stream } => {
                let factors = rows::row(floats(table), 4, word(step));
                rows::mix(terms.map(floats), factors, seed_of(seed), stream.wrapping_add(word(step)), output);
            }
            Op::PreparePatches { anchors, patches } => patches::prepare(self.read(anchors), floats(patches), output),
            Op::Project { points, patches } => {
                let (surface, points) = (surface(patches), self.read::<[f32; 3]>(points));
                cpu.divide(cast_slice_mut(output), patches::GROUP, 4000 * points.len(), |start, output| {
                    surface.project(&points[start..start + output.len()], output);
                });
            }
            Op::AreaWeights { points, radius } => {
                area_weights::area_weights(cpu, self.read(points), radius, cast_slice_mut(output));
            }
            Op::Splat { points, grid } => poisson::splat(self.read(points), grid, cast_slice_mut(output)),
            Op::Fft { input, twiddles, inverse } => {
                fft::fft(cpu, floats(input), self.read(twiddles), inverse, cast_slice_mut(output));
            }
            Op::Poisson { spectrum, resolution, sigma } => {
                poisson::solve(self.read(spectrum), resolution, sigma, cast_slice_mut(output));
            }
            Op::Level { solution, points, grid } => {
                output[0] = poisson::level(floats(solution), self.read(points), grid)
            }
            Op::Indicator { solution, level } => poisson::indicator(self.read(solution), floats(level)[0], output),
            Op::Field { patches, indicator, indicator_grid, grid, blocks } => {
                field::field(
                    cpu,
                    surface(patches),
                    (floats(indicator), indicator_grid),
                    grid,
                    blocks.map(floats),
                    output,
                );
            }
        }
    }
}

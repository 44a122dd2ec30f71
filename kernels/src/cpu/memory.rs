//! Hands each op's tensors to its kernel.

use super::patches::{self, Surface};
use super::{Cpu, area_weights, attention, fft, field, fps, knn, linear, normalise, pick, poisson, recall, rows};
use crate::op::{Node, Op, Sides, Tensor};
use crate::program::Program;
use crate::tokens::{FaceSequence, VertexSequence};
use bytemuck::{cast_slice, cast_slice_mut};

/// What an op may read.
#[derive(Clone, Copy)]
pub(super) struct Memory<'a> {
    pub program: &'a Program,
    /// Each branch's buffers. While two are at work, neither reads the other's.
    pub branches: [&'a [Vec<f32>]; 3],
}

impl<'a> Memory<'a> {
    pub fn read<T: bytemuck::Pod>(&self, tensor: Tensor) -> &'a [T] {
        cast_slice(&self.branches[self.program.owner(tensor) as usize][self.program.buffer(tensor)][..tensor.len()])
    }

    /// `output` is the part of the node's output from `offset` on.
    pub fn execute(&self, cpu: Cpu, node: &Node, offset: usize, output: &mut [f32]) {
        let columns = node.output.columns;
        let floats = |tensor| self.read::<f32>(tensor);
        let word = |tensor| self.read::<u32>(tensor)[0];
        let seed_of = |tensor| u64::from(word(tensor)) | u64::from(self.read::<u32>(tensor)[1]) << 32;
        let surface = |Sides { right, left }| Surface::new(cpu.isa, Sides { right: floats(right), left: floats(left) });
        match node.op {
            Op::Linear { input, ref weights, residual, activation, .. } => {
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
            Op::Remember { .. }
            | Op::Recall { .. }
            | Op::DescribeVertex { .. }
            | Op::PickVertex { .. }
            | Op::DescribeFace { .. }
            | Op::PickFace { .. } => {
                // The compiler drops these kernels from a build that cannot record them.
                if cfg!(feature = "sequences") {
                    self.decode(cpu, node, output);
                }
            }
            Op::PreparePatches { anchors, patches } => patches::prepare(self.read(anchors), floats(patches), output),
            Op::Project { points, patches } => {
                let (surface, points) = (surface(patches), self.read::<[f32; 3]>(points));
                cpu.divide(cast_slice_mut(output), patches::GROUP, 4000 * points.len(), |start, output| {
                    surface.project(&points[start..start + output.len()], output);
                });
            }
            Op::Step(_) => unreachable!("only the GPU's programs have this op"),
            Op::AreaWeights { points, radius } => {
                area_weights::area_weights(cpu, self.read(points), radius, cast_slice_mut(output));
            }
            Op::Splat { points, grid } => poisson::splat(self.read(points), grid, cast_slice_mut(output)),
            Op::Fft { input, twiddles, inverse, fixed_point } => {
                let input = (floats(input), fixed_point);
                fft::fft(cpu, input, self.read(twiddles), inverse, offset / 2, cast_slice_mut(output));
            }
            Op::Poisson { spectrum, resolution, sigma } => {
                poisson::solve(self.read(spectrum), resolution, sigma, offset / 2, cast_slice_mut(output));
            }
            Op::Level { solution, points, grid } => {
                output[0] = poisson::level(floats(solution), self.read(points), grid)
            }
            Op::Indicator { solution, level } => {
                poisson::indicator(self.read(solution), floats(level)[0], offset, output)
            }
            Op::Field { patches, indicator, indicator_grid, grid, blocks } => {
                field::field(
                    cpu,
                    surface(patches),
                    (floats(indicator), indicator_grid),
                    grid,
                    blocks.map(floats),
                    offset,
                    output,
                );
            }
        }
    }

    fn decode(&self, cpu: Cpu, node: &Node, output: &mut [f32]) {
        let columns = node.output.columns;
        let (floats, word) = (|tensor| self.read::<f32>(tensor), |tensor| self.read::<u32>(tensor)[0]);
        match node.op {
            Op::Remember { input, turn, first_row, rotated } => {
                let turn = turn.map_or(0, word) as usize;
                recall::remember(
                    floats(input),
                    input.columns,
                    turn,
                    rotated,
                    columns,
                    &mut output[(first_row + turn) * columns..],
                );
            }
            Op::Recall { qkv, cache, turn, first_row } => {
                let known = &floats(cache)[..(first_row + word(turn) as usize + 1) * cache.columns];
                recall::recall(cpu.isa, floats(qkv), known, word(turn) as usize, output);
            }
            Op::DescribeVertex { sequence } => self.read::<VertexSequence>(sequence)[0].features(output),
            Op::PickVertex { scores, keys } => {
                pick::vertex(cpu.isa, floats(scores), keys.map_or(&[], floats), &mut cast_slice_mut(output)[0]);
            }
            Op::DescribeFace { sequence, encoded, palette } => {
                let sequence = &self.read::<FaceSequence>(sequence)[0];
                let (focus, features) = output.split_at_mut(4 * encoded.columns);
                rows::gather(floats(encoded), &sequence.focus().map(|vertex| vertex as u32), focus);
                sequence.features(self.read(palette), features);
            }
            Op::PickFace { scores, keys } => {
                pick::face(cpu.isa, floats(scores), floats(keys), &mut cast_slice_mut(output)[0]);
            }
            _ => unreachable!("`execute` has the other ops"),
        }
    }
}

//! Runs a program for several items at once, with one readback, or a few if it may end early.

use super::device::{Gpu, GpuError};
use super::launch::Launch;
use super::rewrite::rewrite;
use crate::op::{Node, Op};
use crate::program::Program;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;
use wgpu::BufferUsages;

/// A submission ends when it reaches either number, so that a renderer on the same GPU gets its turn.
const DISPATCHES_PER_SUBMISSION: usize = 128;
const WORKGROUPS_PER_SUBMISSION: usize = 200_000;
/// A loop that may end early is asked whether it has after every so many turns.
const TURNS_PER_READBACK: usize = 48;
/// The most memory that a batch of more than one item takes.
const MEMORY_BUDGET: usize = 128 << 20;

struct Dispatch {
    pipeline: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    workgroups: [u32; 2],
    /// How many items each one counts as: two if the op writes a pair.
    copies: u32,
}

/// A program with device memory for a number of items.
pub struct Batch {
    gpu: Arc<Gpu>,
    program: Program,
    capacity: usize,
    buffers: Vec<wgpu::Buffer>,
    dispatches: Vec<Dispatch>,
    readback: wgpu::Buffer,
    schedule: Vec<usize>,
    /// The items of the current run.
    items: usize,
    /// How much of the schedule has been submitted.
    cursor: usize,
    mapping: Option<Receiver<Result<(), wgpu::BufferAsyncError>>>,
    traffic: Traffic,
}

/// What a run has asked of the device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Traffic {
    pub dispatches: usize,
    pub submissions: usize,
    pub readbacks: usize,
}

/// Where a run stands.
pub enum Advance {
    /// There is more to submit.
    Submitting,
    /// The device is still at work.
    Waiting,
    /// Each item's outputs.
    Done(Vec<Vec<Vec<f32>>>),
}

impl Batch {
    /// The most items that a batch of this program holds.
    pub fn limit(program: &Program) -> usize {
        (MEMORY_BUDGET / program.bytes_per_item()).clamp(1, 1024)
    }

    /// Allocates for `items` items, or for [`Batch::limit`] if that is fewer, and compiles what the program needs.
    pub fn new(gpu: Arc<Gpu>, program: Arc<Program>, items: usize) -> Result<Self, GpuError> {
        let capacity = items.clamp(1, Self::limit(&program));
        let program = rewrite(&program);
        let (buffers, dispatches, readback) = gpu.guarded(|| {
            let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
            let buffers: Vec<_> = program.buffers.iter().map(|length| gpu.buffer(length * capacity, usage)).collect();
            for (tensor, words) in &program.constants {
                gpu.queue.write_buffer(
                    &buffers[program.buffer(*tensor)],
                    0,
                    bytemuck::cast_slice(&words.repeat(capacity)),
                );
            }
            let unused = gpu.buffer(4, BufferUsages::STORAGE);
            let dispatches = program.nodes.iter().map(|node| bind(&gpu, &program, node, &buffers, &unused)).collect();
            let output_words: usize = program.outputs.iter().map(|output| output.len()).sum();
            let readback = gpu.buffer(output_words * capacity, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
            Ok((buffers, dispatches, readback))
        })?;
        let schedule = program.schedule();
        Ok(Self {
            gpu,
            program,
            capacity,
            buffers,
            dispatches,
            readback,
            schedule,
            items: 0,
            cursor: 0,
            mapping: None,
            traffic: Traffic::default(),
        })
    }

    /// How many items one run takes.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Of the current or latest run.
    pub fn traffic(&self) -> Traffic {
        self.traffic
    }

    /// Blocks until the device has done all that was submitted, for timing it.
    pub fn drain(&self) -> Result<(), GpuError> {
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).map(drop).map_err(GpuError::from_cause)
    }

    /// Runs the program on each item's input words, and returns each item's outputs.
    ///
    /// # Panics
    /// If there are no items or too many, or an item's words are not as long as the program's inputs together.
    pub fn run(&mut self, items: &[impl AsRef<[u32]>]) -> Result<Vec<Vec<Vec<f32>>>, GpuError> {
        self.start(items)?;
        loop {
            if let Advance::Done(outputs) = self.advance(Duration::from_secs(1))? {
                return Ok(outputs);
            }
        }
    }

    /// Begins a run, for [`Batch::advance`] to carry out. A batch whose run failed or was left unfinished is spent.
    ///
    /// # Panics
    /// As [`Batch::run`].
    pub fn start(&mut self, items: &[impl AsRef<[u32]>]) -> Result<(), GpuError> {
        assert!((1..=self.capacity).contains(&items.len()));
        (self.items, self.cursor, self.traffic) = (items.len(), 0, Traffic::default());
        self.gpu.guarded(|| {
            for (item, words) in items.iter().enumerate() {
                for (tensor, words) in self.program.split_inputs(words.as_ref()) {
                    let offset = (item * size_of_val(words)) as u64;
                    self.gpu.queue.write_buffer(
                        &self.buffers[self.program.buffer(tensor)],
                        offset,
                        bytemuck::cast_slice(words),
                    );
                }
            }
            Ok(())
        })
    }

    /// Makes the next submission, or waits at most `patience` for the outputs.
    pub fn advance(&mut self, patience: Duration) -> Result<Advance, GpuError> {
        self.gpu.clone().guarded(|| {
            let Some(mapping) = &self.mapping else {
                self.submit();
                return Ok(Advance::Submitting);
            };
            match self.gpu.device.poll(wgpu::PollType::Wait { submission_index: None, timeout: Some(patience) }) {
                Ok(_) | Err(wgpu::PollError::Timeout) => {}
                Err(cause) => return Err(GpuError::from_cause(cause)),
            }
            match mapping.try_recv() {
                Err(TryRecvError::Empty) => Ok(Advance::Waiting),
                Ok(Ok(())) => {
                    let outputs = self.read_outputs()?;
                    let is_over =
                        self.cursor == self.schedule.len() || outputs.iter().all(|item| item[0][0].to_bits() != 0);
                    Ok(if is_over { Advance::Done(outputs) } else { Advance::Submitting })
                }
                Ok(Err(_)) | Err(TryRecvError::Disconnected) => Err(GpuError("the device was lost".into())),
            }
        })
    }

    fn submit(&mut self) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        let period = self.program.open_turn.map_or(usize::MAX, |ops| ops * TURNS_PER_READBACK);
        let (start, end) = (self.cursor, (self.cursor + 1).next_multiple_of(period).min(self.schedule.len()));
        let mut workgroups = 0;
        while self.cursor < end.min(start + DISPATCHES_PER_SUBMISSION) && workgroups < WORKGROUPS_PER_SUBMISSION {
            let Dispatch { pipeline, bindings, workgroups: [x, y], copies } =
                &self.dispatches[self.schedule[self.cursor]];
            let z = copies * self.items as u32;
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bindings, &[]);
            pass.dispatch_workgroups(*x, *y, z);
            workgroups += (x * y) as usize * z as usize;
            self.cursor += 1;
        }
        drop(pass);
        self.traffic.dispatches += self.cursor - start;
        self.traffic.submissions += 1;
        if self.cursor == end {
            self.submit_with_outputs(encoder);
        } else {
            self.gpu.queue.submit([encoder.finish()]);
        }
    }

    fn submit_with_outputs(&mut self, mut encoder: wgpu::CommandEncoder) {
        self.traffic.readbacks += 1;
        let mut end = 0;
        for &output in &self.program.outputs {
            let bytes = (4 * output.len() * self.items) as u64;
            encoder.copy_buffer_to_buffer(&self.buffers[self.program.buffer(output)], 0, &self.readback, end, bytes);
            end += bytes;
        }
        self.gpu.queue.submit([encoder.finish()]);
        let (sender, receiver) = std::sync::mpsc::channel();
        self.readback.map_async(wgpu::MapMode::Read, ..end, move |mapped| drop(sender.send(mapped)));
        self.mapping = Some(receiver);
    }

    fn read_outputs(&mut self) -> Result<Vec<Vec<Vec<f32>>>, GpuError> {
        self.mapping = None;
        let words: usize = self.program.outputs.iter().map(|output| output.len() * self.items).sum();
        let view = self.readback.get_mapped_range(..4 * words as u64).map_err(GpuError::from_cause)?;
        let mut bytes = &view[..];
        let mut outputs = vec![Vec::new(); self.items];
        for output in &self.program.outputs {
            for item in &mut outputs {
                item.push(bytemuck::pod_collect_to_vec(bytes.split_off(..4 * output.len()).unwrap_or_default()));
            }
        }
        drop(view);
        self.readback.unmap();
        Ok(outputs)
    }
}

/// Binds the parameters, the output, the operands and then any weights.
fn bind(gpu: &Gpu, program: &Program, node: &Node, buffers: &[wgpu::Buffer], unused: &wgpu::Buffer) -> Dispatch {
    let launch = Launch::of(node);
    let pipeline = gpu.pipeline(&launch.shader);
    let mut bound = vec![gpu.buffer_with(bytemuck::cast_slice(&launch.words()), BufferUsages::UNIFORM)];
    let tensors = [Some(node.output)].into_iter().chain(node.op.operands());
    bound.extend(tensors.map(|tensor| tensor.map_or(unused, |tensor| &buffers[program.buffer(tensor)]).clone()));
    if let Op::Linear { weights, .. } = &node.op {
        bound.push(gpu.weights(weights));
    }
    let entries = (0..)
        .zip(&bound)
        .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
    let bindings = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some(launch.shader.name),
        layout: &pipeline.get_bind_group_layout(0),
        entries: &entries.collect::<Vec<_>>(),
    });
    let copies = (program.lengths[node.output.id] / node.output.len()) as u32;
    Dispatch { pipeline, bindings, workgroups: launch.workgroups, copies }
}

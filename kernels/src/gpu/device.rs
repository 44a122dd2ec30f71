//! A device, with the pipelines and weights that have been put on it.

use super::launch::{Shader, TILE};
use crate::Weights;
use half::f16;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use wgpu::util::DeviceExt;

/// The GPU could not be opened, or failed.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct GpuError(pub(super) String);

impl GpuError {
    pub(super) fn from_cause(cause: impl std::fmt::Display) -> Self {
        Self(cause.to_string().split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

/// A shader's name and constants.
type Variant = (&'static str, Vec<(&'static str, usize)>);

/// An open device.
pub struct Gpu {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    name: String,
    pipelines: Mutex<HashMap<Variant, wgpu::ComputePipeline>>,
    /// Keyed by address. Holding the weights keeps that address theirs.
    weights: Mutex<HashMap<usize, (Arc<Weights>, wgpu::Buffer)>>,
}

impl Gpu {
    /// Opens the fastest adapter. A software rasteriser counts only with `allow_software`.
    pub fn open(allow_software: bool) -> Result<Self, GpuError> {
        let descriptor = wgpu::InstanceDescriptor {
            backends: wgpu::Backends::PRIMARY,
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        };
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&options))
            .map_err(|_| GpuError("no Vulkan, Metal or DirectX 12 adapter was found".into()))?;
        let info = adapter.get_info();
        if info.device_type == wgpu::DeviceType::Cpu && !allow_software {
            return Err(GpuError(format!("the only adapter, {}, is a software rasteriser", info.name)));
        }
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor::default()))
            .map_err(GpuError::from_cause)?;
        Ok(Self::on(device, queue))
    }

    /// Works on a device that is already open, and changes none of its settings or callbacks.
    pub fn on(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let name = device.adapter_info().name;
        Self { device, queue, name, pipelines: Mutex::default(), weights: Mutex::default() }
    }

    /// One device for all tests of a process, in any crate. With no adapter it says that they are skipped, or panics if
    /// the environment sets `PROPSMITH_REQUIRE_GPU`.
    #[cfg(feature = "testing")]
    pub fn for_tests() -> Option<Arc<Self>> {
        use std::io::Write;
        static SHARED: std::sync::OnceLock<Option<Arc<Gpu>>> = std::sync::OnceLock::new();
        let skip = |cause: &GpuError| {
            assert!(std::env::var_os("PROPSMITH_REQUIRE_GPU").is_none(), "the WGSL tests must run, but {cause}");
            // Unlike eprintln, this is not captured by the test runner.
            let _ = writeln!(std::io::stderr(), "SKIPPED the WGSL tests: {cause}");
        };
        SHARED.get_or_init(|| Self::open(true).inspect_err(skip).ok().map(Arc::new)).clone()
    }

    /// The adapter's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Turns the errors that wgpu would panic on into results.
    pub(super) fn guarded<T>(&self, work: impl FnOnce() -> Result<T, GpuError>) -> Result<T, GpuError> {
        let filters = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory];
        let scopes = filters.map(|filter| self.device.push_error_scope(filter));
        // Some calls on a lost device panic, whatever the scopes.
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work))
            .unwrap_or_else(|_| Err(GpuError("the device was lost".into())));
        let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        errors.first().map_or(result, |error| Err(GpuError::from_cause(error)))
    }

    pub(super) fn pipeline(&self, shader: &Shader) -> wgpu::ComputePipeline {
        let compile = || {
            let source = wgpu::ShaderSource::Wgsl(shader.source.into());
            let descriptor = wgpu::ShaderModuleDescriptor { label: Some(shader.name), source };
            // The counter that wgpu adds to each loop keeps drivers from unrolling it, and so arrays out of registers.
            let checks =
                wgpu::ShaderRuntimeChecks { force_loop_bounding: false, ..wgpu::ShaderRuntimeChecks::checked() };
            // SAFETY: every loop of these shaders ends.
            let module = unsafe { self.device.create_shader_module_trusted(descriptor, checks) };
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(shader.name),
                layout: None,
                module: &module,
                entry_point: None,
                // Every shader writes its workgroup memory before it reads it.
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants: &Vec::from_iter(shader.constants.iter().map(|&(name, value)| (name, value as f64))),
                    zero_initialize_workgroup_memory: false,
                },
                cache: None,
            })
        };
        let mut compiled = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        compiled.entry((shader.name, shader.constants.clone())).or_insert_with(compile).clone()
    }

    /// Halves, in blocks of two lines by four outputs. The first two lines both hold the biases, and then each input
    /// has a line. Zeros pad the inputs to a multiple of four, and the outputs to whole tiles.
    pub(super) fn weights(&self, weights: &Arc<Weights>) -> wgpu::Buffer {
        let upload = || {
            let padded = weights.outputs.next_multiple_of(TILE[1]);
            let mut halves = vec![f16::ZERO; (2 + weights.inputs.next_multiple_of(4)) * padded];
            for line in 0..2 + weights.inputs {
                for output in 0..weights.outputs {
                    let block = line / 2 * padded / 4 + output / 4;
                    halves[8 * block + line % 2 * 4 + output % 4] = weights.entry(line.saturating_sub(1), output);
                }
            }
            (weights.clone(), self.buffer_with(bytemuck::cast_slice(&halves), wgpu::BufferUsages::STORAGE))
        };
        let mut uploaded = self.weights.lock().unwrap_or_else(PoisonError::into_inner);
        uploaded.entry(Arc::as_ptr(weights).addr()).or_insert_with(upload).1.clone()
    }

    pub(super) fn buffer(&self, words: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        // Shaders may read any buffer in quads.
        let size = 4 * words.next_multiple_of(4) as u64;
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    pub(super) fn buffer_with(&self, contents: &[u8], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
    }
}

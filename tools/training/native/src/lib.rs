//! The Rust routines that the Python trainer calls through `ctypes`. It is the only caller, and passes
//! contiguous arrays of exactly the sizes named here.

mod arrays;
mod block;
mod lowpoly;
mod patches;
mod pooling;

use arrays::{examples, outputs};
use propsmith::geometry::SurfacePoint;
use propsmith_dataset::{Augmentation, Half, Manifest, Probe, Shape};
use propsmith_kernels::cpu::{Isa, farthest_points, nearest_neighbours};
use rayon::prelude::*;
use std::ffi::{CStr, c_char};
use std::path::Path;
use std::slice::from_raw_parts;

/// Which example to draw.
#[repr(C)]
pub struct Draw {
    seed: u64,
    shape: u32,
    strength: f32,
    left: bool,
    turns: bool,
    recolour: bool,
}

/// Loads every shape of a dataset, or prints why it cannot and returns null.
///
/// # Safety
/// `folder` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dataset_open(folder: *const c_char) -> Option<Box<Vec<Shape>>> {
    // SAFETY: the caller's promise.
    let folder = unsafe { CStr::from_ptr(folder) }.to_string_lossy();
    let folder = Path::new(folder.as_ref());
    let shapes = Manifest::load(folder).and_then(|manifest| {
        let load = |file: &str| Shape::load(&folder.join(file)).map_err(|e| e.context(format!("cannot read {file}")));
        manifest.shapes.par_iter().map(|entry| load(&entry.file)).collect()
    });
    shapes.inspect_err(|error| eprintln!("{error:#}")).ok().map(Box::new)
}

/// Frees a dataset.
#[unsafe(no_mangle)]
pub extern "C" fn dataset_close(_shapes: Box<Vec<Shape>>) {}

/// Draws `batch` examples. The last `edge_count` points of each lie beside edges; no other count may be zero.
///
/// # Safety
/// `draws` holds `batch` items, and each output `batch` times its count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dataset_draw(
    shapes: *const Vec<Shape>,
    draws: *const Draw,
    batch: usize,
    points: *mut SurfacePoint,
    point_count: usize,
    edge_count: usize,
    probes: *mut Probe,
    probe_count: usize,
    controls: *mut [f32; 3],
    control_count: usize,
) {
    // SAFETY: the caller's promise.
    let (shapes, draws, points, probes, controls) = unsafe {
        (
            &*shapes,
            from_raw_parts(draws, batch),
            outputs(points, batch, point_count),
            outputs(probes, batch, probe_count),
            outputs(controls, batch, control_count),
        )
    };
    (draws, points, probes, controls).into_par_iter().for_each(|(draw, points, probes, controls)| {
        let Draw { seed, strength, turns, recolour, .. } = *draw;
        let augmentation = Augmentation { seed, strength, turns, recolour };
        let mut half = Half::new(&shapes[draw.shape as usize], augmentation, draw.left);
        half.sample_surface(points, edge_count);
        half.sample_probes(probes);
        controls.copy_from_slice(bytemuck::cast_slice(&half.control_points(control_count)));
    });
}

/// Finds the `count` nearest sources of each query, in each of `batch` clouds.
///
/// # Safety
/// Each array holds `batch` times its count, and `nearest` has `count` places a query.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn knn(
    batch: usize,
    queries: *const [f32; 3],
    query_count: usize,
    sources: *const [f32; 3],
    source_count: usize,
    nearest: *mut u32,
    count: usize,
) {
    // SAFETY: the caller's promise.
    let clouds = unsafe {
        (
            examples(queries, batch, query_count),
            examples(sources, batch, source_count),
            outputs(nearest, batch, query_count * count),
        )
    };
    let isa = Isa::best();
    clouds.into_par_iter().for_each(|(queries, sources, out)| nearest_neighbours(isa, queries, sources, count, out));
}

/// Chooses `count` farthest points in each of `batch` clouds.
///
/// # Safety
/// Each array holds `batch` times its count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fps(
    batch: usize,
    points: *const [f32; 3],
    point_count: usize,
    chosen: *mut u32,
    count: usize,
) {
    // SAFETY: the caller's promise.
    let clouds = unsafe { (examples(points, batch, point_count), outputs(chosen, batch, count)) };
    let isa = Isa::best();
    clouds.into_par_iter().for_each(|(points, chosen)| farthest_points(isa, points, chosen));
}

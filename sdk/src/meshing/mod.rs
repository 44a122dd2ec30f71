//! Turns a decoded field into a closed, coloured surface. Of a symmetric prop, only the +X half is worked on.

mod net;
mod occupancy;
mod palette;
mod panels;
mod smoothing;
mod strips;
#[cfg(test)]
mod tests;
mod vertices;

pub use net::Net;

use crate::Quality;
use crate::geometry::TriangleMesh;
use crate::jobs::pause;
use crate::network::Decoded;
use glam::Vec3;
use occupancy::Occupancy;
use propsmith_kernels::cpu::{Cpu, Surface, SurfaceSample};
use propsmith_kernels::{Grid, Sides};

/// A prop is one piece when its largest part has this share of the area. Smaller parts than the rest are crumbs.
pub const ONE_PIECE: f32 = 0.99;
/// Crossings that one thread samples between pauses.
const SAMPLES_AT_ONCE: usize = 4096;
/// One pass over a quad or a vertex takes about as long as this many multiply-adds.
const PASS: usize = 200;

/// The plane of the surface at one quad.
#[derive(Clone, Copy, Default)]
struct Tangent {
    point: Vec3,
    normal: Vec3,
}

/// The net of a field, with the share of the area that its largest part had before crumbs were dropped.
pub async fn extract(field: &[f32], grid: Grid, half: bool, crumb: f32) -> Option<(Net, f32)> {
    let mut net = Net::extract(&Occupancy::new(field, grid, half), field).await;
    pause().await;
    let wholeness = net.drop_crumbs_and_cavities(crumb)?;
    Some((net, wholeness))
}

/// [`extract`] for a decoded latent.
pub async fn extract_decoded(Decoded { extent, patches, field }: &mut Decoded) -> Option<(Net, f32)> {
    if !patches.right.iter().chain(&patches.left).all(|value| value.is_finite()) {
        return None;
    }
    // Thin parts would fall between the nodes of a coarse grid. Their vertices still go onto the true surface.
    let growth = match extent.quality {
        Quality::Draft => 0.022,
        Quality::Standard => 0.006,
        Quality::High => 0.002,
    };
    field.iter_mut().for_each(|distance| *distance -= growth);
    extract(field, extent.grid(), extent.halves == 1, 1.0 - ONE_PIECE).await
}

/// The patches' surface at each crossing of a net.
pub async fn sample(cpu: Cpu, net: &Net, patches: &Sides<Vec<f32>>) -> Vec<SurfaceSample> {
    let surface = Surface::new(cpu.isa, Sides { right: &patches.right, left: &patches.left });
    let (mut samples, length) = (vec![SurfaceSample::default(); net.quads.len()], SAMPLES_AT_ONCE * cpu.threads);
    for (samples, crossings) in samples.chunks_mut(length).zip(net.crossings.chunks(length)) {
        pause().await;
        cpu.divide(samples, 64, 4000 * crossings.len(), |start, samples| {
            surface.sample(bytemuck::cast_slice(&crossings[start..start + samples.len()]), samples);
        });
    }
    samples
}

/// Shapes and paints a net, given the surface at each of its crossings.
pub async fn shape(cpu: Cpu, net: &Net, samples: &[SurfaceSample]) -> TriangleMesh {
    let neighbours = net.neighbours(cpu);
    pause().await;
    let mut tangents = vertices::tangents(net, samples);
    let strides = strips::strides(cpu, &neighbours);
    smoothing::smooth_surface(cpu, &mut tangents, &strides, &vec![false; samples.len()], net.spacing).await;
    let flat = panels::flatten(&mut tangents, &neighbours, net.half, net.spacing);
    // Once more, to blend what surrounds the panels into them.
    smoothing::smooth_surface(cpu, &mut tangents, &strides, &flat, net.spacing).await;

    let mut colours: Vec<Vec3> = samples.iter().map(|s| Vec3::from(s.colour).clamp(Vec3::NEG_ONE, Vec3::ONE)).collect();
    for _ in 0..2 {
        colours = smoothing::straighten_colours(cpu, &colours, &strides);
        pause().await;
    }
    let (palette, labels) = palette::quantise(&colours, &neighbours);
    pause().await;
    let positions = vertices::place(cpu, net, &tangents, &neighbours, &labels).await;
    pause().await;
    net.triangulate(cpu, positions, &tangents, &palette, &labels)
}

//! Turns a decoded field into a closed, coloured, simplified mesh. Of a symmetric prop, only the +X half is worked on.

mod net;
mod occupancy;
mod palette;
mod panels;
mod repair;
mod simplify;
mod smoothing;
#[cfg(test)]
mod tests;
mod vertices;

pub use palette::PALETTE_SIZE;

use crate::geometry::TriangleMesh;
use crate::network::Decoded;
use glam::Vec3;
use net::Net;
use occupancy::Occupancy;
use propsmith_kernels::cpu::{Cpu, Surface, SurfaceSample};

/// A prop is one piece when its largest part has this share of the area. Smaller parts than the rest are crumbs.
pub const ONE_PIECE: f32 = 0.99;

pub struct Meshed {
    pub mesh: TriangleMesh,
    /// The share of the area in the largest part, before crumbs were dropped.
    pub wholeness: f32,
}

/// The plane of the surface at one quad.
#[derive(Clone, Copy)]
struct Tangent {
    point: Vec3,
    normal: Vec3,
}

/// A sound mesh of at most `triangles` faces, if the field has one.
pub fn mesh(cpu: Cpu, decoded: &Decoded, triangles: usize) -> Option<Meshed> {
    let Decoded { symmetric, grid, field, patches, .. } = *decoded;
    if !patches.right.iter().chain(patches.left).all(|value| value.is_finite()) {
        return None;
    }
    let mut net = Net::extract(&Occupancy::new(field, grid, symmetric), field);
    let wholeness = net.drop_crumbs_and_cavities()?;

    let surface = Surface::new(cpu.isa, patches);
    let mut samples = vec![SurfaceSample::default(); net.quads.len()];
    cpu.divide(&mut samples, 64, 4000 * net.quads.len(), |start, samples| {
        surface.sample(bytemuck::cast_slice(&net.crossings[start..start + samples.len()]), samples);
    });
    Some(Meshed { mesh: finish(&net, &samples, triangles)?, wholeness })
}

/// Shapes, paints and simplifies a net, given the surface at each of its crossings.
fn finish(net: &Net, samples: &[SurfaceSample], triangles: usize) -> Option<TriangleMesh> {
    let neighbours = net.neighbours();
    let mut tangents = vertices::tangents(net, samples);
    smoothing::smooth(&mut tangents, &neighbours, net.spacing);
    panels::flatten(&mut tangents, &neighbours, net.half, net.spacing);
    let (palette, labels) = palette::quantise(samples, &neighbours);
    let positions = vertices::place(net, &tangents, &neighbours, &labels);
    simplify::simplify(&net.triangulate(positions, &tangents, &palette, &labels), net.half, triangles)
}

fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |v| v.parse().unwrap())
}

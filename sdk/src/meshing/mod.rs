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

use crate::finishing::Raw;
use crate::network::Decoded;
use glam::Vec3;
use net::Net;
use occupancy::Occupancy;
use propsmith_kernels::cpu::{Cpu, Surface, SurfaceSample};

/// A prop is one piece when its largest part has this share of the area. Smaller parts than the rest are crumbs.
pub const ONE_PIECE: f32 = 0.99;

pub struct Meshed {
    pub raw: Raw,
    /// The share of the area in the largest part, before crumbs were dropped.
    pub wholeness: f32,
}

/// The plane of the surface at one quad.
#[derive(Clone, Copy)]
struct Tangent {
    point: Vec3,
    normal: Vec3,
}

/// The surface, if the field has one.
pub fn mesh(cpu: Cpu, decoded: &Decoded) -> Option<Meshed> {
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
    Some(Meshed { raw: shape(&net, &samples), wholeness })
}

/// Shapes and paints a net, given the surface at each of its crossings.
fn shape(net: &Net, samples: &[SurfaceSample]) -> Raw {
    let neighbours = net.neighbours();
    let mut tangents = vertices::tangents(net, samples);
    let strides = strips::strides(&neighbours);
    smoothing::smooth_surface(&mut tangents, &strides, &vec![false; samples.len()], net.spacing);
    let flat = panels::flatten(&mut tangents, &neighbours, net.half, net.spacing);
    // Once more, to blend what surrounds the panels into them.
    smoothing::smooth_surface(&mut tangents, &strides, &flat, net.spacing);

    let mut colours: Vec<Vec3> = samples.iter().map(|s| Vec3::from(s.colour).clamp(Vec3::NEG_ONE, Vec3::ONE)).collect();
    for _ in 0..2 {
        smoothing::straighten_colours(&mut colours, &strides);
    }
    let (palette, labels) = palette::quantise(&colours, &neighbours);
    let positions = vertices::place(net, &tangents, &neighbours, &labels);
    Raw { mesh: net.triangulate(positions, &tangents, &palette, &labels), half: net.half }
}

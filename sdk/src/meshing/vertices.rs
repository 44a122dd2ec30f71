//! Places each vertex where the tangent planes of its quads meet, which restores creases (Ju et al. 2002).

use super::net::{NO_NEIGHBOUR, Net};
use super::{PASS, Tangent};
use crate::jobs::pause;
use glam::{Mat3, Vec3};
use propsmith_kernels::cpu::{Cpu, SurfaceSample};

/// Each plane constrains its own direction by 1. A direction constrained by much less than this is left alone.
const WEAK: f32 = 0.25;
/// How far a vertex may go from its resting place, in cells.
const REACH: f32 = 0.9;
const UNFOLD_ROUNDS: usize = 5;
const BORDER_ROUNDS: usize = 3;

pub(super) fn tangents(net: &Net, samples: &[SurfaceSample]) -> Vec<Tangent> {
    let tangent = |((&crossing, &outwards), sample): ((&Vec3, &Vec3), &SurfaceSample)| {
        let normal = Vec3::from(sample.normal).normalize_or(outwards);
        // Where the grid was filled, or Poisson reconstruction made the surface, the patches describe another one.
        if sample.distance.abs() > net.spacing / 2.0 || normal.dot(outwards) < -0.3 {
            return Tangent { point: crossing, normal: Vec3::ZERO };
        }
        Tangent { point: crossing - normal * sample.distance, normal }
    };
    net.crossings.iter().zip(&net.outwards).zip(samples).map(tangent).collect()
}

pub(super) async fn place(
    cpu: Cpu,
    net: &Net,
    tangents: &[Tangent],
    neighbours: &[[u32; 4]],
    labels: &[u8],
) -> Vec<Vec3> {
    let mut resting = mean_of_quads(net, tangents.iter().map(|tangent| tangent.point));
    smooth_borders(net, neighbours, labels, &mut resting);
    pause().await;
    let mut planes = vec![(Mat3::ZERO, Vec3::ZERO); resting.len()];
    for (quad, &Tangent { point, normal }) in net.quads.iter().zip(tangents) {
        let outer = Mat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z);
        for vertex in quad.map(|vertex| vertex as usize) {
            planes[vertex] =
                (planes[vertex].0 + outer, planes[vertex].1 + normal * normal.dot(point - resting[vertex]));
        }
    }
    let solve = |vertex: u32| {
        let (mut matrix, mut pull) = planes[vertex as usize];
        if net.is_on_seam(vertex) {
            // The mirrored planes cancel every term that would move the vertex off the seam.
            matrix = Mat3::from_cols(Vec3::ZERO, matrix.y_axis.with_x(0.0), matrix.z_axis.with_x(0.0)) * 2.0;
            pull = pull.with_x(0.0) * 2.0;
        }
        // Like a truncated pseudo-inverse, this ignores the directions that the planes barely constrain.
        let shift = (matrix * matrix + Mat3::IDENTITY * (WEAK * WEAK)).inverse() * (matrix * pull);
        keep_side(net, vertex, resting[vertex as usize] + shift.clamp_length_max(REACH * net.spacing))
    };
    let mut positions = cpu.map(planes.len(), PASS, |vertex| solve(vertex as u32));
    pause().await;
    unfold(net, &resting, &mut positions);
    positions
}

/// For each vertex, the mean of a point of each of its quads.
fn mean_of_quads(net: &Net, points: impl Iterator<Item = Vec3>) -> Vec<Vec3> {
    let mut totals = vec![(Vec3::ZERO, 0.0_f32); net.cells.len()];
    for (quad, point) in net.quads.iter().zip(points) {
        for vertex in quad.map(|vertex| vertex as usize) {
            totals[vertex] = (totals[vertex].0 + point, totals[vertex].1 + 1.0);
        }
    }
    (0..).zip(totals).map(|(vertex, (sum, quads))| keep_side(net, vertex, sum / quads.max(1.0))).collect()
}

/// Keeps the seam on the mirror plane, and every other vertex of a half clear of it.
fn keep_side(net: &Net, vertex: u32, position: Vec3) -> Vec3 {
    match (net.is_on_seam(vertex), net.half) {
        (true, _) => position.with_x(0.0),
        (_, true) => position.with_x(position.x.max(0.2 * net.spacing)),
        _ => position,
    }
}

/// Draws the vertices of each quad that has folded over back towards their resting places.
fn unfold(net: &Net, resting: &[Vec3], positions: &mut [Vec3]) {
    let at = |positions: &[Vec3], quad: &[u32; 4]| quad.map(|vertex| positions[vertex as usize]);
    let mut moved = vec![true; positions.len()];
    for _ in 0..UNFOLD_ROUNDS {
        let is_folded = |quad: &&[u32; 4]| {
            let [a, b, c, d] = at(resting, quad);
            let normal = (c - a).cross(d - b);
            let [a, b, c, d] = at(positions, quad);
            let faces_out =
                |p: Vec3, q: Vec3, r: Vec3| (q - p).cross(r - p).dot(normal) > 0.02 * normal.length_squared();
            !(faces_out(a, b, c) && faces_out(a, c, d) || faces_out(b, c, d) && faces_out(b, d, a))
        };
        let suspects = net.quads.iter().filter(|quad| quad.iter().any(|&vertex| moved[vertex as usize]));
        let folded: Vec<u32> = suspects.filter(is_folded).flatten().copied().collect();
        moved.fill(false);
        for vertex in folded.into_iter().map(|vertex| vertex as usize) {
            if !std::mem::replace(&mut moved[vertex], true) {
                positions[vertex] = positions[vertex].lerp(resting[vertex], 0.4);
            }
        }
    }
}

/// Borders between colours follow the grid in steps. This evens each out along its own length.
fn smooth_borders(net: &Net, neighbours: &[[u32; 4]], labels: &[u8], positions: &mut [Vec3]) {
    let mut links = Vec::new();
    for ((quad, neighbours), label) in net.quads.iter().zip(neighbours).zip(labels) {
        let is_border = |&side: &usize| neighbours[side] != NO_NEIGHBOUR && labels[neighbours[side] as usize] != *label;
        links.extend((0..4).filter(is_border).map(|side| (quad[side], quad[(side + 1) % 4])));
    }
    links.sort_unstable();
    let runs: Vec<_> = links.chunk_by(|a, b| a.0 == b.0).filter(|links| links.len() == 2).collect();
    for _ in 0..BORDER_ROUNDS {
        let at = |vertex: u32| positions[vertex as usize];
        let smoothed = |run: &&[(u32, u32)]| (at(run[0].0) * 2.0 + at(run[0].1) + at(run[1].1)) / 4.0;
        let moved: Vec<Vec3> = runs.iter().map(smoothed).collect();
        for (run, position) in runs.iter().zip(moved) {
            positions[run[0].0 as usize] = keep_side(net, run[0].0, position);
        }
    }
}

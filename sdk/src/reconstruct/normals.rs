//! Normals for a cloud that has none.
//!
//! Each is that of the plane through its neighbours. Its side is the one that can be seen from outside: passing sides
//! from neighbour to neighbour alone (Hoppe et al. 1992) goes wrong at every thin wall.

use super::samples::{AT_ONCE, Neighbours};
use crate::jobs::pause;
use glam::{Mat3, Vec3, Vec3Swizzles};

/// A view spans this far from the origin, which takes in a cube of size 2 from any side.
const VIEW_REACH: f32 = 1.9;
/// A disc that reaches this neighbour leaves few holes.
const DISC_NEIGHBOUR: usize = 5;
const SMOOTHING_ROUNDS: usize = 3;

pub async fn estimate(positions: &[Vec3], neighbours: &[Neighbours]) -> Vec<Vec3> {
    let mut normals = Vec::with_capacity(positions.len());
    for neighbours in neighbours.chunks(AT_ONCE / 4) {
        pause().await;
        normals.extend(neighbours.iter().map(|near| plane_normal(near.map(|(_, other)| positions[other as usize]))));
    }
    let radii: Vec<f32> = neighbours.iter().map(|near| near[DISC_NEIGHBOUR].0.sqrt()).collect();
    let mut votes = vec![0.0; positions.len()];
    for direction in crate::geometry::all_round() {
        pause().await;
        vote(positions, &normals, &radii, direction, &mut votes);
    }
    // Neighbours on one sheet agree. That settles hidden points, and outvotes glimpses through holes.
    let agreement = |point: usize, other: usize| {
        let rise = (positions[other] - positions[point]).normalize_or_zero().dot(normals[point]);
        normals[point].dot(normals[other]).powi(3) * (1.0 - 2.0 * rise.abs()).max(0.0)
    };
    let heard = |votes: &[f32], point: usize| {
        neighbours[point]
            .iter()
            .map(|&(_, other)| votes[other as usize] * agreement(point, other as usize))
            .sum::<f32>()
    };
    for _ in 0..SMOOTHING_ROUNDS {
        pause().await;
        votes = (0..votes.len()).map(|point| heard(&votes, point)).collect();
    }
    let mut front: std::collections::VecDeque<usize> = (0..votes.len()).filter(|&point| votes[point] != 0.0).collect();
    while let Some(point) = front.pop_front() {
        for other in neighbours[point].map(|(_, other)| other as usize) {
            if votes[other] == 0.0 {
                votes[other] = heard(&votes, other).signum();
                front.push_back(other);
            }
        }
    }
    normals.iter().zip(votes).map(|(normal, vote)| normal * vote.signum()).collect()
}

/// The direction in which the points spread least: the one that dominates powers of their covariance's adjugate.
fn plane_normal<const N: usize>(points: [Vec3; N]) -> Vec3 {
    let centre = points.iter().sum::<Vec3>() / N as f32;
    let outer = |offset: Vec3| Mat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
    let unit_trace = |matrix: Mat3| matrix * (matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z).max(1e-30).recip();
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = unit_trace(points.iter().map(|point| outer(point - centre)).sum());
    let power = (0..4)
        .fold(unit_trace(Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y))), |power, _| unit_trace(power * power));
    power.col(Vec3::new(power.x_axis.x, power.y_axis.y, power.z_axis.z).max_position()).normalize_or(Vec3::Y)
}

/// Draws each point as a tilted disc. Those at the front vote for the side that faces the viewer.
fn vote(positions: &[Vec3], normals: &[Vec3], radii: &[f32], towards_viewer: Vec3, votes: &mut [f32]) {
    let mean_radius = radii.iter().sum::<f32>() / radii.len() as f32;
    let size = ((2.0 * VIEW_REACH / mean_radius * 1.5) as usize).clamp(32, 640);
    let (right, up) = towards_viewer.any_orthonormal_pair();
    let (rotation, pixels) = (Mat3::from_cols(right, up, towards_viewer).transpose(), size as f32 / (2.0 * VIEW_REACH));
    let disc = |point: usize| {
        let (at, normal) = ((rotation * positions[point] + VIEW_REACH) * pixels, rotation * normals[point]);
        (at, -normal.xy() / normal.z.abs().max(0.4).copysign(normal.z), normal.z)
    };
    let mut heights = vec![0.0_f32; size * size];
    for (point, radius) in radii.iter().enumerate() {
        let ((at, slope, _), radius) = (disc(point), (radius.min(3.0 * mean_radius) * pixels).max(0.75));
        let span = |middle: f32| (middle - radius + 1.0) as usize..((middle + radius) as usize + 1).min(size);
        for (row, column) in span(at.y).flat_map(|row| span(at.x).map(move |column| (row, column))) {
            let offset = glam::Vec2::new(column as f32, row as f32) - at.xy();
            let rise = slope.dot(offset);
            if offset.length_squared() + rise * rise <= radius * radius {
                heights[row * size + column] = heights[row * size + column].max(at.z + rise);
            }
        }
    }
    for (point, vote) in votes.iter_mut().enumerate() {
        let (at, slope, facing) = disc(point);
        let pixel = (at.xy() + 0.5).as_usizevec2().min(glam::USizeVec2::splat(size - 1));
        let depth = heights[pixel.y * size + pixel.x] - at.z - slope.dot(pixel.as_vec2() - at.xy());
        *vote += facing * (1.0 - depth / (mean_radius * pixels)).clamp(0.0, 1.0);
    }
}

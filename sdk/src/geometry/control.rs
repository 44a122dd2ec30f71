//! Places a shape's control points.
//!
//! The paper uses farthest point sampling, whose picks jump under the smallest change of shape. Here equal-count
//! cells seed Lloyd's algorithm: the points move smoothly with the shape and each index keeps its region, so the
//! position model has a far simpler distribution to learn.

use glam::Vec3;
use propsmith_kernels::cpu::{Isa, nearest_neighbours};

const LLOYD_ROUNDS: usize = 8;
/// Height first: it separates legs, seats and backs, and trunks from crowns.
const SPLIT_AXES: [usize; 3] = [1, 2, 0];

/// `count` points that summarise a cloud of at least as many surface samples.
pub fn control_points(cloud: &[Vec3], count: usize) -> Vec<Vec3> {
    let mut centres = Vec::with_capacity(count);
    split(&mut cloud.to_vec(), count, 0, &mut centres);
    let isa = Isa::best();
    let mut owners = vec![0; cloud.len()];
    for _ in 0..LLOYD_ROUNDS {
        nearest_neighbours(isa, bytemuck::cast_slice(cloud), bytemuck::cast_slice(&centres), 1, &mut owners);
        let mut totals = vec![(Vec3::ZERO, 0.0); count];
        for (&point, &owner) in cloud.iter().zip(&owners) {
            let (sum, members) = &mut totals[owner as usize];
            *sum += point;
            *members += 1.0;
        }
        for (centre, (sum, members)) in centres.iter_mut().zip(totals) {
            if members > 0.0 {
                *centre = sum / members;
            }
        }
    }
    centres
}

/// Control points in about the order that [`control_points`] would have given them.
pub(crate) fn in_control_order(points: &[Vec3]) -> Vec<Vec3> {
    let mut ordered = Vec::with_capacity(points.len());
    split(&mut points.to_vec(), points.len(), 0, &mut ordered);
    ordered
}

/// Points that tie keep their order.
pub fn sort_along(points: &mut [Vec3], axis: usize) {
    points.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
}

fn split(points: &mut [Vec3], cells: usize, depth: usize, centres: &mut Vec<Vec3>) {
    if cells == 1 {
        centres.push(points.iter().sum::<Vec3>() / points.len() as f32);
        return;
    }
    sort_along(points, SPLIT_AXES[depth % 3]);
    let parts = if cells.is_multiple_of(3) { 3 } else { 2 };
    let total = points.len();
    for part in 0..parts {
        let (first, last) = (cells * part / parts, cells * (part + 1) / parts);
        split(&mut points[total * first / cells..total * last / cells], last - first, depth + 1, centres);
    }
}

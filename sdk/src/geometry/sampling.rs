//! Weighted, evenly spread random choices.

use super::TriangleMesh;
use glam::Vec3;
use propsmith_kernels::noise::Random;

pub fn cumulative(weights: impl IntoIterator<Item = f32>) -> Vec<f64> {
    let running = weights.into_iter().scan(0.0, |total, weight| {
        *total += f64::from(weight);
        Some(*total)
    });
    running.collect()
}

/// `count` indices in proportion to their weights, evenly spread and then shuffled.
pub fn stratified(cumulative: &[f64], count: usize, random: &mut Random) -> Vec<usize> {
    let stride = cumulative[cumulative.len() - 1] / count as f64;
    let mut indices = Vec::with_capacity(count);
    for stratum in 0..count {
        let target = (stratum as f64 + f64::from(random.range(0.0, 1.0))) * stride;
        indices.push(cumulative.partition_point(|&total| total < target).min(cumulative.len() - 1));
        indices.swap(stratum, random.below(stratum + 1));
    }
    indices
}

/// `count` points of a mesh, uniform by area and in random order, each with its face.
pub fn by_area(mesh: &TriangleMesh, count: usize, random: &mut Random) -> impl Iterator<Item = (usize, Vec3)> {
    let areas = cumulative((0..mesh.triangles.len()).map(|face| mesh.area_normal(face).length()));
    stratified(&areas, count, random).into_iter().map(|face| {
        let [a, b, c] = mesh.corners(face);
        (face, a.lerp(b.lerp(c, random.range(0.0, 1.0)), random.range(0.0, 1.0).sqrt()))
    })
}

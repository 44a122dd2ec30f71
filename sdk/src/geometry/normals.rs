//! Shading normals that are smooth on round surfaces and split at creases.

use super::TriangleMesh;
use glam::Vec3;
use std::cmp::Reverse;

/// The cosine of the widest angle, 40°, across which faces shade as one surface.
const SMOOTH: f32 = 0.766;

/// A unit normal for each corner of each face. Faces count by area, so a bevel does not bend the panel beside it.
pub fn corner_normals(mesh: &TriangleMesh) -> Vec<[Vec3; 3]> {
    let weighted: Vec<Vec3> = (0..mesh.triangles.len()).map(|face| mesh.area_normal(face)).collect();
    let units: Vec<Vec3> = weighted.iter().map(|normal| normal.normalize_or(Vec3::Y)).collect();
    let mut corners: Vec<(u32, usize)> = mesh.triangles.as_flattened().iter().copied().zip(0..).collect();
    let area = |corner: usize| weighted[corner / 3].length_squared().to_bits();
    corners.sort_unstable_by_key(|&(vertex, corner)| (vertex, Reverse(area(corner)), corner));
    let (mut normals, mut ungrouped) = (vec![[Vec3::ZERO; 3]; mesh.triangles.len()], Vec::new());
    for fan in corners.chunk_by(|a, b| a.0 == b.0) {
        ungrouped.extend(fan.iter().map(|&(_, corner)| corner));
        // The largest face left gathers those like it. Shared normals are shared vertices.
        while let Some(&leader) = ungrouped.first() {
            let is_alike = |corner: usize| corner == leader || units[corner / 3].dot(units[leader / 3]) >= SMOOTH;
            let sum: Vec3 =
                ungrouped.iter().filter(|&&corner| is_alike(corner)).map(|corner| weighted[corner / 3]).sum();
            for corner in ungrouped.extract_if(.., |corner| is_alike(*corner)) {
                normals[corner / 3][corner % 3] = sum.normalize_or(units[leader / 3]);
            }
        }
    }
    normals
}

//! Shading normals that are smooth on round surfaces and split at creases.

use super::TriangleMesh;
use glam::Vec3;

/// The cosine of the widest angle, 35°, across which faces shade as one surface.
const SMOOTH: f32 = 0.82;

/// A unit normal for each corner of each face. Faces count by area, so a bevel does not bend the panel beside it.
pub fn corner_normals(mesh: &TriangleMesh) -> Vec<[Vec3; 3]> {
    let weighted: Vec<Vec3> = (0..mesh.triangles.len()).map(|face| mesh.area_normal(face)).collect();
    let units: Vec<Vec3> = weighted.iter().map(|normal| normal.normalize_or(Vec3::Y)).collect();
    let mut corners: Vec<(u32, usize)> = mesh.triangles.as_flattened().iter().copied().zip(0..).collect();
    corners.sort_unstable();
    let mut normals = vec![[Vec3::ZERO; 3]; mesh.triangles.len()];
    for fan in corners.chunk_by(|a, b| a.0 == b.0) {
        for &(_, corner) in fan {
            let own = units[corner / 3];
            let alike = fan.iter().map(|(_, other)| other / 3).filter(|&other| units[other].dot(own) >= SMOOTH);
            normals[corner / 3][corner % 3] = alike.map(|other| weighted[other]).sum::<Vec3>().normalize_or(own);
        }
    }
    normals
}

//! The inputs that the timer and the survey both make.

use glam::Vec3;
use propsmith::geometry::TriangleMesh;

/// A bulging barrel of about this many triangles.
pub fn barrel(triangles: usize) -> TriangleMesh {
    let side = (triangles as f32 / 2.0).sqrt() as u32;
    let position = |at: u32| {
        let (around, along) = (
            (at % side) as f32 / side as f32 * std::f32::consts::TAU,
            (at / side) as f32 / side as f32 * std::f32::consts::PI,
        );
        Vec3::new(around.cos(), 0.0, around.sin()) * 0.4 * along.sin().abs().powf(0.2) + Vec3::Y * along.cos() / 2.0
    };
    let quad = |at: u32| (at, at / side * side + (at + 1) % side);
    let triangles = (0..side * side).map(quad).flat_map(|(a, b)| [[a, b, b + side], [a, b + side, a + side]]).collect();
    TriangleMesh { positions: (0..side * (side + 1)).map(position).collect(), triangles, colours: Vec::new() }
}

/// A binary PLY file, with normals if any are given.
pub fn ply(mesh: &TriangleMesh, normals: &[Vec3]) -> Vec<u8> {
    let names = ["x", "y", "z", "nx", "ny", "nz"].into_iter().take(if normals.is_empty() { 3 } else { 6 });
    let properties: String = names.map(|name| format!("property float {name}\n")).collect();
    let (vertices, faces) = (mesh.positions.len(), mesh.triangles.len());
    let faces = format!("element face {faces}\nproperty list uchar int vertex_indices");
    let mut bytes: Vec<u8> =
        format!("ply\nformat binary_little_endian 1.0\nelement vertex {vertices}\n{properties}{faces}\nend_header\n")
            .into();
    for (index, position) in mesh.positions.iter().enumerate() {
        bytes.extend([position].into_iter().chain(normals.get(index)).flat_map(bytemuck::bytes_of));
    }
    bytes.extend(mesh.triangles.iter().flat_map(|triangle| [&[3], bytemuck::bytes_of(triangle)]).flatten());
    bytes
}

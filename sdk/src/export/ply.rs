//! Binary PLY with normals and sRGB colours on the vertices.

use crate::Prop;

pub fn ply(prop: &Prop) -> Vec<u8> {
    let mesh = prop.mesh();
    let lightmap: &[&str] = if mesh.lightmap_uvs.is_empty() { &[] } else { &["s", "t"] };
    let (origin, is_far) = (prop.origin(), prop.origin() != [0.0; 3]);
    let coordinates =
        ["x", "y", "z"].map(|name| format!("property {} {name}\n", if is_far { "double" } else { "float" }));
    let others = ["nx", "ny", "nz"].iter().chain(lightmap).map(|name| format!("property float {name}\n"));
    let floats = coordinates.into_iter().chain(others);
    let mut bytes = format!(
        "ply\nformat binary_little_endian 1.0\nelement vertex {}\n{}property uchar red\nproperty uchar green\n\
         property uchar blue\nelement face {}\nproperty list uchar uint vertex_indices\nend_header\n",
        mesh.positions.len(),
        floats.collect::<String>(),
        mesh.faces().count(),
    )
    .into_bytes();
    for (vertex, (position, normal)) in mesh.positions.iter().zip(&mesh.normals).enumerate() {
        let lightmap = mesh.lightmap_uvs.get(vertex).map(|&[u, v]| [u, 1.0 - v]).into_iter().flatten();
        if is_far {
            bytes.extend(
                position.iter().zip(origin).flat_map(|(&offset, origin)| (origin + f64::from(offset)).to_le_bytes()),
            );
        } else {
            bytes.extend(position.iter().flat_map(|coordinate| coordinate.to_le_bytes()));
        }
        bytes.extend(normal.iter().copied().chain(lightmap).flat_map(f32::to_le_bytes));
        bytes.extend(prop.model().colour(mesh.uvs[vertex]));
    }
    for face in mesh.faces() {
        bytes.push(face.len() as u8);
        bytes.extend(face.iter().flat_map(|index| index.to_le_bytes()));
    }
    bytes
}

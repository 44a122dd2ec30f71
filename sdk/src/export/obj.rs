//! Wavefront OBJ. Colours follow the positions, so that a prop is one file.

use crate::Prop;

pub fn obj(prop: &Prop) -> Vec<u8> {
    let mesh = prop.mesh();
    // OBJ has no quoting: a space would end the name and # would start a comment.
    let mut lines = vec![format!("o {}", prop.name().replace(|c: char| !c.is_alphanumeric() && c != '-', "_"))];
    lines.extend(mesh.positions.iter().zip(&mesh.uvs).map(|(position, &uv)| {
        let [x, y, z] = std::array::from_fn(|axis| match prop.origin()[axis] {
            0.0 => position[axis].to_string(),
            origin => (origin + f64::from(position[axis])).to_string(),
        });
        let [red, green, blue] = prop.model().colour(uv).map(|channel| f32::from(channel) / 255.0);
        format!("v {x} {y} {z} {red:.4} {green:.4} {blue:.4}")
    }));
    lines.extend(mesh.normals.iter().map(|[x, y, z]| format!("vn {x} {y} {z}")));
    lines.extend(mesh.lightmap_uvs.iter().map(|[u, v]| format!("vt {u} {}", 1.0 - v)));
    let corner = |index: u32| match index + 1 {
        number if mesh.lightmap_uvs.is_empty() => format!("{number}//{number}"),
        number => format!("{number}/{number}/{number}"),
    };
    lines.extend(mesh.faces().map(|face| format!("f {}", Vec::from_iter(face.iter().copied().map(corner)).join(" "))));
    (lines.join("\n") + "\n").into_bytes()
}

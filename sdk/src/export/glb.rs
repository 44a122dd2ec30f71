//! Binary glTF 2.0: one node, one mesh, float attributes and no extension, which every engine's loader takes.

use super::palette_png::palette_png;
use crate::Prop;
use crate::geometry::Bounds;
use serde_json::{Value, json};

/// The version of the `extras.propsmith` object.
const FORMAT: u32 = 1;
const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
}

impl Buffer {
    fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.push(view);
        self.views.len() - 1
    }

    fn attribute<const N: usize>(&mut self, values: &[[f32; N]]) -> Value {
        let view = self.view(bytemuck::cast_slice(values.as_flattened()), Some(ARRAY_BUFFER));
        json!({ "bufferView": view, "componentType": FLOAT, "count": values.len(), "type": format!("VEC{N}") })
    }

    fn indices(&mut self, indices: &[u32], vertices: usize) -> Value {
        // Index 65,535 restarts a primitive, so it cannot name a vertex.
        let (component, bytes) = if vertices <= usize::from(u16::MAX) {
            (UNSIGNED_SHORT, indices.iter().flat_map(|&index| (index as u16).to_le_bytes()).collect())
        } else {
            (UNSIGNED_INT, bytemuck::cast_slice(indices).to_vec())
        };
        let view = self.view(&bytes, Some(ELEMENT_ARRAY_BUFFER));
        json!({ "bufferView": view, "componentType": component, "count": indices.len(), "type": "SCALAR" })
    }
}

pub fn glb(prop: &Prop) -> Vec<u8> {
    let (mesh, mut buffer) = (&prop.mesh, Buffer::default());
    let bounds = Bounds::of(mesh.positions.iter().map(|&position| position.into()));
    let mut positions = buffer.attribute(&mesh.positions);
    (positions["min"], positions["max"]) = (json!(bounds.min.to_array()), json!(bounds.max.to_array()));
    let accessors = [
        positions,
        buffer.attribute(&mesh.normals),
        buffer.attribute(&mesh.uvs),
        buffer.indices(&mesh.indices, mesh.positions.len()),
    ];
    let image = buffer.view(&palette_png(&mesh.palette), None);
    let name = format!("{}-{}", prop.request.class, prop.request.seed);
    let mut request = json!(prop.request);
    // As a number, a large seed would lose digits in any tool that reads JSON numbers as doubles.
    request["seed"] = prop.request.seed.to_string().into();
    request["steps"] = prop.request.step_count().into();
    let document = json!({
        "asset": { "version": "2.0", "generator": concat!("Propsmith ", env!("CARGO_PKG_VERSION")) },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": name, "mesh": 0 }],
        "meshes": [{
            "name": name,
            "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2 }, "indices": 3, "material": 0 }],
        }],
        "materials": [{
            "name": name,
            "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicFactor": 0, "roughnessFactor": 0.8 },
        }],
        "textures": [{ "sampler": 0, "source": 0 }],
        "samplers": [{ "magFilter": NEAREST, "minFilter": NEAREST, "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE }],
        "images": [{ "bufferView": image, "mimeType": "image/png" }],
        "accessors": accessors,
        "bufferViews": buffer.views,
        "buffers": [{ "byteLength": buffer.bytes.len() }],
        "extras": { "propsmith": {
            "format": FORMAT,
            "pack": prop.pack_id,
            "request": request,
            "redraws": prop.redraws,
            "control_points": prop.control_points,
            "latent": prop.latent,
        } },
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');

    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let header = [*b"glTF", 2_u32.to_le_bytes(), length(28 + text.len() + buffer.bytes.len())].concat();
    [&header[..], &length(text.len()), b"JSON", &text, &length(buffer.bytes.len()), b"BIN\0", &buffer.bytes].concat()
}

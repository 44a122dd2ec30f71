//! glTF 2.0. The scene has one node. Other levels are nodes outside it, and hulls are meshes that no node shows.

use super::Export;
use super::buffer::{Buffer, Lattice};
use super::palette_png::palette_png;
use crate::geometry::Bounds;
use crate::{Mesh, Prop};
use base64::prelude::*;
use glam::DVec3;
use serde_json::{Value, json};

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;

pub fn binary(prop: &Prop, export: Export) -> Vec<u8> {
    let (document, bytes) = document(prop, export);
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let header = [*b"glTF", 2_u32.to_le_bytes(), length(28 + text.len() + bytes.len())].concat();
    [&header[..], &length(text.len()), b"JSON", &text, &length(bytes.len()), b"BIN\0", &bytes].concat()
}

pub fn text(prop: &Prop, export: Export) -> Vec<u8> {
    let (mut document, bytes) = document(prop, export);
    document["buffers"][0]["uri"] =
        format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes)).into();
    document.to_string().into_bytes()
}

fn document(prop: &Prop, export: Export) -> (Value, Vec<u8>) {
    let (model, name, mut buffer) = (prop.model(), prop.name(), Buffer::default());
    let drawn = model.lods.iter().flat_map(|lod| &lod.mesh.positions);
    let lattice = export.compress.then(|| Lattice::over(Bounds::of(drawn.map(|&position| position.into()))));
    let (mut nodes, mut meshes) = (Vec::new(), Vec::new());
    for (level, lod) in model.lods.iter().enumerate() {
        let name = if level == 0 { name.clone() } else { format!("{name}_LOD{level}") };
        meshes.push(json!({ "name": name, "primitives": [primitive(&mut buffer, &lod.mesh, export, lattice)] }));
        // Godot imports nodes outside the scene too, unless their names end this way.
        nodes.push(json!({ "name": if level == 0 { name } else { name + "-noimp" }, "mesh": level }));
        if let Some(Lattice { origin, step }) = lattice {
            (nodes[level]["translation"], nodes[level]["scale"]) = (short(origin.as_ref()), short(&[step; 3]));
        }
        if prop.origin() != [0.0; 3] {
            let corner = lattice.map_or(DVec3::ZERO, |lattice| lattice.origin.as_dvec3());
            nodes[level]["translation"] = json!(DVec3::from(prop.origin()) + corner);
        }
    }
    for (number, hull) in model.hulls.iter().enumerate() {
        let attributes = json!({ "POSITION": buffer.positions(&hull.positions, None) });
        let primitive =
            json!({ "attributes": attributes, "indices": buffer.indices(&hull.indices, hull.positions.len(), false) });
        meshes.push(json!({ "name": format!("{name}_hull{number}"), "primitives": [primitive] }));
    }

    let mut document = json!({
        "asset": { "version": "2.0", "generator": concat!("Propsmith ", env!("CARGO_PKG_VERSION")) },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": nodes,
        "meshes": meshes,
        "materials": [{ "name": name, "pbrMetallicRoughness": { "metallicFactor": 0, "roughnessFactor": 0.8 } }],
        "extras": { "propsmith": record(prop) },
    });
    if !export.vertex_colours {
        document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
        document["textures"] = json!([{ "sampler": 0, "source": 0 }]);
        document["samplers"] =
            json!([{ "magFilter": NEAREST, "minFilter": NEAREST, "wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE }]);
        document["images"] =
            json!([{ "bufferView": buffer.view(&palette_png(&model.palette)), "mimeType": "image/png" }]);
    }
    let (mut buffers, mut extensions) = (vec![json!({ "byteLength": buffer.bytes.len() })], Vec::new());
    if export.compress {
        extensions.extend(["KHR_mesh_quantization", "EXT_meshopt_compression"]);
        document["extensionsRequired"] = json!(extensions);
        buffers.push(json!({ "byteLength": buffer.decoded_length, "extensions": { "EXT_meshopt_compression": { "fallback": true } } }));
    }
    if model.lods.len() > 1 {
        extensions.push("MSFT_lod");
        document["nodes"][0]["extensions"] =
            json!({ "MSFT_lod": { "ids": (1..model.lods.len()).collect::<Vec<_>>() } });
        document["nodes"][0]["extras"] = json!({ "MSFT_screencoverage": short(&model.screen_heights()) });
    }
    if !extensions.is_empty() {
        document["extensionsUsed"] = json!(extensions);
    }
    (document["buffers"], document["bufferViews"]) = (buffers.into(), buffer.views.into());
    document["accessors"] = buffer.accessors.into();
    (document, buffer.bytes)
}

fn primitive(
    buffer: &mut Buffer,
    mesh: &Mesh,
    Export { vertex_colours, compress, .. }: Export,
    lattice: Option<Lattice>,
) -> Value {
    let reordered = compress.then(|| in_strip_order(mesh));
    let mesh = reordered.as_ref().unwrap_or(mesh);
    let mut attributes = json!({ "POSITION": buffer.positions(&mesh.positions, lattice), "NORMAL": buffer.directions(&mesh.normals, compress) });
    if vertex_colours {
        attributes["COLOR_0"] = buffer.colours(&mesh.colours, compress).into();
    }
    // Engines look for lightmap UVs in the second set, and sets are numbered without gaps.
    if !vertex_colours || !mesh.lightmap_uvs.is_empty() {
        attributes["TEXCOORD_0"] = buffer.uvs(&mesh.uvs, compress, true).into();
    }
    if !mesh.lightmap_uvs.is_empty() {
        attributes["TEXCOORD_1"] = buffer.uvs(&mesh.lightmap_uvs, compress, false).into();
    }
    if !mesh.tangents.is_empty() {
        attributes["TANGENT"] = buffer.directions(&mesh.tangents, compress).into();
    }
    json!({ "attributes": attributes, "indices": buffer.indices(&mesh.indices, mesh.positions.len(), compress), "material": 0 })
}

/// This order compresses best.
fn in_strip_order(mesh: &Mesh) -> Mesh {
    let mut reordered = mesh.clone();
    optimesh::vcacheoptimizer::optimize_vertex_cache_strip(&mut reordered.indices, &mesh.indices, mesh.positions.len());
    reordered.order_for_fetching();
    reordered
}

/// How the prop was made, and what glTF has no place for. `docs/formats.md` describes it.
fn record(prop: &Prop) -> Value {
    let model = prop.model();
    // By way of text, which keeps each `f32` short.
    let mut record: Value = serde_json::from_str(&prop.0.record.to_text()).expect("a record is JSON");
    record["lod_errors"] = short(&model.lods.iter().map(|lod| lod.error).collect::<Vec<_>>());
    record["hulls"] = (model.lods.len()..).take(model.hulls.len()).collect();
    record["volume"] = short(&[model.volume])[0].take();
    record["centre_of_mass"] = short(&model.centre_of_mass);
    record["control_points"] = prop.control_points().iter().map(|point| short(point)).collect();
    record
}

/// Each value with the fewest digits that read back as the same `f32`. A JSON value would widen it to seventeen.
fn short(values: &[f32]) -> Value {
    values.iter().map(|value| value.to_string().parse::<f64>().unwrap_or_default()).collect()
}

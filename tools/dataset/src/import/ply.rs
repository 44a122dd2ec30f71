//! PLY: ASCII or binary, with colours on faces or on vertices.

use super::{BOM, add_polygon};
use anyhow::{Context, Result};
use glam::Vec3;
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{DefaultElement, Property};
use propsmith::geometry::{Colour, TriangleMesh};
use std::path::Path;

pub fn read(path: &Path) -> Result<TriangleMesh> {
    let bytes = std::fs::read(path)?;
    let ply = Parser::<DefaultElement>::new().read_ply(&mut bytes.strip_prefix(BOM).unwrap_or(&bytes))?;
    let elements = |name: &str| ply.payload.get(name).map_or(&[][..], Vec::as_slice);
    let vertices = elements("vertex");
    let position = |vertex: &DefaultElement| {
        let [x, y, z] = ["x", "y", "z"].map(|axis| vertex.get(axis).and_then(number));
        Some(Vec3::new(x?, y?, z?))
    };
    let positions = vertices.iter().map(position).collect::<Option<_>>().context("a vertex lacks x, y or z")?;
    let mut mesh = TriangleMesh { positions, ..TriangleMesh::default() };
    for face in elements("face") {
        let list = face.get("vertex_indices").or_else(|| face.get("vertex_index"));
        let polygon = list.and_then(indices).context("a face lacks a list of vertex_indices")?;
        let first_vertex = || vertices.get(*polygon.first()? as usize);
        add_polygon(&mut mesh, &polygon, colour(face).or_else(|| colour(first_vertex()?)))?;
    }
    Ok(mesh)
}

fn number(property: &Property) -> Option<f32> {
    Some(match *property {
        Property::Float(value) => value,
        Property::Double(value) => value as f32,
        Property::Char(value) => value.into(),
        Property::UChar(value) => value.into(),
        Property::Short(value) => value.into(),
        Property::UShort(value) => value.into(),
        Property::Int(value) => value as f32,
        Property::UInt(value) => value as f32,
        _ => return None,
    })
}

fn indices(property: &Property) -> Option<Vec<u32>> {
    Some(match property {
        Property::ListChar(list) => list.iter().map(|&index| index as u32).collect(),
        Property::ListUChar(list) => list.iter().map(|&index| index.into()).collect(),
        Property::ListShort(list) => list.iter().map(|&index| index as u32).collect(),
        Property::ListUShort(list) => list.iter().map(|&index| index.into()).collect(),
        Property::ListInt(list) => list.iter().map(|&index| index as u32).collect(),
        Property::ListUInt(list) => list.clone(),
        _ => return None,
    })
}

fn colour(element: &DefaultElement) -> Option<Colour> {
    let channel = |name: &str| match element.get(name)? {
        fraction @ (Property::Float(_) | Property::Double(_)) => Some((number(fraction)? * 255.0).round() as u8),
        Property::UShort(value) => Some((value >> 8) as u8),
        whole => Some(number(whole)? as u8),
    };
    Some([channel("red")?, channel("green")?, channel("blue")?])
}

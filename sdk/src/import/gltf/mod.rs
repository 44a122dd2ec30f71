//! glTF and GLB: the default scene's triangles in world space, coloured by material, texture and vertex.

mod data;
mod document;

use super::Companions;
use super::collector::{Collector, MAX_VERTICES, from_linear};
use crate::input::{check_count, invalid};
use crate::{MAX_ELEMENTS, Result};
use data::{Data, Rows};
use document::{Document, Node, Primitive};
use glam::{DMat3, DQuat, DVec3, Vec2, Vec3};
use std::collections::HashMap;

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

pub struct File<'a> {
    document: Document,
    binary: &'a [u8],
}

fn item<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| invalid(format!("{what} {index} is out of range")))
}

#[derive(Clone, Copy)]
struct Transform(DMat3, DVec3);

impl Transform {
    const IDENTITY: Self = Self(DMat3::IDENTITY, DVec3::ZERO);

    fn of(translation: [f64; 3], rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> Self {
        let rotation =
            DMat3::from_quat(rotation.map_or(DQuat::IDENTITY, |rotation| DQuat::from_array(rotation).normalize()));
        Self(rotation * DMat3::from_diagonal(scale.map_or(DVec3::ONE, DVec3::from)), translation.into())
    }

    fn of_node(node: &Node) -> Self {
        let Some(matrix) = node.matrix else { return Self::of(node.translation, node.rotation, node.scale) };
        let [x, y, z, w] = [0, 4, 8, 12].map(|start| DVec3::from_slice(&matrix[start..]));
        Self(DMat3::from_cols(x, y, z), w)
    }

    fn after(self, inner: Self) -> Self {
        Self(self.0 * inner.0, self.0 * inner.1 + self.1)
    }
}

impl<'a> File<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let (mut text, mut binary) = (bytes, &[][..]);
        if bytes.starts_with(b"glTF") {
            let chunk = |bytes: &'a [u8]| {
                let (length, rest) = bytes.split_first_chunk()?;
                rest.get(4..)?.split_at_checked(u32::from_le_bytes(*length) as usize)
            };
            let cut_short = || invalid("the GLB is cut short");
            (text, binary) = bytes.get(12..).and_then(chunk).ok_or_else(cut_short)?;
            binary = if binary.len() < 8 { &[] } else { chunk(binary).ok_or_else(cut_short)?.0 };
        }
        let document: Document =
            serde_json::from_slice(text).map_err(|cause| invalid(format!("it is no valid glTF 2 file: {cause}")))?;
        Ok(Self { document, binary })
    }

    pub fn extras(&self) -> &serde_json::Value {
        &self.document.extras
    }

    pub fn collect(&self, companions: Companions) -> Result<Collector> {
        if self.document.extensions_required.iter().any(|name| name == "KHR_draco_mesh_compression") {
            return Err(invalid("it is compressed with Draco, which cannot be read; export it without"));
        }
        let nodes = self.shown_nodes()?;
        self.check_counts(&nodes)?;
        let (mut data, mut collector) = (Data::new(self, companions), Collector::default());
        for (node, transform) in nodes {
            for instance in instances(&mut data, node)? {
                // Primitives often share their vertices.
                let mut placed = HashMap::new();
                for primitive in self.surfaces(node)? {
                    self.add(&mut collector, &mut data, primitive, transform.after(instance), &mut placed)?;
                }
            }
        }
        Ok(collector)
    }

    /// The nodes that draw a mesh. A file without a scene shows all of its trees.
    fn shown_nodes(&self) -> Result<Vec<(&Node, Transform)>> {
        let Document { scenes, scene, nodes, .. } = &self.document;
        let roots = if scenes.is_empty() {
            let children: std::collections::HashSet<_> = nodes.iter().flat_map(|node| &node.children).collect();
            (0..nodes.len()).filter(|node| !children.contains(node)).collect()
        } else {
            item(scenes, *scene, "scene")?.nodes.clone()
        };
        let mut pending: Vec<_> = roots.into_iter().rev().map(|root| (root, Transform::IDENTITY)).collect();
        let (mut shown, mut visited) = (Vec::new(), vec![false; nodes.len()]);
        while let Some((index, parent)) = pending.pop() {
            let node = item(nodes, index, "node")?;
            if std::mem::replace(&mut visited[index], true) {
                return Err(invalid(format!("node {index} has two parents")));
            }
            let transform = parent.after(Transform::of_node(node));
            pending.extend(node.children.iter().rev().map(|&child| (child, transform)));
            shown.extend(node.mesh.map(|_| (node, transform)));
        }
        Ok(shown)
    }

    fn surfaces(&self, node: &Node) -> Result<impl Iterator<Item = &Primitive>> {
        let primitives = item(&self.document.meshes, node.mesh.unwrap_or(0), "mesh")?.primitives.iter();
        Ok(primitives.filter(|primitive| primitive.mode.is_none_or(|mode| (TRIANGLES..=FAN).contains(&mode))))
    }

    /// Instances multiply a small file, so this comes before any buffer is read.
    fn check_counts(&self, nodes: &[(&Node, Transform)]) -> Result<()> {
        let count = |accessor: Option<&usize>| {
            accessor.and_then(|&at| self.document.accessors.get(at)).map_or(0, |accessor| accessor.count)
        };
        let (mut triangles, mut vertices) = (0_usize, 0_usize);
        for (node, _) in nodes {
            let copies =
                node.extensions.instancing.as_ref().map_or(1, |copies| count(copies.attributes.values().next()).max(1));
            let mut seen = std::collections::HashSet::new();
            for primitive in self.surfaces(node)? {
                let positions = primitive.attributes.get("POSITION");
                let corners = count(primitive.indices.as_ref().or(positions));
                let faces = if primitive.mode.unwrap_or(TRIANGLES) == TRIANGLES {
                    corners / 3
                } else {
                    corners.saturating_sub(2)
                };
                triangles = triangles.saturating_add(faces.max(1).saturating_mul(copies));
                vertices = vertices.saturating_add(if seen.insert(positions) {
                    count(positions).saturating_mul(copies)
                } else {
                    0
                });
            }
            check_count(triangles.max(copies), MAX_ELEMENTS, "or more triangles")?;
        }
        check_count(vertices, MAX_VERTICES, "vertices")
    }

    fn add(
        &self,
        collector: &mut Collector,
        data: &mut Data,
        primitive: &Primitive,
        transform: Transform,
        placed: &mut HashMap<usize, u32>,
    ) -> Result<()> {
        let Some(&accessor) = primitive.attributes.get("POSITION") else { return Ok(()) };
        let positions = data.accessor(accessor, false)?;
        let first = *placed.entry(accessor).or_insert_with(|| {
            let place = |row: usize| {
                transform.0 * positions.get(row).map_or(DVec3::NAN, |point| Vec3::from(point).as_dvec3()) + transform.1
            };
            collector.positions.extend((0..positions.len()).map(place));
            (collector.positions.len() - positions.len()) as u32
        });
        let indices = primitive.indices.map(|indices| data.accessor(indices, true)).transpose()?;
        let indices =
            indices.map_or_else(|| (0..positions.len() as u32).collect::<Vec<_>>().into(), |rows| rows.values);
        if let Some(index) = indices.iter().find(|&&index| index as usize >= positions.len()) {
            return Err(invalid(format!(
                "a face uses vertex {index}, which is out of range: its primitive has {}",
                positions.len()
            )));
        }
        let (paint, mode) = (self.paint(data, primitive)?, primitive.mode.unwrap_or(TRIANGLES));
        for (at, window) in indices.windows(3).enumerate().step_by(if mode == TRIANGLES { 3 } else { 1 }) {
            let mut triangle = [if mode == FAN { indices[0] } else { window[0] }, window[1], window[2]];
            if (mode == STRIP && at % 2 == 1) != (transform.0.determinant() < 0.0) {
                triangle.swap(1, 2);
            }
            collector.add_face(&triangle.map(|vertex| first + vertex), paint(triangle))?;
        }
        Ok(())
    }

    /// The colour of each triangle of a primitive, if it has any.
    fn paint(&self, data: &mut Data, primitive: &Primitive) -> Result<impl Fn([u32; 3]) -> Option<[u8; 3]> + use<>> {
        let material = primitive.material.map(|index| item(&self.document.materials, index, "material")).transpose()?;
        let factor = material
            .and_then(|material| material.pbr.base_color_factor)
            .map_or(Vec3::ONE, |factor| Vec3::from_slice(&factor));
        let paints = primitive.attributes.get("COLOR_0").map(|&accessor| data.accessor(accessor, false)).transpose()?;
        let texture = material.and_then(|material| {
            let used = material.pbr.base_color_texture.as_ref()?;
            let image = data.image(self.document.textures.get(used.index)?.source?)?;
            let uvs = data.accessor(*primitive.attributes.get(&format!("TEXCOORD_{}", used.tex_coord))?, false).ok()?;
            let transform = &used.extensions.transform;
            let (sin, cos) = libm::sincosf(transform.rotation);
            Some((
                image,
                uvs,
                transform.scale.map_or(Vec2::ONE, Vec2::from),
                Vec2::new(cos, -sin),
                Vec2::from(transform.offset),
            ))
        });
        let plain = material.map(|_| from_linear(factor));
        Ok(move |triangle: [u32; 3]| {
            let paint = paints.as_ref().and_then(|paints: &Rows| paints.get(triangle[0] as usize));
            let colour = paint.map(|paint| from_linear(factor * Vec3::from(paint))).or(plain)?;
            let Some((image, uvs, scale, turn, offset)) = &texture else { return Some(colour) };
            let uv = triangle.iter().filter_map(|&vertex| uvs.get(vertex as usize)).map(Vec2::from).sum::<Vec2>() / 3.0;
            let texel = image.at(turn.rotate(uv * scale) + offset);
            // sRGB is nearly a power law, so products can be taken without leaving it.
            Some(std::array::from_fn(|at| (u32::from(colour[at]) * u32::from(texel[at]) / 255) as u8))
        })
    }
}

/// The copies that `EXT_mesh_gpu_instancing` asks for, or the one.
fn instances(data: &mut Data, node: &Node) -> Result<impl Iterator<Item = Transform> + use<>> {
    let attributes = node.extensions.instancing.as_ref().map(|copies| &copies.attributes);
    let mut read = |accessor: Option<&usize>| accessor.map(|&accessor| data.accessor(accessor, false)).transpose();
    let count = read(attributes.and_then(|attributes| attributes.values().next()))?.map_or(1, |rows| rows.len());
    let mut named = |name: &str| read(attributes.and_then(|attributes| attributes.get(name)));
    let (translations, rotations, scales) = (named("TRANSLATION")?, named("ROTATION")?, named("SCALE")?);
    fn row<const N: usize>(rows: &Option<Rows>, at: usize) -> Option<[f64; N]> {
        Some(rows.as_ref()?.get(at)?.map(f64::from))
    }
    Ok((0..count).map(move |at| {
        Transform::of(row(&translations, at).unwrap_or_default(), row(&rotations, at), row(&scales, at))
    }))
}

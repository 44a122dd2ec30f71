//! A finished prop.

use crate::geometry::{Colour, TriangleMesh, corner_normals};
use crate::network::Decoded;
use crate::{Pack, Request, Result, export};
use glam::Vec3;
use std::collections::HashMap;
use std::path::Path;

/// Arrays that an engine can upload as they are. Metres, right-handed, +Y up, front +Z, pivot on the ground.
///
/// Vertices are split at creases and at colour borders, and ordered for the vertex cache.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// Where each vertex is.
    pub positions: Vec<[f32; 3]>,
    /// Its unit normal.
    pub normals: Vec<[f32; 3]>,
    /// Its linear RGB colour.
    pub colours: Vec<[f32; 3]>,
    /// Its place in a texture of one row of [`Mesh::palette`].
    pub uvs: Vec<[f32; 2]>,
    /// Three vertices for each triangle, counter-clockwise from outside.
    pub indices: Vec<u32>,
    /// The prop's colours, in sRGB. There are always eight; the last may repeat.
    pub palette: Vec<[u8; 3]>,
}

/// A generated prop.
#[derive(Clone, Debug, PartialEq)]
pub struct Prop {
    pub(crate) mesh: Mesh,
    pub(crate) request: Request,
    pub(crate) pack_id: String,
    pub(crate) redraws: u32,
    pub(crate) control_points: Vec<[f32; 3]>,
    pub(crate) latent: Latent,
}

/// What the mesh was decoded from, in the networks' own frame.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub(crate) struct Latent {
    halves: usize,
    positions: Vec<f32>,
    features: Vec<f32>,
    /// The prop's frame is `(network - pivot) * scale`.
    pivot: [f32; 3],
    scale: f32,
}

impl Prop {
    pub(crate) fn new(
        pack: &Pack,
        class_index: usize,
        request: &Request,
        redraws: u32,
        mut surface: TriangleMesh,
        decoded: &Decoded,
    ) -> Self {
        let bounds = surface.bounds();
        let pivot = bounds.centre().with_y(bounds.min.y);
        let scale = request.size.unwrap_or(pack.classes()[class_index].metres) / bounds.size().max_element();
        let place = |point: Vec3| (point - pivot) * scale;
        let normals = corner_normals(&surface);
        surface.positions.iter_mut().for_each(|position| *position = place(*position));

        let points: &[Vec3] = bytemuck::cast_slice(decoded.control);
        let (right, left) = if decoded.symmetric { (points, points) } else { points.split_at(points.len() / 2) };
        let both = right.iter().copied().chain(left.iter().map(|point| point.with_x(-point.x)));
        Self {
            mesh: Mesh::new(&surface, &normals),
            request: request.clone(),
            pack_id: pack.id().into(),
            redraws,
            control_points: both.map(|point| place(point).into()).collect(),
            latent: Latent {
                halves: if decoded.symmetric { 1 } else { 2 },
                positions: decoded.control.to_vec(),
                features: decoded.features.to_vec(),
                pivot: pivot.into(),
                scale,
            },
        }
    }

    /// The geometry and colours.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// The sparse points that the prop was generated from, in the mesh's frame: those of the +X half, then the rest.
    pub fn control_points(&self) -> &[[f32; 3]] {
        &self.control_points
    }

    /// How many broken draws were thrown away before this one.
    pub fn redraws(&self) -> u32 {
        self.redraws
    }

    /// The prop as a binary glTF file that needs no extension.
    pub fn to_glb(&self) -> Vec<u8> {
        export::glb(self)
    }

    /// Writes [`Prop::to_glb`] to a file. If that fails, any file already there stays as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        export::write_atomically(path.as_ref(), &self.to_glb())
    }
}

impl Mesh {
    fn new(surface: &TriangleMesh, normals: &[[Vec3; 3]]) -> Self {
        let mut mesh = Self::default();
        let mut order = vec![0; 3 * surface.triangles.len()];
        let (mut vertices, mut numbers, mut indices) = (Vec::new(), HashMap::new(), Vec::new());
        for ((triangle, normals), &colour) in surface.triangles.iter().zip(normals).zip(&surface.colours) {
            for (&vertex, &normal) in triangle.iter().zip(normals) {
                let key = (vertex, normal.to_array().map(f32::to_bits), colour);
                indices.push(*numbers.entry(key).or_insert_with(|| {
                    vertices.push((surface.positions[vertex as usize], normal, colour));
                    vertices.len() as u32 - 1
                }));
            }
        }
        optimesh::vcacheoptimizer::optimize_vertex_cache(&mut order, &indices, vertices.len());

        // Storing vertices in the order of their first use is the best order for fetching them.
        let (mut stored, mut linear) = (vec![None; vertices.len()], Vec::new());
        for vertex in order {
            let index = *stored[vertex as usize].get_or_insert_with(|| {
                let (position, normal, colour) = vertices[vertex as usize];
                let entry = mesh.palette.iter().position(|&known| known == colour).unwrap_or_else(|| {
                    mesh.palette.push(colour);
                    linear.push(to_linear(colour));
                    mesh.palette.len() - 1
                });
                mesh.positions.push(position.into());
                mesh.normals.push(normal.into());
                mesh.colours.push(linear[entry]);
                mesh.uvs.push([(entry as f32 + 0.5) / crate::meshing::PALETTE_SIZE as f32, 0.5]);
                mesh.positions.len() as u32 - 1
            });
            mesh.indices.push(index);
        }
        mesh.palette.resize(crate::meshing::PALETTE_SIZE, mesh.palette[mesh.palette.len() - 1]);
        mesh
    }
}

fn to_linear(colour: Colour) -> [f32; 3] {
    colour.map(|channel| match f32::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => libm::powf((light + 0.055) / 1.055, 2.4),
    })
}

impl From<&Mesh> for TriangleMesh {
    fn from(mesh: &Mesh) -> Self {
        let triangles: Vec<[u32; 3]> = mesh.indices.as_chunks().0.to_vec();
        let entry = |vertex: u32| (mesh.uvs[vertex as usize][0] * mesh.palette.len() as f32) as usize;
        let colours = triangles.iter().map(|triangle| mesh.palette[entry(triangle[0])]).collect();
        Self { positions: bytemuck::cast_slice(&mesh.positions).to_vec(), triangles, colours }
    }
}

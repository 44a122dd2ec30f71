//! The arrays that an engine takes.

use crate::geometry::TriangleMesh;
use serde::{Deserialize, Serialize};

/// A level takes over once its error covers less than one pixel of a screen this tall.
const SCREEN_PIXELS: f32 = 1080.0;

/// Which collider a prop gets. Each is one or more [`Hull`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Collider {
    /// None.
    #[default]
    None,
    /// The bounding box.
    Box,
    /// One convex hull.
    Hull,
    /// Up to 24 convex hulls, which leave the space under a table open.
    Hulls,
}

/// A prop's geometry. Unless [`Model::in_frame`] made it, it is in metres, right-handed, with +Y up, the front at +Z,
/// triangles counter-clockwise from outside, and the pivot on the ground.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Model {
    /// The levels of detail, finest first. There is always one.
    pub lods: Vec<Lod>,
    /// The colours, in sRGB. There are always eight; the last may repeat.
    pub palette: Vec<[u8; 3]>,
    /// The collider.
    pub hulls: Vec<Hull>,
    /// The lowest and the highest corner of the first level.
    pub bounds: [[f32; 3]; 2],
    /// The volume of the first level.
    pub volume: f32,
    /// The centre of that volume.
    pub centre_of_mass: [f32; 3],
}

/// One level of detail.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Lod {
    /// A sound mesh.
    pub mesh: Mesh,
    /// The farthest that its surface and the first level's lie from each other. It never falls from level to level.
    pub error: f32,
}

/// Vertices are split at creases and at colour borders, and ordered for the vertex cache.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Mesh {
    /// Where each vertex is.
    pub positions: Vec<[f32; 3]>,
    /// Its unit normal.
    pub normals: Vec<[f32; 3]>,
    /// Its linear RGB colour.
    pub colours: Vec<[f32; 3]>,
    /// Its place in a texture of one row of [`Model::palette`].
    pub uvs: Vec<[f32; 2]>,
    /// If requested, a unit tangent and the sign of the bitangent.
    pub tangents: Vec<[f32; 4]>,
    /// If requested, its place in a square where no two triangles overlap.
    pub lightmap_uvs: Vec<[f32; 2]>,
    /// Three vertices for each triangle.
    pub indices: Vec<u32>,
    /// For a low-poly prop, how many corners each n-gon has. The triangles cover the same surface.
    pub polygon_sizes: Vec<u32>,
    /// The vertices of each n-gon in turn, wound as the triangles are.
    pub polygon_corners: Vec<u32>,
}

/// A closed, convex mesh of at most 255 triangles.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Hull {
    /// Where each vertex is.
    pub positions: Vec<[f32; 3]>,
    /// Three vertices for each triangle.
    pub indices: Vec<u32>,
}

impl Model {
    /// One level as triangles with a colour each, for the functions of [`crate::geometry`].
    pub fn surface(&self, level: usize) -> TriangleMesh {
        let mesh = &self.lods[level].mesh;
        let triangles: Vec<[u32; 3]> = mesh.indices.as_chunks().0.to_vec();
        let colours = triangles.iter().map(|triangle| self.colour(mesh.uvs[triangle[0] as usize])).collect();
        TriangleMesh { positions: bytemuck::cast_slice(&mesh.positions).to_vec(), triangles, colours }
    }

    /// For each level, the share of the screen's height below which the prop's longest side should give way to the
    /// next. They fall strictly, as Unity demands, and the last is 0.
    pub fn screen_heights(&self) -> Vec<f32> {
        let size = (glam::Vec3::from(self.bounds[1]) - glam::Vec3::from(self.bounds[0])).max_element();
        let heights = self.lods[1..].iter().scan(1.0_f32, |height, lod| {
            *height = (size / (lod.error * SCREEN_PIXELS)).min(*height * 0.9);
            Some(*height)
        });
        heights.chain([0.0]).collect()
    }

    pub(crate) fn colour(&self, [u, _]: [f32; 2]) -> [u8; 3] {
        self.palette[(u * self.palette.len() as f32) as usize]
    }
}

impl Mesh {
    /// The vertices of each n-gon, or of each triangle if it has no n-gons.
    pub fn faces(&self) -> impl Iterator<Item = &[u32]> {
        let (mut corners, mut sizes) = (&self.polygon_corners[..], self.polygon_sizes.iter());
        if corners.is_empty() {
            corners = &self.indices;
        }
        std::iter::from_fn(move || corners.split_off(..sizes.next().map_or(3, |&size| size as usize)))
    }

    /// Stores the vertices in the order of their first use.
    pub(crate) fn order_for_fetching(&mut self) {
        fn reorder<T: Copy>(values: &mut [T], places: &[u32]) {
            let before = values.to_vec();
            for (value, &place) in before.into_iter().zip(places) {
                values[place as usize] = value;
            }
        }
        let mut places = vec![0; self.positions.len()];
        optimesh::vfetchoptimizer::optimize_vertex_fetch_remap(&mut places, &self.indices);
        self.indices.iter_mut().chain(&mut self.polygon_corners).for_each(|index| *index = places[*index as usize]);
        [&mut self.positions, &mut self.normals, &mut self.colours].into_iter().for_each(|v| reorder(v, &places));
        [&mut self.uvs, &mut self.lightmap_uvs].into_iter().for_each(|values| reorder(values, &places));
        reorder(&mut self.tangents, &places);
    }
}

//! What a parser has read so far.

use crate::geometry::{Colour, UNPAINTED};
use crate::input::{Geometry, check_count};
use crate::{MAX_ELEMENTS, PointCloud, Result, SourceMesh};
use glam::{DVec3, Vec3};
use std::ops::Range;

/// Triangle soups have three vertices for each triangle.
pub const MAX_VERTICES: usize = 3 * MAX_ELEMENTS;
/// Cutting a concave polygon takes time that grows with the square of this.
const MAX_CORNERS: usize = 4096;

#[derive(Default)]
pub struct Collector {
    pub positions: Vec<DVec3>,
    /// For each vertex, or for none.
    pub normals: Vec<Vec3>,
    pub vertex_colours: Vec<Colour>,
    /// Each polygon as a fan, until its vertices are known.
    triangles: Vec<[u32; 3]>,
    colours: Vec<Option<Colour>>,
    /// The fans of more than one triangle.
    polygons: Vec<Range<u32>>,
}

impl Collector {
    /// A face without a colour takes its first vertex's.
    pub fn add_face(&mut self, corners: &[u32], colour: Option<Colour>) -> Result<()> {
        check_count(corners.len(), MAX_CORNERS, "corners in one face")?;
        let first = self.triangles.len();
        check_count(first + corners.len().saturating_sub(2), MAX_ELEMENTS, "or more triangles")?;
        self.triangles.extend(corners.windows(2).skip(1).map(|edge| [corners[0], edge[0], edge[1]]));
        self.colours.resize(self.triangles.len(), colour);
        if corners.len() > 3 {
            self.polygons.push(first as u32..self.triangles.len() as u32);
        }
        Ok(())
    }

    pub fn into_mesh(#[allow(unused_mut, reason = "glTF has no polygons")] mut self) -> Result<SourceMesh> {
        let colour = |(colour, triangle): (&Option<Colour>, &[u32; 3])| {
            colour.or(self.vertex_colours.get(triangle[0] as usize).copied())
        };
        let colours = || self.colours.iter().zip(&self.triangles).map(colour);
        let is_painted = colours().any(|colour| colour.is_some());
        let colours = colours().filter(|_| is_painted).map(|colour| colour.unwrap_or(UNPAINTED)).collect();
        #[cfg(feature = "import")]
        for fan in &self.polygons {
            crate::geometry::cut_polygon(&self.positions, &mut self.triangles[fan.start as usize..fan.end as usize]);
        }
        let mut geometry = Geometry::mesh(&self.positions, self.triangles, colours)?;
        geometry.polygons = self.polygons;
        Ok(SourceMesh::of(geometry))
    }

    pub fn into_cloud(mut self) -> Result<PointCloud> {
        check_count(self.positions.len(), MAX_ELEMENTS, "points")?;
        if !self.vertex_colours.is_empty() {
            self.vertex_colours.resize(self.positions.len(), UNPAINTED);
        }
        Geometry::cloud(&self.positions, self.normals, self.vertex_colours).map(PointCloud::of)
    }
}

pub fn from_linear(colour: Vec3) -> Colour {
    colour.to_array().map(|channel| {
        let encoded =
            if channel <= 0.003_130_8 { channel * 12.92 } else { 1.055 * libm::powf(channel, 1.0 / 2.4) - 0.055 };
        (encoded * 255.0).round() as u8
    })
}

/// sRGB channels, which files write as fractions or as bytes.
pub fn from_numbers(channels: DVec3, are_bytes: bool) -> Colour {
    (channels * if are_bytes { 1.0 } else { 255.0 }).round().to_array().map(|channel| channel as u8)
}

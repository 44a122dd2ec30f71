//! Meshes and point clouds that callers bring.

use crate::geometry::{Bounds, Colour, TriangleMesh};
use crate::placement::Placement;
use crate::{Error, Result};
use glam::{DVec3, Mat3, Vec3};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

/// The most triangles in a [`SourceMesh`], and the most points in a [`PointCloud`].
pub const MAX_ELEMENTS: usize = 25_000_000;
/// A mesh whose centre is more of its own lengths from the origin is measured from that centre.
const FAR: f64 = 256.0;

/// Which axis of a caller's geometry points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Up {
    /// With the front at +Z, as in glTF.
    #[default]
    Y,
    /// With the front at -Y, as in Blender.
    Z,
}

impl Up {
    /// Turns +Y up into this.
    pub(crate) fn axes(self) -> Mat3 {
        if self == Self::Y { Mat3::IDENTITY } else { Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y) }
    }

    pub(crate) fn upright(self, vector: Vec3) -> Vec3 {
        self.axes().transpose() * vector
    }
}

pub(crate) fn invalid(cause: impl ToString) -> Error {
    Error::InvalidInput(cause.to_string())
}

pub(crate) fn check_count(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit { Err(invalid(format!("it has {count} {what}, and the limit is {limit}"))) } else { Ok(()) }
}

/// Checked geometry. A mesh has triangles and a colour for each; a cloud has normals and a colour for each point.
#[derive(Debug, Default)]
pub(crate) struct Geometry {
    pub mesh: TriangleMesh,
    pub normals: Vec<Vec3>,
    pub origin: DVec3,
    /// The runs of triangles that were one face of more than three corners.
    pub polygons: Vec<std::ops::Range<u32>>,
    digest: OnceLock<u128>,
}

impl Geometry {
    /// Vertices that no triangle uses are dropped, so they may be anything.
    pub fn mesh(positions: &[DVec3], mut triangles: Vec<[u32; 3]>, colours: Vec<Colour>) -> Result<Self> {
        if triangles.is_empty() {
            return Err(invalid("the mesh has no faces"));
        }
        let (mut used, mut numbers) = (Vec::new(), vec![u32::MAX; positions.len()]);
        for vertex in triangles.as_flattened_mut() {
            let missing = || {
                invalid(format!("a face uses vertex {vertex}, which is out of range: there are {}", positions.len()))
            };
            let number = numbers.get_mut(*vertex as usize).ok_or_else(missing)?;
            if *number == u32::MAX {
                *number = used.len() as u32;
                used.push(*vertex);
            }
            *vertex = *number;
        }
        let mut geometry = Self::of(used.iter().map(|&vertex| positions[vertex as usize]))?;
        (geometry.mesh.triangles, geometry.mesh.colours) = (triangles, colours);
        Ok(geometry)
    }

    pub fn cloud(positions: &[DVec3], normals: Vec<Vec3>, colours: Vec<Colour>) -> Result<Self> {
        if positions.len() < PointCloud::FEWEST {
            return Err(invalid(format!("the cloud has {} points, and needs {}", positions.len(), PointCloud::FEWEST)));
        }
        if let Some(at) = normals.iter().position(|normal| !normal.is_finite()) {
            return Err(invalid(format!("the normal of point {at} is NaN or infinite")));
        }
        let mut geometry = Self::of(positions.iter().copied())?;
        // Some programs write zeros where they have no normals.
        geometry.normals = if normals.iter().all(|&normal| normal == Vec3::ZERO) { Vec::new() } else { normals };
        geometry.mesh.colours = colours;
        Ok(geometry)
    }

    pub fn of(positions: impl Iterator<Item = DVec3> + Clone) -> Result<Self> {
        if !positions.clone().all(DVec3::is_finite) {
            return Err(invalid("a vertex is NaN or infinite"));
        }
        let (min, max) =
            positions.clone().fold((DVec3::MAX, DVec3::MIN), |(min, max), point| (min.min(point), max.max(point)));
        let (centre, size) = (min.midpoint(max), (max - min).max_element());
        if !(1e-9..1e9).contains(&size) {
            return Err(invalid(format!("its longest side is {size}, and must be from 1e-9 to 1e9")));
        }
        let origin = if centre.abs().max_element() > FAR * size { centre } else { DVec3::ZERO };
        let positions = positions.map(|point| (point - origin).as_vec3()).collect();
        Ok(Self { mesh: TriangleMesh { positions, ..TriangleMesh::default() }, origin, ..Self::default() })
    }

    pub fn placement(&self, up: Up) -> Placement {
        Placement::onto(Bounds::of(self.mesh.positions.iter().copied()), up, self.origin)
    }

    fn digest(&self) -> u128 {
        let TriangleMesh { positions, triangles, colours } = &self.mesh;
        let parts: [&[u8]; 5] = [
            bytemuck::cast_slice(positions),
            bytemuck::cast_slice(triangles),
            colours.as_flattened(),
            bytemuck::cast_slice(&self.normals),
            bytemuck::bytes_of(&self.origin),
        ];
        *self
            .digest
            .get_or_init(|| xxhash_rust::xxh3::xxh3_128(bytemuck::cast_slice(&parts.map(xxhash_rust::xxh3::xxh3_128))))
    }
}

/// Shared geometry, which compares, prints and serialises as a hash of its content.
#[derive(Clone)]
pub(crate) struct Shared(pub Arc<Geometry>);

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        self.0.digest() == other.0.digest()
    }
}

impl std::fmt::Debug for Shared {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:032x}", self.0.digest())
    }
}

impl Serialize for Shared {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{self:?}"))
    }
}

pub(crate) fn widened(positions: &[[f32; 3]]) -> Vec<DVec3> {
    positions.iter().map(|&position| Vec3::from(position).as_dvec3()).collect()
}

fn check_optional(length: usize, expected: usize, what: &str) -> Result<()> {
    if length == 0 || length == expected {
        Ok(())
    } else {
        Err(invalid(format!("there are {length} {what}, not {expected} or none")))
    }
}

/// A mesh to encode. It may be open, inside out or full of hidden faces. Clones share their data.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[must_use]
pub struct SourceMesh {
    pub(crate) geometry: Shared,
    pub(crate) up: Up,
}

impl SourceMesh {
    /// Takes three indices for each triangle, and an sRGB colour for each triangle or for none.
    pub fn new(positions: &[[f32; 3]], indices: &[u32], colours: &[Colour]) -> Result<Self> {
        let (triangles, []) = indices.as_chunks() else {
            return Err(invalid(format!("there are {} indices, which is no multiple of 3", indices.len())));
        };
        check_count(triangles.len(), MAX_ELEMENTS, "triangles")?;
        check_count(positions.len(), 3 * MAX_ELEMENTS, "vertices")?;
        check_optional(colours.len(), triangles.len(), "colours")?;
        Geometry::mesh(&widened(positions), triangles.into(), colours.into()).map(Self::of)
    }

    pub(crate) fn of(geometry: Geometry) -> Self {
        Self { geometry: Shared(geometry.into()), up: Up::Y }
    }

    /// Says which axis is up. The default is +Y.
    pub fn up(self, up: Up) -> Self {
        Self { up, ..self }
    }

    /// The triangles, measured from [`SourceMesh::origin`].
    pub fn surface(&self) -> &TriangleMesh {
        &self.geometry.0.mesh
    }

    /// The runs of triangles that were each one face of more than three corners in its file.
    pub fn polygons(&self) -> &[std::ops::Range<u32>] {
        &self.geometry.0.polygons
    }

    /// Zero, unless the mesh lies over 256 of its own lengths from the origin, where `f32` would ruin it. It is then
    /// the mesh's centre, and points that go with the mesh, and props made from it, are measured from there.
    pub fn origin(&self) -> [f64; 3] {
        self.geometry.0.origin.into()
    }
}

/// Points on a surface, to reconstruct. Clones share their data.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[must_use]
pub struct PointCloud {
    pub(crate) geometry: Shared,
    pub(crate) up: Up,
}

impl PointCloud {
    pub(crate) const FEWEST: usize = 32;

    /// Takes at least 32 points, with a normal for each or for none, and an sRGB colour for each or for none.
    pub fn new(positions: &[[f32; 3]], normals: &[[f32; 3]], colours: &[Colour]) -> Result<Self> {
        check_count(positions.len(), MAX_ELEMENTS, "points")?;
        check_optional(normals.len(), positions.len(), "normals")?;
        check_optional(colours.len(), positions.len(), "colours")?;
        Geometry::cloud(&widened(positions), bytemuck::cast_slice(normals).into(), colours.into()).map(Self::of)
    }

    pub(crate) fn of(geometry: Geometry) -> Self {
        Self { geometry: Shared(geometry.into()), up: Up::Y }
    }

    /// Says which axis is up. The default is +Y.
    pub fn up(self, up: Up) -> Self {
        Self { up, ..self }
    }
}

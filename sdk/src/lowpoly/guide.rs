//! What a low-poly prop may be made from.

use super::{Lattice, LatticeMesh, Layout, Picture, PolygonMesh, Voxels};
use crate::geometry::{Bounds, TriangleMesh};
use crate::input::{Geometry, check_count, invalid, widened};
use crate::placement::Placement;
use crate::{Error, Result, SourceMesh, Up};
use glam::{DVec3, Vec3};
use propsmith_kernels::tokens::{MAX_VERTICES, MIDDLE};
use serde::Serialize;
use std::sync::Arc;

/// A partial mesh leaves room for at least a quarter of a sequence.
const MOST_GIVEN: usize = MAX_VERTICES * 3 / 4;
/// A partial mesh with more triangles is refused unread.
const MOST_TRIANGLES: usize = 20_000;
/// Nor may there be more vertices, repeats included.
const MOST_POINTS: usize = 100_000;
/// On the lattice of the finished prop, a partial mesh spans at least this many steps.
const FEWEST_STEPS: f32 = 16.0;

/// A picture, voxels, vertices or a partial mesh, for [`crate::Request::lowpoly_from`]. Clones share their data.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Guide(pub(super) Arc<Kind>);

#[derive(Debug, PartialEq, Serialize)]
pub(super) enum Kind {
    Picture(Picture),
    Voxels(Voxels),
    Vertices(Given),
    Partial(Given),
}

/// A caller's geometry, turned upright.
#[derive(Debug, PartialEq, Serialize)]
pub(super) struct Given {
    pub mesh: PolygonMesh,
    pub is_coloured: bool,
    up: Up,
    origin: DVec3,
}

impl From<Picture> for Guide {
    fn from(picture: Picture) -> Self {
        Self(Kind::Picture(picture).into())
    }
}

impl From<Voxels> for Guide {
    fn from(voxels: Voxels) -> Self {
        Self(Kind::Voxels(voxels).into())
    }
}

impl Guide {
    /// Vertices to give faces to: from 4 to 256, in any order, not counting repeats. They stay where they are.
    pub fn vertices(positions: &[[f32; 3]], up: Up) -> Result<Self> {
        check_count(positions.len(), MOST_POINTS, "vertices")?;
        Self::of_points(&widened(positions), up)
    }

    pub(crate) fn of_points(positions: &[DVec3], up: Up) -> Result<Self> {
        check_count(positions.len(), MOST_POINTS, "vertices")?;
        if positions.len() < 4 {
            return Err(invalid(format!("it has {} vertices, and a solid needs 4", positions.len())));
        }
        let Geometry { mesh, origin, .. } = Geometry::of(positions.iter().copied())?;
        let mesh =
            PolygonMesh { positions: mesh.positions, ..PolygonMesh::default() }.moved(false, |point| up.upright(point));
        let lattice = Lattice::around(mesh.bounds());
        let nodes = super::lattice::sorted(mesh.positions.iter().map(|&point| lattice.node(point)));
        check_count(nodes.len(), MAX_VERTICES, "distinct vertices")?;
        if crate::geometry::convex_hull(
            &Vec::from_iter(nodes.iter().map(|node| Vec3::from(node.map(f32::from)) / 128.0)),
            4,
        )
        .is_none()
        {
            return Err(invalid("the vertices lie in one plane, so they enclose nothing"));
        }
        Ok(Self(Kind::Vertices(Given { mesh, is_coloured: false, up, origin }).into()))
    }

    /// Some parts of a prop, which stay as they are. Open ones are closed, and others are added. They must stand where
    /// they would in the finished prop, whose floor has its middle at the origin.
    pub fn partial(mesh: &SourceMesh) -> Result<Self> {
        check_count(mesh.surface().triangles.len(), MOST_TRIANGLES, "triangles")?;
        let positions = mesh.surface().positions.iter().map(|&point| mesh.up.upright(point)).collect();
        let merged = PolygonMesh::merged(&TriangleMesh { positions, ..mesh.surface().clone() }, mesh.polygons());
        if merged.faces.is_empty() {
            return Err(invalid("the mesh has no area"));
        }
        check_count(merged.positions.len(), 2 * MOST_GIVEN, "vertices after merging coplanar faces")?;
        check_count(merged.faces.iter().map(Vec::len).sum(), 12 * MOST_GIVEN, "corners after merging coplanar faces")?;
        let is_coloured = !mesh.surface().colours.is_empty();
        Ok(Self(Kind::Partial(Given { mesh: merged, is_coloured, up: mesh.up, origin: mesh.geometry.0.origin }).into()))
    }
}

impl Given {
    /// Takes a lattice's steps, over [`MIDDLE`] and from the middle of its floor, to the caller's frame.
    pub fn placement(&self, lattice: Lattice) -> Placement {
        let scale = lattice.step * MIDDLE as f32;
        Placement { pivot: -lattice.foot / scale, scale, up: self.up, origin: self.origin, ..Placement::default() }
    }

    /// The lattice of the prop that this is a part of, its parts there, and the open ones.
    /// The prop is as large as `size`, or else as the `usual` size or as these parts need.
    pub fn within_prop(&self, size: Option<f32>, usual: Option<f32>) -> Result<(Lattice, LatticeMesh, LatticeMesh)> {
        let Bounds { min, max } = self.mesh.bounds();
        let needed = (min.abs().max(max.abs()) * 2.0).with_y(max.y).max_element();
        let side = size.unwrap_or(needed.max(usual.unwrap_or(0.0)));
        let lattice =
            Lattice::around(Bounds { min: Vec3::new(-0.5, 0.0, -0.5) * side, max: Vec3::new(0.5, 1.0, 0.5) * side });
        let stands = "a partial mesh must stand where it would in a prop whose floor has its middle at the origin";
        let refuse = |cause: String| Err(Error::InvalidInput(format!("{stands}, and this one {cause}")));
        if min.y < -2.0 * lattice.step || self.origin != DVec3::ZERO {
            return refuse(format!(
                "reaches {}",
                if self.origin == DVec3::ZERO { "below the floor" } else { "far from it" }
            ));
        }
        if needed > side + 2.0 * lattice.step {
            return refuse(format!("needs a size of {needed}, not {side}"));
        }
        if (max - min).max_element() < FEWEST_STEPS * lattice.step {
            return refuse(format!("is only {} long in a prop of size {side}", (max - min).max_element()));
        }
        let ordered = LatticeMesh::new(&self.mesh, lattice);
        check_count(ordered.vertex_script().len() / 4, MOST_GIVEN, "vertices, not counting mirror images,")?;
        let open = LatticeMesh::new(&self.parts(false).into_iter().collect(), lattice);
        if !open.parts.is_empty() && Layout::by_part(&open).and_then(|layout| layout.face_script(|_| 0)).is_none() {
            return Err(invalid(format!("its open parts have more than {MAX_VERTICES} vertices, or too many faces")));
        }
        Ok((lattice, ordered, open))
    }

    /// The parts that have no border, or those that have.
    pub fn parts(&self, closed: bool) -> Vec<PolygonMesh> {
        self.mesh.parts().into_iter().filter(|part| part.has_border() != closed).collect()
    }
}

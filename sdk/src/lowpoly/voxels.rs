//! A shape on a coarse grid, as the vertex model reads it.

use crate::geometry::{Bounds, Colour, PointIndex, TriangleMesh, by_area};
use crate::input::{check_count, invalid};
use crate::placement::{Framing, Goal, Placement, foot};
use crate::{Result, SourceMesh};
use glam::{UVec3, Vec3};
use propsmith_kernels::noise::Random;
use serde::Serialize;

/// Cells along each side, and along each side of one token.
const SIDE: usize = 24;
const PATCH: usize = 6;

/// A shape to rebuild. It is taken as solid: what cannot be reached from outside or from above is filled.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Voxels {
    /// Whether each cell is on the shape, with x fastest and z slowest.
    shell: Vec<bool>,
    /// Each cell's colour, if the shape has colours.
    colours: Vec<Colour>,
    /// The size and place of the mesh that it came from.
    pub(super) framing: Option<Framing>,
}

impl Voxels {
    /// The most cells in a grid.
    pub const MAX_CELLS: usize = 1 << 27;
    /// The values in one token of [`Voxels::tokens`].
    pub const TOKEN: usize = PATCH * PATCH * PATCH;

    /// Takes a byte for each cell, with x fastest and z slowest, +Y up and the front at +Z. Zero is empty. Any other
    /// value is an index into `palette`, unless that is empty.
    pub fn new(size: [usize; 3], cells: &[u8], palette: &[Colour]) -> Result<Self> {
        let count = size.iter().fold(1_usize, |count, &side| count.saturating_mul(side));
        check_count(count, Self::MAX_CELLS, "cells")?;
        if cells.len() != count {
            return Err(invalid(format!(
                "a grid of {} x {} x {} has {count} cells, not {}",
                size[0],
                size[1],
                size[2],
                cells.len()
            )));
        }
        if let Some(entry) = cells.iter().find(|&&entry| !palette.is_empty() && usize::from(entry) >= palette.len()) {
            return Err(invalid(format!("a cell has colour {entry}, and the palette has only {}", palette.len())));
        }
        let place = |at: usize| {
            Vec3::from([at % size[0], at / size[0] % size[1], at / size[0] / size[1]].map(|step| step as f32))
        };
        let filled = cells.iter().enumerate().filter(|&(_, &entry)| entry != 0);
        Self::of_cubes(filled.map(|(at, &entry)| (place(at), palette.get(usize::from(entry)).copied())))
    }

    /// Takes the lowest corners of unit cubes.
    pub fn of_cubes(cubes: impl Iterator<Item = (Vec3, Option<Colour>)> + Clone) -> Result<Self> {
        let Bounds { min, max } = Bounds::of(cubes.clone().map(|(corner, _)| corner));
        if !min.is_finite() {
            return Err(invalid("the voxel grid is empty; at least one cell must be filled"));
        }
        let (cell_of, mut voxels) = (Self::fitting(Bounds { min, max: max + 1.0 }), Self::empty());
        for (corner, colour) in cubes {
            let (low, high) = (cell_of(corner + 0.25), cell_of(corner + 0.75));
            // Large cubes must also cover the cells between them.
            let is_large = (high - low).max_element() > 0;
            let (low, high) = if is_large { (cell_of(corner + 0.02), cell_of(corner + 0.98)) } else { (low, high) };
            for z in low.z..=high.z {
                for y in low.y..=high.y {
                    (low.x..=high.x).for_each(|x| voxels.mark(UVec3::new(x, y, z), colour));
                }
            }
        }
        Ok(voxels)
    }

    /// The cells that a mesh passes through. A prop made from them takes that mesh's size and place.
    pub fn of_mesh(mesh: &SourceMesh) -> Self {
        let mut upright = mesh.surface().clone();
        upright.positions.iter_mut().for_each(|position| *position = mesh.up.upright(*position));
        let (bounds, placement) =
            (upright.bounds(), Placement { up: mesh.up, origin: mesh.geometry.0.origin, ..Placement::default() });
        let goal = Goal::Standing(bounds.size().max_element(), foot(bounds));
        Self { framing: Some(Framing { placement, goal }), ..Self::of_surface(&upright) }
    }

    /// The cells that some triangles pass through.
    pub fn of_surface(mesh: &TriangleMesh) -> Self {
        let bounds = mesh.bounds();
        let (cell_of, mut voxels) = (Self::fitting(bounds), Self::empty());
        let steps = |length: f32| (length / bounds.size().max_element() * 1.6 * SIDE as f32) as usize + 1;
        for face in 0..mesh.triangles.len() {
            let mut corners = mesh.corners(face);
            // Rows run parallel to the shortest edge.
            let shortest =
                Vec3::from([0, 1, 2].map(|at| corners[(at + 1) % 3].distance(corners[(at + 2) % 3]))).min_position();
            corners.rotate_left(shortest);
            let [a, b, c] = corners;
            let rows = steps(a.distance(b).max(a.distance(c)));
            for share in (0..=rows).map(|row| row as f32 / rows as f32) {
                let (from, to) = (a.lerp(b, share), a.lerp(c, share));
                let count = steps(from.distance(to));
                for step in 0..=count {
                    voxels.mark(cell_of(from.lerp(to, step as f32 / count as f32)), mesh.colours.get(face).copied());
                }
            }
        }
        voxels
    }

    fn empty() -> Self {
        Self { shell: vec![false; SIDE.pow(3)], colours: Vec::new(), framing: None }
    }

    /// The cell of a point, once the box stands in the middle of the grid's floor and its longest side spans it.
    fn fitting(bounds: Bounds) -> impl Fn(Vec3) -> UVec3 {
        let (foot, scale) = (foot(bounds), SIDE as f32 / bounds.size().max_element());
        let middle = Vec3::new(0.5, 0.0, 0.5) * SIDE as f32;
        move |point| ((point - foot) * scale + middle).as_uvec3().min(UVec3::splat(SIDE as u32 - 1))
    }

    fn mark(&mut self, cell: UVec3, colour: Option<Colour>) {
        let at = index_of(cell);
        self.shell[at] = true;
        if let Some(colour) = colour {
            self.colours.resize(SIDE.pow(3), colour);
            self.colours[at] = colour;
        }
    }

    /// The middle of each cell of the shape, where the longest side is 2 and the floor is y = 0, with any colour.
    pub fn cells(&self) -> impl Iterator<Item = (Vec3, Option<Colour>)> + Clone {
        let centre = |at: usize| Vec3::from(split(at, SIDE).map(|step| step as f32 + 0.5));
        let filled = (0..SIDE.pow(3)).filter(|&at| self.shell[at]);
        filled.map(move |at| (centre(at) * 2.0 / SIDE as f32 - Vec3::new(1.0, 0.0, 1.0), self.colours.get(at).copied()))
    }

    /// The Chamfer distance between the outer cells of a shape and those of a mesh.
    pub(super) fn mismatch(own: &[Vec3], mesh: &TriangleMesh) -> f32 {
        let other = Self::of_surface(mesh).outer_cells();
        let one_way = |from: &[Vec3], to: &[Vec3]| {
            let index = PointIndex::new(to);
            from.iter().map(|&cell| index.nearest::<1>(cell)[0].0).sum::<f32>() / from.len() as f32
        };
        one_way(own, &other) + one_way(&other, own)
    }

    /// The triangle of a mesh that is nearest to each of some outer cells, with the cell's colour.
    pub(super) fn votes(&self, cells: &[Vec3], mesh: &TriangleMesh) -> Vec<(usize, Colour)> {
        let cell_of = Self::fitting(mesh.bounds());
        let (faces, places): (Vec<_>, Vec<_>) =
            by_area(mesh, 3000, &mut Random::new(0, 0)).map(|(face, point)| (face, cell_of(point).as_vec3())).unzip();
        let index = PointIndex::new(&places);
        let vote = |cell: &Vec3| {
            Some((faces[index.nearest::<1>(*cell)[0].1 as usize], *self.colours.get(index_of(cell.as_uvec3()))?))
        };
        cells.iter().filter_map(vote).collect()
    }

    pub(super) fn outer_cells(&self) -> Vec<Vec3> {
        let air = self.air();
        let is_air = |[x, y, z]: [usize; 3]| x.max(y).max(z) >= SIDE || air[z * SIDE + y] >> x & 1 == 1;
        let beside = |cell: [usize; 3], side: usize| {
            std::array::from_fn(|axis| {
                cell[axis].wrapping_add_signed([-1, 1][side % 2] * isize::from(axis == side / 2))
            })
        };
        let cells = (0..SIDE.pow(3)).filter(|&at| self.shell[at]).map(|at| split(at, SIDE));
        cells
            .filter(|&cell| (0..6).any(|side| is_air(beside(cell, side))))
            .map(|cell| Vec3::from(cell.map(|step| step as f32)))
            .collect()
    }

    /// For each y and z, a bit for each x that is outside the shape.
    fn air(&self) -> Vec<u32> {
        // Air comes in from every side but the floor, since many meshes have no bottom.
        let row = |cells: &[bool]| (0..).zip(cells).fold(0_u32, |row, (x, &filled)| row | u32::from(!filled) << x);
        let free: Vec<u32> = self.shell.chunks(SIDE).map(row).collect();
        let (mut air, mut is_spreading) = (vec![0_u32; SIDE * SIDE], true);
        while std::mem::take(&mut is_spreading) {
            for at in (0..SIDE * SIDE).rev() {
                let (y, z) = (at % SIDE, at / SIDE);
                let is_rim = y == SIDE - 1 || z == 0 || z == SIDE - 1;
                let beside = if is_rim {
                    u32::MAX
                } else {
                    air[at + 1] | air[at - SIDE] | air[at + SIDE] | air[at - usize::from(y > 0)]
                };
                let reached = (beside | air[at] << 1 | air[at] >> 1 | 1 | 1 << (SIDE - 1)) & free[at] | air[at];
                is_spreading |= std::mem::replace(&mut air[at], reached) != reached;
            }
        }
        air
    }

    /// For each patch, whether each cell is solid.
    pub fn tokens(&self) -> Vec<f32> {
        let air = self.air();
        let solid = |at: usize| {
            let (patch, inner) = (split(at / Self::TOKEN, SIDE / PATCH), split(at % Self::TOKEN, PATCH));
            let [x, y, z] = [0, 1, 2].map(|axis| patch[axis] * PATCH + inner[axis]);
            f32::from(air[z * SIDE + y] >> x & 1 == 0)
        };
        (0..SIDE.pow(3)).map(solid).collect()
    }
}

fn index_of(cell: UVec3) -> usize {
    (cell.z as usize * SIDE + cell.y as usize) * SIDE + cell.x as usize
}

fn split(at: usize, side: usize) -> [usize; 3] {
    [at % side, at / side % side, at / side / side]
}

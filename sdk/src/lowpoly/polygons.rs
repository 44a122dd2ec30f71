//! A mesh of n-gons.

use crate::geometry::{Bounds, Colour, TriangleMesh, connected_parts, cut_polygon};
use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

/// Polygons that may be concave, counter-clockwise from outside. Faces that share a vertex are one part.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct PolygonMesh {
    /// The vertices.
    pub positions: Vec<Vec3>,
    /// The corners of each face.
    pub faces: Vec<Vec<u32>>,
    /// One colour a face.
    pub colours: Vec<Colour>,
}

/// Each corner of a face with the next.
pub fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

impl PolygonMesh {
    /// The box around the vertices.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.positions.iter().copied())
    }

    /// A face's mean normal, as long as twice its area.
    pub fn area_normal(&self, face: usize) -> Vec3 {
        let corners = &self.faces[face];
        let offset = |vertex: u32| self.positions[vertex as usize] - self.positions[corners[0] as usize];
        edges(corners).map(|(from, to)| offset(from).cross(offset(to))).sum()
    }

    /// Adds the parts of another mesh.
    pub fn append(&mut self, other: &Self) {
        let first = self.positions.len() as u32;
        self.positions.extend(&other.positions);
        self.faces.extend(other.faces.iter().map(|face| face.iter().map(|vertex| first + vertex).collect()));
        self.colours.extend(&other.colours);
    }

    /// Moves every vertex. A transform that `mirrors` also reverses the faces.
    #[must_use]
    pub fn moved(mut self, mirrors: bool, transform: impl Fn(Vec3) -> Vec3) -> Self {
        self.positions.iter_mut().for_each(|position| *position = transform(*position));
        self.faces.iter_mut().filter(|_| mirrors).for_each(|face| face.reverse());
        self
    }

    /// Reverses a closed part that is inside out.
    #[must_use]
    pub fn facing_outwards(self) -> Self {
        let cone =
            |face: usize| self.area_normal(face).dot(self.positions[self.faces[face][0] as usize] - self.positions[0]);
        let volume: f32 = (0..self.faces.len()).map(cone).sum();
        self.moved(volume < 0.0, |position| position)
    }

    /// The connected parts, in order of appearance.
    pub fn parts(&self) -> Vec<Self> {
        let (part_of, count) = connected_parts(&self.faces, self.positions.len());
        let (mut parts, mut numbers) = (vec![Self::default(); count], vec![None; self.positions.len()]);
        for ((face, &colour), part) in self.faces.iter().zip(&self.colours).zip(part_of) {
            let Self { positions, faces, colours } = &mut parts[part];
            let renumber = |&vertex: &u32| {
                *numbers[vertex as usize].get_or_insert_with(|| {
                    positions.push(self.positions[vertex as usize]);
                    positions.len() as u32 - 1
                })
            };
            faces.push(face.iter().map(renumber).collect());
            colours.push(colour);
        }
        parts
    }

    /// Whether some half-edge occurs more often than its reverse.
    pub fn has_border(&self) -> bool {
        let mut forwards: Vec<(u32, u32)> = self.faces.iter().flat_map(|face| edges(face)).collect();
        let mut backwards: Vec<(u32, u32)> = forwards.iter().map(|&(from, to)| (to, from)).collect();
        forwards.sort_unstable();
        backwards.sort_unstable();
        forwards != backwards
    }

    /// A face as two triangles fewer than it has corners.
    pub fn triangles(&self, face: usize) -> Vec<[u32; 3]> {
        let (corners, normal) = (&self.faces[face], self.area_normal(face).normalize_or_zero());
        let points: Vec<DVec3> = corners.iter().map(|&vertex| self.positions[vertex as usize].as_dvec3()).collect();
        let around = |at: u32, step: usize| (at as usize + step) % points.len();
        // A corner on a straight edge would give a triangle no area, so it splits one afterwards.
        let is_straight = |&at: &u32| {
            let [into, out] = [points.len() - 1, 0]
                .map(|step| (points[around(at, step + 1)] - points[around(at, step)]).normalize_or_zero());
            into.dot(out) > 0.0 && into.cross(out).dot(normal.as_dvec3()).abs() < 1e-4
        };
        let (mut straight, mut turning): (Vec<u32>, Vec<u32>) = (0..corners.len() as u32).partition(is_straight);
        if turning.len() < 3 {
            (straight, turning) = (Vec::new(), (0..corners.len() as u32).collect());
        }
        let mut triangles: Vec<[u32; 3]> =
            turning.windows(2).skip(1).map(|edge| [turning[0], edge[0], edge[1]]).collect();
        cut_polygon(&points, &mut triangles);
        for corner in straight {
            let place = turning.partition_point(|&other| other < corner);
            let edge = (turning[(place + turning.len() - 1) % turning.len()], turning[place % turning.len()]);
            turning.insert(place, corner);
            let found = triangles
                .iter()
                .enumerate()
                .find_map(|(at, own)| Some((at, own[(edges(own).position(|its| its == edge)? + 2) % 3])));
            let (at, apex) = found.unwrap_or((0, corner));
            triangles[at] = [edge.0, corner, apex];
            triangles.push([corner, edge.1, apex]);
        }
        triangles.into_iter().map(|triangle| triangle.map(|corner| corners[corner as usize])).collect()
    }

    /// The same vertices, with the [`PolygonMesh::triangles`] of each face in turn.
    pub fn triangulated(&self) -> TriangleMesh {
        let mut mesh = TriangleMesh { positions: self.positions.clone(), ..TriangleMesh::default() };
        for (face, &colour) in self.colours.iter().enumerate() {
            mesh.triangles.extend(self.triangles(face));
            mesh.colours.resize(mesh.triangles.len(), colour);
        }
        mesh
    }
}

impl FromIterator<Self> for PolygonMesh {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut whole = Self::default();
        parts.into_iter().for_each(|part| whole.append(&part));
        whole
    }
}

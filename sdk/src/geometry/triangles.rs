//! An indexed triangle mesh with one colour a face.

use glam::Vec3;

/// An sRGB colour.
pub type Colour = [u8; 3];

/// The colour of faces that were given none.
pub const UNPAINTED: Colour = [176; 3];

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize, serde::Serialize)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box that holds the points.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let empty = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };
        points.into_iter().fold(empty, |b, point| Self { min: b.min.min(point), max: b.max.max(point) })
    }

    /// The middle of the box.
    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// The eight corners.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|at| Vec3::select(glam::BVec3::new(at & 1 > 0, at & 2 > 0, at & 4 > 0), self.max, self.min))
    }

    /// The lengths of the sides.
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }
}

/// Triangles, counter-clockwise from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TriangleMesh {
    /// The vertices.
    pub positions: Vec<Vec3>,
    /// Three vertex indices a face.
    pub triangles: Vec<[u32; 3]>,
    /// One colour a face, or none at all.
    pub colours: Vec<Colour>,
}

impl TriangleMesh {
    /// The three corners of a face.
    #[inline]
    pub fn corners(&self, face: usize) -> [Vec3; 3] {
        // `map` is not inlined here, and this is in every inner loop.
        let [a, b, c] = self.triangles[face];
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }

    /// A face's normal, as long as twice its area.
    pub fn area_normal(&self, face: usize) -> Vec3 {
        let [a, b, c] = self.corners(face);
        (b - a).cross(c - a)
    }

    /// The box around the vertices that faces use.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.triangles.as_flattened().iter().map(|&vertex| self.positions[vertex as usize]))
    }

    /// The same faces, with vertices at one position merged and unused ones dropped.
    pub fn welded(&self) -> Self {
        let (mut positions, mut numbers) = (Vec::new(), std::collections::HashMap::new());
        let mut known = vec![None; self.positions.len()];
        let mut weld = |vertex: u32| {
            *known[vertex as usize].get_or_insert_with(|| {
                // Adding zero turns -0 into 0.
                let position = self.positions[vertex as usize] + 0.0;
                *numbers.entry(position.to_array().map(f32::to_bits)).or_insert_with(|| {
                    positions.push(position);
                    positions.len() as u32 - 1
                })
            })
        };
        let triangles = self.triangles.iter().map(|triangle| triangle.map(&mut weld)).collect();
        Self { positions, triangles, colours: self.colours.clone() }
    }

    /// The same faces with only the vertices that they use.
    pub fn without_unused_vertices(&self) -> Self {
        let (mut positions, mut numbers) = (Vec::new(), vec![u32::MAX; self.positions.len()]);
        let mut renumber = |vertex: u32| {
            if numbers[vertex as usize] == u32::MAX {
                numbers[vertex as usize] = positions.len() as u32;
                positions.push(self.positions[vertex as usize]);
            }
            numbers[vertex as usize]
        };
        let triangles = self.triangles.iter().map(|triangle| triangle.map(&mut renumber)).collect();
        Self { positions, triangles, colours: self.colours.clone() }
    }

    /// Centres the mesh on the origin and scales its longest side to `size`.
    pub fn normalise(&mut self, size: f32) {
        let bounds = self.bounds();
        let scale = size / bounds.size().max_element();
        for position in &mut self.positions {
            *position = (*position - bounds.centre()) * scale;
        }
    }
}

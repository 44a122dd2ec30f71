//! The face model's view of a mesh: one list of vertices, and faces as tokens that point into it.

use super::lattice::{find, reflected, sorted};
use super::polygons::edges;
use super::{Face, LatticeMesh};
use crate::geometry::{Bounds, Colour};
use glam::Vec3;
use propsmith_kernels::tokens::{Choice, Draw, FaceSequence, MAX_VERTICES, MIDDLE, Mirror, Point, WAVES, waves};
use std::collections::HashMap;

/// Parts stand this far apart for the encoder's attention, so that none sees another.
const PART_SPACING: f32 = 32.0;

/// At most [`MAX_VERTICES`] vertices, and any faces that are known.
pub struct Layout {
    /// The vertices.
    pub points: Vec<Point>,
    /// Each face, with the part that it came from.
    faces: Vec<(Face, usize)>,
    is_twinned: Vec<bool>,
    is_loose: bool,
}

impl Layout {
    /// The length of a row of [`Layout::encoder_inputs`].
    pub const FEATURES: usize = 7 * WAVES + 6;

    fn push_part(&mut self, nodes: &[[u8; 3]], is_twinned: bool) {
        let (first, part) = (self.points.len(), self.is_twinned.len() as u8);
        let image = |node| find(nodes, reflected(node)).map_or(MAX_VERTICES, |image| first + image) as u32;
        self.points.extend(nodes.iter().map(|&position| Point { position, part, image: image(position) }));
        self.is_twinned.push(is_twinned);
    }

    fn empty(is_loose: bool) -> Self {
        Self { points: Vec::new(), faces: Vec::new(), is_twinned: Vec::new(), is_loose }
    }

    fn within_limit(self) -> Option<Self> {
        (1..=MAX_VERTICES).contains(&self.points.len()).then_some(self)
    }

    /// Part by part. A twin is left out, since it needs no faces of its own.
    pub fn by_part(mesh: &LatticeMesh) -> Option<Self> {
        let mut layout = Self::empty(false);
        for (index, part) in mesh.parts.iter().enumerate() {
            let first = layout.points.len();
            let shifted =
                |face: &Face| Face::new(face.corners.iter().map(|vertex| first + vertex).collect(), face.colour);
            layout.faces.extend(part.faces.iter().map(|face| (shifted(face), index)));
            layout.push_part(&part.vertices, part.mirror == Mirror::Twin);
        }
        layout.within_limit()
    }

    /// Vertices that do not say which part they belong to.
    pub fn of_nodes(nodes: impl IntoIterator<Item = [u8; 3]>) -> Option<Self> {
        let mut layout = Self::empty(true);
        layout.push_part(&sorted(nodes), false);
        layout.within_limit()
    }

    /// A mesh as [`Layout::of_nodes`] would see it, with its faces.
    pub fn loose(mesh: &LatticeMesh) -> Option<Self> {
        let parts = mesh.unfolded();
        let nodes = sorted(parts.iter().flat_map(|part| part.vertices.clone()));
        let mut layout = Self::of_nodes(nodes.clone())?;
        for (index, part) in parts.iter().enumerate() {
            let corners =
                |face: &Face| face.corners.iter().flat_map(|&vertex| find(&nodes, part.vertices[vertex])).collect();
            layout.faces.extend(part.faces.iter().map(|face| (Face::new(corners(face), face.colour), index)));
        }
        layout.faces.sort_unstable();
        Some(layout)
    }

    /// The positions that attention measures, and the features, padded to `rows` vertices.
    pub fn encoder_inputs(&self, rows: usize) -> (Vec<Vec3>, Vec<[f32; Self::FEATURES]>) {
        let at = |point: &Point| Vec3::from(point.position.map(f32::from)) - MIDDLE as f32;
        let (mut positions, mut features) = (Vec::with_capacity(rows), Vec::with_capacity(rows));
        for part in self.points.chunk_by(|a, b| a.part == b.part) {
            let bounds = Bounds::of(part.iter().map(at));
            for (index, point) in part.iter().enumerate() {
                let local = (at(point) - bounds.centre()) / bounds.size().max(Vec3::ONE) * 128.0;
                let steps = at(point).to_array().into_iter().chain(local.to_array()).chain([4.0 * index as f32 - 64.0]);
                let sizes = bounds.size().extend(part.len() as f32).to_array().map(|size| libm::logf(size + 1.0) - 3.0);
                let flags = [self.is_loose, self.is_twinned[usize::from(point.part)]].map(f32::from);
                let mut row = [0.0; Self::FEATURES];
                row.iter_mut()
                    .zip(steps.flat_map(waves).chain(sizes).chain(flags))
                    .for_each(|(slot, value)| *slot = value);
                features.push(row);
                positions.push(at(point) / MIDDLE as f32 + Vec3::X * PART_SPACING * f32::from(point.part));
            }
        }
        positions.resize(rows, Vec3::NEG_X * PART_SPACING);
        features.resize(rows, [0.0; Self::FEATURES]);
        (positions, features)
    }

    /// The tokens of the known faces, without the stop. `None` if they exceed the length cap.
    pub fn face_script(&self, palette_entry: impl Fn(Colour) -> u8) -> Option<Vec<u32>> {
        let mut by_edge: HashMap<(usize, usize), Vec<usize>> = HashMap::new();
        for (index, (face, _)) in self.faces.iter().enumerate() {
            edges(&face.corners).for_each(|edge| by_edge.entry(edge).or_default().push(index));
        }
        let mut sequence = FaceSequence::new(Draw::new(0, 1.0, 1.0), &self.points, &[], false);
        let (mut is_done, mut part) = (vec![false; self.faces.len()], 0);
        loop {
            let next = match sequence.open_edge() {
                Some([from, to]) => {
                    let fits = |&&index: &&usize| {
                        let (face, own_part) = &self.faces[index];
                        let is_new = |edge: (usize, usize)| edge == (from, to) || !sequence.has_edge(edge.0, edge.1);
                        !is_done[index] && *own_part == part && edges(&face.corners).all(is_new)
                    };
                    by_edge.get(&(from, to)).into_iter().flatten().find(fits).map(|&index| (index, from, 2))
                }
                None => {
                    let Some(index) = is_done.iter().position(|done| !done) else { break };
                    part = self.faces[index].1;
                    Some((index, self.faces[index].0.corners[0], 0))
                }
            };
            let mut tokens = vec![Choice::Nothing.token(0)];
            if let Some((index, start, implied)) = next {
                let Face { corners, colour } = &self.faces[index].0;
                let around = corners.iter().cycle().skip_while(|&&vertex| vertex != start).take(corners.len());
                let token = |(place, &vertex): (usize, &usize)| match place + 1 == corners.len() {
                    true => Choice::Close(vertex).token(palette_entry(*colour)),
                    false => Choice::Corner(vertex).token(0),
                };
                (tokens, is_done[index]) = (around.enumerate().skip(implied).map(token).collect(), true);
            }
            for token in tokens {
                sequence.push(token);
                if sequence.draw.status != Draw::RUNNING {
                    return None;
                }
            }
        }
        Some(sequence.tokens[..sequence.draw.count as usize].to_vec())
    }

    /// The mesh that a sequence describes, with a part for each patch.
    pub fn mesh(&self, sequence: &FaceSequence, palette: &[Colour]) -> LatticeMesh {
        let mut faces: Vec<_> = sequence.corners().split_inclusive(|corner| corner.ends_face == 1).collect();
        faces.sort_by_key(|face| face[0].patch);
        let mut mesh = LatticeMesh::default();
        for patch in faces.chunk_by(|a, b| a[0].patch == b[0].patch) {
            let point = |vertex: u8| self.points[usize::from(vertex)];
            let faces = patch.iter().map(|face| {
                (face.iter().map(|corner| point(corner.from).position).collect(), palette[usize::from(face[0].colour)])
            });
            mesh.push(faces, self.is_twinned[usize::from(point(patch[0][0].from).part)]);
        }
        mesh
    }
}

//! Meshes quantised to 8 bits, in the order that the networks read and write them.

use super::PolygonMesh;
use crate::geometry::{Bounds, Colour};
use crate::placement::foot;
use glam::Vec3;
use propsmith_kernels::tokens::{LAST, MIDDLE, Mirror, VertexSequence};

/// Takes a mesh's frame to lattice steps. Its longest side spans the lattice, and it stands in the middle of the floor.
#[derive(Clone, Copy, Debug)]
pub struct Lattice {
    /// Where the middle of the floor is.
    pub foot: Vec3,
    /// The length of one step.
    pub step: f32,
}

impl Lattice {
    const FOOT: Vec3 = Vec3::new(MIDDLE as f32, 0.0, MIDDLE as f32);
    /// The lattice of a prop that is 2 long and stands on the origin.
    pub const UNIT: Self = Self { foot: Vec3::ZERO, step: 1.0 / MIDDLE as f32 };

    /// The same place on [`Lattice::UNIT`].
    pub fn in_unit_frame(self, position: Vec3) -> Vec3 {
        (position - self.foot) / (self.step * MIDDLE as f32)
    }

    /// The lattice that a box just fits in.
    pub fn around(bounds: Bounds) -> Self {
        Self { foot: foot(bounds), step: bounds.size().max_element() / LAST as f32 }
    }

    /// The nearest node.
    pub fn node(self, position: Vec3) -> [u8; 3] {
        // Artists' round numbers fall on halves, where rounding noise would break their symmetry.
        let steps = ((position - self.foot) / self.step * 1.000_02).round() + Self::FOOT;
        steps.to_array().map(|steps| steps.min(LAST as f32) as u8)
    }

    /// Where a node is.
    pub fn position(self, node: [u8; 3]) -> Vec3 {
        (Vec3::from(node.map(f32::from)) - Self::FOOT) * self.step + self.foot
    }
}

/// A polygon, starting at its lowest corner.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Face {
    /// Its vertices.
    pub corners: Vec<usize>,
    /// Its colour.
    pub colour: Colour,
}

/// A connected part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LatticePart {
    /// All of its vertices, ascending by y, z and x.
    pub vertices: Vec<[u8; 3]>,
    /// Its faces, ascending.
    pub faces: Vec<Face>,
    /// Whether it mirrors itself, or also stands for a twin.
    pub mirror: Mirror,
}

/// Parts, lowest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LatticeMesh {
    /// The parts.
    pub parts: Vec<LatticePart>,
}

pub(super) fn rank(&[x, y, z]: &[u8; 3]) -> [u8; 3] {
    [y, z, x]
}

pub(super) fn reflected([x, y, z]: [u8; 3]) -> [u8; 3] {
    [LAST as u8 - x, y, z]
}

pub(super) fn sorted(nodes: impl IntoIterator<Item = [u8; 3]>) -> Vec<[u8; 3]> {
    let mut nodes = Vec::from_iter(nodes);
    nodes.sort_unstable_by_key(rank);
    nodes.dedup();
    nodes
}

pub(super) fn find(sorted: &[[u8; 3]], node: [u8; 3]) -> Option<usize> {
    sorted.binary_search_by_key(&rank(&node), rank).ok()
}

impl Face {
    pub(super) fn new(mut corners: Vec<usize>, colour: Colour) -> Self {
        let lowest = (0..corners.len()).min_by_key(|&at| corners[at]).unwrap_or(0);
        corners.rotate_left(lowest);
        Self { corners, colour }
    }
}

impl LatticePart {
    /// Merges equal nodes. A face that then repeats one is split into simple loops, which keep its winding.
    fn new(faces: impl Iterator<Item = (Vec<[u8; 3]>, Colour)>) -> Self {
        let mut loops = Vec::new();
        for (nodes, colour) in faces {
            let mut path = Vec::new();
            for node in nodes {
                if let Some(earlier) = path.iter().position(|&other| other == node) {
                    loops.push((path.split_off(earlier), colour));
                }
                path.push(node);
            }
            loops.push((path, colour));
        }
        loops.retain(|(nodes, _)| nodes.len() >= 3);
        let vertices = sorted(loops.iter().flat_map(|(nodes, _)| nodes).copied());
        let face = |(nodes, colour): (Vec<_>, _)| {
            Face::new(nodes.into_iter().flat_map(|node| find(&vertices, node)).collect(), colour)
        };
        let mut faces: Vec<Face> = loops.into_iter().map(face).collect();
        faces.sort_unstable();
        let is_half = vertices.iter().all(|&node| find(&vertices, reflected(node)).is_some());
        Self { vertices, faces, mirror: if is_half { Mirror::Half } else { Mirror::None } }
    }

    fn mirror_image(&self) -> Self {
        let nodes = |face: &Face| face.corners.iter().rev().map(|&vertex| reflected(self.vertices[vertex])).collect();
        Self::new(self.faces.iter().map(|face| (nodes(face), face.colour)))
    }

    fn coded_vertices(&self) -> impl Iterator<Item = &[u8; 3]> {
        self.vertices.iter().filter(|[x, ..]| self.mirror != Mirror::Half || u32::from(*x) >= MIDDLE)
    }
}

impl LatticeMesh {
    /// Quantises and orders a mesh. Of two parts that mirror each other, the one towards +X is kept.
    pub fn new(mesh: &PolygonMesh, lattice: Lattice) -> Self {
        let quantised = |part: PolygonMesh| {
            let nodes =
                |face: &Vec<u32>| face.iter().map(|&vertex| lattice.node(part.positions[vertex as usize])).collect();
            LatticePart::new(part.faces.iter().map(nodes).zip(part.colours.iter().copied()))
        };
        let mut left: Vec<_> = mesh.parts().into_iter().map(quantised).filter(|part| !part.faces.is_empty()).collect();
        left.sort_by_key(|part| part.vertices.iter().map(|&[x, ..]| i32::from(x) - MIDDLE as i32).sum::<i32>());
        let mut parts = Vec::new();
        while let Some(mut part) = left.pop() {
            let image = (part.mirror == Mirror::None).then(|| part.mirror_image());
            if let Some(twin) = left.iter().position(|other| Some(other) == image.as_ref()) {
                left.remove(twin);
                part.mirror = Mirror::Twin;
            }
            parts.push(part);
        }
        parts.sort_by_cached_key(|part| part.coded_vertices().map(rank).collect::<Vec<_>>());
        Self { parts }
    }

    /// The same parts, with each twin as a part of its own.
    pub fn unfolded(&self) -> Vec<LatticePart> {
        let both = |part: &LatticePart| match part.mirror {
            Mirror::Twin => vec![LatticePart { mirror: Mirror::None, ..part.clone() }, part.mirror_image()],
            _ => vec![part.clone()],
        };
        self.parts.iter().flat_map(both).collect()
    }

    /// How many vertices the whole mesh has.
    pub fn vertex_count(&self) -> usize {
        self.parts.iter().map(|part| part.vertices.len() << usize::from(part.mirror == Mirror::Twin)).sum()
    }

    /// The whole mesh, with each node where `position` puts it.
    pub fn polygons(&self, position: impl Fn([u8; 3]) -> Vec3) -> PolygonMesh {
        let mut mesh = PolygonMesh::default();
        for LatticePart { vertices, faces, .. } in self.unfolded() {
            let face = |face: Face| (face.corners.iter().map(|&vertex| vertex as u32).collect(), face.colour);
            let (faces, colours) = faces.into_iter().map(face).unzip();
            mesh.append(&PolygonMesh { positions: vertices.into_iter().map(&position).collect(), faces, colours });
        }
        mesh
    }

    /// The tokens of the vertices, without the stop.
    pub fn vertex_script(&self) -> Vec<u32> {
        let mut script = Vec::new();
        for part in &self.parts {
            for (index, node) in part.coded_vertices().enumerate() {
                script.push(if index == 0 { part.mirror as u32 } else { VertexSequence::SAME_PART });
                script.extend(rank(node).map(u32::from));
            }
        }
        script
    }

    /// The parts that a sequence describes. They have no faces yet.
    pub fn of_vertices(sequence: &VertexSequence) -> Self {
        let part = |tokens: &[[u32; 4]]| {
            let mirror = [Mirror::Twin, Mirror::Half].into_iter().find(|&mirror| mirror as u32 == tokens[0][0]);
            let nodes = tokens.iter().map(|&[_, y, z, x]| [x, y, z].map(|value| value as u8));
            let images = nodes.clone().filter(|_| mirror == Some(Mirror::Half)).map(reflected);
            LatticePart {
                vertices: sorted(nodes.chain(images)),
                faces: Vec::new(),
                mirror: mirror.unwrap_or(Mirror::None),
            }
        };
        let vertices = &sequence.tokens[..sequence.cursor().0];
        Self { parts: vertices.chunk_by(|_, next| next[0] == VertexSequence::SAME_PART).map(part).collect() }
    }

    /// Adds a part from a list of faces.
    pub(super) fn push(&mut self, faces: impl Iterator<Item = (Vec<[u8; 3]>, Colour)>, is_twinned: bool) {
        let part = LatticePart::new(faces);
        let mirror = if is_twinned { Mirror::Twin } else { part.mirror };
        self.parts.push(LatticePart { mirror, ..part });
    }
}

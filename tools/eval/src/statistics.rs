//! The mesh statistics that PolyGen compares (Nash et al. 2020), and soundness.

use crate::mean;
use propsmith::SourceMesh;
use propsmith::geometry::Inspection;
use serde::Serialize;

/// Of one mesh after welding, at longest side 1. A polygon of its file is one face.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Statistics {
    /// 1 if it is sound, else 0.
    pub sound: f32,
    /// 1 if its largest part has 99% of the area, else 0.
    pub one_piece: f32,
    /// How many vertices it has.
    pub vertices: f32,
    /// How many faces.
    pub faces: f32,
    /// The mean number of edges at a vertex.
    pub degree: f32,
    /// The mean area of a face.
    pub face_area: f32,
    /// The mean length of an edge.
    pub edge_length: f32,
}

impl Statistics {
    /// Of one mesh.
    pub fn of(source: &SourceMesh) -> Self {
        let mut mesh = source.surface().welded();
        let Inspection { flaw, largest_part, .. } = Inspection::of(&mesh);
        mesh.normalise(1.0);
        let mut face_of: Vec<u32> = (0..mesh.triangles.len() as u32).collect();
        source.polygons().iter().for_each(|run| face_of[run.start as usize..run.end as usize].fill(run.start));
        let sides = mesh.triangles.iter().zip(&face_of).flat_map(|(&[a, b, c], &face)| {
            [(a, b), (b, c), (c, a)].map(|(from, to)| (from.min(to), from.max(to), face))
        });
        let mut sides: Vec<_> = sides.filter(|(from, to, _)| from != to).collect();
        sides.sort_unstable();
        // A side that one face has twice is a diagonal of it.
        let mut edges: Vec<_> =
            sides.chunk_by(|a, b| a == b).filter(|run| run.len() == 1).map(|run| (run[0].0, run[0].1)).collect();
        edges.dedup();
        face_of.dedup();
        let (vertices, faces) = (mesh.positions.len() as f32, face_of.len() as f32);
        Self {
            sound: f32::from(flaw.is_none()),
            one_piece: f32::from(largest_part >= 0.99),
            vertices,
            faces,
            degree: 2.0 * edges.len() as f32 / vertices,
            face_area: (0..mesh.triangles.len()).map(|face| mesh.area_normal(face).length() / 2.0).sum::<f32>() / faces,
            edge_length: mean(
                edges.iter().map(|&(from, to)| mesh.positions[from as usize].distance(mesh.positions[to as usize])),
            ),
        }
    }

    /// Each figure with its name.
    pub fn named(&self) -> [(&'static str, f32); 7] {
        let Self { sound, one_piece, vertices, faces, degree, face_area, edge_length } = *self;
        [
            ("Sound", sound),
            ("One piece", one_piece),
            ("Vertices", vertices),
            ("Faces", faces),
            ("Degree", degree),
            ("Face area", face_area),
            ("Edge length", edge_length),
        ]
    }

    /// The mean of each figure over a set.
    pub fn mean(all: &[Self]) -> Self {
        let [sound, one_piece, vertices, faces, degree, face_area, edge_length] =
            std::array::from_fn(|figure| mean(all.iter().map(|one| one.named()[figure].1)));
        Self { sound, one_piece, vertices, faces, degree, face_area, edge_length }
    }
}

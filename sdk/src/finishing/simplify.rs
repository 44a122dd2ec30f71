//! Simplifies with meshoptimizer, keeping colour borders, the mirror seam and soundness.

use super::{Raw, repair};
use crate::geometry::{Colour, TriangleMesh};
use crate::request::DEFAULT_TRIANGLES;
use glam::Vec3;
use optimesh::simplifier::{self, Attributes, SimplifyTarget, VertexData};

/// Detail below this, on a prop of size 2, is not worth triangles at the default budget. A larger budget keeps finer.
const NEGLIGIBLE: f32 = 0.003;
/// No budget is met at a greater error than this.
const RUINOUS: f32 = 0.2;
/// What to try in turn. Even triangles cut through thin parts less often; the last resort lets colour borders move.
const OPTIONS: [u32; 6] = [
    0,
    0,
    simplifier::SIMPLIFY_REGULARIZE_LIGHT,
    simplifier::SIMPLIFY_REGULARIZE,
    simplifier::SIMPLIFY_PERMISSIVE,
    simplifier::SIMPLIFY_PERMISSIVE | simplifier::SIMPLIFY_REGULARIZE_LIGHT,
];

/// A surface whose vertices are split at colour borders, which the simplifier then keeps as seams.
pub struct Simplifier {
    half: bool,
    positions: Vec<Vec3>,
    colours: Vec<Colour>,
    indices: Vec<u32>,
    /// The same without negligible detail, where every budget up to the default starts.
    pruned: Vec<u32>,
}

impl Simplifier {
    pub fn new(&Raw { ref mesh, half }: &Raw) -> Self {
        let (mut positions, mut colours, mut indices) = (vec![], vec![], Vec::with_capacity(3 * mesh.triangles.len()));
        // Each vertex's newest copy, and each copy's predecessor.
        let (mut newest, mut older) = (vec![None; mesh.positions.len()], Vec::new());
        for (triangle, &colour) in mesh.triangles.iter().zip(&mesh.colours) {
            for vertex in triangle.map(|vertex| vertex as usize) {
                let mut copies = std::iter::successors(newest[vertex], |&copy: &u32| older[copy as usize]);
                let copy = copies.find(|&copy| colours[copy as usize] == colour).unwrap_or_else(|| {
                    older.push(newest[vertex].replace(positions.len() as u32));
                    positions.push(mesh.positions[vertex]);
                    colours.push(colour);
                    positions.len() as u32 - 1
                });
                indices.push(copy);
            }
        }
        let mut simplifier = Self { half, positions, colours, indices, pruned: Vec::new() };
        simplifier.pruned = simplifier.reduce(&simplifier.indices, 0, 0, NEGLIGIBLE);
        simplifier
    }

    /// A sound, whole mesh of at most `budget` faces, if one is found.
    pub fn to(&self, budget: usize) -> Option<TriangleMesh> {
        let finer = (budget > DEFAULT_TRIANGLES)
            .then(|| self.reduce(&self.indices, 0, 0, NEGLIGIBLE * DEFAULT_TRIANGLES as f32 / budget as f32));
        let start = finer.as_ref().unwrap_or(&self.pruned);
        // A little of the budget is left for repairs.
        let mut target = ((budget - budget / 64) / if self.half { 2 } else { 1 }).min(start.len() / 3);
        for options in OPTIONS {
            let triangles: Vec<[u32; 3]> = self.reduce(start, options, target, RUINOUS).as_chunks().0.to_vec();
            let majority = |triangle: &[u32; 3]| {
                let [a, b, c] = triangle.map(|vertex| self.colours[vertex as usize]);
                if b == c { b } else { a }
            };
            let colours = triangles.iter().map(majority).collect();
            let stuck = triangles.len() > target;
            let mesh = TriangleMesh { positions: self.positions.clone(), triangles, colours }.welded();
            match repair::sound_whole(mesh, self.half) {
                Some(mesh) if mesh.triangles.len() <= budget => return Some(mesh),
                Some(_) if stuck => {}
                // Repairs add faces.
                Some(mesh) => target = target.saturating_sub(mesh.triangles.len() - budget),
                None => target -= target / 16,
            }
        }
        None
    }

    fn reduce(&self, indices: &[u32], options: u32, triangles: usize, error: f32) -> Vec<u32> {
        if indices.len() <= 3 * triangles {
            return indices.to_vec();
        }
        let vertices =
            VertexData { positions: bytemuck::cast_slice(&self.positions), count: self.positions.len(), stride: 12 };
        // After the first pass, most vertices are unused.
        let sparse = if indices.len() < self.indices.len() { simplifier::SIMPLIFY_SPARSE } else { 0 };
        let options = options | sparse | simplifier::SIMPLIFY_ERROR_ABSOLUTE;
        let target = SimplifyTarget { target_index_count: 3 * triangles, target_error: error, options };
        let none = Attributes { data: &[], stride: 0, weights: &[], count: 0 };
        let mut reduced = vec![0; indices.len()];
        let (length, _) = simplifier::simplify_with_attributes(&mut reduced, indices, &vertices, &none, None, &target);
        reduced.truncate(length);
        reduced
    }
}

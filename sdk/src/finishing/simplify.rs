//! Simplifies with meshoptimizer, keeping colour borders, the mirror seam and soundness.

use super::{Raw, repair};
use crate::geometry::{Colour, TriangleMesh};
use crate::request::DEFAULT_TRIANGLES;
use glam::Vec3;
use optimesh::simplifier::{
    self, Attributes, AttributesMut, SIMPLIFY_PERMISSIVE, SIMPLIFY_REGULARIZE, SIMPLIFY_REGULARIZE_LIGHT,
    SimplifyTarget, VertexData, VertexDataMut,
};

/// Detail below this, on a prop of size 2, is not worth triangles at the default budget. A larger budget keeps finer.
const NEGLIGIBLE: f32 = 0.003;
/// No budget is met at a greater error than this.
const RUINOUS: f32 = 0.2;
/// What to try in turn. Even triangles cut through thin parts less often; the last resort lets colour borders move.
const OPTIONS: [u32; 6] = [
    0,
    0,
    SIMPLIFY_REGULARIZE_LIGHT,
    SIMPLIFY_REGULARIZE,
    SIMPLIFY_PERMISSIVE,
    SIMPLIFY_PERMISSIVE | SIMPLIFY_REGULARIZE_LIGHT,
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
        simplifier.pruned = simplifier.reduce(&simplifier.indices, &target(0, NEGLIGIBLE, 0));
        simplifier
    }

    /// A sound, whole mesh of at most `budget` faces, if one is found.
    pub fn to(&self, budget: usize) -> Option<TriangleMesh> {
        let finer = (budget > DEFAULT_TRIANGLES)
            .then(|| self.reduce(&self.indices, &target(0, NEGLIGIBLE * DEFAULT_TRIANGLES as f32 / budget as f32, 0)));
        // A little of the budget is left for repairs.
        let mut allowed = (budget - budget / 64) / if self.half { 2 } else { 1 };
        for options in OPTIONS {
            // A fault may date from pruning, so other options start afresh.
            let start = if options == 0 { finer.as_ref().unwrap_or(&self.pruned) } else { &self.indices };
            let goal = target(allowed, RUINOUS, options | simplifier::SIMPLIFY_SPARSE);
            let (positions, indices) = match start.len() / 3 {
                faces if faces <= allowed => (self.positions.clone(), start.clone()),
                _ if budget < DEFAULT_TRIANGLES && options != SIMPLIFY_REGULARIZE => self.refit(start, &goal),
                _ => (self.positions.clone(), self.reduce(start, &goal)),
            };
            let triangles: Vec<[u32; 3]> = indices.as_chunks().0.to_vec();
            let majority = |triangle: &[u32; 3]| {
                let [a, b, c] = triangle.map(|vertex| self.colours[vertex as usize]);
                if b == c { b } else { a }
            };
            let (colours, stuck) = (triangles.iter().map(majority).collect(), triangles.len() > allowed);
            match repair::sound_whole(TriangleMesh { positions, triangles, colours }.welded(), self.half) {
                Some(mesh) if mesh.triangles.len() <= budget => return Some(mesh),
                Some(_) if stuck => {}
                // Repairs add faces.
                Some(mesh) => allowed = allowed.saturating_sub(mesh.triangles.len() - budget),
                None => allowed -= allowed / 16,
            }
        }
        None
    }

    fn reduce(&self, indices: &[u32], target: &SimplifyTarget) -> Vec<u32> {
        let vertices =
            VertexData { positions: bytemuck::cast_slice(&self.positions), count: self.positions.len(), stride: 12 };
        let none = Attributes { data: &[], stride: 0, weights: &[], count: 0 };
        let mut reduced = vec![0; indices.len()];
        let (length, _) = simplifier::simplify_with_attributes(&mut reduced, indices, &vertices, &none, None, target);
        reduced.truncate(length);
        reduced
    }

    /// Also moves the vertices that remain. Left on a round surface, few vertices would shrink it.
    fn refit(&self, indices: &[u32], target: &SimplifyTarget) -> (Vec<Vec3>, Vec<u32>) {
        let (mut positions, mut indices) = (self.positions.clone(), indices.to_vec());
        let mut vertices =
            VertexDataMut { count: positions.len(), positions: bytemuck::cast_slice_mut(&mut positions), stride: 12 };
        let mut none = AttributesMut { data: &mut [], stride: 0, weights: &[], count: 0 };
        let (length, _) = simplifier::simplify_with_update(&mut indices, &mut vertices, &mut none, None, target);
        indices.truncate(length);
        if self.half {
            for (position, before) in positions.iter_mut().zip(&self.positions) {
                position.x = if before.x == 0.0 { 0.0 } else { position.x.max(NEGLIGIBLE) };
            }
        }
        (positions, indices)
    }
}

fn target(triangles: usize, error: f32, options: u32) -> SimplifyTarget {
    let options = options | simplifier::SIMPLIFY_ERROR_ABSOLUTE;
    SimplifyTarget { target_index_count: 3 * triangles, target_error: error, options }
}

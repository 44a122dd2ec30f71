//! Simplifies with meshoptimizer, keeping colour borders, the mirror seam and soundness.

use super::{Raw, repair};
use crate::geometry::{Bounds, Colour, TriangleMesh};
use crate::jobs::pause;
use glam::Vec3;
use optimesh::simplifier::{
    self, Attributes, AttributesMut, SIMPLIFY_LOCK_BORDER, SIMPLIFY_PERMISSIVE, SIMPLIFY_REGULARIZE,
    SIMPLIFY_REGULARIZE_LIGHT, SIMPLIFY_SPARSE, SimplifyTarget, VertexData, VertexDataMut,
};
use propsmith_kernels::cpu::Cpu;

/// The most faces that are pruned together at first. They fit in the cache, and take about a millisecond.
const PIECE: usize = 4096;
/// That first pruning may spend this share of the negligible error.
const PIECE_SHARE: f32 = 0.4;
/// A vertex that refitting moves stays this far from the mirror plane.
const SEAM_CLEARANCE: f32 = 0.003;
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
    pub budget: usize,
    half: bool,
    negligible: f32,
    rounding: f32,
    positions: Vec<Vec3>,
    colours: Vec<Colour>,
    indices: Vec<u32>,
    /// The same without negligible detail, where every budget up to its own starts.
    pruned: Vec<u32>,
}

impl Simplifier {
    pub async fn new(cpu: Cpu, Raw { mesh, half, budget, negligible }: Raw, rounding: f32) -> Self {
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
        let mut simplifier =
            Self { budget, half, negligible, rounding, positions, colours, indices, pruned: Vec::new() };
        simplifier.pruned = simplifier.prune(cpu).await;
        simplifier
    }

    /// Prunes compact pieces with their rims locked, side by side, and then what is left of them as one.
    async fn prune(&self, cpu: Cpu) -> Vec<u32> {
        pause().await;
        let (mut pieces, goal) =
            (self.pieces(), target(0, PIECE_SHARE * self.negligible, SIMPLIFY_LOCK_BORDER | SIMPLIFY_SPARSE));
        for pieces in pieces.chunks_mut(if cpu.threads == 1 { 1 } else { 2 * cpu.threads }) {
            pause().await;
            cpu.divide(pieces, 1, usize::MAX, |_, pieces| {
                pieces.iter_mut().for_each(|piece| *piece = self.reduce(piece, &goal))
            });
        }
        pause().await;
        self.reduce(&pieces.concat(), &target(0, self.negligible, SIMPLIFY_SPARSE))
    }

    /// The faces, halved across their longest side until no piece is too large.
    fn pieces(&self) -> Vec<Vec<u32>> {
        let (mut pending, mut pieces) = (vec![self.indices.as_chunks::<3>().0.to_vec()], Vec::new());
        let place = |face: &[u32; 3]| self.positions[face[0] as usize];
        while let Some(mut faces) = pending.pop() {
            if faces.len() > PIECE {
                let bounds = Bounds::of(faces.iter().step_by(16).map(place));
                let (axis, middle) = (bounds.size().max_position(), bounds.centre());
                let beyond: Vec<_> = faces.extract_if(.., |face| place(face)[axis] > middle[axis]).collect();
                if !beyond.is_empty() {
                    pending.extend([beyond, faces]);
                    continue;
                }
            }
            pieces.push(faces.into_flattened());
        }
        pieces
    }

    /// A sound, whole mesh of at most `budget` faces, if one is found.
    pub async fn to(&self, budget: usize) -> Option<TriangleMesh> {
        let finer = (budget > self.budget)
            .then(|| self.reduce(&self.indices, &target(0, self.negligible * self.budget as f32 / budget as f32, 0)));
        // A little of the budget is left for repairs.
        let mut allowed = (budget - budget / 64) / if self.half { 2 } else { 1 };
        for options in OPTIONS {
            pause().await;
            // A fault may date from pruning, so other options start afresh.
            let start = if options == 0 { finer.as_ref().unwrap_or(&self.pruned) } else { &self.indices };
            let goal = target(allowed, RUINOUS, options | SIMPLIFY_SPARSE);
            let (positions, indices) = match start.len() / 3 {
                faces if faces <= allowed => (self.positions.clone(), start.clone()),
                _ if budget < self.budget && options != SIMPLIFY_REGULARIZE => self.refit(start, &goal),
                _ => (self.positions.clone(), self.reduce(start, &goal)),
            };
            let triangles: Vec<[u32; 3]> = indices.as_chunks().0.to_vec();
            let majority = |triangle: &[u32; 3]| {
                let [a, b, c] = triangle.map(|vertex| self.colours[vertex as usize]);
                if b == c { b } else { a }
            };
            let (colours, stuck) = (triangles.iter().map(majority).collect(), triangles.len() > allowed);
            match repair::sound_whole(TriangleMesh { positions, triangles, colours }.welded(), self.half, self.rounding)
                .await
            {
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
                position.x = if before.x == 0.0 { 0.0 } else { position.x.max(SEAM_CLEARANCE) };
            }
        }
        (positions, indices)
    }
}

fn target(triangles: usize, error: f32, options: u32) -> SimplifyTarget {
    let options = options | simplifier::SIMPLIFY_ERROR_ABSOLUTE;
    SimplifyTarget { target_index_count: 3 * triangles, target_error: error, options }
}

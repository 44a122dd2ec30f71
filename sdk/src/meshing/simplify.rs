//! Simplifies with meshoptimizer, keeping colour borders, the mirror seam and soundness.

use super::repair;
use crate::geometry::{Colour, TriangleMesh};
use glam::Vec3;
use optimesh::simplifier::{self, Attributes, SimplifyTarget, VertexData};

/// Detail below this, on a prop of size 2, is not worth triangles even when the budget has room.
const NEGLIGIBLE: f32 = 0.002;
/// No budget is met at a greater error than this.
const RUINOUS: f32 = 0.2;

/// Triangles whose vertices are split at colour borders, which the simplifier then keeps as seams.
struct Painted {
    positions: Vec<Vec3>,
    colours: Vec<Colour>,
    indices: Vec<u32>,
}

/// A sound, whole mesh of at most `budget` faces. With `half`, `fine` is open along x = 0 and is mirrored.
pub fn simplify(fine: &TriangleMesh, half: bool, budget: usize) -> Option<TriangleMesh> {
    let painted = Painted::new(fine);
    // A little of the budget is left for repairs.
    let mut target = (budget - budget / 64) / if half { 2 } else { 1 };
    // Even triangles cut through thin parts less often, at some cost in accuracy.
    for options in [0, 0, simplifier::SIMPLIFY_REGULARIZE_LIGHT, simplifier::SIMPLIFY_REGULARIZE] {
        let mut indices = painted.reduce(&painted.indices, options, 0, super::knob("NEG", NEGLIGIBLE));
        if indices.len() > 3 * target {
            indices = painted.reduce(&indices, options, target, RUINOUS);
        }
        let triangles = indices.as_chunks().0.to_vec();
        let colours = triangles.iter().map(|triangle: &[u32; 3]| painted.colours[triangle[0] as usize]).collect();
        let mesh = TriangleMesh { positions: painted.positions.clone(), triangles, colours }.welded();
        match repair::sound_whole(mesh, half) {
            Some(mesh) if mesh.triangles.len() <= budget => return Some(mesh),
            // Repairs add faces.
            Some(mesh) => target = target.saturating_sub(mesh.triangles.len() - budget),
            None => target -= target / 16,
        }
    }
    None
}

impl Painted {
    fn new(mesh: &TriangleMesh) -> Self {
        let mut painted =
            Self { positions: vec![], colours: vec![], indices: Vec::with_capacity(3 * mesh.triangles.len()) };
        // Each vertex's newest copy, and each copy's predecessor.
        let (mut newest, mut older) = (vec![None; mesh.positions.len()], Vec::new());
        for (triangle, &colour) in mesh.triangles.iter().zip(&mesh.colours) {
            for vertex in triangle.map(|vertex| vertex as usize) {
                let mut copies = std::iter::successors(newest[vertex], |&copy: &u32| older[copy as usize]);
                let copy = copies.find(|&copy| painted.colours[copy as usize] == colour).unwrap_or_else(|| {
                    older.push(newest[vertex].replace(painted.positions.len() as u32));
                    painted.positions.push(mesh.positions[vertex]);
                    painted.colours.push(colour);
                    painted.positions.len() as u32 - 1
                });
                painted.indices.push(copy);
            }
        }
        painted
    }

    fn reduce(&self, indices: &[u32], options: u32, triangles: usize, error: f32) -> Vec<u32> {
        let vertices =
            VertexData { positions: bytemuck::cast_slice(&self.positions), count: self.positions.len(), stride: 12 };
        let target = SimplifyTarget {
            target_index_count: 3 * triangles,
            target_error: error,
            options: options | simplifier::SIMPLIFY_ERROR_ABSOLUTE,
        };
        let none = Attributes { data: &[], stride: 0, weights: &[], count: 0 };
        let mut reduced = vec![0; indices.len()];
        let (length, _) = simplifier::simplify_with_attributes(&mut reduced, indices, &vertices, &none, None, &target);
        reduced.truncate(length);
        reduced
    }
}

//! Planar decimation: coplanar triangles become n-gons. An n-gon is one loop, so a face with a hole stays in pieces.

use super::PolygonMesh;
use super::polygons::edges;
use crate::geometry::{TriangleMesh, UNPAINTED};
use glam::Vec3;
use std::collections::HashMap;
use std::ops::Range;

/// The cosines of the widest angles at which triangles merge: 2°, and 30° within one face of the artist's.
const FLAT: f32 = 0.9994;
const ONE_FACE: f32 = 0.866;
/// A corner that turns less than this, 1°, is on a straight edge.
const STRAIGHT: f32 = 0.99985;
/// A PLY file counts corners in one byte. The limit also keeps merging linear in the number of triangles.
pub const MOST_CORNERS: usize = 255;

impl PolygonMesh {
    /// Welds a mesh and merges its coplanar triangles of one colour. `faces` lists runs of triangles that were one.
    pub fn merged(mesh: &TriangleMesh, faces: &[Range<u32>]) -> Self {
        let mesh = mesh.welded();
        let mut owners: Vec<u32> = (0..mesh.triangles.len() as u32).collect();
        faces.iter().for_each(|run| owners[run.start as usize..run.end as usize].fill(run.start));
        let mut taken: Vec<bool> = mesh.triangles.iter().map(|[a, b, c]| a == b || b == c || c == a).collect();
        let mut by_edge = HashMap::new();
        for face in (0..mesh.triangles.len()).filter(|&face| !taken[face]) {
            by_edge.extend(edges(&mesh.triangles[face]).map(|edge| (edge, face)));
        }
        // A large triangle has the most trustworthy normal.
        let mut order: Vec<usize> = (0..mesh.triangles.len()).collect();
        order.sort_by_cached_key(|&face| std::cmp::Reverse(mesh.area_normal(face).length_squared().to_bits()));
        let mut merged = Self { positions: mesh.positions.clone(), ..Self::default() };
        for seed in order {
            if std::mem::replace(&mut taken[seed], true) {
                continue;
            }
            let (normal, mut outline) = (mesh.area_normal(seed).normalize_or_zero(), mesh.triangles[seed].to_vec());
            let belongs = |face: usize| {
                let limit = if owners[face] == owners[seed] { ONE_FACE } else { FLAT };
                mesh.colours.get(face) == mesh.colours.get(seed)
                    && mesh.area_normal(face).normalize_or(normal).dot(normal) >= limit
            };
            let (mut at, mut refusals) = (0, 0);
            while refusals < outline.len() && outline.len() < MOST_CORNERS {
                at %= outline.len();
                let next = by_edge.get(&(outline[(at + 1) % outline.len()], outline[at]));
                match next
                    .filter(|&&face| !taken[face] && belongs(face) && absorb(&mut outline, at, mesh.triangles[face]))
                {
                    Some(&face) => (taken[face], refusals) = (true, 0),
                    None => (at, refusals) = (at + 1, refusals + 1),
                }
            }
            merged.faces.push(outline);
            merged.colours.push(*mesh.colours.get(seed).unwrap_or(&UNPAINTED));
        }
        merged.drop_straight_corners();
        merged.parts().into_iter().collect()
    }

    /// A vertex goes if every face that has it passes straight through.
    fn drop_straight_corners(&mut self) {
        let mut is_needed = vec![false; self.positions.len()];
        for face in &self.faces {
            for at in 0..face.len() {
                let [a, b, c] = [0, 1, 2].map(|step| self.positions[face[(at + step) % face.len()] as usize]);
                let turn = Vec3::dot((b - a).normalize_or_zero(), (c - b).normalize_or_zero());
                is_needed[face[(at + 1) % face.len()] as usize] |= turn < STRAIGHT;
            }
        }
        self.faces.iter_mut().for_each(|face| face.retain(|&vertex| is_needed[vertex as usize]));
        let faces = std::mem::take(&mut self.faces).into_iter().zip(std::mem::take(&mut self.colours));
        (self.faces, self.colours) = faces.filter(|(face, _)| face.len() >= 3).unzip();
    }
}

/// Adds the triangle beyond the edge that starts `at`, if the outline stays a simple loop.
fn absorb(outline: &mut Vec<u32>, at: usize, triangle: [u32; 3]) -> bool {
    let [from, to, beyond] = [0, 1, 2].map(|step| outline[(at + step) % outline.len()]);
    let Some(apex) = triangle.into_iter().find(|&vertex| vertex != from && vertex != to) else { return false };
    if apex == beyond && outline.len() > 3 {
        outline.remove((at + 1) % outline.len());
    } else if !outline.contains(&apex) {
        outline.insert(at + 1, apex);
    } else {
        return false;
    }
    true
}

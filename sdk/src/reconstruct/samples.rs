//! A cloud thinned to about one point a cell, so that what follows depends on the grid and not on the cloud.

use crate::geometry::{PointIndex, UNPAINTED};
use crate::input::Geometry;
use crate::jobs::{Worker, pause};
use crate::placement::Placement;
use glam::Vec3;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

pub const NEIGHBOURS: usize = 12;
/// The squared distance and index of a point's nearest points, itself first.
pub type Neighbours = [(f32, u32); NEIGHBOURS];
/// Points that are handled between pauses.
pub const AT_ONCE: usize = 1 << 14;

/// In the networks' frame. Normals and colours are empty if the cloud has none.
pub struct Samples {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// How many of the cloud's points each stands for. Those whose normals disagree count for less.
    masses: Vec<f32>,
    colours: Vec<[u8; 3]>,
}

/// One multiplication. A general hash would take longer than all else that is done with a point.
#[derive(Default)]
struct CellHasher(u64);

impl Hasher for CellHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a cell is one word");
    }

    fn write_u32(&mut self, cell: u32) {
        self.0 = u64::from(cell).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl Samples {
    /// The mean of each cell's points. Those that face opposite ways stay apart, so thin walls keep both sides.
    pub async fn thinned(cloud: &Geometry, placement: Placement, spacing: f32) -> Self {
        let (mut places, mut sums) = (HashMap::<u32, [u32; 2], BuildHasherDefault<CellHasher>>::default(), Vec::new());
        for (index, &position) in cloud.mesh.positions.iter().enumerate() {
            if index % AT_ONCE == 0 {
                pause().await;
            }
            let position = placement.inwards(position);
            let normal =
                cloud.normals.get(index).map_or(Vec3::ZERO, |&normal| placement.up.upright(normal).normalize_or_zero());
            let cell = (position / spacing + 512.0).as_uvec3();
            let sides = places.entry(cell.x << 20 | cell.y << 10 | cell.z).or_insert([u32::MAX; 2]);
            let faces_away = sums
                .get(sides[0] as usize)
                .is_some_and(|&(_, sum, _, _): &(Vec3, Vec3, f32, usize)| sum.dot(normal) < 0.0);
            let place = &mut sides[usize::from(faces_away)];
            if *place == u32::MAX {
                *place = sums.len() as u32;
                sums.push((Vec3::ZERO, Vec3::ZERO, 0.0, index));
            }
            let (positions, normals, count, _) = &mut sums[*place as usize];
            (*positions, *normals, *count) = (*positions + position, *normals + normal, *count + 1.0);
        }
        // Neighbours in space become neighbours in memory.
        sums.sort_by_cached_key(|&(sum, _, count, _)| (sum / count / (8.0 * spacing) + 64.0).as_uvec3().to_array());
        Self {
            positions: sums.iter().map(|&(sum, _, count, _)| sum / count).collect(),
            normals: sums
                .iter()
                .filter(|_| !cloud.normals.is_empty())
                .map(|(_, sum, ..)| sum.normalize_or_zero())
                .collect(),
            masses: sums
                .iter()
                .map(|&(_, normal, count, _)| if cloud.normals.is_empty() { count } else { normal.length() })
                .collect(),
            colours: sums.iter().filter_map(|&(.., first)| cloud.mesh.colours.get(first).copied()).collect(),
        }
    }

    pub async fn neighbours(&self, worker: &Worker, index: &PointIndex) -> Vec<Neighbours> {
        let mut neighbours = vec![[(0.0, 0); NEIGHBOURS]; self.positions.len()];
        for (neighbours, positions) in neighbours.chunks_mut(AT_ONCE / 4).zip(self.positions.chunks(AT_ONCE / 4)) {
            pause().await;
            worker.cpu().divide(neighbours, 64, 4000 * positions.len(), |start, neighbours| {
                neighbours
                    .iter_mut()
                    .zip(&positions[start..])
                    .for_each(|(found, &position)| *found = index.nearest(position));
            });
        }
        neighbours
    }

    /// The area that each sample stands for: that of its neighbourhood, shared by mass among those that face its way.
    pub fn areas(&self, neighbours: &[Neighbours]) -> Vec<f32> {
        let area = |((normal, mass), neighbours): ((&Vec3, &f32), &Neighbours)| {
            let radius_squared = neighbours[NEIGHBOURS - 1].0.max(1e-12);
            let (mut sharing, mut all) = (0.0, 0.0);
            for &(squared, other) in neighbours {
                let (facing, mass) = (normal.dot(self.normals[other as usize]).max(0.0), self.masses[other as usize]);
                (sharing, all) = (sharing + (1.0 - squared / radius_squared) * facing * mass, all + mass);
            }
            // In a dense cloud, one point with a wrong normal has no one to share with, and must not get it all.
            std::f32::consts::FRAC_PI_2 * radius_squared * mass / sharing.max(all / NEIGHBOURS as f32).max(1.0)
        };
        self.normals.iter().zip(&self.masses).zip(neighbours).map(area).collect()
    }

    /// The colour of the sample that `nearest` finds, from -1 to 1.
    pub fn colour(&self, nearest: impl FnOnce() -> u32) -> Vec3 {
        let colour = if self.colours.is_empty() { UNPAINTED } else { self.colours[nearest() as usize] };
        Vec3::from(colour.map(f32::from)) / 127.5 - 1.0
    }
}

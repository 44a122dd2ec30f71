//! Which members of a procedural family resemble the art of their class.

use crate::build::{Job, Source};
use crate::{Plan, Split};
use glam::{UVec3, Vec3};
use propsmith::SourceMesh;
use propsmith::geometry::{Scan, TriangleMesh, by_area};
use propsmith::lowpoly::PolygonMesh;
use propsmith_kernels::cpu::{Isa, nearest_neighbours};
use propsmith_kernels::noise::Random;
use rayon::prelude::*;
use std::sync::LazyLock;

/// Each artist's mesh votes for the nearest one in so many members.
const ONE_IN: usize = 100;
const SAMPLES: usize = 384;
const SIDE: u32 = 20;
const LAST: f32 = (SIDE - 1) as f32;
const STRIDES: UVec3 = UVec3::new(1, SIDE, SIDE * SIDE);
static CENTRES: LazyLock<Vec<Vec3>> =
    LazyLock::new(|| (0..SIDE.pow(3)).map(|cell| (cell / STRIDES % SIDE).as_vec3() * 2.0 / LAST - 1.0).collect());

/// A shape with longest side 2 on a coarse grid, where a Chamfer distance is a sum of look-ups.
struct Sketch {
    /// The cell of each sample.
    cells: Vec<usize>,
    /// The squared distance from each cell to the nearest sample.
    gaps: Vec<f32>,
}

impl Sketch {
    fn of(samples: &[Vec3]) -> Self {
        let mut nearest = vec![0; CENTRES.len()];
        nearest_neighbours(Isa::best(), bytemuck::cast_slice(&CENTRES), bytemuck::cast_slice(samples), 1, &mut nearest);
        let cell = |&sample: &Vec3| ((sample + 1.0) * LAST / 2.0).round().as_uvec3().dot(STRIDES) as usize;
        let gap = |(centre, at): (&Vec3, u32)| centre.distance_squared(samples[at as usize]);
        Self { cells: samples.iter().map(cell).collect(), gaps: CENTRES.iter().zip(nearest).map(gap).collect() }
    }

    fn of_art(mesh: &TriangleMesh) -> Option<Self> {
        let samples = Scan::of(mesh).ok()?.visible(SAMPLES, &mut Random::new(0, 0)).ok()?;
        Some(Self::of(&Vec::from_iter(samples.iter().map(|sample| sample.position))))
    }

    /// A family hides little of its surface, and a scan of each member would take longer than all the rest.
    fn of_member(mesh: &PolygonMesh) -> Self {
        let mut surface = mesh.triangulated();
        surface.normalise(2.0);
        Self::of(&Vec::from_iter(by_area(&surface, SAMPLES, &mut Random::new(0, 0)).map(|(_, point)| point)))
    }

    fn reach(&self, other: &Self) -> f32 {
        self.cells.iter().map(|&cell| other.gaps[cell]).sum::<f32>() / self.cells.len() as f32
    }
}

/// For each member, how many of the class's training meshes have it among their nearest.
pub(super) fn votes(plan: &Plan, class: &str, members: &[&PolygonMesh]) -> Vec<u32> {
    let sketch = |job: &Job| match &job.source {
        Source::File(path) => Sketch::of_art(SourceMesh::read(path).ok()?.surface()),
        Source::Family(..) => None,
    };
    let voters = plan.jobs().filter(|job| job.class == class && job.split == Split::Train && !members.is_empty());
    let art: Vec<Sketch> = voters.filter_map(sketch).collect();
    let to_art = |member: Sketch| Vec::from_iter(art.iter().map(|art| art.reach(&member) + member.reach(art)));
    let distances: Vec<Vec<f32>> = members.par_iter().map(|member| to_art(Sketch::of_member(member))).collect();
    let (mut votes, mut order) = (vec![0; members.len()], Vec::from_iter(0..members.len()));
    for to_voter in (0..art.len()).map(|voter| Vec::from_iter(distances.iter().map(|row| row[voter]))) {
        order.sort_by(|&a, &b| to_voter[a].total_cmp(&to_voter[b]));
        order[..members.len().div_ceil(ONE_IN)].iter().for_each(|&member| votes[member] += 1);
    }
    votes
}

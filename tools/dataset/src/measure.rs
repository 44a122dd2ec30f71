//! Compares meshes.

use crate::sampling::by_area;
use glam::{IVec3, Vec3};
use propsmith::geometry::TriangleMesh;
use propsmith_kernels::noise::Random;

const THRESHOLD: f32 = 0.01;
const PROBES: usize = 5000;
/// With far fewer, the gaps between samples would count as errors.
const TARGETS: usize = 200_000;

/// The F-score at distance 0.01, with each mesh centred and scaled to longest side 1. 1 means the same surface.
pub fn f_score(first: &TriangleMesh, second: &TriangleMesh) -> f32 {
    let [first, second] = [(first, 1), (second, 2)].map(|(mesh, stream)| {
        let mut mesh = mesh.clone();
        mesh.normalise(1.0);
        by_area(&mesh, TARGETS, &mut Random::new(0, stream)).map(|(_, point)| point).collect::<Vec<_>>()
    });
    let (precision, recall) = (share_near(&first[..PROBES], &second), share_near(&second[..PROBES], &first));
    2.0 * precision * recall / (precision + recall).max(f32::MIN_POSITIVE)
}

fn share_near(probes: &[Vec3], targets: &[Vec3]) -> f32 {
    let cell = |point: Vec3| ((point + 1.0) / THRESHOLD).as_ivec3();
    let key = |cell: IVec3| cell.x << 16 | cell.y << 8 | cell.z;
    let mut sorted: Vec<(i32, Vec3)> = targets.iter().map(|&point| (key(cell(point)), point)).collect();
    sorted.sort_unstable_by_key(|(key, _)| *key);
    let is_near = |probe: &&Vec3| {
        // Three cells along z are one run of keys.
        (0..9).map(|row| key(cell(**probe) + IVec3::new(row / 3, row % 3, 0) - 1)).any(|first| {
            let run = sorted[sorted.partition_point(|(key, _)| *key < first)..]
                .iter()
                .take_while(|(key, _)| *key < first + 3);
            run.into_iter().any(|(_, target)| target.distance(**probe) <= THRESHOLD)
        })
    };
    probes.iter().filter(is_near).count() as f32 / probes.len() as f32
}

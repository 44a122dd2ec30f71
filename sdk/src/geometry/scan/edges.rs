//! Finds creases and colour borders in the depth images, which also show where overlapping parts meet.
//!
//! Even samples lie too far apart to place a trim or a handle. Chen et al. 2025 ("Dora") sample sharp edges likewise.

use super::Sample;
use super::views::Views;
use crate::geometry::TriangleMesh;
use crate::jobs::pause;
use propsmith_kernels::noise::Random;
use std::collections::HashSet;

/// The cosine of the smallest angle, 25°, that makes a crease.
const CREASE: f32 = 0.906;
/// The smallest difference, summed over the channels, that makes a border.
const BORDER: u32 = 24;
/// Each side of an edge keeps one sample in a cell of this size.
const CELL: f32 = 0.025;
/// A face that turns further from the viewer than this cosine is seen better from elsewhere.
const FACING: f32 = 0.45;
/// Neighbouring pixels that differ more in height lie on either side of a silhouette.
const STEP: f32 = 0.03;

/// Samples on both sides of each edge, in random order.
pub async fn find(mesh: &TriangleMesh, views: &Views, random: &mut Random) -> Vec<Sample> {
    let (mut samples, mut taken) = (Vec::new(), HashSet::new());
    for (towards_viewer, image) in views.images() {
        pause().await;
        let pairs =
            (0..image.size * (image.size - 1)).flat_map(|pixel| [[pixel, pixel + 1], [pixel, pixel + image.size]]);
        for pixels in pairs.filter(|&[a, b]| image.faces[a] != image.faces[b]) {
            // An empty pixel's height is infinite.
            if (image.heights[pixels[0]] - image.heights[pixels[1]]).abs() >= STEP {
                continue;
            }
            let faces = pixels.map(|pixel| image.faces[pixel] as usize);
            let normals = faces.map(|face| mesh.area_normal(face).normalize_or_zero());
            let normals = normals.map(|normal| normal * normal.dot(towards_viewer).signum());
            let [first, second] = faces.map(|face| mesh.colours.get(face).copied().unwrap_or_default());
            let contrast: u32 = first.iter().zip(second).map(|(a, b)| u32::from(a.abs_diff(b))).sum();
            if normals[0].dot(normals[1]) > CREASE && contrast < BORDER {
                continue;
            }
            for side in (0..2).filter(|&side| normals[side].dot(towards_viewer) > FACING) {
                let (position, normal) = (image.unproject(pixels[side]), normals[side]);
                let cell = (position / CELL).floor().as_ivec3();
                if taken.insert((cell, (normal * 2.0).round().as_ivec3(), [first, second][side].map(|c| c / 16))) {
                    samples.push(Sample { position, normal, face: faces[side] });
                }
            }
        }
    }
    random.shuffle(&mut samples);
    samples
}

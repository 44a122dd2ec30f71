//! Evens out what neighbouring patches disagree on: ripples in the surface, and waves in the borders between colours.

use super::strips::Strides;
use super::{PASS, Tangent};
use crate::jobs::pause;
use glam::Vec3;
use propsmith_kernels::cpu::Cpu;

/// Quads stop counting for each other when the cosine between them falls this far short of 1, at 32°.
const CREASE: f32 = 0.15;
/// A border is straight where colour varies along it by less than this share of its variance across it.
const STRAIGHT: f32 = 0.55;

/// A bilateral filter on the tangent planes, which keeps creases. Long strides go first and short ones hide their
/// pattern (the à-trous scheme of Dammertz et al. 2010). Quads that are `fixed` stay as they are.
pub(super) async fn smooth_surface(
    cpu: Cpu,
    tangents: &mut Vec<Tangent>,
    strides: &Strides,
    fixed: &[bool],
    spacing: f32,
) {
    for leads in strides.iter().rev() {
        pause().await;
        let filter = |quad: usize| {
            let Tangent { point, normal } = tangents[quad];
            if fixed[quad] {
                return Tangent { point, normal };
            }
            let (mut normals, mut rise, mut total) = (normal, 0.0, 1.0);
            for other in leads[4 * quad..][..4].iter().filter_map(|&side| tangents.get(side as usize / 4)) {
                // Measured along the mean normal, two points of one sphere are level, so round parts do not shrink.
                let step = (other.point - point).dot(normal + other.normal) / 2.0;
                let likeness = (1.0 - (1.0 - normal.dot(other.normal)) / CREASE).max(0.0);
                let weight = likeness * (1.0 - step.abs() / spacing).max(0.0);
                (normals, rise, total) = (normals + other.normal * weight, rise + step * weight, total + weight);
            }
            Tangent { point: point + normal * (rise / total), normal: normals.normalize_or_zero() }
        };
        *tangents = cpu.map(tangents.len(), PASS, filter);
    }
}

/// Where colour varies much less along one strip than across it, it is averaged along that strip. That straightens
/// hoops, trims and window sills, and leaves round borders round.
pub(super) fn straighten_colours(cpu: Cpu, colours: &[Vec3], strides: &Strides) -> Vec<Vec3> {
    // The sum of the colours, and of their squares, over the eight quads from each side onwards.
    let mut sums: Vec<(Vec3, f32)> =
        colours.iter().flat_map(|&colour| [(colour, colour.length_squared()); 4]).collect();
    for leads in strides {
        sums = cpu.map(sums.len(), PASS / 8, |side| {
            let (near, far) = (sums[side], sums.get(leads[side] as usize).unwrap_or(&sums[side]));
            (near.0 + far.0, near.1 + far.1)
        });
    }
    cpu.map(colours.len(), PASS / 4, |quad| {
        let sides = &sums[4 * quad..][..4];
        let [first, second] = [0, 1].map(|side| {
            let mean = (sides[side].0 + sides[side + 2].0) / 16.0;
            (mean, (sides[side].1 + sides[side + 2].1) / 16.0 - mean.length_squared())
        });
        let (along, across) = if first.1 < second.1 { (first, second) } else { (second, first) };
        if along.1 < STRAIGHT * across.1 { along.0 } else { colours[quad] }
    })
}

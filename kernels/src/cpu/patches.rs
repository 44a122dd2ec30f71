//! A surface made of patches. Each is the smooth union of two smooth convex solids of six planes around its anchor.
//!
//! A point blends the patches of its five nearest anchors, with weights that reach zero at the sixth, so the field is
//! continuous at any density. One point is a lane; patches add up in ascending order, and one that is skipped would
//! have added exactly zero, so a result does not depend on its neighbours in the call.

use super::Isa;
use super::isa::dispatch;
use super::knn::{squared_distance, transpose};
use super::math::{exp_negative, ln_small, logistic};
use crate::op::{PATCH_CHANNELS, Sides};
use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

pub const MAX_PATCHES: usize = 512;
pub const BLENDED_PATCHES: usize = 5;
/// Patches measure in units this many times smaller than their anchors.
const ZOOM: f32 = 8.0;
/// Smaller components of a normal count as zero.
const DEAD_ZONE: f32 = 0.05;
/// The two sides blend within this distance of x = 0.
const SEAM: f32 = 0.04;
/// Consecutive points that share one search for nearby patches.
pub(super) const GROUP: usize = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Patch {
    /// By axis, then solid, then plane.
    normals: [[[f32; 6]; 2]; 3],
    offsets: [[f32; 6]; 2],
    sharpness: [f32; 2],
    union_sharpness: f32,
    border: [f32; 4],
    colours: [[f32; 3]; 2],
    anchor: [f32; 3],
}

pub fn prepare(anchors: &[[f32; 3]], raw: &[f32], output: &mut [f32]) {
    let patches: &mut [Patch] = bytemuck::cast_slice_mut(output);
    for ((patch, raw), anchor) in patches.iter_mut().zip(raw.chunks_exact(PATCH_CHANNELS)).zip(anchors) {
        bytemuck::cast_mut::<_, [f32; 64]>(patch)[..PATCH_CHANNELS].copy_from_slice(raw);
        for component in patch.normals.as_flattened_mut().as_flattened_mut() {
            *component -= component.clamp(-DEAD_ZONE, DEAD_ZONE);
        }
        for sharpness in patch.sharpness.iter_mut().chain([&mut patch.union_sharpness]) {
            *sharpness = libm::expf(sharpness.clamp(-1.0, 5.0));
        }
        patch.anchor = *anchor;
    }
}

/// The surface as seen from one point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SurfaceSample {
    /// Signed distance, negative inside.
    pub distance: f32,
    /// Squared distance to the nearest anchor.
    pub anchor_gap: f32,
    /// The blend of the planes' normals, of about unit length.
    pub normal: [f32; 3],
    /// The blend of the patches' colours.
    pub colour: [f32; 3],
}

/// Prepared patches, ready to evaluate.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    isa: Isa,
    sides: Sides<&'a [Patch]>,
}

impl<'a> Surface<'a> {
    /// Takes the values of [`crate::Builder::prepare_patches`].
    pub fn new(isa: Isa, prepared: Sides<&'a [f32]>) -> Self {
        Self {
            isa,
            sides: Sides { right: bytemuck::cast_slice(prepared.right), left: bytemuck::cast_slice(prepared.left) },
        }
    }

    /// Evaluates the surface at each point. It is fastest when consecutive points are close together.
    pub fn sample(&self, points: &[[f32; 3]], samples: &mut [SurfaceSample]) {
        self.sample_with::<true>(points, samples);
    }

    /// Without `DETAIL`, normals and colours are left at zero.
    pub(super) fn sample_with<const DETAIL: bool>(&self, points: &[[f32; 3]], samples: &mut [SurfaceSample]) {
        for (points, samples) in points.chunks(GROUP).zip(samples.chunks_mut(GROUP)) {
            samples.fill(SurfaceSample::default());
            for (patches, mirror) in [(self.sides.right, 1.0), (self.sides.left, -1.0)] {
                if points.iter().any(|point| point[0] * mirror > -SEAM) {
                    dispatch!(self.isa.level, simd => add_side::<_, DETAIL>(simd, patches, mirror, points, samples));
                }
            }
        }
    }

    pub(super) fn project(&self, points: &[[f32; 3]], output: &mut [[f32; 6]]) {
        let mut samples = [SurfaceSample::default(); GROUP];
        for (points, output) in points.chunks(GROUP).zip(output.chunks_mut(GROUP)) {
            self.sample(points, &mut samples[..points.len()]);
            for ((point, sample), output) in points.iter().zip(&samples).zip(output) {
                let [x, y, z] = sample.normal;
                let length = (x * x + y * y + z * z).sqrt().max(1e-6);
                for axis in 0..3 {
                    output[3 + axis] = sample.normal[axis] / length;
                    output[axis] = point[axis] - sample.distance * output[3 + axis];
                }
            }
        }
    }
}

/// Lists the patches that can have weight at any of the points, in ascending order.
#[inline(always)]
fn nearby<'a>(patches: &[Patch], mirror: f32, points: &[[f32; 3]], list: &'a mut [u16; MAX_PATCHES]) -> &'a [u16] {
    let (mut low, mut high) = (points[0], points[0]);
    for point in points {
        for axis in 0..3 {
            low[axis] = if point[axis] < low[axis] { point[axis] } else { low[axis] };
            high[axis] = if point[axis] > high[axis] { point[axis] } else { high[axis] };
        }
    }
    let centre = [(low[0] + high[0]) * 0.5 * mirror, (low[1] + high[1]) * 0.5, (low[2] + high[2]) * 0.5];
    let squared = |a: [f32; 3], b: [f32; 3]| (0..3).map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis])).sum::<f32>();
    let mut gaps = [0.0; MAX_PATCHES];
    let mut nearest = [f32::INFINITY; BLENDED_PATCHES + 1];
    for (gap, patch) in gaps.iter_mut().zip(patches) {
        *gap = squared(patch.anchor, centre);
        if *gap < nearest[BLENDED_PATCHES] {
            let mut carried = *gap;
            for kept in &mut nearest {
                (*kept, carried) = if carried < *kept { (carried, *kept) } else { (*kept, carried) };
            }
        }
    }
    let reach = 1.002 * (nearest[BLENDED_PATCHES].sqrt() + squared(low, high).sqrt());
    let mut count = 0;
    for (index, &gap) in gaps[..patches.len()].iter().enumerate() {
        list[count % MAX_PATCHES] = index as u16;
        count += usize::from(gap <= reach * reach);
    }
    &list[..count]
}

#[inline(always)]
fn add_side<S: Simd, const DETAIL: bool>(
    simd: S,
    patches: &[Patch],
    mirror: f32,
    points: &[[f32; 3]],
    samples: &mut [SurfaceSample],
) {
    let mut list = [0; MAX_PATCHES];
    let candidates = nearby(patches, mirror, points, &mut list);
    let zero = S::f32s::splat(simd, 0.0);
    for (points, samples) in points.chunks(S::f32s::LEN).zip(samples.chunks_mut(S::f32s::LEN)) {
        let mut lanes = transpose(simd, points);
        lanes[0] *= mirror;
        let side_share = lanes[0].mul_add_precise(0.5 / SEAM, 0.5).max(0.0).min(1.0);
        if !side_share.simd_gt(0.0).any_true() {
            continue;
        }
        let mut nearest = [S::f32s::splat(simd, f32::INFINITY); BLENDED_PATCHES + 1];
        for &index in candidates {
            let mut carried = squared_distance::<S>(lanes, patches[usize::from(index)].anchor);
            for kept in &mut nearest {
                (*kept, carried) = (kept.min(carried), kept.max(carried));
            }
        }
        let limit = nearest[BLENDED_PATCHES].mul_add_precise(1.001, 1e-9);
        let (mut total, mut sums) = (zero, [zero; 7]);
        for &index in candidates {
            let patch = &patches[usize::from(index)];
            let margin = limit - squared_distance::<S>(lanes, patch.anchor);
            let inside = margin.simd_gt(0.0);
            if inside.any_true() {
                let weight = inside.select(margin * margin, zero);
                total += weight;
                let values = evaluate::<S, DETAIL>(simd, patch, lanes);
                for channel in 0..if DETAIL { 7 } else { 1 } {
                    sums[channel] = weight.mul_add_precise(values[channel], sums[channel]);
                }
            }
        }
        let (scale, gap) = (side_share / total, side_share * nearest[0]);
        for sum in &mut sums {
            *sum *= scale;
        }
        for (lane, sample) in samples.iter_mut().enumerate() {
            sample.distance += sums[0].as_slice()[lane];
            sample.anchor_gap += gap.as_slice()[lane];
            for axis in 0..if DETAIL { 3 } else { 0 } {
                sample.normal[axis] += sums[1 + axis].as_slice()[lane] * if axis == 0 { mirror } else { 1.0 };
                sample.colour[axis] += sums[4 + axis].as_slice()[lane];
            }
        }
    }
}

/// One patch's distance, normal and colour.
#[inline(always)]
fn evaluate<S: Simd, const DETAIL: bool>(simd: S, patch: &Patch, lanes: [S::f32s; 3]) -> [S::f32s; 7] {
    let zero = S::f32s::splat(simd, 0.0);
    let mut local = lanes;
    for (coordinate, anchor) in local.iter_mut().zip(patch.anchor) {
        *coordinate = (*coordinate - anchor) * ZOOM;
    }
    let (mut solids, mut normals) = ([zero; 2], [[zero; 3]; 2]);
    for solid in 0..2 {
        let (mut heights, mut peak) = ([zero; 6], S::f32s::splat(simd, f32::NEG_INFINITY));
        for (plane, height) in heights.iter_mut().enumerate() {
            *height = S::f32s::splat(simd, patch.offsets[solid][plane]);
            for (coordinate, components) in local.iter().zip(&patch.normals) {
                *height = coordinate.mul_add_precise(components[solid][plane], *height);
            }
            peak = peak.max(*height);
        }
        let mut total = zero;
        for (plane, &height) in heights.iter().enumerate() {
            let power = exp_negative(simd, (height - peak) * patch.sharpness[solid]);
            total += power;
            if DETAIL {
                for (sum, components) in normals[solid].iter_mut().zip(&patch.normals) {
                    *sum = power.mul_add_precise(components[solid][plane], *sum);
                }
            }
        }
        solids[solid] = ln_small(simd, total).mul_add_precise(1.0 / patch.sharpness[solid], peak);
        for component in &mut normals[solid] {
            *component /= total;
        }
    }
    let total = exp_negative(simd, (solids[0] - solids[1]).abs() * -patch.union_sharpness) + 1.0;
    let union = ln_small(simd, total).mul_add_precise(-1.0 / patch.union_sharpness, solids[0].min(solids[1]));
    let mut values = [union * (1.0 / ZOOM); 7];
    if DETAIL {
        let mut side = S::f32s::splat(simd, patch.border[3]);
        for (coordinate, component) in local.iter().zip(patch.border) {
            side = coordinate.mul_add_precise(component, side);
        }
        let second_solid = logistic(simd, (solids[0] - solids[1]) * patch.union_sharpness);
        let second_colour = logistic(simd, side * 4.0);
        let [behind, before] = patch.colours;
        for axis in 0..3 {
            values[1 + axis] = second_solid.mul_add_precise(normals[1][axis] - normals[0][axis], normals[0][axis]);
            values[4 + axis] = second_colour.mul_add_precise(before[axis] - behind[axis], behind[axis]);
        }
    }
    values
}

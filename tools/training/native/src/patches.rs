//! The blend of `patches.py` and its gradient, each in one pass. A vector holds queries of one patch.

use crate::arrays::{examples, outputs};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use propsmith_kernels::cpu::{exp_negative, ln_small, logistic};
use rayon::prelude::*;

const BLENDED: usize = 5;
const ZOOM: f32 = 8.0;

// Where things start in a row of the table that `patches.py` prepares. Normals come first, by axis and then plane.
const PLANES: usize = 12;
const OFFSETS: usize = 36;
const SHARPNESS: usize = 48;
const UNION_SHARPNESS: usize = 50;
const BORDER: usize = 51;
const COLOURS: usize = 55;
const ANCHOR: usize = 61;

type Patch = [f32; 64];
/// Distance, normal and colour, or their gradients.
type Values<T = f32> = [T; 7];

/// Writes the field at each query of `batch` shapes.
///
/// # Safety
/// Each array holds `batch` times its count, and `nearest` lists patches of the query's own shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patches_blend(
    batch: usize,
    patches: *const Patch,
    patch_count: usize,
    queries: *const [f32; 3],
    nearest: *const [u32; BLENDED + 1],
    query_count: usize,
    field: *mut Values,
) {
    // SAFETY: the caller's promise.
    let shapes = unsafe {
        (
            examples(patches, batch, patch_count),
            examples(queries, batch, query_count),
            examples(nearest, batch, query_count),
            outputs(field, batch, query_count),
        )
    };
    shapes.into_par_iter().for_each(|(patches, queries, nearest, field)| {
        field.fill([0.0; 7]);
        for (patch, readers) in patches.iter().zip(readers(patches, queries, nearest)) {
            dispatch!(Level::new(), simd => blend(simd, patch, &readers, field));
        }
    });
}

/// Writes the gradient of each patch, from that of the field.
///
/// # Safety
/// As for [`patches_blend`].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn patches_gradient(
    batch: usize,
    patches: *const Patch,
    patch_count: usize,
    queries: *const [f32; 3],
    nearest: *const [u32; BLENDED + 1],
    query_count: usize,
    upstream: *const Values,
    gradients: *mut Patch,
) {
    // SAFETY: the caller's promise.
    let shapes = unsafe {
        (
            examples(patches, batch, patch_count),
            examples(queries, batch, query_count),
            examples(nearest, batch, query_count),
            examples(upstream, batch, query_count),
            outputs(gradients, batch, patch_count),
        )
    };
    shapes.into_par_iter().for_each(|(patches, queries, nearest, upstream, gradients)| {
        for ((patch, readers), found) in patches.iter().zip(readers(patches, queries, nearest)).zip(gradients) {
            *found = dispatch!(Level::new(), simd => gradient(simd, patch, &readers, upstream));
        }
    });
}

/// A query that a patch has a say in.
#[derive(Clone, Copy)]
struct Reader {
    query: u32,
    weight: f32,
    /// In the patch's own frame.
    position: [f32; 3],
}

/// The readers of each patch.
fn readers(patches: &[Patch], queries: &[[f32; 3]], nearest: &[[u32; BLENDED + 1]]) -> Vec<Vec<Reader>> {
    let room = 2 * BLENDED * queries.len() / patches.len();
    let mut readers: Vec<Vec<Reader>> = patches.iter().map(|_| Vec::with_capacity(room)).collect();
    for (query, (point, nearest)) in (0..).zip(queries.iter().zip(nearest)) {
        let offsets = nearest.map(|at| [0, 1, 2].map(|axis| point[axis] - patches[at as usize][ANCHOR + axis]));
        let squared = offsets.map(|[x, y, z]| x * x + y * y + z * z);
        let weights: [f32; BLENDED] =
            std::array::from_fn(|at| (1.001 * squared[BLENDED] - squared[at]).powi(2) + 1e-20);
        let scale = weights.iter().sum::<f32>().recip();
        for ((&patch, weight), offset) in nearest.iter().zip(weights).zip(offsets) {
            readers[patch as usize].push(Reader { query, weight: weight * scale, position: offset.map(|x| x * ZOOM) });
        }
    }
    readers
}

/// One patch at a vector of readers, with all that its gradient needs.
struct Evaluation<S: Simd> {
    position: [S::f32s; 3],
    heights: [S::f32s; PLANES],
    /// Of each plane in its solid.
    plane_shares: [S::f32s; PLANES],
    solids: [S::f32s; 2],
    solid_shares: [S::f32s; 2],
    solid_normals: [[S::f32s; 3]; 2],
    union: S::f32s,
    second_colour: S::f32s,
}

impl<S: Simd> Evaluation<S> {
    #[inline(always)]
    fn new(simd: S, patch: &Patch, readers: &[Reader]) -> Self {
        let zero = S::f32s::splat(simd, 0.0);
        let mut position = [zero; 3];
        for (lane, reader) in readers.iter().enumerate() {
            for (lanes, coordinate) in position.iter_mut().zip(reader.position) {
                lanes.as_mut_slice()[lane] = coordinate;
            }
        }
        let (mut heights, mut plane_shares) = ([zero; PLANES], [zero; PLANES]);
        let (mut solids, mut solid_normals) = ([zero; 2], [[zero; 3]; 2]);
        for solid in 0..2 {
            let (planes, sharpness) = (6 * solid..6 * solid + 6, patch[SHARPNESS + solid]);
            let (mut peak, mut total) = (zero - f32::INFINITY, zero);
            for plane in planes.clone() {
                heights[plane] = dot::<S>(position, normal(patch, plane)) + patch[OFFSETS + plane];
                peak = peak.max(heights[plane]);
            }
            for plane in planes.clone() {
                plane_shares[plane] = exp_negative(simd, (heights[plane] - peak) * sharpness);
                total += plane_shares[plane];
            }
            solids[solid] = peak + ln_small(simd, total) * sharpness.recip();
            let scale = (zero + 1.0) / total;
            for plane in planes {
                plane_shares[plane] *= scale;
                for (sum, component) in solid_normals[solid].iter_mut().zip(normal(patch, plane)) {
                    *sum += plane_shares[plane] * component;
                }
            }
        }
        let lead = (solids[0] - solids[1]) * patch[UNION_SHARPNESS];
        let rounding = ln_small(simd, exp_negative(simd, -lead.abs()) + 1.0) * patch[UNION_SHARPNESS].recip();
        let second_solid = logistic(simd, lead);
        let side = dot::<S>(position, triple(patch, BORDER)) + patch[BORDER + 3];
        Self {
            position,
            heights,
            plane_shares,
            solids,
            solid_shares: [-second_solid + 1.0, second_solid],
            solid_normals,
            union: solids[0].min(solids[1]) - rounding,
            second_colour: logistic(simd, side * 4.0),
        }
    }

    #[inline(always)]
    fn values(&self, patch: &Patch) -> Values<S::f32s> {
        let mut values = [self.union * ZOOM.recip(); 7];
        let (normals, shares) = (self.solid_normals, self.solid_shares);
        for (axis, step) in colour_step(patch).into_iter().enumerate() {
            values[1 + axis] = normals[0][axis] * shares[0] + normals[1][axis] * shares[1];
            values[4 + axis] = self.second_colour * step + patch[COLOURS + axis];
        }
        values
    }

    /// Adds each lane's gradient of the patch to `sums`. Names that start with `by` are derivatives of the loss.
    #[inline(always)]
    fn add_gradient(&self, patch: &Patch, upstream: Values<S::f32s>, sums: &mut [S::f32s; 64]) {
        let [by_distance, x, y, z, red, green, blue] = upstream;
        let (by_union, by_normal, by_colour) = (by_distance * ZOOM.recip(), [x, y, z], [red, green, blue]);
        let [first, second] = self.solid_normals;
        let by_solid_share =
            [x * first[0] + y * first[1] + z * first[2], x * second[0] + y * second[1] + z * second[2]];
        let (shares, solids, union_sharpness) = (self.solid_shares, self.solids, patch[UNION_SHARPNESS]);
        let by_lead = shares[0] * shares[1] * (by_solid_share[1] - by_solid_share[0]);
        let rounding = shares[0] * solids[0] + shares[1] * solids[1] - self.union;
        sums[UNION_SHARPNESS] += by_union * rounding * union_sharpness.recip() + by_lead * (solids[0] - solids[1]);

        for (solid, sign) in [(0, 1.0), (1, -1.0)] {
            let by_solid = by_union * shares[solid] + by_lead * (sign * union_sharpness);
            let sharpness = patch[SHARPNESS + solid];
            for plane in 6 * solid..6 * solid + 6 {
                let share = shares[solid] * self.plane_shares[plane];
                let by_logit = share * (dot::<S>(by_normal, normal(patch, plane)) - by_solid_share[solid]);
                let by_height = by_solid * self.plane_shares[plane] + by_logit * sharpness;
                sums[SHARPNESS + solid] += by_height * (self.heights[plane] - solids[solid]) * sharpness.recip();
                sums[OFFSETS + plane] += by_height;
                for axis in 0..3 {
                    sums[PLANES * axis + plane] += by_height * self.position[axis] + share * by_normal[axis];
                }
            }
        }

        let second = self.second_colour;
        let by_side = dot::<S>(by_colour, colour_step(patch)) * second * (-second + 1.0) * 4.0;
        sums[BORDER + 3] += by_side;
        for axis in 0..3 {
            sums[BORDER + axis] += by_side * self.position[axis];
            sums[COLOURS + axis] += by_colour[axis] * (-second + 1.0);
            sums[COLOURS + 3 + axis] += by_colour[axis] * second;
        }
    }
}

#[inline(always)]
fn blend<S: Simd>(simd: S, patch: &Patch, readers: &[Reader], field: &mut [Values]) {
    for readers in readers.chunks(S::f32s::LEN) {
        let values = Evaluation::new(simd, patch, readers).values(patch);
        for (lane, reader) in readers.iter().enumerate() {
            for (sum, lanes) in field[reader.query as usize].iter_mut().zip(&values) {
                *sum += reader.weight * lanes.as_slice()[lane];
            }
        }
    }
}

#[inline(always)]
fn gradient<S: Simd>(simd: S, patch: &Patch, readers: &[Reader], upstream: &[Values]) -> Patch {
    let zero = S::f32s::splat(simd, 0.0);
    let mut sums = [zero; 64];
    for readers in readers.chunks(S::f32s::LEN) {
        let mut weighted = [zero; 7];
        for (lane, reader) in readers.iter().enumerate() {
            for (lanes, value) in weighted.iter_mut().zip(upstream[reader.query as usize]) {
                lanes.as_mut_slice()[lane] = reader.weight * value;
            }
        }
        Evaluation::new(simd, patch, readers).add_gradient(patch, weighted, &mut sums);
    }
    let mut gradient = [0.0; 64];
    for (total, lanes) in gradient.iter_mut().zip(&sums[..ANCHOR]) {
        *total = lanes.reduce_sum();
    }
    // Moving the anchor is the same as moving every plane along its normal.
    for axis in 0..3 {
        let planes: f32 = (0..PLANES).map(|plane| gradient[OFFSETS + plane] * normal(patch, plane)[axis]).sum();
        gradient[ANCHOR + axis] = -ZOOM * (planes + gradient[BORDER + 3] * patch[BORDER + axis]);
    }
    gradient
}

#[inline(always)]
fn dot<S: Simd>(lanes: [S::f32s; 3], [x, y, z]: [f32; 3]) -> S::f32s {
    lanes[0].mul_add(x, lanes[1].mul_add(y, lanes[2] * z))
}

#[inline(always)]
fn normal(patch: &Patch, plane: usize) -> [f32; 3] {
    [patch[plane], patch[PLANES + plane], patch[2 * PLANES + plane]]
}

#[inline(always)]
fn triple(patch: &Patch, start: usize) -> [f32; 3] {
    [patch[start], patch[start + 1], patch[start + 2]]
}

/// From the first colour to the second.
#[inline(always)]
fn colour_step(patch: &Patch) -> [f32; 3] {
    [0, 1, 2].map(|channel| patch[COLOURS + 3 + channel] - patch[COLOURS + channel])
}

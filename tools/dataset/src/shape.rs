//! One training shape: samples of its visible surface, and probes of the signed distance around it.

use crate::import::UNPAINTED;
use crate::sampling::{by_area, cumulative, stratified};
use crate::visible::Views;
use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use half::f16;
use half::slice::HalfFloatSliceExt;
use propsmith::geometry::{TriangleMesh, closest_point};
use propsmith_kernels::cpu::{Isa, nearest_neighbours};
use propsmith_kernels::noise::Random;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use std::collections::HashMap;
use std::path::Path;

const VISIBLE_SAMPLES: usize = 10_000;
const SURFACE_POINTS: usize = 4096;
const PROBES: usize = 6144;
/// Thinner parts are grown to this, on a shape of size 2, so that they survive on the meshing grid.
const MIN_THICKNESS: f32 = 0.044;

/// A point on the surface. Colours are sRGB, mapped to -1..1.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct SurfacePoint {
    pub position: Vec3,
    pub normal: Vec3,
    pub colour: Vec3,
}

/// A point in space, with the direction and colour of the nearest surface.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Probe {
    /// The probe's own position, with the gradient of the distance as its normal.
    pub point: SurfacePoint,
    /// Distance to the surface, negative inside.
    pub distance: f32,
}

/// A shape centred on the origin with longest side 2, held at half precision.
pub struct Shape {
    surface: Vec<[f16; 9]>,
    probes: Vec<[f16; 10]>,
}

struct Sample {
    position: Vec3,
    normal: Vec3,
    face: usize,
}

impl Shape {
    /// Samples the visible surface of a mesh of any size and position.
    pub fn sample(mesh: TriangleMesh, seed: u64) -> Result<Self> {
        // An unused vertex far away would shrink the mesh in every view.
        let mut mesh = mesh.welded();
        mesh.normalise(2.0);
        ensure!((0..mesh.triangles.len()).any(|face| mesh.area_normal(face).length() > 0.0), "the mesh has no area");
        let mut random = Random::new(seed, 0);
        let views = Views::close_and_render(&mut mesh);
        let samples = visible_samples(&mesh, &views, &mut random)?;
        let growth = growth_of_thin_faces(&mesh, &views, &samples);
        let colour = |face: usize| {
            Vec3::from(mesh.colours.get(face).unwrap_or(&UNPAINTED).map(|channel| f32::from(channel) / 127.5 - 1.0))
        };
        let favour_thin_parts = cumulative(sparseness(&samples));
        let surface: Vec<SurfacePoint> = stratified(&favour_thin_parts, SURFACE_POINTS, &mut random)
            .into_iter()
            .map(|index| {
                let Sample { position, normal, face } = samples[index];
                SurfacePoint { position: position + normal * growth[face], normal, colour: colour(face) }
            })
            .collect();

        let positions: Vec<Vec3> = (0..PROBES)
            .map(|index| {
                let spread = [0.012, 0.012, 0.012, 0.03, 0.03, 0.03, 0.07, 0.16][index % 8];
                let offset = Vec3::new(random.gaussian(), random.gaussian(), random.gaussian());
                surface[index % SURFACE_POINTS].position + offset * spread
            })
            .collect();
        let sources: Vec<[f32; 3]> = samples.iter().map(|sample| sample.position.into()).collect();
        let mut nearest = vec![0; PROBES];
        nearest_neighbours(Isa::best(), bytemuck::cast_slice(&positions), &sources, 1, &mut nearest);
        let probes = positions.iter().zip(nearest).map(|(&position, nearest)| {
            let Sample { normal, face, position: sampled } = samples[nearest as usize];
            // Far from its sample, a face may be hidden.
            let away =
                position - sampled - (closest_point(mesh.corners(face), position) - sampled).clamp_length_max(0.05);
            // Close to a surface the depth images are too coarse, and the sample's normal decides.
            let outside = (away.length() < 0.03 && away.dot(normal) > 0.0) || views.sees(position);
            let sign = if outside { 1.0 } else { -1.0 };
            let point = SurfacePoint { position, normal: (away * sign).normalize_or(normal), colour: colour(face) };
            Probe { point, distance: sign * away.length() - growth[face] }
        });
        Ok(Self { probes: probes.map(narrow).collect(), surface: surface.into_iter().map(narrow).collect() })
    }

    /// The surface samples, in random order. Thin parts have more than their share of the area.
    pub fn surface(&self) -> impl ExactSizeIterator<Item = SurfacePoint> {
        self.surface.iter().map(widen)
    }

    /// One probe, drawn at random.
    pub fn random_probe(&self, random: &mut Random) -> Probe {
        widen(&self.probes[random.below(self.probes.len())])
    }

    /// The share of the surface that has a counterpart across the plane x = 0.
    pub fn symmetry(&self) -> f32 {
        let points: Vec<Vec3> = self.surface().map(|point| point.position).collect();
        let mirrored: Vec<Vec3> = points[..512].iter().map(|point| point.with_x(-point.x)).collect();
        let mut nearest = vec![0; mirrored.len()];
        nearest_neighbours(
            Isa::best(),
            bytemuck::cast_slice(&mirrored),
            bytemuck::cast_slice(&points),
            1,
            &mut nearest,
        );
        let matched = mirrored.iter().zip(nearest).filter(|(point, at)| point.distance(points[*at as usize]) < 0.085);
        matched.count() as f32 / mirrored.len() as f32
    }

    /// Writes the shape as a safetensors file.
    pub fn save(&self, path: &Path) -> Result<()> {
        let surface = TensorView::new(Dtype::F16, vec![self.surface.len(), 9], bytemuck::cast_slice(&self.surface))?;
        let probes = TensorView::new(Dtype::F16, vec![self.probes.len(), 10], bytemuck::cast_slice(&self.probes))?;
        let bytes = safetensors::serialize([("surface", surface), ("probes", probes)], None)?;
        std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Reads what [`Shape::save`] wrote.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path)?;
        let tensors = SafeTensors::deserialize(&bytes)?;
        let surface = bytemuck::pod_collect_to_vec(tensors.tensor("surface")?.data());
        let probes = bytemuck::pod_collect_to_vec(tensors.tensor("probes")?.data());
        ensure!(surface.len() == SURFACE_POINTS && probes.len() == PROBES, "it has the wrong number of points");
        Ok(Self { surface, probes })
    }
}

fn narrow<T: Pod, const N: usize>(value: T) -> [f16; N] {
    let mut halves = [f16::ZERO; N];
    halves.convert_from_f32_slice(bytemuck::cast_slice(&[value]));
    halves
}

fn widen<T: Pod, const N: usize>(halves: &[f16; N]) -> T {
    let mut value = [T::zeroed()];
    halves.convert_to_f32_slice(bytemuck::cast_slice_mut(&mut value));
    value[0]
}

/// Samples by area. A face seen from both sides, such as a leaf, gives a sample for each.
fn visible_samples(mesh: &TriangleMesh, views: &Views, random: &mut Random) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for (face, position) in by_area(mesh, VISIBLE_SAMPLES * 6, random) {
        let normal = mesh.area_normal(face).normalize_or(Vec3::Y);
        let sides = [normal, -normal].into_iter().filter(|&side| views.sees_side(position, side));
        samples.extend(sides.map(|normal| Sample { position, normal, face }));
        if samples.len() >= VISIBLE_SAMPLES {
            break;
        }
    }
    ensure!(samples.len() >= VISIBLE_SAMPLES / 4, "almost none of the mesh's surface is visible");
    Ok(samples)
}

/// How far each face moves outwards. One value a face keeps panels flat.
fn growth_of_thin_faces(mesh: &TriangleMesh, views: &Views, samples: &[Sample]) -> Vec<f32> {
    // How far past a surface a point must be for the depth images to see it.
    const SLACK: f32 = 0.006;
    let mut totals = vec![(0.0, 0.0_f32); mesh.triangles.len()];
    for sample in samples {
        let emerges = |thickness: f32| views.sees(sample.position - sample.normal * (thickness + SLACK));
        let (sum, count) = &mut totals[sample.face];
        *count += 1.0;
        if emerges(MIN_THICKNESS - SLACK) {
            let thickness = (0..8).map(|step| step as f32 * 0.005).find(|&thickness| emerges(thickness));
            *sum += (MIN_THICKNESS - thickness.unwrap_or(MIN_THICKNESS)) / 2.0;
        }
    }
    totals.into_iter().map(|(sum, count)| sum / count.max(1.0)).collect()
}

/// A weight for each sample that is larger where little surface is near.
fn sparseness(samples: &[Sample]) -> Vec<f32> {
    let cell = |sample: &Sample| (sample.position / 0.06).floor().as_ivec3();
    let mut counts = HashMap::new();
    for sample in samples {
        *counts.entry(cell(sample)).or_insert(0.0_f32) += 1.0;
    }
    let around = |centre: glam::IVec3| -> f32 {
        (0..27).filter_map(|i| counts.get(&(centre + glam::ivec3(i % 3, i / 3 % 3, i / 9) - 1))).sum()
    };
    let weights: HashMap<_, _> = counts.keys().map(|&centre| (centre, around(centre).powf(-0.75))).collect();
    samples.iter().map(|sample| weights[&cell(sample)]).collect()
}

//! One training shape: samples of its visible surface, and probes of the signed distance around it.

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use half::f16;
use half::slice::HalfFloatSliceExt;
use propsmith::geometry::{Cloud, Sample, Scan, SurfacePoint, Survey, TriangleMesh, closest_point};
use propsmith_kernels::cpu::{Isa, nearest_neighbours};
use propsmith_kernels::noise::Random;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use std::path::Path;

const PROBES: usize = 8192;
/// How far probes lie from the surface points, and from the edge points, in turn.
const SURFACE_SPREADS: [f32; 5] = [0.012, 0.012, 0.03, 0.07, 0.16];
const EDGE_SPREADS: [f32; 3] = [0.012, 0.02, 0.035];
/// The nearest samples whose faces are searched for the nearest point.
const CANDIDATES: usize = 6;
/// The most edge samples that take part in that search.
const EDGE_SOURCES: usize = 6000;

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
    /// The surface points, then the edge points.
    points: Vec<[f16; 9]>,
    probes: Vec<[f16; 10]>,
}

impl Shape {
    /// Samples the visible surface of a mesh of any size and position.
    pub fn sample(mesh: &TriangleMesh, seed: u64) -> Result<Self> {
        let (scan, random) = (Scan::of(mesh)?, &mut Random::new(seed, 0));
        let survey = scan.survey(random)?;
        let Cloud { surface, edges } = scan.cloud(&survey, random);
        let near_surface = surface.iter().cycle().zip(SURFACE_SPREADS.iter().cycle()).take(PROBES * 5 / 8);
        let near_edges = edges.iter().cycle().zip(EDGE_SPREADS.iter().cycle()).take(PROBES * 3 / 8);
        let scatter = |(point, spread): (&SurfacePoint, &f32)| {
            point.position + Vec3::new(random.gaussian(), random.gaussian(), random.gaussian()) * spread
        };
        let positions: Vec<Vec3> = near_surface.chain(near_edges).map(scatter).collect();
        let probes = probe(&scan, &survey, &positions).into_iter().map(narrow).collect();
        Ok(Self { points: surface.into_iter().chain(edges).map(narrow).collect(), probes })
    }

    /// The points that the encoder reads.
    pub fn cloud(&self) -> Cloud {
        let mut surface = widen(&self.points);
        Cloud { edges: surface.split_off(Cloud::SURFACE), surface }
    }

    /// Every probe. Those that follow each other are close together.
    pub fn probes(&self) -> Vec<Probe> {
        widen(&self.probes)
    }

    /// Writes the shape as a safetensors file.
    pub fn save(&self, path: &Path) -> Result<()> {
        let points = TensorView::new(Dtype::F16, vec![self.points.len(), 9], bytemuck::cast_slice(&self.points))?;
        let probes = TensorView::new(Dtype::F16, vec![self.probes.len(), 10], bytemuck::cast_slice(&self.probes))?;
        let bytes = safetensors::serialize([("surface", points), ("probes", probes)], None)?;
        std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Reads what [`Shape::save`] wrote.
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path)?;
        let tensors = SafeTensors::deserialize(&bytes)?;
        let points = bytemuck::pod_collect_to_vec(tensors.tensor("surface")?.data());
        let probes = bytemuck::pod_collect_to_vec(tensors.tensor("probes")?.data());
        let is_whole = points.len() == Cloud::SURFACE + Cloud::EDGES && probes.len() == PROBES;
        ensure!(is_whole, "it has the wrong number of points; build the dataset again");
        Ok(Self { points, probes })
    }
}

fn narrow<T: Pod, const N: usize>(value: T) -> [f16; N] {
    let mut halves = [f16::ZERO; N];
    halves.convert_from_f32_slice(bytemuck::cast_slice(&[value]));
    halves
}

fn widen<T: Pod, const N: usize>(halves: &[[f16; N]]) -> Vec<T> {
    let mut values = vec![T::zeroed(); halves.len()];
    halves.as_flattened().convert_to_f32_slice(bytemuck::cast_slice_mut(&mut values));
    values
}

fn probe(scan: &Scan, survey: &Survey, positions: &[Vec3]) -> Vec<Probe> {
    let samples: Vec<&Sample> = survey.surface.iter().chain(survey.edges.iter().take(EDGE_SOURCES)).collect();
    // The search is much faster when the queries of one vector are close together.
    let cell = |position: Vec3| (position * 5.0).as_ivec3().to_array();
    let mut positions = positions.to_vec();
    positions.sort_by_cached_key(|&position| cell(position));
    let sources: Vec<[f32; 3]> = samples.iter().map(|sample| sample.position.into()).collect();
    let mut nearest = vec![0; CANDIDATES * positions.len()];
    nearest_neighbours(Isa::best(), bytemuck::cast_slice(&positions), &sources, CANDIDATES, &mut nearest);
    let probe = |(&position, nearest): (&Vec3, &[u32])| {
        let away_from = |index: &u32| {
            let sample = samples[*index as usize];
            // Far from its sample, a face may be hidden.
            let along = closest_point(scan.mesh().corners(sample.face), position) - sample.position;
            (position - sample.position - along.clamp_length_max(0.05), sample)
        };
        let first = away_from(&nearest[0]);
        // Close to a surface the depth images are too coarse, and the sample's normal decides.
        let outside = (first.0.length() < 0.03 && first.0.dot(first.1.normal) > 0.0) || scan.sees(position);
        // From outside, no hidden part of a face is nearer than the visible surface. From inside it may be.
        let others = nearest[1..].iter().map(away_from).filter(|(away, sample)| {
            if outside { away.dot(sample.normal) >= 0.0 } else { sample.normal.dot(first.1.normal) > 0.9 }
        });
        let (away, sample) = others.fold(first, |a, b| if b.0.length_squared() < a.0.length_squared() { b } else { a });
        let sign = if outside { 1.0 } else { -1.0 };
        let (normal, colour) = ((away * sign).normalize_or(sample.normal), scan.colour(sample.face));
        Probe {
            point: SurfacePoint { position, normal, colour },
            distance: sign * away.length() - survey.growth[sample.face],
        }
    };
    positions.iter().zip(nearest.chunks(CANDIDATES)).map(probe).collect()
}

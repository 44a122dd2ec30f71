//! Samples what a viewer sees of a mesh, which may be open, inside out or full of hidden faces.

mod cloud;
mod edges;
mod views;

pub use cloud::{Cloud, SurfacePoint};

use super::sampling::{by_area, cumulative, stratified};
use super::{TriangleMesh, UNPAINTED};
use crate::jobs::complete;
use crate::{Error, Result};
use glam::Vec3;
use propsmith_kernels::noise::Random;
use std::collections::HashMap;
use views::Views;

const VISIBLE_SAMPLES: usize = 10_000;
/// Thinner parts are grown to this, on a shape of size 2, so that they can be learned and meshed.
pub(crate) const MIN_THICKNESS: f32 = 0.032;
/// A face is measured at no more places than this.
const THICKNESS_SAMPLES: f32 = 48.0;

/// A point of a face, on the side that can be seen.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Sample {
    pub position: Vec3,
    pub normal: Vec3,
    pub face: usize,
}

/// A mesh seen from all round, centred on the origin with longest side 2.
pub struct Scan {
    mesh: TriangleMesh,
    views: Views,
}

impl Scan {
    /// Looks at a mesh of any size and position. An open bottom is closed.
    pub fn of(mesh: &TriangleMesh) -> Result<Self> {
        complete(Self::of_in_steps(mesh.without_unused_vertices()))
    }

    pub(crate) async fn of_in_steps(mut mesh: TriangleMesh) -> Result<Self> {
        mesh.normalise(2.0);
        if !(0..mesh.triangles.len()).any(|face| mesh.area_normal(face).length() > 0.0) {
            return Err(Error::InvalidInput("the mesh has no area".into()));
        }
        Ok(Self { views: Views::close_and_render(&mut mesh).await, mesh })
    }

    /// The mesh that samples refer to.
    pub fn mesh(&self) -> &TriangleMesh {
        &self.mesh
    }

    /// Whether a point is certainly in open air.
    pub fn sees(&self, point: Vec3) -> bool {
        self.views.sees(point)
    }

    /// Up to `count` samples by area, in random order. A face seen from both sides, such as a leaf, counts twice.
    pub fn visible(&self, count: usize, random: &mut Random) -> Result<Vec<Sample>> {
        let mut samples = Vec::with_capacity(count);
        // Most meshes show at least half of their area, so one round is usually enough.
        for round in [2, 4] {
            let sides = by_area(&self.mesh, round * count, random).flat_map(|(face, position)| {
                let normal = self.mesh.area_normal(face).normalize_or(Vec3::Y);
                [normal, -normal].map(|normal| Sample { position, normal, face })
            });
            let missing = count - samples.len();
            samples.extend(sides.filter(|side| self.views.sees_side(side.position, side.normal)).take(missing));
            if samples.len() == count {
                break;
            }
        }
        if samples.len() < count / 4 {
            return Err(Error::InvalidInput("almost none of the mesh's surface is visible".into()));
        }
        Ok(samples)
    }

    /// Everything that the encoder's input is drawn from.
    pub fn survey(&self, random: &mut Random) -> Result<Survey> {
        complete(self.survey_in_steps(random))
    }

    pub(crate) async fn survey_in_steps(&self, random: &mut Random) -> Result<Survey> {
        let (surface, edges) =
            (self.visible(VISIBLE_SAMPLES, random)?, edges::find(&self.mesh, &self.views, random).await);
        Ok(Survey { growth: self.growth_of_thin_faces(&surface, &edges), surface, edges })
    }

    /// A face's colour, with each sRGB channel from -1 to 1.
    pub fn colour(&self, face: usize) -> Vec3 {
        Vec3::from(self.mesh.colours.get(face).unwrap_or(&UNPAINTED).map(|channel| f32::from(channel) / 127.5 - 1.0))
    }

    /// The points that the encoder reads, on the grown surface.
    pub fn cloud(&self, survey: &Survey, random: &mut Random) -> Cloud {
        let point = |&Sample { position, normal, face }: &Sample| SurfacePoint {
            position: position + normal * survey.growth[face],
            normal,
            colour: self.colour(face),
        };
        let favouring_thin_parts = stratified(&cumulative(sparseness(&survey.surface)), Cloud::SURFACE, random);
        let surface = favouring_thin_parts.into_iter().map(|index| point(&survey.surface[index])).collect();
        // A smooth shape has few edges, and plain samples take the other places.
        let mut edges: Vec<_> = survey.edges.iter().chain(&survey.surface).take(Cloud::EDGES).map(point).collect();
        random.shuffle(&mut edges);
        Cloud { surface, edges }
    }

    /// One value a face keeps panels flat.
    fn growth_of_thin_faces(&self, surface: &[Sample], edges: &[Sample]) -> Vec<f32> {
        // How far past a surface a point must be for the depth images to see it.
        const SLACK: f32 = 0.006;
        let mut totals = vec![(0.0, 0.0_f32); self.mesh.triangles.len()];
        // Beside a crease any part looks thin, so edges speak only for faces that no other sample reached.
        for (index, sample) in surface.iter().chain(edges.iter().take(Cloud::EDGES)).enumerate() {
            let emerges = |thickness: f32| self.sees(sample.position - sample.normal * (thickness + SLACK));
            let (sum, count) = &mut totals[sample.face];
            if *count >= if index < surface.len() { THICKNESS_SAMPLES } else { 1.0 } {
                continue;
            }
            *count += 1.0;
            if emerges(MIN_THICKNESS - SLACK) {
                let thickness = (0..6).map(|step| step as f32 * 0.005).find(|&thickness| emerges(thickness));
                *sum += (MIN_THICKNESS - thickness.unwrap_or(MIN_THICKNESS)) / 2.0;
            }
        }
        totals.into_iter().map(|(sum, count)| sum / count.max(1.0)).collect()
    }
}

/// Dense samples of a [`Scan`], each list in random order.
pub struct Survey {
    /// Even by area.
    pub surface: Vec<Sample>,
    /// On both sides of every crease and colour border, even by length.
    pub edges: Vec<Sample>,
    /// How far each face moves outwards, so that no part is too thin to mesh.
    pub growth: Vec<f32>,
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
    let weights: HashMap<_, _> = counts.keys().map(|&centre| (centre, libm::powf(around(centre), -0.75))).collect();
    samples.iter().map(|sample| weights[&cell(sample)]).collect()
}

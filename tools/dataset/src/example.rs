//! Training examples. The networks see one half of a shape at a time, mirrored onto +X.

use crate::augment::Variation;
use crate::shape::{Probe, Shape, SurfacePoint};
use glam::Vec3;
use propsmith::geometry::{Bounds, control_points};
use propsmith_kernels::noise::Random;

/// Each half reaches this far past the mirror plane, so that two halves can be blended there.
const OVERLAP: f32 = 0.06;

/// How an example differs from its shape. Equal values give the two halves of one varied shape.
#[derive(Clone, Copy, Debug)]
pub struct Augmentation {
    /// Picks the variation.
    pub seed: u64,
    /// 1 keeps a prop plausible for its class; 0 changes nothing.
    pub strength: f32,
    /// Allows quarter turns about the vertical.
    pub turns: bool,
    /// Allows any hue.
    pub recolour: bool,
}

/// One half of a varied shape.
pub struct Half<'a> {
    shape: &'a Shape,
    variation: Variation,
    mirror: Vec3,
    surface: Vec<SurfacePoint>,
    random: Random,
}

impl<'a> Half<'a> {
    /// The half on +X, or with `left` the half on -X in mirror image.
    pub fn new(shape: &'a Shape, augmentation: Augmentation, left: bool) -> Self {
        let Augmentation { seed, strength, turns, recolour } = augmentation;
        let mut random = Random::new(seed, 1);
        let whole: Vec<SurfacePoint> = shape.surface().collect();
        let bounds = Bounds::of(whole.iter().map(|point| point.position));
        let variation = Variation::draw(&mut random, strength, turns, recolour).normalised_for(bounds);
        let mirror = Vec3::ONE.with_x(if left { -1.0 } else { 1.0 });
        let mut surface: Vec<SurfacePoint> = whole.into_iter().map(|p| reflect(variation.point(p), mirror)).collect();
        // A very lopsided shape may have next to nothing on one side; it then lends its nearest points.
        let mut reach: Vec<f32> = surface.iter().map(|point| point.position.x).collect();
        let edge = (*reach.select_nth_unstable_by(255, |a, b| b.total_cmp(a)).1).min(-OVERLAP);
        surface.retain(|point| point.position.x >= edge);
        Self { shape, variation, mirror, surface, random }
    }

    /// Fills `points` with surface samples.
    pub fn sample_surface(&mut self, points: &mut [SurfacePoint]) {
        let start = self.random.below(self.surface.len());
        for (point, &sample) in points.iter_mut().zip(self.surface.iter().cycle().skip(start)) {
            *point = sample;
        }
    }

    /// Fills `probes` with probes of this half.
    pub fn sample_probes(&mut self, probes: &mut [Probe]) {
        for probe in probes {
            for _ in 0..64 {
                *probe = self.variation.probe(self.shape.random_probe(&mut self.random));
                probe.point = reflect(probe.point, self.mirror);
                if probe.point.position.x >= -OVERLAP {
                    break;
                }
            }
        }
    }

    /// The half's control points.
    pub fn control_points(&self, count: usize) -> Vec<Vec3> {
        control_points(&self.surface.iter().map(|point| point.position).collect::<Vec<_>>(), count)
    }
}

fn reflect(point: SurfacePoint, mirror: Vec3) -> SurfacePoint {
    SurfacePoint { position: point.position * mirror, normal: point.normal * mirror, ..point }
}

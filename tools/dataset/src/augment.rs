//! Random warps and recolourings. Warps act on each axis alone, so flat panels and straight legs stay so.

use crate::shape::Probe;
use glam::{Mat3, Vec3};
use propsmith::geometry::{Bounds, SurfacePoint};
use propsmith_kernels::noise::Random;

/// Intervals of the piecewise-linear warp between the centre and each end of an axis.
const INTERVALS: usize = 2;

/// One draw of the augmentation.
pub struct Variation {
    turn: Mat3,
    /// By axis, then negative and positive side, then interval.
    slopes: [[[f32; INTERVALS]; 2]; 3],
    shift: Vec3,
    scale: f32,
    tint: Mat3,
    brighten: Vec3,
}

impl Variation {
    /// `strength` 1 keeps a prop plausible for its class; 0 changes nothing. `turns` allows quarter turns about Y.
    pub fn draw(random: &mut Random, strength: f32, turns: bool, recolour: bool) -> Self {
        let mut factor = |deviation: f32| (random.gaussian().clamp(-2.0, 2.0) * deviation * strength).exp();
        let (width, height) = (factor(0.07), factor(0.07));
        let (x, z) = (width * factor(0.04), width * factor(0.04));
        let across = [x * factor(0.04), x * factor(0.04)];
        let up = [(); 2].map(|()| [(); INTERVALS].map(|()| height * factor(0.1)));
        let along = [(); 2].map(|()| [(); INTERVALS].map(|()| z * factor(0.04)));
        let gain = Vec3::new(factor(0.04), factor(0.03), factor(0.04)) * factor(0.08);
        let mut tint = Mat3::from_diagonal(gain);
        if recolour {
            tint *= Mat3::from_axis_angle(Vec3::ONE.normalize(), random.range(0.0, std::f32::consts::TAU));
        }
        let quarter_turn = Mat3::from_cols(Vec3::NEG_Z, Vec3::Y, Vec3::X);
        let turn = (0..if turns { random.below(4) } else { 0 }).fold(Mat3::IDENTITY, |turn, _| turn * quarter_turn);
        Self { turn, slopes: [[across; 2], up, along], shift: Vec3::ZERO, scale: 1.0, tint, brighten: gain - 1.0 }
    }

    /// Makes the warp keep a shape with these bounds centred, with longest side 2.
    pub fn normalised_for(mut self, bounds: Bounds) -> Self {
        let warped = Bounds::of([bounds.min, bounds.max].map(|corner| self.warp(self.turn * corner).0));
        // The mirror plane stays where it is.
        self.shift = -warped.centre().with_x(0.0);
        self.scale = 2.0 / warped.size().max_element();
        self
    }

    /// The warped position, and the slope of the warp on each axis.
    fn warp(&self, position: Vec3) -> (Vec3, Vec3) {
        let (mut warped, mut slope) = (Vec3::ZERO, Vec3::ZERO);
        for axis in 0..3 {
            let slopes = &self.slopes[axis][usize::from(position[axis] > 0.0)];
            let along = position[axis].abs() * INTERVALS as f32;
            let interval = (along as usize).min(INTERVALS - 1);
            let length = slopes[..interval].iter().sum::<f32>() + slopes[interval] * (along - interval as f32);
            warped[axis] = (length / INTERVALS as f32).copysign(position[axis]);
            slope[axis] = slopes[interval];
        }
        ((warped + self.shift) * self.scale, slope * self.scale)
    }

    /// The probe as it would be on the varied shape. The distance is right to first order.
    pub fn probe(&self, Probe { point, distance }: Probe) -> Probe {
        let (position, slope) = self.warp(self.turn * point.position);
        let (normal, stretch) = (self.turn * point.normal / slope).normalize_and_length();
        let colour = self.colour(point.colour);
        Probe { point: SurfacePoint { position, normal, colour }, distance: distance / stretch }
    }

    /// The direction of the unvaried shape that becomes +X.
    pub fn source_of_x(&self) -> Vec3 {
        self.turn.row(0)
    }

    /// A position as it would be on the varied shape.
    pub fn position(&self, position: Vec3) -> Vec3 {
        self.warp(self.turn * position).0
    }

    /// A colour, with each channel from -1 to 1, as it would be on the varied shape.
    pub fn colour(&self, colour: Vec3) -> Vec3 {
        (self.tint * colour + self.brighten).clamp(Vec3::NEG_ONE, Vec3::ONE)
    }

    /// The surface point as it would be on the varied shape.
    pub fn point(&self, point: SurfacePoint) -> SurfacePoint {
        self.probe(Probe { point, distance: 0.0 }).point
    }
}

//! Random warps and recolourings. Warps act on each axis alone, so flat panels and straight legs stay so.

use crate::shape::Probe;
use glam::{Mat3, Vec3, Vec3A};
use propsmith::geometry::{Bounds, SurfacePoint};
use propsmith_kernels::noise::Random;

/// The warp has one slope within this distance of the centre, and another beyond.
const KNEE: f32 = 0.5;

/// One draw of the augmentation.
pub struct Variation {
    turn: Mat3,
    /// Within and beyond the knee, each on the negative and the positive side.
    slopes: [[Vec3A; 2]; 2],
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
        let up = [(); 2].map(|()| [(); 2].map(|()| height * factor(0.1)));
        let along = [(); 2].map(|()| [(); 2].map(|()| z * factor(0.04)));
        let gain = Vec3::new(factor(0.04), factor(0.03), factor(0.04)) * factor(0.08);
        let mut tint = Mat3::from_diagonal(gain);
        if recolour {
            tint *= Mat3::from_axis_angle(Vec3::ONE.normalize(), random.range(0.0, std::f32::consts::TAU));
        }
        let quarter_turn = Mat3::from_cols(Vec3::NEG_Z, Vec3::Y, Vec3::X);
        let turn = (0..if turns { random.below(4) } else { 0 }).fold(Mat3::IDENTITY, |turn, _| turn * quarter_turn);
        let slopes = [0, 1].map(|part| [0, 1].map(|side| Vec3A::new(across[part], up[side][part], along[side][part])));
        Self { turn, slopes, shift: Vec3::ZERO, scale: 1.0, tint, brighten: gain - 1.0 }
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
        let position = Vec3A::from(position);
        let [inner, outer] = self.slopes.map(|[low, high]| Vec3A::select(position.cmpgt(Vec3A::ZERO), high, low));
        let within = position.clamp(Vec3A::splat(-KNEE), Vec3A::splat(KNEE));
        let (warped, slope) =
            (inner * within + outer * (position - within), Vec3A::select(within.cmpeq(position), inner, outer));
        ((Vec3::from(warped) + self.shift) * self.scale, Vec3::from(slope * self.scale))
    }

    /// The probe as it would be on the varied shape. The distance is right to first order.
    #[inline(always)]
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

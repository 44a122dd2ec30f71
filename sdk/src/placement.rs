//! Takes the networks' frame, where a prop is centred and 2 long, to the caller's.

use crate::Up;
use crate::geometry::{Bounds, TriangleMesh};
use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

/// A point of the prop is `up.axes() * (point * stretch - pivot) * scale`, measured from `origin`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct Placement {
    pub pivot: Vec3,
    pub scale: f32,
    pub stretch: Vec3,
    pub up: Up,
    pub origin: DVec3,
}

impl Default for Placement {
    fn default() -> Self {
        Self { pivot: Vec3::ZERO, scale: 1.0, stretch: Vec3::ONE, up: Up::Y, origin: DVec3::ZERO }
    }
}

impl Placement {
    /// The placement that takes a centred box of longest side 2 to `bounds`, which are in the caller's frame.
    pub fn onto(bounds: Bounds, up: Up, origin: DVec3) -> Self {
        let scale = bounds.size().max_element() / 2.0;
        Self { pivot: up.upright(-bounds.centre()) / scale, scale, stretch: Vec3::ONE, up, origin }
    }

    /// Whether a file's values can be used.
    pub fn is_plausible(&self) -> bool {
        let is_stretch_sane = self.stretch.to_array().iter().all(|factor| (1e-3..1e3).contains(factor));
        self.pivot.is_finite() && self.origin.is_finite() && (1e-12..1e12).contains(&self.scale) && is_stretch_sane
    }

    /// For a point that is stretched already. The result has +Y up.
    pub fn place(&self, point: Vec3) -> Vec3 {
        (point - self.pivot) * self.scale
    }

    pub fn outwards(&self, point: Vec3) -> Vec3 {
        self.up.axes() * self.place(point * self.stretch)
    }

    pub fn inwards(&self, point: Vec3) -> Vec3 {
        (self.up.upright(point) / self.scale + self.pivot) / self.stretch
    }

    pub fn inwards_vector(&self, vector: Vec3) -> Vec3 {
        self.up.upright(vector) / self.scale / self.stretch
    }

    /// The same placement, for points that have become `(point - centre) * factor`.
    pub fn recentred(self, centre: Vec3, factor: f32) -> Self {
        Self { pivot: (self.pivot - centre * self.stretch) * factor, scale: self.scale / factor, ..self }
    }

    /// The sides of a box and the middle of its floor, in the caller's units with +Y up.
    pub fn stance(&self, bounds: Bounds) -> (Vec3, Vec3) {
        let placed = Bounds::of([bounds.min, bounds.max].map(|corner| self.place(corner * self.stretch)));
        (placed.size(), foot(placed))
    }
}

/// The middle of a box's floor.
pub fn foot(bounds: Bounds) -> Vec3 {
    bounds.centre().with_y(bounds.min.y)
}

/// What a placement should achieve once the surface is known.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Goal {
    /// Nothing: the placement stands.
    Kept,
    /// The placement stands, but a prop that ends near y = 0 is put on it.
    Grounded,
    /// This longest side, and the middle of the floor here.
    Standing(f32, Vec3),
    /// These three sides, and the middle of the floor here.
    Fitted(Vec3, Vec3),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Framing {
    pub placement: Placement,
    pub goal: Goal,
}

impl Framing {
    /// How near the ground counts as on it, in the networks' units.
    const GROUND_REACH: f32 = 0.25;

    pub fn standing(metres: f32) -> Self {
        Self { placement: Placement::default(), goal: Goal::Standing(metres, Vec3::ZERO) }
    }

    pub fn kept(placement: Placement) -> Self {
        Self { placement, goal: Goal::Kept }
    }

    /// Stretches a raw surface, before it is simplified and judged. `size` is that of the whole prop.
    pub fn stretch(&mut self, mesh: &mut TriangleMesh, size: Vec3) {
        if let Goal::Fitted(sides, _) = self.goal {
            self.placement.stretch = sides / sides.max_element() * 2.0 / size;
        }
        mesh.positions.iter_mut().for_each(|position| *position *= self.placement.stretch);
    }

    /// More than a vertex can move by rounding when it is placed. Far from the origin, `f32` is coarser.
    pub fn rounding(&self) -> f32 {
        if self.placement.pivot.abs().max_element() < 6.0 { 1e-6 } else { 1e-4 }
    }

    /// `bounds` are those of the stretched surface. A `size` overrules any other longest side.
    pub fn settle(&self, bounds: Bounds, size: Option<f32>) -> Placement {
        let Placement { pivot, scale, .. } = self.placement;
        let sized = size.map(|size| size / bounds.size().max_element());
        let standing = |scale: f32, at: Vec3| (foot(bounds) - at / scale, scale);
        let (pivot, scale) = match self.goal {
            Goal::Grounded if (bounds.min.y - pivot.y).abs() < Self::GROUND_REACH => {
                (pivot.with_y(bounds.min.y), sized.unwrap_or(scale))
            }
            Goal::Kept | Goal::Grounded => (pivot, sized.unwrap_or(scale)),
            Goal::Standing(metres, at) => standing(sized.unwrap_or(metres / bounds.size().max_element()), at),
            Goal::Fitted(sides, at) => standing(sized.unwrap_or((sides / bounds.size()).min_element()), at),
        };
        Placement { pivot, scale, ..self.placement }
    }
}

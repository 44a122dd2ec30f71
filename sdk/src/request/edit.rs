//! Changes to a prop's control points, and ways to take a prop apart.

use serde::Serialize;

/// Which features an edit draws anew, from the request's seed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Regenerate {
    /// None: each point carries its piece of surface along.
    #[default]
    None,
    /// Those of the points that moved, to suit the others.
    Moved,
    /// All: a new prop on the edited points.
    All,
}

/// Changes to the [control points](crate::Prop::control_points) of a prop, in its own frame and units.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[must_use]
pub struct Edit {
    pub(crate) shifts: Vec<(usize, [f32; 3])>,
    pub(crate) stretch: Option<[f32; 3]>,
    pub(crate) selection: Option<Vec<usize>>,
    pub(crate) regenerate: Regenerate,
    pub(crate) lopsided: bool,
}

impl Edit {
    /// Moves a point by at most the prop's longest side. Moves of one point add up.
    pub fn shift(mut self, point: usize, by: [f32; 3]) -> Self {
        self.shifts.push((point, by));
        self
    }

    /// Multiplies the prop's sides by factors from 0.2 to 5, after any moves. The middle of its floor stays put.
    pub fn stretch(self, factors: [f32; 3]) -> Self {
        Self { stretch: Some(factors), selection: None, ..self }
    }

    /// Spreads some points about their own middle instead.
    pub fn stretch_only(self, factors: [f32; 3], points: &[usize]) -> Self {
        Self { stretch: Some(factors), selection: Some(points.into()), ..self }
    }

    /// Picks the features to draw anew. By default all are kept.
    pub fn regenerate(self, regenerate: Regenerate) -> Self {
        Self { regenerate, ..self }
    }

    /// Whether a point's mirror image follows it, in a symmetric class. It does by default.
    pub fn mirror(self, mirror: bool) -> Self {
        Self { lopsided: !mirror, ..self }
    }
}

/// The control points that one prop gives to a combination.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum Part {
    /// These, with their mirror images in a symmetric class.
    Points(Vec<usize>),
    /// Those between two planes across an axis.
    Slab {
        /// 0, 1 or 2 for X, Y or Z.
        axis: usize,
        /// The lower plane, as a fraction of the prop's own box.
        from: f32,
        /// The upper plane.
        to: f32,
    },
}

//! Makes a raw surface ready for an engine. It takes any closed triangle mesh, whichever generator made it.

mod arrays;
mod decomposition;
mod hull;
mod repair;
mod simplify;
#[cfg(test)]
mod tests;

use crate::geometry::{TriangleMesh, deviation};
use crate::model::{Collider, Lod, Model};
use crate::request::DEFAULT_TRIANGLES;
use crate::{Error, Request, Result};
use glam::{DVec3, Vec3};
use simplify::Simplifier;

/// The palette's entries. A raw surface has at most this many colours.
pub const PALETTE_SIZE: usize = 8;
/// No level may stray farther from the raw surface, which has size 2. A lost leg strays much farther.
const LARGEST_ERROR: f32 = 0.12;

/// A closed surface with a colour for each face, about 2 long.
pub struct Raw {
    pub mesh: TriangleMesh,
    /// Whether this is only the +X half of a symmetric prop, open along x = 0.
    pub half: bool,
}

/// A raw surface that is known to simplify to a sound mesh.
pub struct Accepted {
    simplifier: Simplifier,
    standard: TriangleMesh,
}

/// The prop's frame is `(raw - pivot) * scale`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub pivot: Vec3,
    pub scale: f32,
}

impl Placement {
    pub fn apply(&self, point: Vec3) -> Vec3 {
        (point - self.pivot) * self.scale
    }
}

impl Accepted {
    /// The verdict is reached at the default budget, so that no finishing option changes which draw a seed gives.
    pub fn new(raw: &Raw) -> Option<Self> {
        let simplifier = Simplifier::new(raw);
        Some(Self { standard: simplifier.to(DEFAULT_TRIANGLES)?, simplifier })
    }

    pub fn finish(&self, request: &Request, metres: f32) -> Result<(Model, Placement)> {
        let levels = self.levels(request)?;
        let (surface, bounds) = (&levels[0].0, levels[0].0.bounds());
        let placement =
            Placement { pivot: bounds.centre().with_y(bounds.min.y), scale: metres / bounds.size().max_element() };
        let hulls = match request.collider {
            Collider::None => Vec::new(),
            Collider::Box => hull::around(&bounds.corners()).into_iter().collect(),
            Collider::Hull => hull::around(&surface.welded().positions).into_iter().collect(),
            Collider::Hulls => decomposition::decompose(surface),
        };
        let palette = arrays::Palette::of(levels.iter().flat_map(|(level, _)| &level.colours));
        let lod = |(level, error): &(TriangleMesh, f32)| {
            Ok(Lod { mesh: arrays::arrays(level, placement, &palette, request)?, error: error * placement.scale })
        };
        let (volume, centre) = mass(surface);
        let model = Model {
            lods: levels.iter().map(lod).collect::<Result<_>>()?,
            palette: palette.entries,
            hulls: hulls.iter().map(|solid| hull::placed(solid, placement)).collect(),
            bounds: [bounds.min, bounds.max].map(|corner| placement.apply(corner).into()),
            volume: volume * placement.scale * placement.scale * placement.scale,
            centre_of_mass: placement.apply(centre).into(),
        };
        Ok((model, placement))
    }

    /// Each level with its distance from the first.
    fn levels(&self, request: &Request) -> Result<Vec<(TriangleMesh, f32)>> {
        let faithful = |budget: usize, reference: &TriangleMesh| {
            let mesh = self.simplifier.to(budget)?;
            let error = deviation(reference, &mesh).max(deviation(&mesh, reference));
            (error <= LARGEST_ERROR).then_some((mesh, error))
        };
        let first = match request.triangles {
            DEFAULT_TRIANGLES => Some(self.standard.clone()),
            budget if budget < DEFAULT_TRIANGLES => faithful(budget, &self.standard).map(|(mesh, _)| mesh),
            budget => self.simplifier.to(budget).or_else(|| Some(self.standard.clone())),
        };
        let Request { ref class, seed, triangles, .. } = *request;
        let mut levels =
            vec![(first.ok_or_else(|| Error::TooFewTriangles { class: class.clone(), seed, triangles })?, 0.0)];
        while levels.len() < request.lods {
            let (previous, previous_error) = &levels[levels.len() - 1];
            // Half the triangles if the shape survives that, and else three quarters.
            let budgets = [2, 3].map(|quarters| previous.triangles.len() * quarters / 4);
            let Some((mesh, error)) = budgets.into_iter().find_map(|budget| faithful(budget, &levels[0].0)) else {
                break;
            };
            levels.push((mesh, error.max(*previous_error)));
        }
        Ok(levels)
    }
}

/// The volume and its centre, from the tetrahedra between each face and the origin.
fn mass(mesh: &TriangleMesh) -> (f32, Vec3) {
    let (volume, moment) = (0..mesh.triangles.len()).fold((0.0, DVec3::ZERO), |(volume, moment), face| {
        let [a, b, c] = mesh.corners(face).map(DVec3::from);
        let part = a.dot(b.cross(c)) / 6.0;
        (volume + part, moment + (a + b + c) * part / 4.0)
    });
    (volume as f32, (moment / volume).as_vec3())
}

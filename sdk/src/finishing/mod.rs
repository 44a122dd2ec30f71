//! Makes a raw surface ready for an engine. It takes any closed triangle mesh, whichever generator made it.

mod arrays;
mod decomposition;
#[cfg(feature = "lowpoly")]
mod faceted;
mod hull;
mod repair;
mod simplify;
#[cfg(test)]
pub(crate) mod tests;

#[cfg(feature = "lowpoly")]
pub use faceted::Faceted;

use crate::geometry::{Bounds, TriangleMesh, deviation};
use crate::jobs::pause;
use crate::model::{Collider, Lod, Model};
use crate::placement::{Framing, Goal, Placement};
use crate::prop::{Contents, Outcome};
use crate::record::{Latent, Record};
use crate::request::DEFAULT_TRIANGLES;
use crate::{Error, Pack, Prop, Result, Settings};
use glam::{DVec3, Vec3};
use propsmith_kernels::cpu::Cpu;
use simplify::Simplifier;
use std::time::Instant;

/// The palette's entries. A raw surface has at most this many colours.
pub const PALETTE_SIZE: usize = 8;
/// No level may stray farther from the mesh that it stands in for, which has size 2. A lost leg strays much farther.
const LARGEST_ERROR: f32 = 0.12;
/// A prop that is fitted to a box should reach this share of each side.
const FILLED: f32 = 0.995;

/// A closed surface with a colour for each face, about 2 long.
#[derive(Clone)]
pub struct Raw {
    pub mesh: TriangleMesh,
    /// Whether this is only the +X half of a symmetric prop, open along x = 0.
    pub half: bool,
    /// The budget at which it is judged, so that no finishing option changes which draw a seed gives.
    pub budget: usize,
    /// Detail below this is not worth triangles at that budget. A larger budget keeps finer.
    pub negligible: f32,
}

impl Raw {
    pub fn standard(mesh: TriangleMesh, half: bool) -> Self {
        Self { mesh, half, budget: DEFAULT_TRIANGLES, negligible: 0.003 }
    }
}

/// A raw surface that is known to simplify to a sound mesh.
pub struct Accepted {
    simplifier: Simplifier,
    standard: TriangleMesh,
    framing: Framing,
    started: Instant,
}

impl Accepted {
    pub async fn new(cpu: Cpu, mut raw: Raw, mut framing: Framing) -> Option<Self> {
        let started = Instant::now();
        let mut size = raw.mesh.bounds().size() * Vec3::ONE.with_x(if raw.half { 2.0 } else { 1.0 });
        // Simplifying may shave off the bump that filled a box. A second try knows the size without it.
        let mut spare = matches!(framing.goal, Goal::Fitted(..)).then(|| raw.clone());
        loop {
            framing.stretch(&mut raw.mesh, size);
            let simplifier = Simplifier::new(cpu, raw, framing.rounding()).await;
            let standard = simplifier.to(simplifier.budget).await?;
            let left = standard.bounds().size() / framing.placement.stretch;
            match spare.take().filter(|_| (left / size).min_element() < FILLED) {
                Some(spare) => (raw, size) = (spare, left),
                None => return Some(Self { standard, simplifier, framing, started }),
            }
        }
    }

    /// The prop, with the placement in its latent settled.
    pub async fn into_prop(self, pack: &Pack, settings: &Settings, latent: Option<Latent>) -> Result<Prop> {
        let (model, placement, bounds) = self.finish(settings).await?;
        let latent = latent.map(|latent| Latent { placement, ..latent });
        let control_points =
            latent.iter().flat_map(Latent::points).map(|point| placement.outwards(point).into()).collect();
        let outcome = Outcome { control_points, ..Outcome::new(model, placement, bounds, self.started) };
        let request = Settings { steps: Some(settings.sampling().steps), ..settings.clone() };
        let record = Record { latent, ..Record::new(pack.id(), request) };
        Ok(Prop(Contents { record, outcome }.into()))
    }

    /// Also returns the bounds of the first level, in the raw surface's frame.
    async fn finish(&self, settings: &Settings) -> Result<(Model, Placement, Bounds)> {
        let levels = self.levels(settings).await?;
        let (surface, bounds) = (&levels[0].0, levels[0].0.bounds());
        let placement = self.framing.settle(bounds, settings.size);
        pause().await;
        let hulls = match settings.collider {
            Collider::None => Vec::new(),
            Collider::Box => hull::around(&bounds.corners()).into_iter().collect(),
            Collider::Hull => hull::around(&surface.positions).into_iter().collect(),
            Collider::Hulls => decomposition::decompose(surface).await,
        };
        let (palette, mut lods) =
            (arrays::Palette::of(levels.iter().flat_map(|(level, _)| &level.colours)), Vec::new());
        for (level, error) in &levels {
            pause().await;
            lods.push(Lod {
                mesh: arrays::arrays(level, None, placement, &palette, settings)?,
                error: error * placement.scale,
            });
        }
        let model = Model::placed(lods, palette, hulls, bounds, mass(surface), placement);
        let bounds = Bounds { min: bounds.min / placement.stretch, max: bounds.max / placement.stretch };
        Ok((model, placement, bounds))
    }

    /// Each level with its distance from the first.
    async fn levels(&self, settings: &Settings) -> Result<Vec<(TriangleMesh, f32)>> {
        let Settings { ref class, seed, triangles, lods, .. } = *settings;
        let first = match triangles.cmp(&self.simplifier.budget) {
            std::cmp::Ordering::Less => self.faithful(triangles, &self.standard).await.map(|(mesh, _)| mesh),
            std::cmp::Ordering::Equal => Some(self.standard.clone()),
            std::cmp::Ordering::Greater => self.simplifier.to(triangles).await.or_else(|| Some(self.standard.clone())),
        };
        let mut levels =
            vec![(first.ok_or_else(|| Error::TooFewTriangles { class: class.clone(), seed, triangles })?, 0.0)];
        while let Some((previous, previous_error)) = levels.last().filter(|_| levels.len() < lods) {
            // Half the triangles if the shape survives that, and else three quarters.
            let mut next = self.faithful(previous.triangles.len() / 2, &levels[0].0).await;
            if next.is_none() {
                next = self.faithful(previous.triangles.len() * 3 / 4, &levels[0].0).await;
            }
            let Some((mesh, error)) = next else { break };
            levels.push((mesh, error.max(*previous_error)));
        }
        Ok(levels)
    }

    async fn faithful(&self, budget: usize, reference: &TriangleMesh) -> Option<(TriangleMesh, f32)> {
        let mesh = self.simplifier.to(budget).await?;
        let lost = deviation(reference, &mesh);
        pause().await;
        let error = lost.max(deviation(&mesh, reference));
        (error <= LARGEST_ERROR).then_some((mesh, error))
    }
}

impl Model {
    /// The levels are placed already, and the rest is not.
    fn placed(
        lods: Vec<Lod>,
        palette: arrays::Palette,
        hulls: Vec<TriangleMesh>,
        bounds: Bounds,
        (volume, centre): (f32, Vec3),
        placement: Placement,
    ) -> Self {
        let model = Self {
            lods,
            palette: palette.entries,
            hulls: hulls.iter().map(|solid| hull::placed(solid, placement)).collect(),
            bounds: [bounds.min, bounds.max].map(|corner| placement.place(corner).into()),
            volume: volume * placement.scale * placement.scale * placement.scale,
            centre_of_mass: placement.place(centre).into(),
        };
        model.with_up(placement.up)
    }
}

impl Outcome {
    fn new(model: Model, placement: Placement, bounds: Bounds, started: Instant) -> Self {
        let (origin, finishing_time) = (placement.origin.into(), started.elapsed());
        Self { model, control_points: Vec::new(), origin, bounds, wholeness: 1.0, reencoded: false, finishing_time }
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

//! Finishes a mesh of n-gons part by part. Its parts may overlap, and its faces stay flat.

mod levels;
mod overlap;

use super::arrays::{Facets, Palette, arrays};
use super::{PALETTE_SIZE, hull};
use crate::geometry::{Bounds, Colour, TriangleMesh};
use crate::jobs::pause;
use crate::lowpoly::PolygonMesh;
use crate::placement::Placement;
use crate::prop::{Contents, Outcome};
use crate::record::{FARTHEST, Record};
use crate::{Collider, Lod, Model, Prop, Result, Settings};
use glam::Vec3;
use propsmith_kernels::cpu::Cpu;
use serde::{Deserialize, Serialize};
use std::time::Instant;

const MOST_CORNERS: usize = 8192;
const MOST_HULLS: usize = 24;

/// A low-poly mesh, about 2 long, and where it goes. A prop file holds it, so it reopens with any pack.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Faceted {
    #[serde(flatten)]
    pub mesh: PolygonMesh,
    #[serde(flatten)]
    pub placement: Placement,
}

impl Faceted {
    /// Whether a file's values can be used.
    pub fn is_plausible(&self) -> bool {
        let PolygonMesh { positions, faces, colours } = &self.mesh;
        let is_face = |face: &Vec<u32>| {
            (3..=255).contains(&face.len()) && face.iter().all(|&vertex| (vertex as usize) < positions.len())
        };
        let counts_fit = (1..=MOST_CORNERS).contains(&faces.iter().map(Vec::len).sum()) && colours.len() == faces.len();
        let is_near = positions.iter().all(|position| position.abs().cmple(Vec3::splat(FARTHEST)).all());
        counts_fit
            && faces.iter().all(is_face)
            && is_near
            && self.mesh.bounds().size().max_element() > 0.01
            && self.placement.is_plausible()
    }

    pub async fn into_prop(mut self, cpu: Cpu, pack: &str, settings: &Settings) -> Result<Prop> {
        let (started, placement) = (Instant::now(), self.placement);
        reduce_colours(&mut self.mesh);
        let levels = levels::levels(cpu, self.mesh.parts(), settings).await?;
        let (palette, mut lods) = (Palette::of(self.mesh.colours.iter()), Vec::new());
        for (parts, error) in &levels {
            pause().await;
            let mesh: PolygonMesh = parts.iter().cloned().collect();
            let normals = (0..mesh.faces.len()).map(|face| mesh.area_normal(face).normalize_or(Vec3::Y)).collect();
            let facets = Facets { faces: &mesh.faces, normals };
            lods.push(Lod {
                mesh: arrays(&mesh.triangulated(), Some(facets), placement, &palette, settings)?,
                error: error * placement.scale,
            });
        }
        let solids: Vec<TriangleMesh> = levels[0].0.iter().map(PolygonMesh::triangulated).collect();
        let points: Vec<Vec3> = solids.iter().flat_map(|solid| solid.positions.clone()).collect();
        let (bounds, (volume, centre)) = (Bounds::of(points.iter().copied()), overlap::joint_mass(&solids));
        let clouds = match settings.collider {
            Collider::None => Vec::new(),
            Collider::Box => vec![bounds.corners().into()],
            Collider::Hull => vec![points],
            Collider::Hulls => grouped(solids.into_iter().map(|solid| solid.positions).collect()),
        };
        let hulls = clouds.iter().filter_map(|points| hull::around(points));
        let model = Model::placed(lods, palette, hulls.collect(), bounds, (volume, centre), placement);
        let outcome = Outcome::new(model, placement, bounds, started);
        let record = Record { polygons: Some(self), ..Record::new(pack, settings.clone()) };
        Ok(Prop(Contents { record, outcome }.into()))
    }
}

/// Repaints the colour that is missed least, until the rest fit the palette.
fn reduce_colours(mesh: &mut PolygonMesh) {
    let mut areas = std::collections::BTreeMap::<Colour, f32>::new();
    (0..mesh.faces.len())
        .for_each(|face| *areas.entry(mesh.colours[face]).or_default() += mesh.area_normal(face).length());
    while areas.len() > PALETTE_SIZE {
        let loss = |(from, to): &(Colour, Colour)| {
            areas[from] * Vec3::from(from.map(f32::from)).distance_squared(to.map(f32::from).into())
        };
        let pairs =
            areas.keys().flat_map(|&from| areas.keys().filter(move |&&to| to != from).map(move |&to| (from, to)));
        let Some((from, to)) = pairs.min_by(|a, b| loss(a).total_cmp(&loss(b))) else { return };
        let area = areas.remove(&from).unwrap_or(0.0);
        *areas.entry(to).or_default() += area;
        mesh.colours.iter_mut().filter(|colour| **colour == from).for_each(|colour| *colour = to);
    }
}

/// Joins the two clouds whose box grows least, until few enough are left.
fn grouped(mut clouds: Vec<Vec<Vec3>>) -> Vec<Vec<Vec3>> {
    let volume = |clouds: &[&Vec<Vec3>]| Bounds::of(clouds.iter().copied().flatten().copied()).size().element_product();
    while clouds.len() > MOST_HULLS {
        let growth = |&(a, b): &(usize, usize)| {
            volume(&[&clouds[a], &clouds[b]]) - volume(&[&clouds[a]]) - volume(&[&clouds[b]])
        };
        let pairs = (0..clouds.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let Some((_, (kept, gone))) = pairs.map(|pair| (growth(&pair), pair)).min_by(|a, b| a.0.total_cmp(&b.0)) else {
            break;
        };
        let points = clouds.remove(gone);
        clouds[kept].extend(points);
    }
    clouds
}

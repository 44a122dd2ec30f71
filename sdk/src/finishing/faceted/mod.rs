//! Finishes a mesh of n-gons part by part. Its parts may overlap, and its faces stay flat.

use super::arrays::{Facets, Palette, arrays};
use super::simplify::Simplifier;
use super::{LARGEST_ERROR, PALETTE_SIZE, Raw, hull, mass};
use crate::geometry::{Bounds, Colour, TriangleMesh, deviation};
use crate::jobs::pause;
use crate::lowpoly::{PolygonMesh, fault};
use crate::placement::Placement;
use crate::prop::{Contents, Outcome};
use crate::record::{FARTHEST, Record};
use crate::{Collider, Error, Lod, Model, Prop, Result, Settings};
use glam::{Vec2, Vec3, Vec3Swizzles};
use propsmith_kernels::cpu::Cpu;
use serde::{Deserialize, Serialize};
use std::time::Instant;

const MOST_CORNERS: usize = 8192;
const MOST_HULLS: usize = 24;
/// Overlaps are measured along this many upright lines a side.
const COLUMNS: usize = 48;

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
        let levels = levels(cpu, self.mesh.parts(), settings).await?;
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
        let (bounds, (volume, centre)) = (Bounds::of(points.iter().copied()), joint_mass(&solids));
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

fn triangle_count(parts: &[PolygonMesh]) -> usize {
    parts.iter().flat_map(|part| &part.faces).map(|face| face.len() - 2).sum()
}

/// Each level's parts, with its distance from the first level.
async fn levels(cpu: Cpu, parts: Vec<PolygonMesh>, settings: &Settings) -> Result<Vec<(Vec<PolygonMesh>, f32)>> {
    let Settings { ref class, seed, triangles, lods, .. } = *settings;
    let mut chain = vec![parts];
    if lods > 1 || triangle_count(&chain[0]) > triangles {
        chain = coarser_forms(cpu, chain.remove(0)).await;
    }
    let too_few = || Error::TooFewTriangles { class: class.clone(), seed, triangles };
    let first = chain.iter().find(|parts| triangle_count(parts) <= triangles).ok_or_else(too_few)?;
    let (surface, mut levels) = (joined(first), vec![(first.clone(), 0.0_f32)]);
    while let Some((previous, previous_error)) = levels.last().filter(|_| levels.len() < lods) {
        pause().await;
        // Half the triangles if the shape survives that, and else three quarters.
        let within = |quarters: usize| {
            chain.iter().find(|parts| 4 * triangle_count(parts) <= quarters * triangle_count(previous))
        };
        let Some(next) = within(2).or_else(|| within(3)) else { break };
        let error = deviation(&surface, &joined(next)).max(deviation(&joined(next), &surface));
        levels.push((next.clone(), error.max(*previous_error)));
    }
    Ok(levels)
}

fn joined(parts: &[PolygonMesh]) -> TriangleMesh {
    parts.iter().cloned().collect::<PolygonMesh>().triangulated()
}

/// The mesh, and then what is left after each change in turn, the least visible first. A change simplifies a part or
/// drops it, and leaves no part floating.
async fn coarser_forms(cpu: Cpu, parts: Vec<PolygonMesh>) -> Vec<Vec<PolygonMesh>> {
    let mut changes: Vec<(f32, usize, Option<PolygonMesh>)> = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let solid = part.triangulated();
        // Dropping is ranked by size, and measured when its turn comes.
        changes.push((part.bounds().size().max_element() / 4.0, index, None));
        let simplifier =
            Simplifier::new(cpu, Raw { negligible: 0.0, ..Raw::standard(solid.clone(), false) }, 0.0).await;
        for budget in
            [3, 2, 1].map(|quarters| solid.triangles.len() * quarters / 4).into_iter().filter(|&budget| budget >= 12)
        {
            if let Some(simpler) = simplifier.to(budget).await {
                let error = deviation(&solid, &simpler).max(deviation(&simpler, &solid));
                changes.push((error, index, Some(PolygonMesh::merged(&simpler, &[]))));
            }
        }
    }
    changes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (whole, mut current) = (joined(&parts), Vec::from_iter(parts.iter().cloned().map(Some)));
    let mut forms = vec![parts];
    for (_, index, replacement) in changes.into_iter().take_while(|change| change.0 <= LARGEST_ERROR) {
        pause().await;
        let before = std::mem::replace(&mut current[index], replacement);
        let form: Vec<PolygonMesh> = current.iter().flatten().cloned().collect();
        let is_smaller = triangle_count(&form) < triangle_count(&forms[forms.len() - 1]);
        if is_smaller && fault(&[], &form).is_none() && deviation(&whole, &joined(&form)) <= LARGEST_ERROR {
            forms.push(form);
        } else {
            current[index] = before;
        }
    }
    forms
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

/// The volume of the parts together, and its centre: the exact sum, less what is counted more than once.
fn joint_mass(solids: &[TriangleMesh]) -> (f32, Vec3) {
    let (mut volume, mut moment) =
        solids.iter().map(mass).fold((0.0, Vec3::ZERO), |(volume, moment), (own, centre)| {
            if own > 0.0 { (volume + own, moment + centre * own) } else { (volume, moment) }
        });
    let bounds = Bounds::of(solids.iter().flat_map(|solid| solid.positions.iter().copied()));
    // The odd offsets keep the lines off the edges of a regular mesh.
    let (pitch, offset) = (bounds.size().xz() / COLUMNS as f32, Vec2::new(0.5137, 0.4711));
    let place = |column: usize| {
        bounds.min.xz() + (Vec2::new((column % COLUMNS) as f32, (column / COLUMNS) as f32) + offset) * pitch
    };
    let mut crossings = Vec::new();
    for corners in solids.iter().flat_map(|solid| (0..solid.triangles.len()).map(|face| solid.corners(face))) {
        let [a, b, c] = corners.map(Vec3::xz);
        let (area, cell) = ((b - a).perp_dot(c - a), |point: Vec2| {
            ((point - bounds.min.xz()) / pitch).as_usizevec2().min(glam::USizeVec2::splat(COLUMNS - 1))
        });
        let (low, high) = (cell(a.min(b).min(c)), cell(a.max(b).max(c)));
        for column in
            (low.y..=high.y).filter(|_| area != 0.0).flat_map(|z| (low.x..=high.x).map(move |x| z * COLUMNS + x))
        {
            let point = place(column);
            let shares =
                Vec3::new((c - b).perp_dot(point - b), (a - c).perp_dot(point - c), (b - a).perp_dot(point - a)) / area;
            if shares.min_element() >= 0.0 {
                crossings.push((column, shares.dot(corners.map(|corner| corner.y).into()), area.signum()));
            }
        }
    }
    crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.total_cmp(&b.2)));
    for line in crossings.chunk_by(|a, b| a.0 == b.0) {
        let mut depth = 0.0;
        for pair in line.windows(2) {
            depth += pair[0].2;
            let surplus = f32::max(depth - 1.0, 0.0) * (pair[1].1 - pair[0].1) * pitch.element_product();
            (volume, moment) =
                (volume - surplus, moment - place(pair[0].0).extend(pair[0].1.midpoint(pair[1].1)).xzy() * surplus);
        }
    }
    if volume > 0.0 { (volume, moment / volume) } else { (0.0, bounds.centre()) }
}

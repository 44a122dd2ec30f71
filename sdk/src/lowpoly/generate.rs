//! From a request to a low-poly prop: draws until a mesh is whole, and keeps the one most like any guide.

use super::colours::{bias_towards, repaint};
use super::guide::{Given, Kind};
use super::sampling::{Label, sequence};
use super::{Fault, Guide, Lattice, LatticeMesh, Layout, PolygonMesh, Style, Voxels, fault, nearest_entry, tidy};
use crate::control::derived_seed;
use crate::finishing::Faceted;
use crate::geometry::{Colour, UNPAINTED};
use crate::jobs::{Worker, pause};
use crate::network::{Condition, identity};
use crate::pack::header::TokenSampling;
use crate::placement::Framing;
use crate::record::Record;
use crate::{Error, Pack, Prop, Quality, Result, Settings};
use glam::Vec3;
use propsmith_kernels::noise::Random;
use propsmith_kernels::tokens::{Draw, FaceSequence, PALETTE, VertexSequence};
use std::collections::HashMap;

/// A request is an error after this many broken draws.
const MOST_FAILURES: u32 = 16;
/// No network draws noise from this stream.
const STYLE_STREAM: u32 = u32::MAX - 1;
/// Added to the logits of the colours that a partial mesh has.
const GIVEN_COLOUR_BONUS: f32 = 6.0;
/// The size of a prop of no class, in metres.
const USUAL_SIZE: f32 = 1.0;

/// What every draw of a request shares.
struct Brief<'a> {
    pack: &'a Pack,
    settings: &'a Settings,
    class: Option<usize>,
    context: Option<(Condition, Vec<f32>)>,
    colour_bias: [f32; PALETTE],
    /// The vertex model starts with these, unless `has_all_vertices`.
    given: LatticeMesh,
    has_all_vertices: bool,
    /// Given parts that need faces, and those that need nothing.
    open: LatticeMesh,
    kept: Vec<PolygonMesh>,
    /// Where the caller's own vertices are exactly.
    exact: HashMap<[u8; 3], Vec3>,
    framing: Framing,
}

/// The request must have been checked.
pub(crate) async fn make(worker: &Worker, guide: Option<&Guide>, settings: &Settings) -> Result<Prop> {
    let (pack, guide) = (worker.engine.lowpoly_pack()?, guide.map(|guide| &*guide.0));
    let brief = Brief::new(pack, guide, settings)?;
    let wanted = match (guide, settings.quality) {
        (Some(Kind::Voxels(_) | Kind::Picture(_)), Quality::Standard) => 4,
        (Some(Kind::Voxels(_) | Kind::Picture(_)), Quality::High) => 16,
        _ => 1,
    };
    let (mut candidates, mut failures) = (Vec::new(), 0);
    while candidates.len() < wanted && failures < MOST_FAILURES {
        match brief.draw(worker, failures + candidates.len() as u32).await? {
            Some(mesh) => candidates.push((failures, mesh)),
            None => failures += 1,
        }
        worker.advance(0.8 / wanted as f32);
    }
    let cells = if let Some(Kind::Voxels(voxels)) = guide { voxels.outer_cells() } else { Vec::new() };
    let mut scored = Vec::new();
    for (redraws, mesh) in candidates {
        pause().await;
        let (mismatch, view) = match guide {
            Some(Kind::Voxels(_)) if wanted > 1 => (Voxels::mismatch(&cells, &mesh.triangulated()), None),
            Some(Kind::Picture(picture)) => {
                let (mismatch, view) = picture.best_view(&mesh.triangulated());
                (mismatch, Some(view))
            }
            _ => (0.0, None),
        };
        scored.push((mismatch, view, redraws, mesh));
    }
    let broken = || Error::NoSoundPolygons { seed: settings.seed };
    let (_, view, redraws, mesh) = scored.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).ok_or_else(broken)?;
    let mesh = match (guide, view) {
        (Some(Kind::Voxels(voxels)), _) => repainted(&mesh, &voxels.votes(&cells, &mesh.triangulated())),
        (Some(Kind::Picture(picture)), Some(view)) => repainted(&mesh, &picture.votes(&view)),
        _ => mesh,
    };
    // A partial mesh has taken the size into account already.
    let size = settings.size.filter(|_| !matches!(guide, Some(Kind::Partial(_))));
    let placement = brief.framing.settle(mesh.bounds(), size);
    let prop = Faceted { mesh, placement }.into_prop(worker.cpu(), pack.id(), settings).await?;
    Ok(prop.changed(|prop| prop.record.redraws = redraws))
}

/// The colour head knows which faces share a colour, and the guide which colour that is.
fn repainted(mesh: &PolygonMesh, votes: &[(usize, Colour)]) -> PolygonMesh {
    let mut parts = mesh.parts();
    repaint(&mut parts, votes);
    tidy::separate_coats(&mut parts);
    parts.into_iter().collect()
}

/// Finishes a stored prop again. Another size scales it about its pivot.
pub(crate) async fn reopen(worker: &Worker, record: &Record, settings: &Settings) -> Result<Prop> {
    let Faceted { mesh, placement } = record.polygons.clone().expect("the caller has looked");
    let placement =
        Framing::kept(placement).settle(mesh.bounds(), settings.size.filter(|_| settings.size != record.request.size));
    let prop = Faceted { mesh, placement }.into_prop(worker.cpu(), &record.pack, settings).await?;
    Ok(prop.changed(|prop| prop.record.redraws = record.redraws))
}

impl<'a> Brief<'a> {
    fn new(pack: &'a Pack, guide: Option<&Kind>, settings: &'a Settings) -> Result<Self> {
        let class = (!settings.class.is_empty()).then(|| pack.class_index(&settings.class)).transpose()?;
        let (usual, palette) = (class.map(|class| pack.classes()[class].metres), &pack.polygen().palette);
        let mut brief = Self {
            pack,
            settings,
            class,
            context: None,
            colour_bias: [0.0; PALETTE],
            given: LatticeMesh::default(),
            has_all_vertices: false,
            open: LatticeMesh::default(),
            kept: Vec::new(),
            exact: HashMap::new(),
            framing: Framing::standing(usual.unwrap_or(USUAL_SIZE)),
        };
        let colours: Vec<Colour> = match guide {
            None => Vec::new(),
            Some(Kind::Picture(picture)) => {
                brief.context = Some((Condition::Picture, picture.tokens()));
                picture.colours().collect()
            }
            Some(Kind::Voxels(voxels)) => {
                brief.context = Some((Condition::Voxels, voxels.tokens()));
                brief.framing = voxels.framing.unwrap_or(brief.framing);
                voxels.cells().filter_map(|(_, colour)| colour).collect()
            }
            Some(Kind::Vertices(given)) => {
                brief.has_all_vertices = true;
                brief.anchor(given, Lattice::around(given.mesh.bounds()));
                Vec::new()
            }
            Some(Kind::Partial(given)) => {
                let lattice;
                (lattice, brief.given, brief.open) = given.within_prop(settings.size, usual)?;
                brief.anchor(given, lattice);
                brief.kept = given
                    .parts(true)
                    .into_iter()
                    .map(|part| part.moved(false, |point| lattice.in_unit_frame(point)))
                    .collect();
                // An unpainted mesh stays so. A painted one may gain colours, as a trunk gains leaves.
                Vec::from_iter((!given.is_coloured).then_some(UNPAINTED))
            }
        };
        brief.colour_bias = bias_towards(palette, &colours);
        for &colour in brief.kept.iter().flat_map(|part| &part.colours) {
            brief.colour_bias[usize::from(nearest_entry(palette, colour))] = GIVEN_COLOUR_BONUS;
        }
        Ok(brief)
    }

    fn anchor(&mut self, given: &Given, lattice: Lattice) {
        self.exact =
            given.mesh.positions.iter().map(|&point| (lattice.node(point), lattice.in_unit_frame(point))).collect();
        self.framing = Framing::kept(given.placement(lattice));
    }

    /// `None` if the draw is broken.
    async fn draw(&self, worker: &Worker, number: u32) -> Result<Option<PolygonMesh>> {
        let networks = self.pack.polygen();
        let [low, high, _] =
            identity(derived_seed(self.settings.seed, number), self.class.unwrap_or(self.pack.classes().len()));
        let seed = u64::from(high) << 32 | u64::from(low);
        let (classes, mut random) = (self.pack.classes(), Random::new(seed, STYLE_STREAM));
        let class = &classes[self.class.unwrap_or_else(|| random.below(classes.len()))];
        // A guide may show anything, and the fitted style knows more shapes.
        let is_fitted =
            random.chance(if self.context.is_some() { class.fitted_share.max(0.5) } else { class.fitted_share });
        let label = Label { class: self.class, style: if is_fitted { Style::Fitted } else { Style::Procedural } };
        let start = |TokenSampling { temperature, nucleus }| {
            Draw::new(seed, self.settings.temperature.unwrap_or(temperature), self.settings.nucleus.unwrap_or(nucleus))
        };

        let layout = if self.has_all_vertices {
            Layout::of_nodes(self.exact.keys().copied())
        } else {
            let (script, context) = (
                self.given.vertex_script(),
                self.context.as_ref().map(|(condition, tokens)| (*condition, &tokens[..])),
            );
            let usual = networks.vertex_model.sampling;
            let temperature = self.class.and(class.temperature).unwrap_or(usual.temperature);
            let draw = start(TokenSampling { temperature, ..usual });
            let (recipe, inputs) = label.vertices(context, &VertexSequence::new(draw, &script, script.len() / 4));
            let vertices = sequence::<VertexSequence>(&worker.run(recipe, inputs).await?[0]);
            if vertices.draw.status != Draw::STOPPED {
                return Ok(None);
            }
            let added = LatticeMesh::of_vertices(&vertices).parts.into_iter().skip(self.given.parts.len());
            let parts: Vec<_> = self.open.parts.iter().cloned().chain(added).collect();
            if parts.is_empty() {
                return Ok(self.whole(&LatticeMesh::default()));
            }
            Layout::by_part(&LatticeMesh { parts })
        };
        let script =
            layout.as_ref().and_then(|layout| layout.face_script(|colour| nearest_entry(&networks.palette, colour)));
        let Some((layout, script)) = layout.zip(script) else { return Ok(None) };
        let (recipe, inputs) = {
            let mut faces = FaceSequence::new(start(networks.face_model.sampling), &layout.points, &script, true);
            faces.colour_bias = self.colour_bias;
            label.faces(&layout, &faces)
        };
        let faces = sequence::<FaceSequence>(&worker.run(recipe, inputs).await?[0]);
        Ok((faces.draw.status == Draw::STOPPED).then(|| self.whole(&layout.mesh(&faces, &networks.palette))).flatten())
    }

    /// The generated parts with the caller's, unless something is wrong with them.
    fn whole(&self, generated: &LatticeMesh) -> Option<PolygonMesh> {
        let position = |node| self.exact.get(&node).copied().unwrap_or_else(|| Lattice::UNIT.position(node));
        let mut parts: Vec<_> = tidy::evenly_painted(generated)
            .polygons(position)
            .parts()
            .into_iter()
            .map(PolygonMesh::facing_outwards)
            .collect();
        // Whoever gives every vertex may want them apart.
        if fault(&parts, &self.kept).is_some_and(|fault| fault != Fault::Floating || !self.has_all_vertices) {
            return None;
        }
        if self.exact.is_empty() {
            tidy::separate_coats(&mut parts);
        }
        Some(self.kept.iter().cloned().chain(parts.into_iter().map(tidy::flattened)).collect())
    }
}

//! Turns a folder of class subfolders of meshes into a low-poly dataset.

use super::fitted_form;
use super::votes::votes;
use crate::build::{Job, Source, hash};
use crate::families::FAMILIES;
use crate::{Entry, Manifest, Plan, Report};
use anyhow::{Context, Result, ensure};
use glam::Vec3;
use propsmith::SourceMesh;
use propsmith::geometry::{Colour, TriangleMesh};
use propsmith::lowpoly::{Lattice, LatticeMesh, Layout, PolygonMesh, Style, fault};
use propsmith_kernels::noise::Random;
use propsmith_kernels::tokens::{Mirror, PALETTE};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::path::Path;

const FILE_NAME: &str = "polygons.postcard";
/// A mesh that is too large for the networks gives up to this many sets of its parts, of up to so many vertices.
const FRAGMENTS: (usize, usize) = (3, 150);
/// A regular mesh with more vertex tokens than this is not low-poly.
const MOST_REGULAR: usize = 128;

/// What the trainer needs to choose a mesh, and to batch it with others of its length.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Summary {
    /// Its form.
    pub style: Style,
    /// The length of its vertex sequence, in vertices.
    pub vertex_steps: usize,
    /// The length of its face sequence.
    pub face_steps: usize,
    /// Of a procedural shape, how many training meshes of its class have it among their nearest.
    pub votes: u32,
}

/// The meshes of a low-poly dataset, in the order of its manifest.
#[derive(Deserialize, Serialize)]
pub struct Collection {
    /// Each with its form.
    pub meshes: Vec<(Style, PolygonMesh)>,
    /// Colours that suit them.
    pub palette: Vec<Colour>,
}

/// An artist's mesh as it is, without colours, and with its coplanar faces merged.
pub fn raw_form(mesh: &SourceMesh) -> PolygonMesh {
    PolygonMesh::merged(&TriangleMesh { colours: Vec::new(), ..mesh.surface().clone() }, mesh.polygons())
}

impl Collection {
    /// Reads the meshes of the dataset in `folder`.
    pub fn load(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let bytes =
            std::fs::read(&path).with_context(|| format!("cannot read {}; build it with --lowpoly", path.display()))?;
        Ok(postcard::from_bytes(&bytes)?)
    }
}

impl Plan {
    /// Writes every form of every shape into `output`, calling `advance` after each shape.
    pub fn build_lowpoly(&self, output: &Path, advance: impl Fn() + Sync) -> Result<Report> {
        std::fs::create_dir_all(output).with_context(|| format!("cannot create {}", output.display()))?;
        let outcomes = self.jobs().map(|job| {
            let forms = forms(job).with_context(|| format!("{}/{}", job.class, job.name));
            advance();
            forms
        });
        let (mut shapes, mut meshes, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
        for outcome in outcomes.collect::<Vec<_>>() {
            for (entry, mesh) in outcome.map_err(|error| skipped.push(error)).unwrap_or_default() {
                shapes.push(entry);
                meshes.push(mesh);
            }
        }
        ensure!(!shapes.is_empty(), "no mesh has a low-poly form");
        for family in &FAMILIES {
            let members = shapes.iter_mut().zip(&meshes).filter(|(own, _)| own.procedural && own.class == family.class);
            let (summaries, members): (Vec<_>, Vec<_>) =
                members.filter_map(|(entry, (_, mesh))| Some((entry.lowpoly.as_mut()?, mesh))).unzip();
            for (summary, votes) in summaries.into_iter().zip(votes(self, family.class, &members)) {
                summary.votes = votes;
            }
        }
        let regular = meshes.iter().filter(|(style, _)| style.is_regular());
        let collection =
            Collection { palette: palette(regular.flat_map(|(_, mesh)| mesh.colours.iter().copied())), meshes };
        std::fs::write(output.join(FILE_NAME), postcard::to_allocvec(&collection)?)?;
        let manifest = Manifest { classes: self.classes(&shapes), shapes };
        manifest.save(output)?;
        Ok(Report { manifest, skipped })
    }
}

fn forms(job: &Job) -> Result<Vec<(Entry, (Style, PolygonMesh))>> {
    let describe = |style: Style, mesh: PolygonMesh, coloured: bool| {
        let ordered = LatticeMesh::new(&mesh, Lattice::around(mesh.bounds()));
        let (vertex_steps, face_steps) =
            (ordered.vertex_script().len() / 4, Layout::by_part(&ordered)?.face_script(|_| 0)?.len());
        if style.is_regular()
            && (vertex_steps > MOST_REGULAR
                || fault(&ordered.polygons(|node| Lattice::UNIT.position(node)).parts(), &[]).is_some())
        {
            return None;
        }
        let entry = Entry {
            file: job.name.clone(),
            class: job.class.clone(),
            split: job.split,
            procedural: style == Style::Procedural,
            coloured,
            symmetric: ordered.parts.iter().all(|part| part.mirror != Mirror::None),
            lowpoly: Some(Summary { style, vertex_steps, face_steps, votes: 0 }),
        };
        Some((entry, (style, mesh)))
    };
    let source = match &job.source {
        Source::Family(family, seed) => {
            return Ok(Vec::from_iter(describe(Style::Procedural, family.polygons(*seed), true)));
        }
        Source::File(path) => SourceMesh::read(path)?,
    };
    let raw = raw_form(&source);
    let mut forms = Vec::from_iter(describe(Style::Raw, raw.clone(), false));
    if forms.is_empty() {
        forms.extend(fragments(&raw, hash(&job.name)).filter_map(|mesh| describe(Style::Fragment, mesh, false)));
    }
    let organic = FAMILIES.iter().any(|family| family.class == job.class && !family.symmetric);
    let coloured = !source.surface().colours.is_empty();
    forms.extend(fitted_form(source.surface(), organic)?.and_then(|mesh| describe(Style::Fitted, mesh, coloured)));
    Ok(forms)
}

/// Sets of parts that lie near each other.
fn fragments(mesh: &PolygonMesh, seed: u64) -> impl Iterator<Item = PolygonMesh> {
    let (mut parts, mut random) = (mesh.parts(), Random::new(seed, 0));
    parts.retain(|part| part.positions.len() <= FRAGMENTS.1);
    (0..FRAGMENTS.0).map_while(move |_| {
        let centre = parts.get(random.below(parts.len()))?.bounds().centre();
        let unsigned = |point: Vec3| point.with_x(point.x.abs());
        parts.sort_by_cached_key(|part| {
            std::cmp::Reverse(unsigned(part.bounds().centre()).distance(unsigned(centre)).to_bits())
        });
        let mut fragment = PolygonMesh::default();
        while let Some(part) = parts.pop_if(|part| fragment.positions.len() + part.positions.len() <= FRAGMENTS.1) {
            fragment.append(&part);
        }
        Some(fragment)
    })
}

/// k-means of the colours, each counted once.
fn palette(colours: impl Iterator<Item = Colour>) -> Vec<Colour> {
    let coarse: std::collections::BTreeSet<Colour> =
        colours.chain([[176; 3]]).map(|colour| colour.map(|channel| channel | 3)).collect();
    let points: Vec<Vec3> = coarse.iter().map(|colour| Vec3::from(colour.map(f32::from)) - 1.5).collect();
    let mut centres: Vec<Vec3> = (0..PALETTE).map(|entry| points[entry * points.len() / PALETTE]).collect();
    for _ in 0..30 {
        let (index, mut sums) = (propsmith::geometry::PointIndex::new(&centres), vec![glam::Vec4::ZERO; PALETTE]);
        points.iter().for_each(|point| sums[index.nearest::<1>(*point)[0].1 as usize] += point.extend(1.0));
        centres
            .iter_mut()
            .zip(sums)
            .filter(|(_, sum)| sum.w > 0.0)
            .for_each(|(centre, sum)| *centre = sum.truncate() / sum.w);
    }
    centres.iter().map(|centre| centre.round().to_array().map(|channel| channel as u8)).collect()
}

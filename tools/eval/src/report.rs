//! Every measure of one set of meshes against another.

use crate::{CloudDistances, Distances, Outline, SetScores, Specimen, Statistics, earth_movers, f_score, mean, share};
use rayon::prelude::*;
use serde::Serialize;
use std::fmt;

/// Set scores compare every pair, so each set gives at most this many shapes.
const MOST_COMPARED: usize = 500;

/// A mesh of a set, with a name that pairs it with one of the other set.
pub type Member = (String, Specimen, Statistics);

/// Pairs hold the generated set's figure, then the reference set's.
#[derive(Debug, Serialize)]
#[expect(missing_docs, reason = "docs/quality.md defines each")]
pub struct Report {
    pub meshes: [usize; 2],
    pub statistics: [Statistics; 2],
    /// Absent with no training set.
    pub near_copies: Option<[f32; 2]>,
    /// How many names are in both sets. The F-score is their mean.
    pub pairs: usize,
    pub f_score: Option<f32>,
    pub crispness: f32,
    /// How many of each set, evenly spaced by name, the figures below come from.
    pub compared: usize,
    pub variety: f32,
    pub chamfer: SetScores,
    pub earth_movers: SetScores,
    pub normal: SetScores,
}

impl Report {
    /// Neither set may be empty.
    pub fn of(generated: &[Member], reference: &[Member], training: &[Outline]) -> Self {
        let sets = [generated, reference];
        let is_copy = |(_, shape, _): &Member| {
            let outline = Outline::of(shape);
            training.iter().any(|original| outline.is_near_copy_of(original))
        };
        let by_name: std::collections::HashMap<_, _> = reference.iter().map(|(name, shape, _)| (name, shape)).collect();
        let f_scores: Vec<f32> =
            generated.par_iter().filter_map(|(name, shape, _)| Some(f_score(shape, by_name.get(name)?))).collect();
        let [ours, theirs] = sets.map(|set| mean(set.iter().map(|(_, shape, _)| shape.upright_share())));

        let compared = generated.len().min(reference.len()).min(MOST_COMPARED);
        let shapes: Vec<&Specimen> =
            sets.iter().flat_map(|set| (0..compared).map(|at| &set[at * set.len() / compared].1)).collect();
        let clouds = Distances::among(&shapes, |a, b| CloudDistances::between(a, b));
        let (chamfer, [first, second]) =
            (clouds.map(|both| both.chamfer), [0..compared, compared..2 * compared].map(Vec::from_iter));
        Self {
            meshes: sets.map(<[_]>::len),
            statistics: sets.map(|set| Statistics::mean(&set.iter().map(|member| member.2).collect::<Vec<_>>())),
            near_copies: (!training.is_empty())
                .then(|| sets.map(|set| share(set.par_iter().map(is_copy).collect::<Vec<_>>()))),
            pairs: f_scores.len(),
            f_score: (!f_scores.is_empty()).then(|| mean(f_scores)),
            crispness: ours / theirs,
            compared,
            variety: chamfer.spread(&first) / chamfer.spread(&second),
            chamfer: chamfer.scores(&first, &second),
            earth_movers: Distances::among(&shapes, |a, b| earth_movers(a, b)).scores(&first, &second),
            normal: clouds.map(|both| both.normal).scores(&first, &second),
        }
    }
}

/// As Markdown tables.
impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [generated, reference] = self.meshes;
        writeln!(out, "| Mean | Generated | Reference |\n|---|---|---|\n| Meshes | {generated} | {reference} |")?;
        for ((name, generated), (_, reference)) in
            self.statistics[0].named().into_iter().zip(self.statistics[1].named())
        {
            let digits = if generated.max(reference) < 100.0 { 4 } else { 0 };
            writeln!(out, "| {name} | {generated:.digits$} | {reference:.digits$} |")?;
        }
        if let Some([generated, reference]) = self.near_copies {
            writeln!(out, "| Near copy | {generated:.4} | {reference:.4} |")?;
        }
        writeln!(out, "\n| Over {} of each | 1-NNA | MMD | COV |\n|---|---|---|---|", self.compared)?;
        for (name, SetScores { nna, mmd, coverage }) in
            [("Chamfer", self.chamfer), ("Earth mover's", self.earth_movers), ("Normal", self.normal)]
        {
            writeln!(out, "| {name} | {nna:.3} | {mmd:.5} | {coverage:.3} |")?;
        }
        write!(out, "\nCrispness {:.3}, variety {:.3}", self.crispness, self.variety)?;
        self.f_score.map_or(Ok(()), |score| write!(out, ", F-score {score:.3} over {} pairs of one name", self.pairs))
    }
}

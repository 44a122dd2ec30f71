//! Levels of detail for a mesh of parts, which are simplified or dropped one by one.

use crate::finishing::simplify::Simplifier;
use crate::finishing::{LARGEST_ERROR, Raw};
use crate::geometry::{TriangleMesh, deviation};
use crate::jobs::pause;
use crate::lowpoly::{PolygonMesh, fault};
use crate::{Error, Result, Settings};
use propsmith_kernels::cpu::Cpu;

fn triangle_count(parts: &[PolygonMesh]) -> usize {
    parts.iter().flat_map(|part| &part.faces).map(|face| face.len() - 2).sum()
}

/// Each level's parts, with its distance from the first level.
pub async fn levels(cpu: Cpu, parts: Vec<PolygonMesh>, settings: &Settings) -> Result<Vec<(Vec<PolygonMesh>, f32)>> {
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

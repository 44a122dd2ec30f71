//! Single programs with their inputs, for the benchmarks and surveys. They may change in any release.

use crate::network::{Extent, Recipe, identity};
use crate::{Pack, Quality, Result, Settings};
use propsmith_kernels::Program;

/// A program, and the words of one run.
pub type Run = (Program, Vec<u32>);

/// The first draw of a prop at default settings. It goes as far as the field, or else only through the networks, and
/// then the first output is the upsampler's points of the +X half.
pub fn slide(pack: &Pack, class: &str, seed: u64, to_field: bool) -> Result<Run> {
    pack.expect_lowpoly(false)?;
    let (index, sampling) = (pack.class_index(class)?, Settings::new(class.into()).sampling());
    let halves = if pack.classes()[index].symmetric { 1 } else { 2 };
    let program = if to_field {
        Recipe::Generate(sampling, Extent { halves, quality: Quality::Standard, wide: false }).record(pack)?
    } else {
        crate::network::record_networks(pack, sampling, halves)?
    };
    Ok((program, identity(seed, index).into()))
}

/// The vertex model and the face model, each made to follow a mesh. The first output of each starts with its `Draw`.
/// `None` if the mesh is too large for them. A class that the pack lacks counts as none.
#[cfg(feature = "lowpoly")]
pub fn polygen(
    pack: &Pack,
    mesh: &crate::lowpoly::LatticeMesh,
    class: &str,
    style: crate::lowpoly::Style,
) -> Result<Option<[Run; 2]>> {
    use crate::lowpoly::{Layout, nearest_entry, sampling::Label};
    use propsmith_kernels::tokens::{Choice, Draw, FaceSequence, VertexSequence};

    pack.expect_lowpoly(true)?;
    let entry = |colour| if style.is_regular() { nearest_entry(&pack.polygen().palette, colour) } else { 0 };
    let scripted = Layout::by_part(mesh).and_then(|layout| Some((layout.face_script(entry)?, layout)));
    let Some((mut faces, layout)) = scripted else { return Ok(None) };
    faces.push(Choice::Nothing.token(0));
    let (label, draw) = (Label { class: pack.class_index(class).ok(), style }, Draw::new(0, 1.0, 1.0));
    let vertices = VertexSequence::new(draw, &[mesh.vertex_script(), vec![VertexSequence::STOP]].concat(), 0);
    let faces = FaceSequence::new(draw, &layout.points, &faces, style.is_regular());
    let recorded = |(recipe, inputs): (Recipe, Vec<u32>)| recipe.record(pack).map(|program| (program, inputs));
    Ok(Some([recorded(label.vertices(None, &vertices))?, recorded(label.faces(&layout, &faces))?]))
}

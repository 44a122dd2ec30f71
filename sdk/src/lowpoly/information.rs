//! How well a pack predicts a mesh.

use super::sampling::{Label, sequence};
use super::{LatticeMesh, Layout, Style};
use crate::network::Recipe;
use crate::{Isa, Pack, Result};
use propsmith_kernels::cpu::{Cpu, Workspace};
use propsmith_kernels::tokens::{Choice, Draw, FaceSequence, VertexSequence};

/// The finished draws of the vertex model and of the face model, when each is made to follow an artist's mesh. `None`
/// if the mesh is too large for them. A class that the pack lacks counts as none.
pub fn information(pack: &Pack, mesh: &LatticeMesh, class: &str) -> Result<Option<[Draw; 2]>> {
    pack.expect_lowpoly(true)?;
    let Some((layout, mut faces)) =
        Layout::by_part(mesh).and_then(|layout| layout.face_script(|_| 0).map(|script| (layout, script)))
    else {
        return Ok(None);
    };
    faces.push(Choice::Nothing.token(0));
    let (label, draw) = (Label { class: pack.class_index(class).ok(), style: Style::Raw }, Draw::new(0, 1.0, 1.0));
    let run = |(recipe, inputs): (Recipe, Vec<u32>)| -> Result<Draw> {
        let mut workspace = Workspace::new(recipe.record(pack)?.into());
        Ok(*sequence(&workspace.run(Cpu { isa: Isa::best(), threads: 1 }, &inputs)[0][..size_of::<Draw>() / 4]))
    };
    let vertices = VertexSequence::new(draw, &[mesh.vertex_script(), vec![VertexSequence::STOP]].concat(), 0);
    let faces = FaceSequence::new(draw, &layout.points, &faces, false);
    Ok(Some([run(label.vertices(None, &vertices))?, run(label.faces(&layout, &faces))?]))
}

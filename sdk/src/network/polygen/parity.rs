//! Both models, decoding from their caches on both backends, against PyTorch's uncached output for a tiny pack.
//! `propsmith_training.polygen.fixtures` writes both files.

use super::{Condition, record_faces, record_vertices};
use crate::Pack;
use crate::lowpoly::sampling::{Label, sequence};
use crate::lowpoly::{CONTEXT_TOKENS, LatticeMesh, Layout, Picture, Style, Voxels};
use crate::network::Recipe;
use crate::network::parity::run;
use propsmith_kernels::tokens::{Choice, Draw, FaceSequence, VertexSequence};

const LABEL: Label = Label { class: Some(0), style: Style::Procedural };
const STRIDE: usize = 7;

fn tiny() -> Pack {
    Pack::from_bytes(include_bytes!("../../../tests/fixtures/tiny-polygen.safetensors")).unwrap()
}

fn fixture<T: bytemuck::Pod>(name: &str) -> Vec<T> {
    let file =
        safetensors::SafeTensors::deserialize(include_bytes!("../../../tests/fixtures/expected-polygen.safetensors"));
    bytemuck::pod_collect_to_vec(file.unwrap().tensor(name).unwrap().data())
}

fn assert_matches(found: &[f32], name: &str) {
    let expected = fixture::<f32>(name);
    assert!(found.len() > 50 && found.len() <= STRIDE * expected.len());
    for (at, (found, expected)) in found.iter().step_by(STRIDE).zip(expected).enumerate() {
        assert!((found - expected).abs() < 2e-3, "{name}[{at}] is {found}, not {expected}");
    }
}

/// The bits also cover the pointers, the copies and the masks.
fn assert_bits(draw: Draw, name: &str) {
    let expected = fixture::<f32>(name)[0];
    assert!(draw.status == Draw::STOPPED && (draw.bits - expected).abs() < 0.02, "{name}: {draw:?}, not {expected}");
}

fn scripted_vertices() -> VertexSequence {
    let tokens = fixture::<i64>("vertices.tokens").into_iter().zip(fixture::<u8>("vertices.scored"));
    let script: Vec<u32> = tokens.filter(|&(_, scored)| scored == 1).map(|(token, _)| token as u32).collect();
    VertexSequence::new(Draw::new(0, 1.0, 1.0), &script, 0)
}

#[test]
fn vertex_model() {
    let conditions = [
        ("none", None, 0),
        ("picture", Some(Condition::Picture), Picture::TOKEN),
        ("voxels", Some(Condition::Voxels), Voxels::TOKEN),
    ];
    for (name, condition, width) in conditions {
        let tokens: Vec<f32> = (0..CONTEXT_TOKENS * width).map(|at| (at * at % 11) as f32 / 10.0).collect();
        let (_, inputs) = LABEL.vertices(condition.map(|condition| (condition, &tokens[..])), &scripted_vertices());
        for outputs in run(record_vertices(&tiny(), condition, true).unwrap(), &inputs) {
            let vertices = sequence::<VertexSequence>(&outputs[0]);
            assert_bits(vertices.draw, &format!("{name}.bits"));
            for (place, scores) in outputs[1..].iter().enumerate() {
                let width = if place == 0 { VertexSequence::KINDS } else { VertexSequence::SCORES };
                assert_matches(&scores[..vertices.cursor().0 * width], &format!("{name}.scores.{place}"));
            }
        }
    }
}

#[test]
fn face_model() {
    let mut vertices = scripted_vertices();
    vertices.draw.count = vertices.draw.scripted;
    let layout = Layout::by_part(&LatticeMesh::of_vertices(&vertices)).unwrap();
    let steps = fixture::<[i64; 8]>("faces.numbers").into_iter().filter(|step| step[5] == 1);
    let mut script: Vec<u32> = steps.map(|step| Choice::of(step[4] as u32).token((step[6] - 1).max(0) as u8)).collect();
    *script.last_mut().unwrap() = Choice::Nothing.token(0);
    let (Recipe::Faces { rows }, inputs) =
        LABEL.faces(&layout, &FaceSequence::new(Draw::new(0, 1.0, 1.0), &layout.points, &script, true))
    else {
        panic!("it is another recipe")
    };
    for outputs in run(record_faces(&tiny(), rows, true).unwrap(), &inputs) {
        assert_bits(sequence::<FaceSequence>(&outputs[0]).draw, "face.bits");
        assert_matches(&outputs[1][..script.len() * FaceSequence::SCORES], "face.scores");
    }
}

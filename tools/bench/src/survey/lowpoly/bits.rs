//! The table of PolyGen's authors: how few bits each way of coding needs for an artist's mesh.

use crate::compare::Meshes;
use crate::heading;
use anyhow::{Context as _, Result, ensure};
use bytemuck::Zeroable;
use glam::Vec3;
use propsmith::lowpoly::{Lattice, LatticeMesh, Layout, Style};
use propsmith::{Pack, SourceMesh, stages};
use propsmith_dataset::MeshFile;
use propsmith_dataset::lowpoly::raw_form;
use propsmith_kernels::cpu::{Cpu, Isa, Workspace};
use propsmith_kernels::tokens::{Choice, Draw, FaceSequence, LAST, VertexSequence};
use rayon::prelude::*;
use std::fmt::Write;

const METHODS: [&str; 3] = ["Uniform", "Uniform over valid tokens", "Propsmith"];

/// For each method and each model: bits, right guesses and tokens.
type Tally = [[Vec3; 2]; METHODS.len()];

struct Coded {
    tally: Tally,
    draco_bits: f32,
    vertices: f32,
}

pub fn run(pack: &Pack, meshes: &Meshes) -> Result<()> {
    let files: Vec<MeshFile> = meshes.files()?.into_iter().filter(|file| file.split == meshes.held_out()).collect();
    let coded = files.par_iter().map(|file| code(pack, file)).collect::<Result<Vec<_>>>()?;
    let coded: Vec<Coded> = coded.into_iter().flatten().collect();
    let vertices: f32 = coded.iter().map(|coded| coded.vertices).sum();
    println!("{} of {} meshes fit, with {:.0} vertices each", coded.len(), files.len(), vertices / coded.len() as f32);
    heading(&["Bits per vertex", "Vertices", "Faces", "Total", "Vertex accuracy", "Face accuracy"]);
    for (method, name) in METHODS.iter().enumerate() {
        let [own, faces] = [0, 1].map(|model| coded.iter().map(|coded| coded.tally[method][model]).sum::<Vec3>());
        let [first, second] = [own.x / vertices, faces.x / vertices];
        println!(
            "| {name} | {first:.2} | {second:.2} | {:.2} | {:.3} | {:.3} |",
            first + second,
            own.y / own.z,
            faces.y / faces.z
        );
    }
    println!("| Draco | | | {:.2} | | |", coded.iter().map(|coded| coded.draco_bits).sum::<f32>() / vertices);
    Ok(())
}

fn code(pack: &Pack, file: &MeshFile) -> Result<Option<Coded>> {
    let raw = raw_form(&SourceMesh::read(&file.path)?);
    let mesh = LatticeMesh::new(&raw, Lattice::around(raw.bounds()));
    let Some((runs, layout)) = stages::polygen(pack, &mesh, &file.class, Style::Raw)?.zip(Layout::by_part(&mesh))
    else {
        return Ok(None);
    };
    let mut tally = Tally::default();
    tally[2] = runs.map(|(program, inputs)| {
        let mut workspace = Workspace::new(program.into());
        let draw = Draw::leading(workspace.run(Cpu { isa: Isa::best(), threads: 1 }, &inputs)[0]);
        Vec3::new(draw.bits, draw.hits as f32, draw.count as f32)
    });
    let mut guess = |model: usize, choices: [usize; 2]| {
        (0..2).for_each(|method| {
            tally[method][model] += Vec3::new((choices[method] as f32).log2(), 1.0 / choices[method] as f32, 1.0)
        });
    };
    let mut vertices = VertexSequence::new(Draw::zeroed(), &[], 0);
    for token in mesh.vertex_script().into_iter().chain([VertexSequence::STOP]) {
        let (all, allows) =
            (if vertices.cursor().1 == 0 { VertexSequence::KINDS as u32 } else { LAST + 1 }, vertices.allows());
        guess(0, [all as usize, (0..all).filter(|&other| allows(other) || other == token).count()]);
        vertices.push(token);
    }
    let mut faces = FaceSequence::new(Draw::zeroed(), &layout.points, &[], false);
    for token in layout.face_script(|_| 0).into_iter().flatten().chain([Choice::Nothing.token(0)]) {
        let options = faces.options();
        let valid = options.valid.as_flattened().iter().chain([&options.may_skip]).filter(|&&valid| valid);
        guess(1, [2 * layout.points.len() + 1, valid.count()]);
        faces.push(token);
    }
    Ok(Some(Coded { tally, draco_bits: draco_bits(&mesh)?, vertices: mesh.vertex_count() as f32 }))
}

/// The same quantised mesh, as triangles.
fn draco_bits(mesh: &LatticeMesh) -> Result<f32> {
    let (surface, folder, mut text) =
        (mesh.polygons(|node| node.map(f32::from).into()).triangulated(), tempfile::tempdir()?, String::new());
    surface.positions.iter().try_for_each(|point| writeln!(text, "v {} {} {}", point.x, point.y, point.z))?;
    surface.triangles.iter().try_for_each(|[a, b, c]| writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1))?;
    std::fs::write(folder.path().join("mesh.obj"), text)?;
    let mut command = std::process::Command::new("draco_encoder");
    command.current_dir(&folder).args(["-i", "mesh.obj", "-o", "mesh.drc", "-qp", "8", "-cl", "10"]);
    ensure!(command.output().context("cannot run draco_encoder")?.status.success(), "draco_encoder failed");
    Ok(8.0 * folder.path().join("mesh.drc").metadata()?.len() as f32)
}

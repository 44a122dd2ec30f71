//! Time and memory on large inputs, and the accuracy of reconstruction.

use crate::{heading, megabytes, milliseconds};
use anyhow::Result;
use propsmith::geometry::{Scan, TriangleMesh};
use propsmith::{Context, PointCloud, Request, SourceMesh};
use propsmith_bench::{barrel, ply};
use propsmith_dataset::families::FAMILIES;
use propsmith_eval::{Specimen, f_score, mean};
use propsmith_kernels::noise::Random;
use std::fmt::Write;
use std::process::Command;

#[derive(clap::Args)]
pub struct Imports {
    /// Instead, read and encode this one file, and print its row
    #[arg(long)]
    file: Option<std::path::PathBuf>,
    /// Instead, reconstruct this many points of one shape of each procedural family
    #[arg(long)]
    points: Option<usize>,
}

fn file(mesh: &TriangleMesh, format: &str) -> Result<Vec<u8>> {
    let (vertices, faces) = (mesh.positions.len(), mesh.triangles.len());
    let (positions, indices): (&[u8], &[u8]) =
        (bytemuck::cast_slice(&mesh.positions), bytemuck::cast_slice(&mesh.triangles));
    let mut text = String::new();
    Ok(match format {
        "obj" => {
            mesh.positions.iter().try_for_each(|point| writeln!(text, "v {} {} {}", point.x, point.y, point.z))?;
            mesh.triangles.iter().try_for_each(|[a, b, c]| writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1))?;
            text.into()
        }
        "ply" => ply(mesh, &[]),
        "stl" => {
            let facet = |face: usize| [&[0; 12], bytemuck::cast_slice(&mesh.corners(face)), &[0_u8; 2][..]].concat();
            [0; 80].into_iter().chain((faces as u32).to_le_bytes()).chain((0..faces).flat_map(facet)).collect()
        }
        _ => {
            let json = serde_json::json!({
                "nodes": [{ "mesh": 0 }],
                "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
                "accessors": [
                    { "bufferView": 0, "componentType": 5126, "count": vertices, "type": "VEC3" },
                    { "bufferView": 0, "byteOffset": positions.len(), "componentType": 5125, "count": 3 * faces, "type": "SCALAR" },
                ],
                "bufferViews": [{ "buffer": 0, "byteLength": positions.len() + indices.len() }],
                "buffers": [{}],
            });
            let (json, word) = (json.to_string(), |value: usize| (value as u32).to_le_bytes());
            let lengths = [word(json.len()), word(positions.len() + indices.len())];
            [
                b"glTF\x02\0\0\0\0\0\0\0",
                &lengths[0][..],
                b"JSON",
                json.as_bytes(),
                &lengths[1],
                b"BIN\0",
                positions,
                indices,
            ]
            .concat()
        }
    })
}

impl Imports {
    pub fn run(&self, context: &Context) -> Result<()> {
        if let Some(path) = &self.file {
            let (mesh, reading) = milliseconds(|| SourceMesh::read(path));
            let (prop, encoding) = milliseconds(|| context.generate(&Request::encode(&mesh?).class("barrel")));
            println!(
                "{reading:.0} | {encoding:.0} | {:.0} | {:.3} |",
                megabytes("VmHWM")?,
                prop?.fit_score().unwrap_or(0.0)
            );
            return Ok(());
        }
        if let Some(points) = self.points {
            return reconstructions(context, points);
        }
        heading(&["Format", "Triangles", "Reading, ms", "Encoding, ms", "Peak MB", "Fit score"]);
        let folder = tempfile::tempdir()?;
        for format in ["glb", "obj", "ply", "stl"] {
            for triangles in [200_000, 600_000, 2_000_000] {
                let path = folder.path().join("barrel").with_extension(format);
                std::fs::write(&path, file(&barrel(triangles), format)?)?;
                // A process of its own has a peak of its own.
                let row = Command::new(std::env::current_exe()?).args(["imports", "--file"]).arg(&path).output()?;
                print!("| {format} | {triangles} | {}", String::from_utf8([row.stdout, row.stderr].concat())?);
            }
        }
        Ok(())
    }
}

fn reconstructions(context: &Context, points: usize) -> Result<()> {
    heading(&["Grid", "Normals", "Mean F-score", "Lowest", "Mean ms"]);
    let mut shapes = Vec::new();
    for mesh in FAMILIES.iter().map(|family| family.mesh(1000)) {
        shapes.push((Scan::of(&mesh)?.visible(points, &mut Random::new(0, 0))?, Specimen::of(&mesh)?));
    }
    for (resolution, has_normals) in
        [64, 128, 256].into_iter().flat_map(|resolution| [(resolution, true), (resolution, false)])
    {
        let (mut scores, mut times) = (Vec::new(), Vec::new());
        for (samples, shape) in &shapes {
            let (positions, normals): (Vec<_>, Vec<_>) =
                samples.iter().map(|sample| (sample.position.to_array(), sample.normal.to_array())).unzip();
            let cloud = PointCloud::new(&positions, if has_normals { &normals } else { &[] }, &[])?;
            let (prop, time) = milliseconds(|| context.generate(&Request::reconstruct(&cloud, resolution)));
            scores.push(
                prop.and_then(|prop| Specimen::of(&prop.model().surface(0))).map_or(0.0, |made| f_score(&made, shape)),
            );
            times.push(time);
        }
        let normals = if has_normals { "given" } else { "estimated" };
        println!(
            "| {resolution}³ | {normals} | {:.3} | {:.3} | {:.0} |",
            mean(scores.clone()),
            crate::quantile(&scores, 0.0),
            mean(times)
        );
    }
    Ok(())
}

//! The built-in pack through the public API, held to the promises in the README.

mod cache;
mod control;
mod determinism;
mod encoding;
mod finishing;
mod fuzzing;
mod gpu;
mod import;
mod jobs;
mod lowpoly;
mod prop_files;
mod props;

use propsmith::geometry::{TriangleMesh, by_area};
use propsmith::{Context, Options, Pack, PointCloud, Prop, Request, SourceMesh};
use propsmith_eval::Specimen;
use propsmith_kernels::noise::Random;

/// The first `seeds` requests of each class.
fn requests(context: &Context, seeds: u64) -> Vec<Request> {
    let of_class =
        |class: &propsmith::Class| (0..seeds).map(|seed| Request::new(&class.name).seed(seed)).collect::<Vec<_>>();
    context.pack().classes().iter().flat_map(of_class).collect()
}

fn context_with(options: Options) -> Context {
    Context::with_pack(Pack::builtin().unwrap(), options).unwrap()
}

#[track_caller]
fn generate(context: &Context, request: Request) -> Prop {
    context.generate(&request).unwrap()
}

fn surface(prop: &Prop) -> TriangleMesh {
    prop.model().surface(0)
}

/// Of the shapes alone, whatever their sizes and places.
fn f_score(a: &TriangleMesh, b: &TriangleMesh) -> f32 {
    propsmith_eval::f_score(&Specimen::of(a).unwrap(), &Specimen::of(b).unwrap())
}

fn source(mesh: &TriangleMesh) -> SourceMesh {
    SourceMesh::new(bytemuck::cast_slice(&mesh.positions), mesh.triangles.as_flattened(), &mesh.colours).unwrap()
}

fn cloud(mesh: &TriangleMesh, points: usize, with_normals: bool) -> PointCloud {
    let (normals, positions): (Vec<_>, Vec<_>) = by_area(mesh, points, &mut Random::new(0, 0))
        .map(|(face, point)| (mesh.area_normal(face).normalize().to_array(), point.to_array()))
        .unzip();
    PointCloud::new(&positions, if with_normals { &normals } else { &[] }, &[]).unwrap()
}

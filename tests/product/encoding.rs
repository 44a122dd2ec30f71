//! Users' own meshes and point clouds.

use crate::{cloud, f_score, generate, source, surface};
use glam::{DVec3, Vec3};
use propsmith::geometry::{Inspection, TriangleMesh, share_near};
use propsmith::{Context, Edit, Error, PointCloud, Request, SourceMesh, Up};
use propsmith_kernels::noise::Random;

fn chair(context: &Context) -> TriangleMesh {
    surface(&generate(context, Request::new("chair").seed(13).size(1.0)))
}

fn moved(mesh: &TriangleMesh, place: impl Fn(Vec3) -> Vec3) -> TriangleMesh {
    TriangleMesh { positions: mesh.positions.iter().copied().map(place).collect(), ..mesh.clone() }
}

#[test]
fn a_mesh_comes_back_in_its_own_frame_whatever_its_faults() {
    let context = Context::new().unwrap();
    let chair = chair(&context);
    let (mut inside_out, mut open) = (chair.clone(), chair.clone());
    inside_out.triangles.iter_mut().for_each(|triangle| triangle.swap(0, 1));
    open.triangles.retain(|triangle| triangle.iter().any(|&vertex| chair.positions[vertex as usize].y > 0.01));
    open.colours.clear();
    let centimetres_z_up = moved(&chair, |point| Vec3::new(point.x, -point.z, point.y) * 100.0 + 300.0);
    for (mesh, up) in [(chair, Up::Y), (inside_out, Up::Y), (open, Up::Y), (centimetres_z_up, Up::Z)] {
        let prop = generate(&context, Request::encode(&source(&mesh).up(up)));
        let reach = 0.02 * mesh.bounds().size().max_element();
        assert!(prop.fit_score().unwrap() > 0.95 && share_near(&surface(&prop).positions, &mesh, reach) > 0.95);
        assert_eq!(prop.settings().class, "chair");
        assert!(generate(&context, Request::edit(&prop, Edit::default())).model() == prop.model());
    }
}

#[test]
fn a_mesh_far_from_the_origin_keeps_its_detail_and_its_place() {
    let context = Context::new().unwrap();
    let (chair, place) = (chair(&context), DVec3::new(4e6, 50.0, -7e6));
    let vertices = chair
        .positions
        .iter()
        .map(|point| point.as_dvec3() + place)
        .map(|DVec3 { x, y, z }| format!("v {x} {y} {z}\n"));
    let faces = chair.triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
    let mesh =
        SourceMesh::from_bytes("far.obj", vertices.chain(faces).collect::<String>().as_bytes(), |_| None).unwrap();
    let prop = generate(&context, Request::encode(&mesh));
    let saved = SourceMesh::from_bytes("far.glb", &prop.to_glb(), |_| None).unwrap();
    assert!(
        DVec3::from(saved.origin()).distance(mesh.origin().into()) < 0.02 && f_score(saved.surface(), &chair) > 0.9
    );
}

#[test]
fn the_options_of_finishing_do_not_change_what_is_encoded() {
    let context = Context::new().unwrap();
    let request = Request::encode(&source(&chair(&context)));
    // The bytes start with the request, and end with the features and a checksum.
    let features = |request| {
        let bytes = generate(&context, request).latent_bytes().unwrap();
        bytes[bytes.len() - 1004..bytes.len() - 4].to_vec()
    };
    assert!(features(request.clone()) == features(request.triangles(200).lods(2).lowest_fit(0.0)));
}

#[test]
fn callers_may_place_control_points() {
    let context = Context::new().unwrap();
    let chair = chair(&context);
    let corner = chair.positions.iter().copied().max_by(|a, b| (a.x + a.y).total_cmp(&(b.x + b.y))).unwrap();
    let request = Request::encode(&source(&chair)).class("chair");
    let prop = generate(&context, request.clone().points(&[corner.into()]));
    assert!(prop.control_points().iter().any(|&point| corner.distance(point.into()) < 1e-4));
    assert!(context.generate(&request.points(&[[9.0; 3]])).unwrap_err().to_string().contains("outside the mesh"));
}

#[test]
fn a_mesh_that_the_pack_cannot_represent_is_refused_with_its_score() {
    let (mut random, mut confetti) = (Random::new(0, 0), TriangleMesh::default());
    for first in (0..900).step_by(3) {
        let mut within = |reach: f32| Vec3::from([(); 3].map(|()| random.range(-reach, reach)));
        let centre = within(1.0);
        confetti.positions.extend([(); 3].map(|()| centre + within(0.1)));
        confetti.triangles.push([first, first + 1, first + 2]);
    }
    let result = Context::new().unwrap().generate(&Request::encode(&source(&confetti)));
    assert!(matches!(result, Err(Error::PoorFit { score, .. }) if score < 0.5));
}

#[test]
fn a_prop_keeps_to_the_box_of_its_mesh_until_it_is_dragged_out() {
    let context = Context::new().unwrap();
    // Two open sheets are grown thicker, which takes them out of their box.
    let corners =
        [[-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0], [1.0, 0.0, 1.0], [1.0, 0.0, -1.0], [1.0, 1.0, -1.0], [-1.0, 1.0, -1.0]];
    let triangles = vec![[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 5]];
    let mesh = TriangleMesh { positions: corners.map(Vec3::from).into(), triangles, colours: Vec::new() };
    let prop = generate(&context, Request::encode(&source(&mesh)));
    let (own, given) = (surface(&prop).bounds(), mesh.bounds());
    assert!((given.min - own.min).max(own.max - given.max).max_element() < 0.012, "{own:?}");
    assert!(generate(&context, Request::open(&prop.to_glb()).unwrap()).model() == prop.model());

    let high = (0..).zip(prop.control_points()).filter(|(_, point)| point[1] > 0.4);
    let edit = high.fold(Edit::default(), |edit, (point, _)| edit.shift(point, [0.0, 0.1, 0.0]));
    assert!(surface(&generate(&context, Request::edit(&prop, edit))).bounds().max.y > own.max.y + 0.06);
}

#[test]
fn variations_drift_from_their_source_with_strength_and_keep_its_size() {
    let context = Context::new().unwrap();
    let mesh = moved(&chair(&context), |point| point * 30.0);
    let prop = generate(&context, Request::encode(&source(&mesh)));
    let likeness = [0.1, 0.5, 1.0].map(|strength| {
        propsmith_eval::mean((0..3).map(|seed| {
            let varied = surface(&generate(&context, Request::vary(&prop, strength).seed(seed)));
            assert!((varied.bounds().size().max_element() - 30.0).abs() < 1.0);
            f_score(&varied, &mesh)
        }))
    });
    assert!(likeness[0] > 0.85 && likeness[0] > likeness[1] && likeness[1] > likeness[2], "{likeness:?}");
}

#[test]
fn a_cloud_is_reconstructed_in_place_with_or_without_normals() {
    let context = Context::new().unwrap();
    let rock = moved(&surface(&generate(&context, Request::new("rock").size(1.0))), |point| point + 5.0);
    for (points, with_normals, resolution) in [(3000, true, 64), (20_000, false, 128), (50_000, true, 256)] {
        let prop = generate(&context, Request::reconstruct(&cloud(&rock, points, with_normals), resolution));
        assert_eq!(Inspection::of(&surface(&prop)).flaw, None);
        assert!(share_near(&surface(&prop).positions, &rock, 0.01) > 0.95, "{resolution}");
        assert!(prop.latent_bytes().unwrap_err().to_string().contains("encode its mesh first"));
    }
}

#[test]
fn a_few_wrong_normals_in_a_dense_cloud_grow_no_whiskers() {
    let (half, mut random) = (Vec3::new(1.0, 0.3, 0.6), Random::new(0, 0));
    let sample = |index: usize| {
        let (axis, side) = (Vec3::AXES[index % 3], if index % 6 < 3 { 1.0 } else { -1.0 });
        let within = Vec3::from([(); 3].map(|()| random.range(-1.0, 1.0)));
        let position = (within * (1.0 - axis) + axis * side) * half;
        (position.to_array(), (axis * if index.is_multiple_of(499) { -side } else { side }).to_array())
    };
    let (positions, normals): (Vec<_>, Vec<_>) = (0..300_000).map(sample).unzip();
    let cloud = PointCloud::new(&positions, &normals, &[]).unwrap();
    let bounds = surface(&generate(&Context::new().unwrap(), Request::reconstruct(&cloud, 64))).bounds();
    assert!(bounds.max.abs_diff_eq(half, 0.02) && bounds.min.abs_diff_eq(-half, 0.02), "{bounds:?}");
}

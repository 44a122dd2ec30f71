mod files;
mod guides;

use crate::{context_with, generate, surface};
use glam::Vec3;
use propsmith::geometry::deviation;
use propsmith::lowpoly::{PolygonMesh, fault};
use propsmith::{
    Collider, Context, Edit, Error, Export, Format, Frame, Isa, Mesh, Options, Pack, Prop, Request, SourceMesh,
};

fn requests(context: &Context, seeds: u64) -> Vec<Request> {
    let classes = context.lowpoly_pack().unwrap().classes().iter().map(|class| class.name.as_str());
    classes.chain([""]).flat_map(|class| (0..seeds).map(move |seed| Request::lowpoly(class).seed(seed))).collect()
}

/// The mesh that a prop's file holds, whose parts keep their own vertices.
fn stored(prop: &Prop) -> PolygonMesh {
    let file = gltf::Gltf::from_slice(&prop.to_glb()).unwrap();
    let extras: serde_json::Value = serde_json::from_str(file.as_json().extras.as_ref().unwrap().get()).unwrap();
    serde_json::from_value(extras["propsmith"]["polygons"].clone()).unwrap()
}

fn area_normal(mesh: &Mesh, face: &[u32]) -> Vec3 {
    let at = |corner: usize| Vec3::from(mesh.positions[face[corner % face.len()] as usize]);
    (1..face.len()).map(|corner| (at(corner) - at(0)).cross(at(corner + 1) - at(0))).sum()
}

#[test]
fn every_class_gives_sound_parts_of_flat_faces_that_stand_on_the_origin() {
    let context = Context::new().unwrap();
    let props: Vec<Prop> = context.generate_many(&requests(&context, 6)).into_iter().map(Result::unwrap).collect();
    for prop in &props {
        let (name, mesh, [min, max]) = (prop.name(), prop.mesh(), prop.model().bounds.map(Vec3::from));
        let classes = context.lowpoly_pack().unwrap().classes();
        let metres = classes.iter().find(|class| class.name == prop.settings().class).map_or(1.0, |class| class.metres);
        assert_eq!(fault(&stored(prop).parts(), &[]), None, "{name}");
        assert!(
            ((max - min).max_element() / metres - 1.0).abs() < 1e-4
                && min.y == 0.0
                && (min + max).with_y(0.0).length() < 1e-4 * metres,
            "{name}"
        );
        assert_eq!(mesh.faces().map(|face| 3 * (face.len() - 2)).sum::<usize>(), mesh.indices.len(), "{name}");
        for face in mesh.faces() {
            let normal = area_normal(mesh, face).normalize();
            let offset = |vertex: u32| {
                Vec3::from(mesh.positions[vertex as usize]) - Vec3::from(mesh.positions[face[0] as usize])
            };
            assert!(face.iter().all(|&vertex| Vec3::from(mesh.normals[vertex as usize]).dot(normal) > 0.999), "{name}");
            assert!(face.iter().all(|&vertex| offset(vertex).dot(normal).abs() < 0.01 * metres), "{name}");
        }
        assert!(prop.model().volume > 0.0 && prop.model().volume <= 1.001 * (max - min).element_product(), "{name}");
    }
    assert!(props.iter().filter(|prop| prop.redraws() == 0).count() * 10 >= props.len() * 8);
    assert!(props.windows(2).all(|pair| pair[0].mesh() != pair[1].mesh()));
}

#[test]
fn bytes_are_equal_on_every_instruction_set_thread_count_and_batch() {
    let requests =
        [Request::lowpoly("table").seed(7).lods(3), Request::lowpoly("lamp").seed(u64::MAX).collider(Collider::Hulls)];
    let expected = requests.each_ref().map(|request| generate(&Context::new().unwrap(), request.clone()).to_glb());
    for (isa, threads) in Isa::available().into_iter().zip([0, 3, 7]) {
        let props = context_with(Options::default().isa(isa).threads(threads)).generate_many(&requests);
        assert!(props.into_iter().map(|prop| prop.unwrap().to_glb()).eq(expected.iter().cloned()), "{}", isa.name());
    }
}

#[test]
fn the_gpu_draws_the_same_props_in_one_batch() {
    if propsmith_kernels::gpu::Gpu::for_tests().is_none() {
        return;
    }
    let (cpu, gpu) = (Context::new().unwrap(), context_with(Options::default().backend(propsmith::Backend::Gpu)));
    let requests = Vec::from_iter((0..4).map(|seed| Request::lowpoly("table").seed(seed)));
    let pairs = cpu.generate_many(&requests).into_iter().zip(gpu.generate_many(&requests));
    // A rounding difference may flip a token.
    assert!(pairs.filter(|(a, b)| a.as_ref().unwrap().mesh() == b.as_ref().unwrap().mesh()).count() >= 3);
}

#[test]
fn levels_budgets_and_colliders_work_part_by_part() {
    let (context, mut chains) = (Context::new().unwrap(), 0);
    for request in requests(&context, 1) {
        let prop =
            generate(&context, request.clone().lods(4).collider(Collider::Hulls).lightmap_uvs(true).tangents(true));
        let (model, plain) = (prop.model(), generate(&context, request.clone()));
        assert!(deviation(&surface(&prop), &surface(&plain)) < 1e-3 && (1..=24).contains(&model.hulls.len()));
        for (level, pair) in model.lods.windows(2).enumerate() {
            assert!(4 * pair[1].mesh.indices.len() <= 3 * pair[0].mesh.indices.len());
            assert!(deviation(&surface(&prop), &model.surface(level + 1)) <= pair[1].error * 1.01 + 1e-5);
        }
        if let Some(coarser) = model.lods.get(1) {
            let budget = (coarser.mesh.indices.len() / 3).max(12);
            assert!(generate(&context, request.triangles(budget)).mesh().indices.len() <= 3 * budget);
            chains += 1;
        }
    }
    assert!(chains >= 3);
    assert!(matches!(context.generate(&Request::lowpoly("chair").triangles(12)), Err(Error::TooFewTriangles { .. })));
}

#[test]
fn n_gons_keep_their_winding_in_every_frame_and_reach_obj_and_ply() {
    let prop = generate(&Context::new().unwrap(), Request::lowpoly("barrel"));
    for frame in [Frame::Gltf, Frame::Unity, Frame::Unreal, Frame::Godot] {
        let mesh = &prop.model().in_frame(frame).lods[0].mesh;
        let facing = |face: &[u32]| area_normal(mesh, face).dot(mesh.normals[face[0] as usize].into()) > 0.0;
        assert!(mesh.faces().all(|face| facing(face) == facing(&mesh.indices[..3])), "{frame:?}");
    }
    for (name, format) in [("a.obj", Format::Obj), ("a.ply", Format::Ply)] {
        let read =
            SourceMesh::from_bytes(name, &prop.export(Export::default().format(format)).unwrap(), |_| None).unwrap();
        let sizes = read.polygons().iter().map(|run| run.len() as u32 + 2);
        assert!(
            sizes.eq(prop.mesh().polygon_sizes.iter().copied().filter(|&size| size > 3)) && read.polygons().len() > 8
        );
    }
}

#[test]
fn a_file_and_latent_bytes_reopen_as_they_are_with_any_pack() {
    let prop = generate(&Context::new().unwrap(), Request::lowpoly("car").seed(3).size(2.0).lods(2));
    let other = Pack::from_bytes(include_bytes!("../../fixtures/tiny-0.1.0.safetensors")).unwrap();
    let context = Context::with_pack(other, Options::default()).unwrap();
    for request in [Request::open(&prop.to_glb()), Request::from_latent(&prop.latent_bytes().unwrap())] {
        assert!(generate(&context, request.unwrap()).to_glb() == prop.to_glb());
    }
    let [min, max] =
        generate(&context, Request::open(&prop.to_glb()).unwrap().size(5.0)).model().bounds.map(Vec3::from);
    assert!(((max - min).max_element() - 5.0).abs() < 1e-4);
}

#[test]
fn a_class_may_have_a_temperature_of_its_own_which_a_request_overrules() {
    let context = Context::new().unwrap();
    let classes = context.lowpoly_pack().unwrap().classes();
    let (class, own) = classes.iter().find_map(|class| Some((&class.name, class.temperature?))).unwrap();
    let corners = |request: Request| generate(&context, request).mesh().positions.clone();
    let are_alike = |temperature: f32| {
        let requests = (0..4).map(|seed| Request::lowpoly(class).seed(seed).nucleus(0.5));
        requests.into_iter().all(|request| corners(request.clone()) == corners(request.temperature(temperature)))
    };
    assert!(are_alike(own) && !are_alike(1.0));
}

#[test]
fn requests_for_the_wrong_generator_are_named() {
    let (both, lowpoly) =
        (Context::new().unwrap(), Context::with_pack(Pack::builtin_lowpoly().unwrap(), Options::default()).unwrap());
    let prop = generate(&lowpoly, Request::lowpoly("vase"));
    let cases = [
        (&lowpoly, Request::new("chair"), "makes only low-poly props"),
        (&both, Request::lowpoly("yurt"), "unknown class \"yurt\""),
        (&both, Request::lowpoly("chair").temperature(f32::NAN), "temperature must be from 0.05 to 2"),
        (&both, Request::lowpoly("chair").nucleus(1.5), "nucleus must be from 0 to 1"),
        (&both, Request::lowpoly("chair").fit([1.0; 3]), "takes no control points, box to fit"),
        (&both, Request::new("chair").temperature(0.5), "only low-poly props"),
        (&both, Request::edit(&prop, Edit::default()), "has no control points"),
    ];
    for (context, request, cause) in cases {
        let message = context.submit(&request, 0).map(drop).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(both.use_lowpoly_pack(Pack::builtin().unwrap()).is_err());
    // Checking requests has not loaded the built-in pack, so another may still take its place.
    both.use_lowpoly_pack(Pack::builtin_lowpoly().unwrap()).unwrap();
    assert!(both.use_lowpoly_pack(Pack::builtin_lowpoly().unwrap()).is_err());
}

#[test]
fn a_pack_and_a_prop_of_release_0_3_0_open() {
    let pack = Pack::from_bytes(include_bytes!("../../fixtures/tiny-polygen-0.3.0.safetensors")).unwrap();
    assert!(pack.is_lowpoly() && pack.classes()[0].name == "table");
    let file = include_bytes!("../../fixtures/lowpoly-0.3.0.glb");
    let prop = generate(&Context::with_pack(pack, Options::default()).unwrap(), Request::open(file).unwrap());
    let saved = SourceMesh::from_bytes("a.glb", file, |_| None).unwrap();
    assert!(deviation(saved.surface(), &surface(&prop)) < 1e-6 && deviation(&surface(&prop), saved.surface()) < 1e-6);
    assert!(prop.name() == "lamp-7" && prop.mesh().polygon_sizes.contains(&4) && !prop.model().hulls.is_empty());
}

use crate::{generate, surface};
use glam::Vec3;
use propsmith::geometry::{TriangleMesh, share_near};
use propsmith::{Collider, Context, Edit, Error, Export, Format, Options, Pack, Request, SourceMesh};

fn read(path: &std::path::Path) -> TriangleMesh {
    SourceMesh::read(path).unwrap().surface().clone()
}

#[test]
fn a_glb_reads_back_as_its_mesh_and_records_its_request() {
    let (context, folder) = (Context::new().unwrap(), tempfile::tempdir().unwrap());
    let (prop, path) =
        (context.generate(&Request::new("tree").seed(u64::MAX)).unwrap(), folder.path().join("tree.glb"));
    prop.save(&path).unwrap();
    assert!(read(&path) == prop.model().surface(0));

    let document = gltf::Gltf::open(&path).unwrap().document;
    assert_eq!((document.meshes().len(), document.extensions_used().count()), (1, 0));
    assert_eq!(document.materials().next().unwrap().pbr_metallic_roughness().metallic_factor(), 0.0);
    let extras: serde_json::Value = serde_json::from_str(document.as_json().extras.as_ref().unwrap().get()).unwrap();
    let record = &extras["propsmith"];
    assert_eq!((&record["format"], &record["pack"]), (&1.into(), &context.pack().id().into()));
    assert_eq!(
        (&record["request"]["class"], &record["request"]["seed"]),
        (&"tree".into(), &u64::MAX.to_string().into())
    );
    assert_eq!(record["control_points"].as_array().unwrap().len(), prop.control_points().len());
}

#[test]
fn normals_are_units_that_face_outwards_and_colours_are_linear() {
    let prop = Context::new().unwrap().generate(&Request::new("car")).unwrap();
    let (mesh, surface) = (prop.mesh(), prop.model().surface(0));
    for (face, triangle) in surface.triangles.iter().enumerate() {
        for vertex in triangle.map(|vertex| vertex as usize) {
            let normal = Vec3::from(mesh.normals[vertex]);
            assert!(normal.is_normalized() && normal.dot(surface.area_normal(face).normalize()) > 0.3);
            let roughly_linear =
                Vec3::from(surface.colours[face].map(|channel| (f32::from(channel) / 255.0).powf(2.2)));
            assert!(roughly_linear.abs_diff_eq(mesh.colours[vertex].into(), 0.01));
        }
    }
}

#[test]
fn every_format_reads_back_as_the_same_coloured_triangles() {
    let (context, folder) = (Context::new().unwrap(), tempfile::tempdir().unwrap());
    let prop = context.generate(&Request::new("car").lightmap_uvs(true)).unwrap();
    let expected = prop.model().surface(0).welded();
    for name in ["a.gltf", "a.obj", "a.PLY"] {
        prop.save(folder.path().join(name)).unwrap();
        assert!(read(&folder.path().join(name)).welded() == expected, "{name}");
    }
    let painted = folder.path().join("painted.glb");
    std::fs::write(&painted, prop.export(Export::default().vertex_colours(true)).unwrap()).unwrap();
    assert!(read(&painted).welded() == expected);
    assert_eq!(gltf::Gltf::open(&painted).unwrap().textures().len(), 0);
}

#[test]
fn levels_and_hulls_are_stored_but_not_in_the_scene() {
    let prop = Context::new().unwrap().generate(&Request::new("table").lods(3).collider(Collider::Hulls)).unwrap();
    let document = gltf::Gltf::from_slice(&prop.to_glb()).unwrap().document;
    let shown: Vec<_> = document.default_scene().unwrap().nodes().collect();
    assert!(shown.len() == 1 && shown[0].children().len() == 0 && shown[0].mesh().unwrap().index() == 0);
    assert_eq!(document.meshes().len(), 3 + prop.model().hulls.len());
    assert!(document.extensions_used().eq(["MSFT_lod"]) && document.extensions_required().count() == 0);
    assert!(prop.export(Export::default().format(Format::Obj)).unwrap_err().to_string().contains("hold no LODs"));
}

#[test]
fn a_prop_file_reopens_as_the_same_prop_in_every_form() {
    let context = Context::new().unwrap();
    let chair = generate(&context, Request::new("chair").seed(3).lods(2).collider(Collider::Hull));
    let lopsided = generate(&context, Request::edit(&chair, Edit::default().shift(2, [0.0, 0.0, 0.03]).mirror(false)));
    for prop in [chair, lopsided] {
        let exports = [Export::default(), Export::default().compress(true), Export::default().format(Format::Gltf)];
        for export in exports {
            let again = generate(&context, Request::open(&prop.export(export).unwrap()).unwrap());
            assert!(again.to_glb() == prop.to_glb() && !again.reencoded());
        }
        let latent = prop.latent_bytes().unwrap();
        assert!(latent.len() < 8000);
        assert!(generate(&context, Request::from_latent(&latent).unwrap()).to_glb() == prop.to_glb());
    }
}

#[test]
fn a_file_from_another_pack_is_encoded_anew_at_its_own_points() {
    // These releases wrote them, each with the pack that it had.
    assert_encoded_anew(include_bytes!("../fixtures/chair-0.1.0.glb"), 1);
    assert_encoded_anew(include_bytes!("../fixtures/chair-0.4.0.glb"), 2);
    assert_encoded_anew(include_bytes!("../fixtures/chair-0.5.0.glb"), 3);
    assert_encoded_anew(include_bytes!("../fixtures/chair-0.6.0.glb"), 2);
    assert_encoded_anew(include_bytes!("../fixtures/chair-0.7.0.glb"), 2);
}

fn assert_encoded_anew(file: &[u8], levels: usize) {
    let context = Context::new().unwrap();
    let prop = generate(&context, Request::open(file).unwrap());
    let original = SourceMesh::from_bytes("chair.glb", file, |_| None).unwrap();
    assert!(prop.reencoded() && share_near(&surface(&prop).positions, original.surface(), 0.02) > 0.85);
    assert_eq!((prop.settings().class.as_str(), prop.settings().seed), ("chair", 7));
    assert_eq!(prop.model().lods.len(), levels);
    let extras = gltf::Gltf::from_slice(file).unwrap().document.into_json().extras.unwrap();
    let extras: serde_json::Value = serde_json::from_str(extras.get()).unwrap();
    let stored: Vec<[f32; 3]> = serde_json::from_value(extras["propsmith"]["control_points"].clone()).unwrap();
    assert_eq!(stored.len(), prop.control_points().len());
    assert!(stored.iter().zip(prop.control_points()).all(|(&a, &b)| Vec3::from(a).distance(b.into()) < 1e-4));
    generate(&context, Request::edit(&prop, Edit::default().shift(0, [0.0, 0.02, 0.0])));
}

#[test]
fn an_edited_import_of_an_earlier_release_opens_in_its_own_frame() {
    // Release 0.2.0 made this from a Z-up table in centimetres, 5 km out, stretched and then edited on one side.
    let file = include_bytes!("../fixtures/edited-0.2.0.glb");
    let prop = generate(&Context::new().unwrap(), Request::open(file).unwrap());
    let centre = surface(&prop).bounds().centre().as_dvec3() + glam::DVec3::from(prop.origin());
    assert!(centre.abs_diff_eq([500_000.0, 2000.2, 39.4].into(), 1.0), "{centre}");
    assert!(surface(&prop).bounds().size().abs_diff_eq(Vec3::new(209.6, 59.3, 78.7), 2.0));
    assert_eq!((prop.model().lods.len(), prop.model().hulls.len()), (2, 1));
}

#[test]
fn latents_name_their_pack_and_notice_damage() {
    let prop = generate(&Context::new().unwrap(), Request::new("vase"));
    let mut latent = prop.latent_bytes().unwrap();
    let tiny = Pack::from_bytes(include_bytes!("../fixtures/tiny-0.1.0.safetensors")).unwrap();
    let other = Context::with_pack(tiny, Options::default()).unwrap();
    for request in [Request::from_latent(&latent).unwrap(), Request::edit(&prop, Edit::default())] {
        assert!(matches!(other.generate(&request), Err(Error::OtherPack { .. })));
    }
    assert!((0..latent.len()).all(|length| Request::from_latent(&latent[..length]).is_err()));
    latent[900] ^= 1;
    assert!(Request::from_latent(&latent).unwrap_err().to_string().contains("damaged"));
}

#[test]
fn a_pack_of_an_earlier_release_still_runs() {
    let pack = Pack::from_bytes(include_bytes!("../fixtures/tiny-0.1.0.safetensors")).unwrap();
    let (context, request) = (Context::with_pack(pack, Options::default()).unwrap(), Request::new("even").steps(2));
    // Its weights are random, so a draw may well be broken.
    assert!(matches!(context.generate(&request), Ok(_) | Err(Error::NoSoundDraw { .. })));
}

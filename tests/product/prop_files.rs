use glam::Vec3;
use propsmith::{Collider, Context, Export, Format, Request};

#[test]
fn a_glb_reads_back_as_its_mesh_and_records_its_request() {
    let (context, folder) = (Context::new().unwrap(), tempfile::tempdir().unwrap());
    let (prop, path) =
        (context.generate(&Request::new("tree").seed(u64::MAX)).unwrap(), folder.path().join("tree.glb"));
    prop.save(&path).unwrap();
    assert!(propsmith_dataset::import::read(&path).unwrap() == prop.model().surface(0));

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
        assert!(propsmith_dataset::import::read(&folder.path().join(name)).unwrap().welded() == expected, "{name}");
    }
    let painted = folder.path().join("painted.glb");
    std::fs::write(&painted, prop.export(Export::default().vertex_colours(true)).unwrap()).unwrap();
    assert!(propsmith_dataset::import::read(&painted).unwrap().welded() == expected);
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

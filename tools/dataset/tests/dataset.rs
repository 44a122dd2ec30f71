//! Sampling, augmentation and dataset building, on shapes whose answers are known.

use bytemuck::Zeroable;
use glam::{Vec3, vec3};
use propsmith::geometry::{Bounds, SurfacePoint, TriangleMesh};
use propsmith_dataset::families::FAMILIES;
use propsmith_dataset::{Augmentation, Half, Manifest, Plan, Probe, Shape, Split};

/// Adds the chosen faces of a box, half of them wound the wrong way. Face 4 is its bottom.
fn add_box(mesh: &mut TriangleMesh, reach: Vec3, faces: &[usize], colour: [u8; 3]) {
    for &face in faces {
        let [normal, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(face + turn) % 3]);
        let (normal, first) = (if face < 3 { normal } else { -normal }, mesh.positions.len() as u32);
        mesh.positions.extend([-u - v, u - v, u + v, v - u].map(|corner| (normal + corner) * reach));
        mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        mesh.colours.extend([colour; 2]);
    }
}

fn solid_box(reach: Vec3) -> TriangleMesh {
    let mut mesh = TriangleMesh::default();
    add_box(&mut mesh, reach, &[0, 1, 2, 3, 4, 5], [255, 0, 0]);
    mesh
}

fn assert_samples_a_box(points: &[SurfacePoint], probes: &[Probe], reach: Vec3) {
    let distance =
        |point: Vec3| (point.abs() - reach).max(Vec3::ZERO).length() + (point.abs() - reach).max_element().min(0.0);
    let faces_out = |point: &&SurfacePoint| {
        distance(point.position).abs() < 0.005 && distance(point.position + point.normal * 0.1) > 0.09
    };
    assert!(points.iter().filter(faces_out).count() * 100 >= points.len() * 99);
    let is_right =
        |probe: &&Probe| (probe.distance - distance(probe.point.position)).abs() < 0.008 + 0.15 * probe.distance.abs();
    assert!(probes.iter().filter(is_right).count() * 100 >= probes.len() * 97);
}

#[test]
fn only_the_outside_is_sampled_and_an_open_bottom_is_closed() {
    let (reach, mut mesh) = (vec3(1.0, 0.5, 0.75), TriangleMesh::default());
    add_box(&mut mesh, reach * 30.0, &[0, 1, 2, 3, 5], [255, 0, 0]);
    add_box(&mut mesh, reach * 20.0, &[0, 1, 2, 3, 4, 5], [0, 0, 255]);
    let shape = Shape::sample(&mesh, 0).unwrap();
    let points = shape.cloud().surface;
    assert_samples_a_box(&points, &shape.probes(), reach);
    assert!(points.iter().all(|point| point.colour == vec3(1.0, -1.0, -1.0)));
    assert!(points.iter().filter(|point| point.normal.y < -0.9).count() > points.len() / 6);
    assert!(shape.cloud().symmetry() > 0.95);
}

#[test]
fn a_sheet_becomes_a_slab() {
    let mut mesh = TriangleMesh::default();
    add_box(&mut mesh, vec3(1.0, 1.0, 0.0), &[2], [0; 3]);
    let shape = Shape::sample(&mesh, 0).unwrap();
    assert!(shape.cloud().surface.iter().all(|point| (point.position.z * point.normal.z - 0.016).abs() < 0.003));
    assert!((1800..2300).contains(&shape.cloud().surface.iter().filter(|point| point.normal.z > 0.0).count()));
}

#[test]
fn a_warped_box_is_still_a_normalised_box_with_true_distances() {
    let shape = Shape::sample(&solid_box(vec3(1.0, 0.5, 0.75)), 0).unwrap();
    for seed in 0..6 {
        let mut half =
            Half::new(&shape, Augmentation { seed, strength: 1.0, turns: true, recolour: true }, seed % 2 == 0);
        let (mut points, mut probes) = (vec![SurfacePoint::zeroed(); 1000], vec![Probe::zeroed(); 1000]);
        half.sample_surface(&mut points, 0);
        half.sample_probes(&mut probes);
        let bounds = Bounds::of(points.iter().map(|point| point.position));
        assert!(bounds.min.x >= -0.06 && (bounds.max.max_element() - 1.0).abs() < 0.005);
        assert_samples_a_box(&points, &probes, bounds.max);
    }
}

#[test]
fn families_vary_and_have_their_classes_symmetry() {
    for family in FAMILIES {
        let meshes: Vec<_> = (0..if family.symmetric { 4 } else { 12 }).map(|seed| family.mesh(seed)).collect();
        assert!(meshes.windows(2).all(|pair| pair[0] != pair[1]), "{}", family.class);
        let symmetric = meshes.into_iter().all(|mesh| Shape::sample(&mesh, 0).unwrap().cloud().symmetry() > 0.93);
        assert_eq!(symmetric, family.symmetric, "{}", family.class);
    }
}

#[test]
fn a_dataset_leaves_out_the_test_split_keeps_groups_whole_and_reports_bad_files() {
    let folder = tempfile::tempdir().unwrap();
    let (meshes, index, output) =
        (folder.path().join("in"), folder.path().join("index.tsv"), folder.path().join("out"));
    std::fs::create_dir_all(meshes.join("tent")).unwrap();
    let mut table = String::from("\u{feff}ID\tSplit\tgroup\tmetres\r\n \r\nsecret\ttest\t\t9\r\n");
    for name in (0..64).map(|number| number.to_string()).chain(["secret".into()]) {
        let tetrahedron = "v -1 0 0\nv 1 0 0\nv 0 0 2\nv 0 1 1\nf 1 2 3\nf 1 4 2\nf 2 4 3\nf 3 4 1\n";
        std::fs::write(meshes.join(format!("tent/{name}.obj")), tetrahedron).unwrap();
    }
    table.extend((0..64).map(|number| format!("{number}\ttrain\tdesign-{}\t2.5\r\n", number / 2)));
    std::fs::write(&index, table).unwrap();
    std::fs::write(meshes.join("tent/broken.ply"), "ply?").unwrap();
    std::fs::write(meshes.join("tent/notes.txt"), "").unwrap();

    let report = Plan::new(&meshes, Some(&index), 5).unwrap().build(&output, || ()).unwrap();
    assert_eq!(report.skipped.iter().map(ToString::to_string).collect::<Vec<_>>(), ["tent/broken.ply"]);
    let Manifest { classes, shapes } = Manifest::load(&output).unwrap();
    assert_eq!((classes.len(), classes[0].metres, classes[0].symmetric, shapes.len()), (1, 2.5, true, 64));
    let split = |number: usize| {
        shapes.iter().find(|shape| shape.file == format!("tent/{number}.obj.safetensors")).unwrap().split
    };
    assert!((0..32).all(|group| split(2 * group) == split(2 * group + 1)));
    assert!((0..64).any(|number| split(number) == Split::Validation));
    assert_eq!(Shape::load(&output.join(&shapes[0].file)).unwrap().cloud().surface.len(), 4096);

    for (table, cause) in [("id\tsplit\nsecret.obj\ttest", "no id in the index"), ("id\tmetres\n1\tNaN", "no positive")]
    {
        std::fs::write(&index, table).unwrap();
        assert!(Plan::new(&meshes, Some(&index), 0).is_err_and(|error| format!("{error:#}").contains(cause)));
    }
}

#[test]
fn edge_points_lie_beside_creases_and_colour_borders() {
    let mut mesh = solid_box(Vec3::ONE);
    add_box(&mut mesh, vec3(0.5, 0.5, 1.001), &[2], [0, 0, 255]);
    let edges = Shape::sample(&mesh, 0).unwrap().cloud().edges;
    let on_crease =
        |point: &&SurfacePoint| point.position.abs().to_array().iter().filter(|&&at| at > 0.97).count() >= 2;
    let on_border = |point: &&SurfacePoint| {
        point.position.z > 0.99 && (point.position.truncate().abs().max_element() - 0.5).abs() < 0.03
    };
    let (creases, borders) = (edges.iter().filter(on_crease).count(), edges.iter().filter(on_border).count());
    assert!(creases + borders == edges.len() && borders > edges.len() / 12, "{creases} and {borders}");
}

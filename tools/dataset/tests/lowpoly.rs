//! n-gons, tokens and the regular form of art.

use glam::{Vec3, vec3};
use propsmith::geometry::{Inspection, TriangleMesh, deviation};
use propsmith::lowpoly::{Lattice, LatticeMesh, Layout, PolygonMesh, fault};
use propsmith_dataset::Plan;
use propsmith_dataset::families::FAMILIES;
use propsmith_dataset::lowpoly::fitted_form;
use propsmith_kernels::noise::Random;
use propsmith_kernels::tokens::{Choice, Draw, FaceSequence, VertexSequence};

const PALETTE: [[u8; 3]; 2] = [[0; 3], [255; 3]];

/// Every face as its nodes from the lowest round, with its colour.
fn faces(mesh: &LatticeMesh) -> Vec<(Vec<[u8; 3]>, [u8; 3])> {
    let parts = mesh.unfolded();
    let all = parts.iter().flat_map(|part| {
        part.faces.iter().map(|face| (face.corners.iter().map(|&at| part.vertices[at]).collect(), face.colour))
    });
    let mut all: Vec<_> = all.collect();
    all.sort();
    all
}

/// Steps both sequences through a mesh's tokens, each of which the masks must allow, and reads the mesh back.
fn round_trip(mesh: &LatticeMesh) -> Option<LatticeMesh> {
    let script = Layout::by_part(mesh)?.face_script(|colour| colour[0] / 255)?;
    let mut vertices = VertexSequence::new(Draw::new(0, 1.0, 1.0), &[], 0);
    for token in mesh.vertex_script().into_iter().chain([VertexSequence::STOP]) {
        assert!(vertices.allows()(token));
        vertices.push(token);
    }
    let layout = Layout::by_part(&LatticeMesh::of_vertices(&vertices)).unwrap();
    let mut sequence = FaceSequence::new(Draw::new(0, 1.0, 1.0), &layout.points, &[], false);
    for token in script.into_iter().chain([Choice::Nothing.token(0)]) {
        assert!(match Choice::of(token) {
            Choice::Corner(vertex) => sequence.options().valid[vertex][0],
            Choice::Close(vertex) => sequence.options().valid[vertex][1],
            Choice::Nothing => sequence.options().may_skip,
        });
        sequence.push(token);
    }
    assert_eq!(sequence.draw.status, Draw::STOPPED);
    Some(layout.mesh(&sequence, &PALETTE))
}

#[test]
fn any_soup_of_polygons_survives_its_tokens_with_its_winding() {
    for seed in 0..400 {
        let (mut random, mut mesh) = (Random::new(seed, 0), PolygonMesh::default());
        for _ in 0..=random.below(4) {
            // Few places, so that vertices coincide, and edges repeat in both directions.
            let (count, places) = (3 + random.below(12), random.pick(&[3, 5, 255]));
            let positions = (0..count)
                .map(|_| Vec3::from([(); 3].map(|()| (random.below(places) * 254 / (places - 1)) as f32)))
                .collect();
            let faces: Vec<Vec<u32>> = (0..=random.below(14))
                .map(|_| (0..3 + random.below(4)).map(|_| random.below(count) as u32).collect())
                .collect();
            let part = PolygonMesh { positions, colours: faces.iter().map(|_| random.pick(&PALETTE)).collect(), faces };
            if random.chance(0.4) {
                mesh.append(&part.clone().moved(true, |point| point.with_x(254.0 - point.x)));
            }
            mesh.append(&part);
        }
        let ordered = LatticeMesh::new(&mesh, Lattice { foot: vec3(127.0, 0.0, 127.0), step: 1.0 });
        match round_trip(&ordered) {
            Some(back) => assert_eq!(faces(&back), faces(&ordered), "seed {seed}"),
            None => assert!(ordered.parts.is_empty(), "seed {seed}"),
        }
    }
}

#[test]
fn the_families_come_back_from_their_tokens_facing_outwards() {
    for family in &FAMILIES {
        let is_sound = |&seed: &u64| {
            let mut mesh = family.polygons(seed);
            mesh.colours.fill(PALETTE[1]);
            let lattice = Lattice::around(mesh.bounds());
            let back = round_trip(&LatticeMesh::new(&mesh, lattice)).unwrap();
            assert!(
                deviation(&back.polygons(|node| lattice.position(node)).triangulated(), &mesh.triangulated())
                    < 8.0 * lattice.step
            );
            fault(&back.polygons(|node| Lattice::UNIT.position(node)).parts(), &[]).is_none()
        };
        assert!((0..12).filter(is_sound).count() >= 6, "{}", family.class);
    }
}

/// A prism over an L, one of whose corners is on a straight edge.
fn concave_prism() -> PolygonMesh {
    let outline = [(0.0, 0.0), (0.0, 1.0), (0.0, 3.0), (1.0, 3.0), (1.0, 1.0), (3.0, 1.0), (3.0, 0.0)];
    let positions = [0.0, 1.0].iter().flat_map(|&y| outline.map(|(x, z)| vec3(x, y, z))).collect();
    let mut faces: Vec<Vec<u32>> =
        (0..7).map(|side| vec![side, (side + 1) % 7, 7 + (side + 1) % 7, 7 + side]).collect();
    faces.extend([(0..7).rev().collect(), (7..14).collect()]);
    PolygonMesh { positions, colours: vec![[9; 3]; 9], faces }
}

#[test]
fn concave_faces_are_cut_into_sound_triangles_and_merged_again() {
    for turn in 0..7 {
        let mut prism = concave_prism();
        prism.faces[7..].iter_mut().for_each(|cap| cap.rotate_left(turn));
        let surface = prism.triangulated();
        let area: f32 = (0..surface.triangles.len()).map(|face| surface.area_normal(face).length() / 2.0).sum();
        assert_eq!((Inspection::of(&surface).flaw, area), (None, 22.0));
        let merged = PolygonMesh::merged(&surface, &[]);
        assert_eq!((merged.positions.len(), merged.faces.len(), merged.has_border()), (12, 8, false));
    }
}

#[test]
fn a_fitted_form_is_a_few_closed_parts_near_the_original() {
    for family in FAMILIES.iter().filter(|family| ["table", "vase", "lamp"].contains(&family.class)) {
        let fitted =
            (0..4).filter_map(|seed| Some((family.mesh(seed), fitted_form(&family.mesh(seed), false).unwrap()?)));
        let fitted: Vec<(TriangleMesh, PolygonMesh)> = fitted.collect();
        assert!(fitted.len() >= 2, "{}", family.class);
        for (mut original, fitted) in fitted {
            original.normalise(2.0);
            assert!(!fitted.has_border() && fitted.positions.len() < 200, "{}", family.class);
            assert!(fitted.bounds().size().abs_diff_eq(original.bounds().size(), 0.2), "{}", family.class);
        }
    }
}

#[test]
fn only_training_art_votes_and_for_the_member_that_it_resembles() {
    let (folder, tables) =
        (tempfile::tempdir().unwrap(), FAMILIES.iter().find(|family| family.class == "table").unwrap());
    let [meshes, index, output] = ["in", "index.tsv", "out"].map(|name| folder.path().join(name));
    std::fs::create_dir_all(meshes.join("table")).unwrap();
    for seed in [3, 5, 8] {
        let mesh = tables.mesh(seed);
        let vertices = mesh.positions.iter().map(|point| format!("v {} {} {}\n", point.x, point.y, point.z));
        let faces = mesh.triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
        std::fs::write(meshes.join(format!("table/{seed}.obj")), String::from_iter(vertices.chain(faces))).unwrap();
    }
    std::fs::write(&index, "id\tsplit\n3\ttest\n5\ttrain\n8\tvalidation\n").unwrap();
    let report = Plan::new(&meshes, Some(&index), 12).unwrap().build_lowpoly(&output, || ()).unwrap();
    let chosen = report.manifest.shapes.iter().filter(|shape| shape.lowpoly.as_ref().unwrap().votes > 0);
    assert_eq!(Vec::from_iter(chosen.map(|shape| &shape.file)), ["procedural-5"]);
}

//! Mesh files as people save them.

use propsmith::geometry::TriangleMesh;
use propsmith::{PointCloud, SourceMesh};
use serde_json::{Value, json};

/// An L of area 3, whose fan from the first corner would cover more.
const CORNERS: [[f32; 3]; 6] = [[2., 1., 0.], [1., 1., 0.], [1., 2., 0.], [0., 2., 0.], [0., 0., 0.], [2., 0., 0.]];
const PLY_HEADER: &str = "element vertex 6\nproperty float x\nproperty float y\nproperty float z\nelement face 1\n\
    property list uchar int vertex_indices\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n";

fn read(files: &[(&str, &[u8])]) -> Result<TriangleMesh, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    SourceMesh::read(folder.path().join(files[0].0))
        .map(|mesh| mesh.surface().clone())
        .map_err(|error| error.to_string())
}

fn area(mesh: &TriangleMesh) -> f32 {
    (0..mesh.triangles.len()).map(|face| mesh.area_normal(face).length() / 2.0).sum()
}

fn corner_lines(prefix: &str) -> String {
    CORNERS.map(|[x, y, z]| format!("{prefix}{x} {y} {z}\n")).concat()
}

fn as_windows_saves_it(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn ply_is_the_same_in_every_encoding() {
    let ascii = format!("ply\nformat ascii 1.0\n{PLY_HEADER}{}6 0 1 2 3 4 5 9 8 7\n", corner_lines(""));
    let mesh = read(&[("l.ply", ascii.as_bytes())]).unwrap();
    assert_eq!((area(&mesh), &mesh.colours[..]), (3.0, &[[9, 8, 7]; 4][..]));
    assert_eq!(read(&[("L.PLY", as_windows_saves_it(&ascii).as_bytes())]).unwrap(), mesh);
    for (order, encode) in [("little", u32::to_le_bytes as fn(u32) -> [u8; 4]), ("big", u32::to_be_bytes)] {
        let mut bytes = format!("ply\nformat binary_{order}_endian 1.0\n{PLY_HEADER}").into_bytes();
        bytes.extend(CORNERS.as_flattened().iter().flat_map(|value| encode(value.to_bits())));
        bytes.extend([6].into_iter().chain((0..6).flat_map(encode)).chain([9, 8, 7]));
        assert_eq!(read(&[("l.ply", &bytes)]).unwrap(), mesh);
    }
}

#[test]
fn obj_takes_its_colours_from_an_mtl_that_may_be_missing() {
    let obj = format!("# an L\nmtllib l.mtl\n{}usemtl red\nf -6 -5\t-4 -3 -2 -1\n", corner_lines("v "));
    let mtl = as_windows_saves_it("newmtl red\nKd 1 0 0\nmap_Kd lost.png\n");
    let mesh = read(&[("l.obj", as_windows_saves_it(&obj).as_bytes()), ("l.mtl", mtl.as_bytes())]).unwrap();
    assert_eq!((area(&mesh), &mesh.colours[..]), (3.0, &[[255, 0, 0]; 4][..]));
    assert_eq!(read(&[("l.obj", obj.as_bytes())]).unwrap(), TriangleMesh { colours: vec![], ..mesh });
}

#[test]
fn binary_stl_may_begin_with_solid() {
    let ascii = "solid t\nfacet normal 0 0 1\nouter loop\nvertex 2 1 0\nvertex 1 1 0\nvertex 1 2 0\nendloop\nendfacet\nendsolid t\n";
    let mut binary = format!("{:80}", "solid t").into_bytes();
    binary.extend([&1_u32.to_le_bytes()[..], &[0; 12], bytemuck::cast_slice(&CORNERS[..3]), &[0; 2]].concat());
    let mesh = read(&[("t.stl", ascii.as_bytes())]).unwrap();
    assert_eq!((area(&mesh), read(&[("t.stl", &binary)]).unwrap()), (0.5, mesh));
}

fn gltf(nodes: &str, uri: &str) -> String {
    format!(
        r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],"nodes":{nodes},
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}}}}]}}],
        "accessors":[{{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[1,1,0],"max":[2,2,0]}}],
        "bufferViews":[{{"buffer":0,"byteLength":36}}],"buffers":[{{"uri":"{uri}","byteLength":36}}]}}"#
    )
}

#[test]
fn gltf_applies_nested_and_mirrored_transforms() {
    let nodes = r#"[{"mesh":0,"scale":[2,2,2],"children":[1]},{"mesh":0,"scale":[-1,1,1]}]"#;
    let mesh =
        read(&[("t.gltf", gltf(nodes, "t.bin").as_bytes()), ("t.bin", bytemuck::cast_slice(&CORNERS[..3]))]).unwrap();
    assert_eq!((mesh.bounds().min.x, mesh.bounds().max.x), (-4.0, 4.0));
    assert_eq!(mesh.area_normal(0), mesh.area_normal(1));
}

#[test]
fn a_bad_file_names_its_fault() {
    let ply = |body: &str| format!("ply\nformat ascii 1.0\n{PLY_HEADER}{}{body}", corner_lines(""));
    let faults = [
        ("a.ply", ply("3 0 1 6 0 0 0\n"), "a face uses vertex 6"),
        ("a.obj", corner_lines("v "), "no faces"),
        ("a.obj", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n".into(), "NaN"),
        ("a.obj", "v 1 1 1\nf 1 1 1\n".into(), "longest side is 0"),
        ("a.obj", "v 0 0 0\nf 1 2 3\n".into(), "out of range"),
        ("a.gltf", gltf(r#"[{"mesh":0}]"#, "lost.bin"), "its buffer \"lost.bin\" is missing"),
        ("a.gltf", r#"{"extensionsRequired":["KHR_draco_mesh_compression"]}"#.into(), "Draco"),
        ("a.gltf", gltf(r#"[{"children":[0]}]"#, "a.bin"), "node"),
        ("a.obj", "v 0 0 0\nv 1,5 0 0\n".into(), "line 2: \"1,5\" is not a number"),
        ("a.ply", ply("").replace("face 1", "face 25000001"), "25000001 faces, and the limit is 25000000"),
        ("a.stl", format!("{:80}\0\0\0\x02", ""), "33554432 triangles, and the limit is 25000000"),
        ("a.fbx", String::new(), "the extension is none of"),
    ];
    for (name, text, cause) in faults {
        let message = read(&[(name, text.as_bytes())]).unwrap_err();
        assert!(message.contains(cause), "{name}: {message}");
    }
}

#[test]
fn gltf_strips_instances_and_sparse_quantised_accessors_are_read() {
    // Four corners of a unit square as normalised bytes, with the last put right by a sparse value; two offsets.
    let bytes =
        [&[0, 0, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0, 9, 9, 9, 0, 3, 255, 255, 0], bytemuck::cast_slice(&CORNERS[3..5])];
    let document: Value = json!({
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 1 } } } }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC3", "sparse": {
                "count": 1,
                "indices": { "bufferView": 1, "componentType": 5121 },
                "values": { "bufferView": 1, "byteOffset": 1 },
            } },
            { "bufferView": 1, "byteOffset": 4, "componentType": 5126, "count": 2, "type": "VEC3" },
        ],
        "bufferViews": [{ "byteLength": 16, "byteStride": 4 }, { "byteOffset": 16, "byteLength": 28 }],
        "buffers": [{ "uri": "two%20squares.bin" }],
    });
    let mesh = read(&[("a.gltf", document.to_string().as_bytes()), ("two squares.bin", &bytes.concat())]).unwrap();
    assert_eq!((area(&mesh), mesh.bounds().max.to_array()), (2.0, [1.0, 3.0, 0.0]));
    assert!((0..4).all(|face| mesh.area_normal(face).z > 0.0));
}

#[test]
fn only_files_that_the_caller_allows_are_read() {
    let (folder, corners) = (tempfile::tempdir().unwrap(), bytemuck::cast_slice(&CORNERS[..3]));
    let buffer = folder.path().join("t.bin");
    std::fs::write(&buffer, corners).unwrap();
    let absolute = buffer.to_str().unwrap().replace('\\', "/");
    for uri in [absolute.clone(), format!("file://{absolute}")] {
        let text = gltf(r#"[{"mesh":0}]"#, &uri);
        assert!(read(&[("t.gltf", text.as_bytes())]).unwrap_err().contains("may not be read"));
        assert!(SourceMesh::from_bytes("t.gltf", text.as_bytes(), |_| None).is_err());
        assert!(
            SourceMesh::from_bytes("t.gltf", text.as_bytes(), |name| (name == uri).then(|| corners.to_vec())).is_ok()
        );
    }
}

#[test]
fn a_cloud_is_the_same_however_its_columns_are_written() {
    let points: Vec<[f32; 3]> = (0..40).map(|at| [at as f32 + 0.5, (at * at) as f32, -1.25]).collect();
    let (normals, colours) = (vec![[0.0, 0.6, 0.8]; 40], vec![[200, 100, 7]; 40]);
    let expected = PointCloud::new(&points, &normals, &colours).unwrap();
    let rows = |separator: &str, rest: &str| -> String {
        points.iter().map(|[x, y, z]| format!("{x} {y} {z} {rest}\n").replace(' ', separator)).collect()
    };
    let (normal_first, colour_first) = ("0 0.6 0.8 200 100 7", "200 100 7 0 0.6 0.8");
    let properties = ["x", "y", "z", "nx", "ny", "nz"].map(|name| format!("property double {name}\n")).concat()
        + &["red", "green", "blue", "alpha"].map(|name| format!("property uchar {name}\n")).concat();
    let files = [
        ("a.xyz", rows(" ", normal_first)),
        ("a.XYZ", as_windows_saves_it(&format!("# a scan\n{}\n", rows("\t", colour_first)))),
        ("a.csv", format!("X,Y,Z,R,G,B,Nx,Ny,Nz\n{}", rows(",", colour_first))),
        ("a.txt", format!("//X Y Z Nz Ny Nx Red Green Blue Note\n{}", rows(" ", "0.8 \"0.6\" 0 200 100 7 seen"))),
        ("a.pts", format!("40\n{}", rows(";", normal_first))),
        (
            "a.ply",
            format!(
                "ply\nformat ascii 1.0\nelement vertex 40\n{properties}end_header\n{}",
                rows(" ", "0 0.6 0.8 200 100 7 1")
            ),
        ),
    ];
    for (name, text) in files {
        assert_eq!(PointCloud::from_bytes(name, text.as_bytes()).unwrap(), expected, "{name}");
    }
    let first_is_missing = PointCloud::from_bytes("a.csv", format!("x,y,z\nn/a,1,2\n{}", rows(",", "")).as_bytes());
    assert!(first_is_missing.unwrap_err().to_string().starts_with("line 2: \"n/a\""));
    let decimal_commas = PointCloud::from_bytes("a.xyz", rows(" ", "").replace('.', ",").as_bytes());
    assert!(decimal_commas.unwrap_err().to_string().starts_with("line 1: \"0,5\""));
}

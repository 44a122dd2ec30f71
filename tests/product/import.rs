//! Mesh files as people save them.

use propsmith::geometry::TriangleMesh;
use propsmith_dataset::import;

/// An L of area 3, whose fan from the first corner would cover more.
const CORNERS: [[f32; 3]; 6] = [[2., 1., 0.], [1., 1., 0.], [1., 2., 0.], [0., 2., 0.], [0., 0., 0.], [2., 0., 0.]];
const PLY_HEADER: &str = "element vertex 6\nproperty float x\nproperty float y\nproperty float z\nelement face 1\n\
    property list uchar int vertex_indices\nproperty uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n";

fn read(files: &[(&str, &[u8])]) -> Result<TriangleMesh, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    import::read(&folder.path().join(files[0].0)).map_err(|error| format!("{error:#}"))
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
        ("a.obj", "v 0 0 0\nf 1 2 3\n".into(), "out of bounds"),
        ("a.gltf", gltf(r#"[{"mesh":0}]"#, "lost.bin"), "cannot read its buffers"),
        ("a.fbx", String::new(), "the extension is none of"),
    ];
    for (name, text, cause) in faults {
        let message = read(&[(name, text.as_bytes())]).unwrap_err();
        assert!(message.contains(cause), "{name}: {message}");
    }
}

//! Damaged files give a result or an error, and never a panic. `PROPSMITH_FUZZ` sets the rounds for each file.

use crate::generate;
use propsmith::{Context, Export, Format, PointCloud, Request, SourceMesh};
use propsmith_kernels::noise::Random;

const TOKENS: [&str; 14] = [
    "-1",
    "0",
    "4294967295",
    "18446744073709551615",
    "1e999",
    "nan",
    "\n",
    "\r",
    " ",
    "/",
    "\\\n",
    "[]",
    "null",
    "\0\0\0\u{7f}",
];

pub fn rounds() -> usize {
    std::env::var("PROPSMITH_FUZZ").map_or(1500, |rounds| rounds.parse().unwrap())
}

pub fn damaged(file: &[u8], random: &mut Random) -> Vec<u8> {
    let mut bytes = file.to_vec();
    for _ in 0..=random.below(3) {
        // Headers decide the most, so they get half of the damage.
        let reach = if random.chance(0.5) { bytes.len().min(2500) } else { bytes.len() };
        let at = random.below(reach.max(1)).min(bytes.len());
        let end = bytes.len().min(at + random.below(12));
        match random.below(6) {
            0 => bytes.truncate(at),
            1 => drop(bytes.splice(at..end, random.pick(&TOKENS).bytes())),
            2 => bytes[at..end].iter_mut().for_each(|byte| *byte = random.below(256) as u8),
            // These keep JSON valid, and a GLB's lengths right.
            _ => bytes[at..end]
                .iter_mut()
                .filter(|byte| byte.is_ascii_digit())
                .for_each(|byte| *byte = b'0' + random.below(10) as u8),
        }
    }
    bytes
}

#[test]
fn no_damaged_file_makes_a_parser_panic() {
    let rounds = rounds();
    let context = Context::new().unwrap();
    let prop = generate(&context, Request::new("rock").triangles(120));
    let export = |export: Export| prop.export(export).unwrap();
    let rows = |prefix: &str, suffix: &str| -> String {
        prop.mesh().positions[..36].iter().map(|[x, y, z]| format!("{prefix}{x} {y} {z}{suffix}\n")).collect()
    };
    let ply_header = "ply\nformat ascii 1.0\nelement vertex 36\nproperty float x\nproperty float y\nproperty float z\n\
        element face 1\nproperty list uchar int vertex_indices\nend_header\n";
    let facet = [bytemuck::cast_slice(&prop.mesh().positions[..4]), &[0; 2][..]].concat();
    let files = [
        ("a.glb", prop.to_glb()),
        ("a.glb", export(Export::default().compress(true))),
        ("a.gltf", export(Export::default().format(Format::Gltf).vertex_colours(true))),
        (
            "a.obj",
            format!("mtllib a.mtl\nusemtl a\nvt 0 1\n{}f 1/1 2/1 3/1 -1/1 -2/1 9/1\n", rows("v ", " 1 0 0")).into(),
        ),
        ("a.ply", export(Export::default().format(Format::Ply))),
        ("a.ply", format!("{ply_header}{}6 0 1 2 3 4 5\n", rows("", "")).into()),
        ("a.stl", format!("solid\n{}", rows("vertex ", "")).into()),
        ("a.stl", [&[0; 80][..], &[2, 0, 0, 0], &facet, &facet].concat()),
        ("a.xyz", rows("", " 0 1 0 9 9 9").into()),
    ];
    for (seed, (name, file)) in (0..).zip(files) {
        let (mut random, mut accepted) = (Random::new(seed, 0), 0);
        for _ in 0..rounds {
            let bytes = damaged(&file, &mut random);
            let mesh = SourceMesh::from_bytes(name, &bytes, |_| {
                Some(damaged(b"newmtl a\nKd 1 0 0\nmap_Kd a.png\n", &mut random))
            });
            let reopens = Request::open(&bytes).is_ok_and(|request| context.check(&request).is_ok());
            accepted += usize::from(mesh.is_ok() | PointCloud::from_bytes(name, &bytes).is_ok() | reopens);
        }
        assert!(accepted > rounds / 10 && accepted < rounds, "{name}: {accepted} of {rounds} were accepted");
    }
}

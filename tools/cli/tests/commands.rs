//! The command line, as a user runs it.

use std::path::Path;
use std::process::{Command, Output};

fn run(folder: &Path, arguments: &str, environment: &[(&str, &str)]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_propsmith"));
    command.current_dir(folder).args(arguments.split(' ')).envs(environment.iter().copied()).output().unwrap()
}

#[track_caller]
fn succeed(folder: &Path, arguments: &str) -> String {
    let output = run(folder, arguments, &[]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn files(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn classes_and_credits_are_listed() {
    let expected = "airplane barrel cabinet car chair crate lamp rock sofa table tree vase";
    assert!(succeed(Path::new("."), "classes").lines().eq(expected.split(' ')));
    assert!(succeed(Path::new("."), "credits").contains("CC-BY-4.0"));
}

#[test]
fn generate_writes_what_the_sdk_gives_and_render_draws_it() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, read) = (folder.path(), |name: &str| std::fs::read(folder.path().join(name)).unwrap());
    succeed(folder, "generate chair --seed 7 -o chair.GLB");
    succeed(folder, "generate chair --seed 6 --count 3 --threads 1 -o new/folder");
    assert_eq!(files(&folder.join("new/folder")), ["chair-6.glb", "chair-7.glb", "chair-8.glb"]);
    let prop = propsmith::Context::new().unwrap().generate(&propsmith::Request::new("chair").seed(7)).unwrap();
    assert!(read("chair.GLB") == prop.to_glb() && read("new/folder/chair-7.glb") == prop.to_glb());

    succeed(folder, "render chair.GLB new/folder/chair-6.glb chair.GLB --columns 2 --tile 64 -o sheet.png");
    let mut reader = png::Decoder::new(std::io::Cursor::new(read("sheet.png"))).read_info().unwrap();
    let mut pixels = vec![0; 128 * 128 * 3];
    reader.next_frame(&mut pixels).unwrap();
    let tile = |column: usize, row: usize| -> Vec<u8> {
        pixels.chunks(64 * 3).skip(128 * row + column).step_by(2).take(64).flatten().copied().collect()
    };
    assert!(tile(0, 0) == tile(0, 1) && tile(0, 0) != tile(1, 0) && tile(0, 0) != tile(1, 1));
}

#[test]
fn a_failure_is_one_line_that_names_the_cause_and_changes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("old.glb"), "precious").unwrap();
    std::fs::create_dir(folder.path().join("folder.glb")).unwrap();
    let failures = [
        ("generate throne -o old.glb", "unknown class \"throne\"; the classes are airplane, barrel, cabinet"),
        ("generate throne --count 2 -o props", "unknown class"),
        ("generate chair --seed seven -o old.glb", "invalid value 'seven' for '--seed <N>'"),
        ("generate chair --seed -1 -o old.glb", "invalid value '-1' for '--seed <N>'"),
        ("generate chair --size -2 -o old.glb", "size must be from 0.001 to 10000, not -2"),
        ("generate chair --count 0 -o props", "invalid value '0' for '--count <N>'"),
        ("generate chair --threads 0 -o old.glb", "invalid value '0' for '--threads <N>'"),
        ("generate chair --seed 18446744073709551615 --count 2 -o props", "past the largest seed"),
        ("generate chair --sampler euler -o old.glb", "[possible values: dpm, ancestral]"),
        ("generate chair --triangles 12 -o old.glb", "no sound mesh of chair seed 0 fits in 12 triangles"),
        ("generate chair --lods 2 -o chair.obj", "OBJ and PLY hold no LODs"),
        ("bake old.glb", "cannot read \"old.glb\""),
        ("bake old.glb --shard 0/2", "I must be from 1 to N"),
        ("generate chair", "--output <OUT>"),
        ("generate chair -o missing/chair.glb", "cannot write \"missing/chair.glb\""),
        ("generate chair -o folder.glb", "cannot write \"folder.glb\""),
        ("generate chair --count 2 -o old.glb", "cannot create the folder \"old.glb\""),
        ("generate chair -o chair.fbx", "must end in .glb, .gltf, .obj or .ply"),
        ("generate chair --pack old.glb -o old.glb", "cannot read \"old.glb\": invalid pack"),
        ("render old.glb -o sheet.png", "cannot read \"old.glb\""),
        ("render old.glb -o old.glb", "must end in .png"),
        ("dataset folder.glb -o data", "has no class subfolder"),
    ];
    for (arguments, cause) in failures {
        let output = run(folder.path(), arguments, &[]);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            !output.status.success() && message.lines().count() == 1 && message.contains(cause),
            "{arguments}: {message}"
        );
    }
    assert_eq!(files(folder.path()), ["folder.glb", "old.glb"]);
    assert_eq!(std::fs::read(folder.path().join("old.glb")).unwrap(), b"precious");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_adapter_auto_uses_the_cpu_and_gpu_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let without_drivers = |backend: &str| {
        let arguments = format!("generate vase --backend {backend} -o {backend}.glb");
        run(folder.path(), &arguments, &[("VK_ICD_FILENAMES", "none.json"), ("VK_DRIVER_FILES", "none.json")])
    };
    let [cpu, auto, gpu] = ["cpu", "auto", "gpu"].map(without_drivers);
    assert!(cpu.status.success() && auto.status.success() && !gpu.status.success());
    assert!(String::from_utf8_lossy(&gpu.stderr).contains("cannot use the GPU"));
    assert!(
        std::fs::read(folder.path().join("auto.glb")).unwrap() == std::fs::read(folder.path().join("cpu.glb")).unwrap()
    );
}

const MANIFEST: &str = r#"[
    {"class": "vase", "seed": 5, "count": 3, "triangles": 300},
    {"class": "lamp", "file": "light {seed}.obj"}
]"#;

#[test]
fn bake_builds_only_what_is_missing_changed_or_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, write) =
        (folder.path(), |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap());
    write("props.json", &format!("\u{feff}{}", MANIFEST.replace('\n', "\r\n")));
    assert_eq!(succeed(folder, "bake props.json --shard 2/2 -o out"), "2 built, 0 already current\n");
    assert_eq!(files(&folder.join("out")), [".propsmith", "light 0.obj", "vase-6.glb"]);
    assert_eq!(succeed(folder, "bake props.json -o out"), "2 built, 2 already current\n");
    write("out/vase-5.glb", "damaged");
    assert_eq!(succeed(folder, "bake props.json -o out"), "1 built, 3 already current\n");
    write("props.json", &MANIFEST.replace("300", "400"));
    assert_eq!(succeed(folder, "bake props.json -o out"), "3 built, 1 already current\n");
    succeed(folder, "generate vase --seed 5 --triangles 400 -o vase.glb");
    assert!(std::fs::read(folder.join("vase.glb")).unwrap() == std::fs::read(folder.join("out/vase-5.glb")).unwrap());
}

#[test]
fn bake_goes_on_after_being_killed() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("props.json"), r#"[{"class": "lamp", "count": 40}]"#).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_propsmith"));
    let mut child = command.current_dir(folder.path()).args(["bake", "props.json", "--threads", "1"]).spawn().unwrap();
    while !folder.path().join("lamp-3.glb").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!succeed(folder.path(), "bake props.json").ends_with(" 0 already current\n"));
    assert_eq!(succeed(folder.path(), "bake props.json"), "0 built, 40 already current\n");
}

#[test]
fn a_bad_manifest_is_refused_before_anything_is_written() {
    let faults = [
        (r#"{"class": "vase", "file": "../vase.glb"}"#, "entry 2: the file name \"../vase.glb\""),
        (r#"{"class": "vase", "file": "/tmp/vase.glb"}"#, "has a slash"),
        (r#"{"class": "vase", "file": "Lamp-0.GLB"}"#, "two props would be written to"),
        (r#"{"class": "../vase"}"#, "unknown class"),
        (r#"{"class": "vase", "lod": 2}"#, "unknown field `lod`"),
        (r#"{"class": "vase", "lods": 9}"#, "lods must be from 1 to 8"),
        (r#"{"class": "vase", "count": 99999999999}"#, "more than 1000000 props"),
    ];
    for (entry, cause) in faults {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("props.json"), format!(r#"[{{"class": "lamp"}}, {entry}]"#)).unwrap();
        let output = run(folder.path(), "bake props.json", &[]);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && message.contains(cause), "{message}");
        assert_eq!(files(folder.path()), ["props.json"]);
    }
}

#[test]
fn the_control_commands_follow_the_sdk() {
    use propsmith::{Edit, Part, Regenerate, Request};
    let folder = tempfile::tempdir().unwrap();
    let (folder, context) = (folder.path(), propsmith::Context::new().unwrap());
    succeed(folder, "generate chair --count 2 --triangles 1500 -o .");
    let [a, b] = [0, 1].map(|seed| context.generate(&Request::new("chair").seed(seed).triangles(1500)).unwrap());
    let points = succeed(folder, "points chair-0.glb");
    assert_eq!(serde_json::from_str::<Vec<[f32; 3]>>(&points).unwrap(), a.control_points());
    std::fs::write(folder.join("points.json"), format!("\u{feff}{}", points.replace('\n', "\r\n"))).unwrap();
    let edit = Edit::default().shift(3, [-0.02, 0.0, 0.0]).stretch_only([1.1, 1.0, 1.0], &[0, 1]);
    let slab = |from, to| Part::Slab { axis: 1, from, to };
    let commands = [
        ("generate chair --points points.json", Request::new("chair").points(a.control_points())),
        ("generate table --fit 2,1,1", Request::new("table").fit([2.0, 1.0, 1.0])),
        (
            "edit chair-0.glb --move 3:-0.02,0,0 --stretch 1.1,1,1 --only 0,1 --regenerate moved --no-mirror",
            Request::edit(&a, edit.regenerate(Regenerate::Moved).mirror(false)),
        ),
        ("blend chair-0.glb chair-1.glb --at 0.4 --only 1,2", Request::blend_only(&a, &b, 0.4, &[1, 2])),
        (
            "combine chair-0.glb chair-1.glb --split y:0.5",
            Request::combine([(&a, slab(0.0, 0.5)), (&b, slab(0.5, 1.0))]),
        ),
        ("vary chair-0.glb --strength 0.3 --seed 4", Request::vary(&a, 0.3).seed(4)),
    ];
    for (arguments, request) in commands {
        succeed(folder, &format!("{arguments} -o out.glb"));
        assert!(
            std::fs::read(folder.join("out.glb")).unwrap() == context.generate(&request).unwrap().to_glb(),
            "{arguments}"
        );
    }
}

#[test]
fn a_users_mesh_is_encoded_varied_reconstructed_and_scored() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    succeed(folder, "generate rock --triangles 9000 -o rock.ply");
    assert!(succeed(folder, "encode rock.ply --class rock -o rock.glb").starts_with("rock, fit score "));
    succeed(folder, "vary rock.ply --class rock --count 3 -o varied");
    assert_eq!(files(&folder.join("varied")), ["rock-0.glb", "rock-1.glb", "rock-2.glb"]);
    succeed(folder, "reconstruct rock.ply --resolution 64 -o rebuilt.glb");
    assert!(
        String::from_utf8(run(folder, "points rebuilt.glb", &[]).stderr).unwrap().contains("encode its mesh first")
    );
    assert!(succeed(folder, "eval varied varied").contains("COV"));
}

#[test]
fn lowpoly_follows_every_kind_of_file() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, read) = (folder.path(), |name: &str| std::fs::read(folder.path().join(name)).unwrap());
    assert!(succeed(folder, "classes --lowpoly").lines().any(|class| class == "lamp"));
    succeed(folder, "lowpoly table --seed 7 --count 2 -o tables");
    let prop = propsmith::Context::new().unwrap().generate(&propsmith::Request::lowpoly("table").seed(8)).unwrap();
    assert!(read("tables/table-8.glb") == prop.to_glb());
    succeed(folder, "vary tables/table-8.glb --lowest-fit 0 -o varied.glb");
    succeed(folder, "render tables/table-8.glb -o table.png");
    for guide in ["--image table.png", "--voxels tables/table-8.glb", "--complete tables/table-8.glb"] {
        succeed(folder, &format!("lowpoly {guide} --count 1 -o guided"));
        assert_eq!(files(&folder.join("guided")), ["prop-0.glb"]);
    }
    let corners = Vec::from_iter((0..8).map(|at| [at & 1, at & 2, at & 4]));
    let lines = |start: &str| String::from_iter(corners.iter().map(|[x, y, z]| format!("{start}{x} {y} {z}\r\n")));
    for (name, text) in [("a.json", format!("\u{feff}{corners:?}")), ("a.obj", lines("v ")), ("a.xyz", lines(""))] {
        std::fs::write(folder.join(name), text).unwrap();
        succeed(folder, &format!("lowpoly --vertices {name} -o box.obj"));
        let text = String::from_utf8(read("box.obj")).unwrap();
        assert!(text.lines().filter(|line| line.starts_with("f ")).map(|line| line.split(' ').count()).eq([5; 6]));
    }
    for (arguments, cause) in
        [("--image a.json", "no readable PNG"), ("--image table.png --voxels a.obj", "cannot be used with")]
    {
        let output = run(folder, &format!("lowpoly {arguments} -o box.obj"), &[]);
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && message.lines().count() == 1 && message.contains(cause), "{message}");
    }
}

//! Writes the C header and the C# declarations. CI runs it and fails if either changes.

use std::path::Path;

/// In the order of the header.
const SOURCES: [&str; 11] =
    ["status", "handles", "pack", "settings", "context", "job", "request", "input", "lowpoly", "prop", "files"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let sources = SOURCES.map(|name| root.join(format!("src/{name}.rs")));

    let header = cbindgen::Builder::new().with_config(cbindgen::Config::from_file(root.join("generator/header.toml"))?);
    sources
        .iter()
        .fold(header, cbindgen::Builder::with_src)
        .generate()?
        .write_to_file(root.join("include/propsmith.h"));

    sources
        .iter()
        .fold(csbindgen::Builder::default(), csbindgen::Builder::input_extern_file)
        .csharp_namespace("Propsmith.Interop")
        .csharp_class_name("Native")
        .csharp_dll_name("propsmith")
        // iOS links libraries statically.
        .csharp_dll_name_if("PROPSMITH_STATIC", "__Internal")
        .csharp_generate_const_filter(|name| name.starts_with("PROPSMITH_"))
        .generate_csharp_file(root.join("../csharp/Propsmith/Interop/Native.g.cs"))
}

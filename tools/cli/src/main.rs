//! x
mod sheet;
use std::path::Path;
fn main() -> anyhow::Result<()> {
    let a: Vec<String> = std::env::args().collect();
    match a[1].as_str() {
        "fam" => { let m: Vec<_> = propsmith_dataset::families::FAMILIES.iter().flat_map(|f| (0..14).map(|s| f.mesh(s))).collect(); std::fs::write(&a[2], sheet::contact_sheet(&m, 14, 128)?)?; }
        "render" => { let m: Vec<_> = a[4..].iter().map(|p| propsmith_dataset::import::read(Path::new(p)).unwrap()).collect(); std::fs::write(&a[2], sheet::contact_sheet(&m, a[3].parse()?, 1800 / a[3].parse::<usize>()?)?)?; }
        _ => { let r = propsmith_dataset::Plan::new(Path::new(&a[2]), Some(Path::new(&a[3])), a[5].parse()?)?.build(Path::new(&a[4]), || {})?; for e in r.skipped { println!("{e:#}"); } println!("{:?}", r.manifest.classes); }
    }
    Ok(())
}

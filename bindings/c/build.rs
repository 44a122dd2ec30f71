//! Linker options of the shared library.

fn main() {
    let arguments: &[&str] = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        // With `nodelete`, a host that unloads us while a context lives does not pull the code from under its threads.
        // Android's stores ask for 16 KB pages.
        Ok("linux" | "android") => &["-soname,libpropsmith.so", "-z,nodelete", "-z,max-page-size=16384"],
        Ok("macos") => &["-install_name,@rpath/libpropsmith.dylib"],
        _ => &[],
    };
    arguments.iter().for_each(|argument| println!("cargo::rustc-cdylib-link-arg=-Wl,{argument}"));
    println!("cargo::rerun-if-changed=build.rs");
}

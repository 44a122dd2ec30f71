//! Batches for PolyGen.

use propsmith_dataset::lowpoly::Collection;
use std::ffi::{CStr, c_char};
use std::path::Path;

/// Loads the meshes of a low-poly dataset, or prints why it cannot and returns null.
///
/// # Safety
/// `folder` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lowpoly_open(folder: *const c_char) -> Option<Box<Collection>> {
    // SAFETY: the caller's promise.
    let folder = unsafe { CStr::from_ptr(folder) }.to_string_lossy();
    Collection::load(Path::new(folder.as_ref())).inspect_err(|error| eprintln!("{error:#}")).ok().map(Box::new)
}

/// Frees a low-poly dataset.
#[unsafe(no_mangle)]
pub extern "C" fn lowpoly_close(_meshes: Box<Collection>) {}

/// Hands `receive` the dataset's palette, three bytes a colour.
#[unsafe(no_mangle)]
pub extern "C" fn lowpoly_palette(meshes: &Collection, receive: extern "C" fn(*const u8, usize)) {
    receive(meshes.palette.as_ptr().cast(), size_of_val(&meshes.palette[..]));
}

/// Hands `receive` each batch as a safetensors file, or prints why it cannot.
///
/// # Safety
/// `order` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lowpoly_batches(
    meshes: &Collection,
    order: *const c_char,
    receive: extern "C" fn(*const u8, usize),
) {
    // SAFETY: the caller's promise.
    let order = serde_json::from_slice(unsafe { CStr::from_ptr(order) }.to_bytes());
    match order.map_err(Into::into).and_then(|order| meshes.batches(&order)) {
        Ok(batches) => batches.iter().for_each(|bytes| receive(bytes.as_ptr(), bytes.len())),
        Err(error) => eprintln!("{error:#}"),
    }
}

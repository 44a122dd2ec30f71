//! Low-poly props, and what they may be made from.

use crate::arguments::{array, text};
use crate::context::PropsmithContext;
use crate::handles::{create, find};
use crate::input::{PropsmithSourceMesh, PropsmithUp, axis};
use crate::pack::PropsmithPack;
use crate::request::{PropsmithRequest, create_request};
use crate::status::{PropsmithStatus, guarded};
use propsmith::Request;
use propsmith::lowpoly::{Guide, Picture, Voxels};
use std::ffi::c_char;

/// A picture, voxels, vertices or a partial mesh, for a low-poly prop to follow.
pub struct PropsmithGuide(Guide);

/// A low-poly prop of flat n-gons. The class may be empty, and the guide null. A temperature (from 0.05 to 2) or a
/// nucleus (up to 1) of 0 is the pack's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_request_lowpoly(
    class_name: *const c_char,
    guide: *const PropsmithGuide,
    temperature: f32,
    nucleus: f32,
    request: *mut *mut PropsmithRequest,
) -> PropsmithStatus {
    create_request(request, || {
        let request =
            if guide.is_null() { Request::lowpoly("") } else { Request::lowpoly_from(&find(guide, "guide")?.0) };
        let mut request = request.class(text(class_name, "class_name")?);
        let settings = request.settings_mut();
        [settings.temperature, settings.nucleus] = [temperature, nucleus].map(|value| (value != 0.0).then_some(value));
        Ok(request)
    })
}

/// A picture of one object on a plain or transparent background: four sRGB bytes a pixel with alpha last, from the top.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_guide_from_pixels(
    rgba: *const u8,
    width: usize,
    height: usize,
    guide: *mut *mut PropsmithGuide,
) -> PropsmithStatus {
    create(guide, || {
        let pixels = array(rgba.cast::<[u8; 4]>(), width.saturating_mul(height), "rgba")?;
        Ok(PropsmithGuide(Picture::new(width, height, pixels.as_flattened())?.into()))
    })
}

/// The same from a PNG or JPEG file in memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_guide_from_picture(
    bytes: *const u8,
    length: usize,
    guide: *mut *mut PropsmithGuide,
) -> PropsmithStatus {
    create(guide, || Ok(PropsmithGuide(Picture::from_bytes(array(bytes, length, "bytes")?)?.into())))
}

/// Voxels: a byte for each cell, with x fastest and z slowest, +Y up and the front at +Z. Zero is empty. If there is a
/// palette, of three sRGB bytes a colour, any other value is an index into it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_guide_from_voxels(
    cells: *const u8,
    width: usize,
    height: usize,
    depth: usize,
    palette: *const u8,
    palette_count: usize,
    guide: *mut *mut PropsmithGuide,
) -> PropsmithStatus {
    create(guide, || {
        let cells = array(cells, width.saturating_mul(height).saturating_mul(depth), "cells")?;
        let palette = array(palette.cast(), palette_count, "palette")?;
        Ok(PropsmithGuide(Voxels::new([width, height, depth], cells, palette)?.into()))
    })
}

/// Voxels from a MagicaVoxel file in memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_guide_from_vox(
    bytes: *const u8,
    length: usize,
    guide: *mut *mut PropsmithGuide,
) -> PropsmithStatus {
    create(guide, || Ok(PropsmithGuide(Voxels::from_vox(array(bytes, length, "bytes")?)?.into())))
}

/// The voxels of a mesh to rebuild. The prop takes its size and place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_guide_from_mesh(
    mesh: *const PropsmithSourceMesh,
    guide: *mut *mut PropsmithGuide,
) -> PropsmithStatus {
    create(guide, || Ok(PropsmithGuide(Voxels::of_mesh(&find(mesh, "mesh")?.0).into())))
}

/// Vertices to give faces to, three floats each: from 4 to 256, in any order, not counting repeats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_guide_from_vertices(
    positions: *const f32,
    vertex_count: usize,
    up: PropsmithUp,
    guide: *mut *mut PropsmithGuide,
) -> PropsmithStatus {
    create(guide, || {
        Ok(PropsmithGuide(Guide::vertices(array(positions.cast(), vertex_count, "positions")?, axis(up)?)?))
    })
}

/// Some parts of a prop to complete. They must stand where they would in the finished prop, whose floor has its
/// middle at the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_guide_from_parts(
    mesh: *const PropsmithSourceMesh,
    guide: *mut *mut PropsmithGuide,
) -> PropsmithStatus {
    create(guide, || Ok(PropsmithGuide(Guide::partial(&find(mesh, "mesh")?.0)?)))
}

/// A new handle to the pack that a context makes low-poly props from. This loads the built-in one, if no job has yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_context_lowpoly_pack(
    context: *const PropsmithContext,
    pack: *mut *mut PropsmithPack,
) -> PropsmithStatus {
    create(pack, || Ok(find(context, "context")?.context.lowpoly_pack()?.clone().into()))
}

/// Makes low-poly props from this pack instead of the built-in one. Call it before the first of them.
#[unsafe(no_mangle)]
pub extern "C" fn propsmith_context_use_lowpoly_pack(
    context: *const PropsmithContext,
    pack: *const PropsmithPack,
) -> PropsmithStatus {
    guarded(|| Ok(find(context, "context")?.context.use_lowpoly_pack(find(pack, "pack")?.pack.clone())?))
}

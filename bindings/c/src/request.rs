//! What to make.

use crate::arguments::{Output, array, c_text, choice, options, point_list, text};
use crate::handles::{create, find};
use crate::input::{PropsmithPointCloud, PropsmithSourceMesh};
use crate::prop::PropsmithProp;
use crate::settings::{PropsmithSettings, view};
use crate::status::{PropsmithStatus, Result, guarded};
use propsmith::{Edit, Part, Regenerate, Request};
use std::ffi::{CString, c_char};

/// Which features an edit draws anew, from the request's seed.
pub type PropsmithRegenerate = u32;
/// None: each point carries its piece of surface along.
pub const PROPSMITH_REGENERATE_NONE: PropsmithRegenerate = 0;
/// Those of the points that moved, to suit the others.
pub const PROPSMITH_REGENERATE_MOVED: PropsmithRegenerate = 1;
/// All: a new prop on the edited points.
pub const PROPSMITH_REGENERATE_ALL: PropsmithRegenerate = 2;
const REGENERATIONS: &[(u32, Regenerate)] = &[
    (PROPSMITH_REGENERATE_NONE, Regenerate::None),
    (PROPSMITH_REGENERATE_MOVED, Regenerate::Moved),
    (PROPSMITH_REGENERATE_ALL, Regenerate::All),
];

/// What to make. It never changes, and may be used many times with different settings. One that starts from a prop
/// inherits that prop's settings, and answers in its frame and units.
pub struct PropsmithRequest {
    pub(crate) request: Request,
    class: CString,
}

/// A move of one control point.
#[repr(C)]
pub struct PropsmithShift {
    /// The point's index.
    pub point: u32,
    /// In the prop's own frame and units, and no longer than its longest side.
    pub by: [f32; 3],
}

/// Changes to a prop's control points. Start from `propsmith_edit_defaults`.
#[repr(C)]
pub struct PropsmithEdit {
    /// The size of this struct.
    pub struct_size: u32,
    /// Factors from 0.2 to 5 for the prop's sides, applied after the shifts.
    pub stretch: [f32; 3],
    /// If there are any, only these points are stretched, about their own middle.
    pub stretched_points: *const u32,
    /// How many there are.
    pub stretched_point_count: usize,
    /// Moves. Those of one point add up.
    pub shifts: *const PropsmithShift,
    /// How many there are.
    pub shift_count: usize,
    /// None by default.
    pub regenerate: PropsmithRegenerate,
    /// Not 0 (the default) for a point's mirror image to follow it, in a symmetric class.
    pub mirror: u32,
}

/// What one prop gives to a combination: the listed points or, if there are none, those between two planes.
#[repr(C)]
pub struct PropsmithPart {
    /// The prop.
    pub prop: *const PropsmithProp,
    /// Indices of control points. In a symmetric class their mirror images come along.
    pub points: *const u32,
    /// How many there are.
    pub point_count: usize,
    /// The axis that the planes cross: 0, 1 or 2 for X, Y or Z.
    pub axis: u32,
    /// The lower plane, as a fraction of the prop's own box.
    pub from: f32,
    /// The upper plane.
    pub to: f32,
}

pub(crate) unsafe fn create_request(
    handle: *mut *mut PropsmithRequest,
    make: impl FnOnce() -> Result<Request>,
) -> PropsmithStatus {
    create(handle, || make().map(|request| PropsmithRequest { class: c_text(&request.settings().class), request }))
}

/// A new prop of one of the pack's classes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_request_class(
    name: *const c_char,
    request: *mut *mut PropsmithRequest,
) -> PropsmithStatus {
    create_request(request, || Ok(Request::new(text(name, "the class's name")?)))
}

/// Fills in a request's settings, to change and pass on. Their pointers last as long as the request's handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_request_settings(
    request: *const PropsmithRequest,
    settings: *mut PropsmithSettings,
    struct_size: u32,
) -> PropsmithStatus {
    guarded(|| {
        let PropsmithRequest { request, class } = &*find(request, "request")?;
        Output::sized(settings, struct_size, "settings").map(|output| output.set(view(request.settings(), class)))
    })
}

/// Fills in an edit that changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_edit_defaults(edit: *mut PropsmithEdit, struct_size: u32) -> PropsmithStatus {
    let defaults = PropsmithEdit {
        struct_size,
        stretch: [1.0; 3],
        stretched_points: std::ptr::null(),
        stretched_point_count: 0,
        shifts: std::ptr::null(),
        shift_count: 0,
        regenerate: PROPSMITH_REGENERATE_NONE,
        mirror: 1,
    };
    guarded(|| Output::sized(edit, struct_size, "edit").map(|output| output.set(defaults)))
}

/// A prop with its control points changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_request_edit(
    prop: *const PropsmithProp,
    edit: *const PropsmithEdit,
    request: *mut *mut PropsmithRequest,
) -> PropsmithStatus {
    create_request(request, || {
        let given = options(edit, "edit")?;
        let edit = Edit::default().mirror(given.mirror != 0);
        let edit = edit.regenerate(choice(given.regenerate, REGENERATIONS, "way to regenerate")?);
        let shifts = array(given.shifts, given.shift_count, "shifts")?;
        let edit = shifts.iter().fold(edit, |edit, shift| edit.shift(shift.point as usize, shift.by));
        let edit = match &point_list(given.stretched_points, given.stretched_point_count, "stretched_points")?[..] {
            [] => edit.stretch(given.stretch),
            points => edit.stretch_only(given.stretch, points),
        };
        Ok(Request::edit(&find(prop, "prop")?.prop, edit))
    })
}

/// A prop between two others: exactly the first at 0, and the second at 1. If any points of the first are listed,
/// only those are blended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_request_blend(
    from: *const PropsmithProp,
    to: *const PropsmithProp,
    at: f32,
    points: *const u32,
    point_count: usize,
    request: *mut *mut PropsmithRequest,
) -> PropsmithStatus {
    create_request(request, || {
        let (from, to) = (find(from, "from")?, find(to, "to")?);
        Ok(match &point_list(points, point_count, "points")?[..] {
            [] => Request::blend(&from.prop, &to.prop, at),
            points => Request::blend_only(&from.prop, &to.prop, at, points),
        })
    })
}

/// Parts of 2 to 16 props, each fitted to the first one's box, with the seams healed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_request_combine(
    parts: *const PropsmithPart,
    part_count: usize,
    request: *mut *mut PropsmithRequest,
) -> PropsmithStatus {
    let convert = |&PropsmithPart { prop, points, point_count, axis, from, to }: &PropsmithPart| {
        let points = point_list(points, point_count, "a part's points")?;
        let part = if points.is_empty() { Part::Slab { axis: axis as usize, from, to } } else { Part::Points(points) };
        Ok((find(prop, "a part's prop")?, part))
    };
    create_request(request, || {
        let parts = array(parts, part_count, "parts")?.iter().map(convert).collect::<Result<Vec<_>>>()?;
        Ok(Request::combine(parts.iter().map(|(prop, part)| (&prop.prop, part.clone()))))
    })
}

/// The pack's closest likeness of a mesh, in that mesh's frame, ready to edit or vary.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_request_encode(
    mesh: *const PropsmithSourceMesh,
    request: *mut *mut PropsmithRequest,
) -> PropsmithStatus {
    create_request(request, || Ok(Request::encode(&find(mesh, "mesh")?.0)))
}

/// A variation of a prop, of its size and in its place: a copy at strength 0, and a new prop of its class at 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_request_vary(
    prop: *const PropsmithProp,
    strength: f32,
    request: *mut *mut PropsmithRequest,
) -> PropsmithStatus {
    create_request(request, || Ok(Request::vary(&find(prop, "prop")?.prop, strength)))
}

/// The surface through a point cloud, in that cloud's frame, on a grid of 64, 128 or 256 nodes a side.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_request_reconstruct(
    cloud: *const PropsmithPointCloud,
    resolution: u32,
    request: *mut *mut PropsmithRequest,
) -> PropsmithStatus {
    create_request(request, || Ok(Request::reconstruct(&find(cloud, "cloud")?.0, resolution as usize)))
}

/// The prop in a GLB or glTF file that Propsmith wrote. With another pack, it is encoded anew from its own mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_request_open(
    bytes: *const u8,
    length: usize,
    request: *mut *mut PropsmithRequest,
) -> PropsmithStatus {
    create_request(request, || Ok(Request::open(array(bytes, length, "bytes")?)?))
}

/// The prop of `propsmith_prop_latent`. Another pack refuses it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_request_latent(
    bytes: *const u8,
    length: usize,
    request: *mut *mut PropsmithRequest,
) -> PropsmithStatus {
    create_request(request, || Ok(Request::from_latent(array(bytes, length, "bytes")?)?))
}

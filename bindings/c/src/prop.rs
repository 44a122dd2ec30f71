//! A finished prop's arrays, lent without a copy.

use crate::arguments::{Output, c_text, choice, start};
use crate::handles::find;
use crate::settings::{PropsmithSettings, view};
use crate::status::{PropsmithStatus, Result, guarded, invalid};
use propsmith::{Frame, Lod, Model, Prop};
use std::ffi::CString;
use std::sync::OnceLock;

/// An engine's axes, winding and units. A prop is never mirrored: its left side stays its left side.
pub type PropsmithFrame = u32;
/// Metres, right-handed, +Y up, front +Z, counter-clockwise. Control points and edits are always in this one.
pub const PROPSMITH_FRAME_GLTF: PropsmithFrame = 0;
/// Metres, left-handed, +Y up, front +Z, clockwise, with V running up.
pub const PROPSMITH_FRAME_UNITY: PropsmithFrame = 1;
/// Centimetres, left-handed, +Z up, front +X, counter-clockwise.
pub const PROPSMITH_FRAME_UNREAL: PropsmithFrame = 2;
/// As glTF, but clockwise.
pub const PROPSMITH_FRAME_GODOT: PropsmithFrame = 3;
/// As glTF, but turned so that the front is -Z.
pub const PROPSMITH_FRAME_BEVY: PropsmithFrame = 4;
const FRAMES: [(u32, Frame); 5] = [
    (PROPSMITH_FRAME_GLTF, Frame::Gltf),
    (PROPSMITH_FRAME_UNITY, Frame::Unity),
    (PROPSMITH_FRAME_UNREAL, Frame::Unreal),
    (PROPSMITH_FRAME_GODOT, Frame::Godot),
    (PROPSMITH_FRAME_BEVY, Frame::Bevy),
];

/// A finished prop. Every pointer that it lends lasts as long as its handle.
pub struct PropsmithProp {
    pub(crate) prop: Prop,
    class: CString,
    /// Each is made when it is first asked for.
    framed: [OnceLock<Model>; FRAMES.len()],
}

/// How a prop came about.
#[repr(C)]
pub struct PropsmithPropInfo {
    /// Where its arrays are measured from: zeros, unless it comes from geometry far from the origin.
    pub origin: [f64; 3],
    /// Three floats each. In a symmetric prop, point i mirrors point i + count / 2.
    pub control_points: *const f32,
    /// How many there are. A reconstructed or low-poly prop has none.
    pub control_point_count: usize,
    /// For an encoded mesh, how much of it the prop captures, from 0 to 1. Otherwise -1.
    pub fit_score: f32,
    /// 1 if it was opened from a file of another pack, and so was encoded anew from that file's mesh.
    pub reencoded: u32,
    /// How many broken draws were thrown away before this one.
    pub redraws: u32,
    /// How long simplifying, levels of detail, attributes and the collider took.
    pub finishing_seconds: f32,
}

/// What a prop consists of.
#[repr(C)]
pub struct PropsmithModel {
    /// Its levels of detail. There is always one.
    pub level_count: usize,
    /// The hulls of its collider.
    pub hull_count: usize,
    /// Three sRGB bytes a colour: one row of a texture, to sample without filtering.
    pub palette: *const u8,
    /// How many colours there are.
    pub palette_count: usize,
    /// The lowest corner of the first level.
    pub bounds_min: [f32; 3],
    /// Its highest corner.
    pub bounds_max: [f32; 3],
    /// The centre of its volume.
    pub centre_of_mass: [f32; 3],
    /// Its volume.
    pub volume: f32,
}

/// One level of detail.
#[repr(C)]
pub struct PropsmithMesh {
    /// Three floats a vertex.
    pub positions: *const f32,
    /// Three floats a vertex, of length 1.
    pub normals: *const f32,
    /// Three floats a vertex: linear RGB.
    pub colours: *const f32,
    /// Two floats a vertex, into the palette.
    pub uvs: *const f32,
    /// Four floats a vertex, or null unless they were asked for.
    pub tangents: *const f32,
    /// Two floats a vertex, or null unless they were asked for.
    pub lightmap_uvs: *const f32,
    /// How many vertices there are.
    pub vertex_count: usize,
    /// Three vertices a triangle.
    pub indices: *const u32,
    /// How many indices there are.
    pub index_count: usize,
    /// The farthest that this level's surface and the first one's lie from each other.
    pub error: f32,
    /// The share of the screen's height below which the prop should give way to the next level, or 0 for the last.
    pub screen_height: f32,
}

/// The n-gons of one level of a low-poly prop. Other props have none.
#[repr(C)]
pub struct PropsmithPolygons {
    /// How many corners each has.
    pub sizes: *const u32,
    /// How many there are.
    pub polygon_count: usize,
    /// The vertices of each in turn, wound as the level's triangles are.
    pub corners: *const u32,
    /// The sum of the sizes.
    pub corner_count: usize,
}

/// A closed, convex mesh of at most 255 triangles.
#[repr(C)]
pub struct PropsmithHull {
    /// Three floats a vertex.
    pub positions: *const f32,
    /// How many vertices there are.
    pub vertex_count: usize,
    /// Three vertices a triangle.
    pub indices: *const u32,
    /// How many indices there are.
    pub index_count: usize,
}

impl From<Prop> for PropsmithProp {
    fn from(prop: Prop) -> Self {
        Self { class: c_text(&prop.settings().class), framed: Default::default(), prop }
    }
}

impl PropsmithProp {
    fn model(&self, frame: PropsmithFrame) -> Result<&Model> {
        Ok(match choice(frame, &FRAMES, "frame")? {
            Frame::Gltf => self.prop.model(),
            other => self.framed[frame as usize].get_or_init(|| self.prop.model().in_frame(other)),
        })
    }
}

fn level_of(model: &Model, level: usize) -> Result<&Lod> {
    model.lods.get(level).ok_or_else(|| invalid(format!("the prop has no level {level}")))
}

/// Says how a prop came about.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_prop_info(
    prop: *const PropsmithProp,
    info: *mut PropsmithPropInfo,
    struct_size: u32,
) -> PropsmithStatus {
    guarded(|| {
        let PropsmithProp { prop, .. } = &*find(prop, "prop")?;
        Output::sized(info, struct_size, "info")?.set(PropsmithPropInfo {
            origin: prop.origin(),
            control_points: start(prop.control_points()),
            control_point_count: prop.control_points().len(),
            fit_score: prop.fit_score().unwrap_or(-1.0),
            reencoded: prop.reencoded().into(),
            redraws: prop.redraws(),
            finishing_seconds: prop.finishing_time().as_secs_f32(),
        });
        Ok(())
    })
}

/// A prop's class, seed and options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_prop_settings(
    prop: *const PropsmithProp,
    settings: *mut PropsmithSettings,
    struct_size: u32,
) -> PropsmithStatus {
    guarded(|| {
        let PropsmithProp { prop, class, .. } = &*find(prop, "prop")?;
        Output::sized(settings, struct_size, "settings").map(|output| output.set(view(prop.settings(), class)))
    })
}

/// Says what a prop consists of.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_prop_model(
    prop: *const PropsmithProp,
    frame: PropsmithFrame,
    model: *mut PropsmithModel,
    struct_size: u32,
) -> PropsmithStatus {
    guarded(|| {
        let prop = find(prop, "prop")?;
        let Model { lods, palette, hulls, bounds, volume, centre_of_mass, .. } = prop.model(frame)?;
        Output::sized(model, struct_size, "model")?.set(PropsmithModel {
            level_count: lods.len(),
            hull_count: hulls.len(),
            palette: start(palette),
            palette_count: palette.len(),
            bounds_min: bounds[0],
            bounds_max: bounds[1],
            centre_of_mass: *centre_of_mass,
            volume: *volume,
        });
        Ok(())
    })
}

/// Lends the arrays of one level of detail. Level 0 is the finest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_prop_mesh(
    prop: *const PropsmithProp,
    frame: PropsmithFrame,
    level: usize,
    mesh: *mut PropsmithMesh,
    struct_size: u32,
) -> PropsmithStatus {
    guarded(|| {
        let (prop, output) = (find(prop, "prop")?, Output::sized(mesh, struct_size, "mesh")?);
        let model = prop.model(frame)?;
        let Lod { mesh, error, .. } = level_of(model, level)?;
        output.set(PropsmithMesh {
            positions: start(&mesh.positions),
            normals: start(&mesh.normals),
            colours: start(&mesh.colours),
            uvs: start(&mesh.uvs),
            tangents: start(&mesh.tangents),
            lightmap_uvs: start(&mesh.lightmap_uvs),
            vertex_count: mesh.positions.len(),
            indices: start(&mesh.indices),
            index_count: mesh.indices.len(),
            error: *error,
            screen_height: model.screen_heights()[level],
        });
        Ok(())
    })
}

/// Lends the n-gons that the triangles of one level were cut from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_prop_polygons(
    prop: *const PropsmithProp,
    frame: PropsmithFrame,
    level: usize,
    polygons: *mut PropsmithPolygons,
    struct_size: u32,
) -> PropsmithStatus {
    guarded(|| {
        let (prop, output) = (find(prop, "prop")?, Output::sized(polygons, struct_size, "polygons")?);
        let Lod { mesh, .. } = level_of(prop.model(frame)?, level)?;
        output.set(PropsmithPolygons {
            sizes: start(&mesh.polygon_sizes),
            polygon_count: mesh.polygon_sizes.len(),
            corners: start(&mesh.polygon_corners),
            corner_count: mesh.polygon_corners.len(),
        });
        Ok(())
    })
}

/// Lends the arrays of one hull of the collider, counting from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_prop_hull(
    prop: *const PropsmithProp,
    frame: PropsmithFrame,
    index: usize,
    hull: *mut PropsmithHull,
    struct_size: u32,
) -> PropsmithStatus {
    guarded(|| {
        let (prop, output) = (find(prop, "prop")?, Output::sized(hull, struct_size, "hull")?);
        let hull =
            prop.model(frame)?.hulls.get(index).ok_or_else(|| invalid(format!("the prop has no hull {index}")))?;
        output.set(PropsmithHull {
            positions: start(&hull.positions),
            vertex_count: hull.positions.len(),
            indices: start(&hull.indices),
            index_count: hull.indices.len(),
        });
        Ok(())
    })
}

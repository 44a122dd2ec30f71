//! Packs and their classes.

use crate::arguments::{Output, array, c_text};
use crate::handles::{create, find};
use crate::status::{PropsmithStatus, Result, guarded, invalid};
use propsmith::Pack;
use std::ffi::{CString, c_char};

/// A checked set of trained networks.
pub struct PropsmithPack {
    pub(crate) pack: Pack,
    id: CString,
    credits: CString,
    names: Vec<CString>,
}

/// What a pack says of itself. The text lasts as long as the pack's handle.
#[repr(C)]
pub struct PropsmithPackInfo {
    /// A hash of its content.
    pub id: *const c_char,
    /// The credits to ship with it.
    pub credits: *const c_char,
    /// How many classes it generates.
    pub class_count: usize,
}

/// A kind of prop.
#[repr(C)]
pub struct PropsmithClass {
    /// What requests call it. It lasts as long as the pack's handle.
    pub name: *const c_char,
    /// Its typical longest side.
    pub metres: f32,
    /// 1 if its props mirror exactly across x = 0.
    pub symmetric: u32,
}

impl From<Pack> for PropsmithPack {
    fn from(pack: Pack) -> Self {
        let names = pack.classes().iter().map(|class| c_text(&class.name)).collect();
        Self { id: c_text(pack.id()), credits: c_text(pack.credits()), names, pack }
    }
}

pub(crate) fn builtin() -> Result<Pack> {
    #[cfg(feature = "builtin-slide")]
    return Ok(Pack::builtin()?);
    #[cfg(not(feature = "builtin-slide"))]
    Err(invalid("this build has no built-in pack; load one with propsmith_pack_load".into()))
}

/// The pack that ships with this release.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_pack_builtin(pack: *mut *mut PropsmithPack) -> PropsmithStatus {
    create(pack, || Ok(builtin()?.into()))
}

/// Reads a pack from memory, and checks all of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_pack_load(
    bytes: *const u8,
    length: usize,
    pack: *mut *mut PropsmithPack,
) -> PropsmithStatus {
    create(pack, || Ok(Pack::from_bytes(array(bytes, length, "bytes")?)?.into()))
}

/// Describes a pack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_pack_info(
    pack: *const PropsmithPack,
    info: *mut PropsmithPackInfo,
    struct_size: u32,
) -> PropsmithStatus {
    guarded(|| {
        let PropsmithPack { id, credits, names, .. } = &*find(pack, "pack")?;
        let value = PropsmithPackInfo { id: id.as_ptr(), credits: credits.as_ptr(), class_count: names.len() };
        Output::sized(info, struct_size, "info").map(|output| output.set(value))
    })
}

/// Describes one of a pack's classes, counting from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_pack_class(
    pack: *const PropsmithPack,
    index: usize,
    info: *mut PropsmithClass,
    struct_size: u32,
) -> PropsmithStatus {
    guarded(|| {
        let PropsmithPack { pack, names, .. } = &*find(pack, "pack")?;
        let class = pack.classes().get(index).ok_or_else(|| invalid(format!("the pack has no class {index}")))?;
        let value =
            PropsmithClass { name: names[index].as_ptr(), metres: class.metres, symmetric: class.symmetric.into() };
        Output::sized(info, struct_size, "info").map(|output| output.set(value))
    })
}

//! The one place where errors and panics become a status and a message.

use propsmith::Error;
use std::cell::Cell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// How a call ended. After anything but `PROPSMITH_OK`, `propsmith_message` names the cause.
pub type PropsmithStatus = u32;
/// It worked.
pub const PROPSMITH_OK: PropsmithStatus = 0;
/// The job has not ended yet.
pub const PROPSMITH_PENDING: PropsmithStatus = 1;
/// The job was cancelled, or its context was freed.
pub const PROPSMITH_CANCELLED: PropsmithStatus = 2;
/// The context has as many unfinished jobs as it may. Submit again later.
pub const PROPSMITH_QUEUE_FULL: PropsmithStatus = 3;
/// A handle is null, was freed, or is of another kind.
pub const PROPSMITH_INVALID_HANDLE: PropsmithStatus = 4;
/// A pointer is null, a struct has the wrong size, text is not UTF-8, or a value is out of range.
pub const PROPSMITH_INVALID_ARGUMENT: PropsmithStatus = 5;
/// The pack has no such class.
pub const PROPSMITH_UNKNOWN_CLASS: PropsmithStatus = 6;
/// A mesh, point cloud, prop file or latent cannot be read or used.
pub const PROPSMITH_INVALID_INPUT: PropsmithStatus = 7;
/// The bytes are not a pack that this release can use.
pub const PROPSMITH_INVALID_PACK: PropsmithStatus = 8;
/// A prop or a latent comes from another pack.
pub const PROPSMITH_OTHER_PACK: PropsmithStatus = 9;
/// The pack cannot represent a mesh. The message has the fit score.
pub const PROPSMITH_POOR_FIT: PropsmithStatus = 10;
/// No sound mesh came of the request. Try another seed, or more triangles.
pub const PROPSMITH_NO_SOUND_MESH: PropsmithStatus = 11;
/// The GPU is missing or failed.
pub const PROPSMITH_GPU_ERROR: PropsmithStatus = 12;
/// A file could not be written, or a thread could not start.
pub const PROPSMITH_SYSTEM_ERROR: PropsmithStatus = 13;
/// A bug in Propsmith. Only this call or job is lost.
pub const PROPSMITH_INTERNAL_ERROR: PropsmithStatus = 14;

const MESSAGE_BYTES: usize = 1024;

thread_local! {
    // An array needs no destructor, so none of our code has to run when a host's thread ends.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

pub(crate) struct Failure(pub PropsmithStatus, pub String);

pub(crate) type Result<T> = std::result::Result<T, Failure>;

pub(crate) fn invalid(cause: String) -> Failure {
    Failure(PROPSMITH_INVALID_ARGUMENT, cause)
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Cancelled => PROPSMITH_CANCELLED,
            Error::QueueFull { .. } => PROPSMITH_QUEUE_FULL,
            Error::InvalidOption(_) => PROPSMITH_INVALID_ARGUMENT,
            Error::UnknownClass { .. } => PROPSMITH_UNKNOWN_CLASS,
            Error::InvalidInput(_) | Error::Read { .. } => PROPSMITH_INVALID_INPUT,
            Error::InvalidPack(_) => PROPSMITH_INVALID_PACK,
            Error::OtherPack { .. } => PROPSMITH_OTHER_PACK,
            Error::PoorFit { .. } => PROPSMITH_POOR_FIT,
            Error::NoSoundDraw { .. }
            | Error::NoSoundPolygons { .. }
            | Error::TooFewTriangles { .. }
            | Error::Lightmap(_) => PROPSMITH_NO_SOUND_MESH,
            Error::Gpu(_) => PROPSMITH_GPU_ERROR,
            Error::Write { .. } | Error::Threads(_) => PROPSMITH_SYSTEM_ERROR,
            _ => PROPSMITH_INTERNAL_ERROR,
        };
        Self(status, error.to_string())
    }
}

/// Runs the body of an export.
pub(crate) fn guarded(call: impl FnOnce() -> Result<()>) -> PropsmithStatus {
    let result = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| Err(Error::from_panic(&*panic).into()));
    result.map_or_else(report, |()| PROPSMITH_OK)
}

#[cold]
#[inline(never)]
fn report(Failure(status, message): Failure) -> PropsmithStatus {
    let (mut bytes, length) = ([0; MESSAGE_BYTES], message.floor_char_boundary(MESSAGE_BYTES - 1));
    bytes[..length].copy_from_slice(&message.as_bytes()[..length]);
    MESSAGE.set(bytes);
    status
}

/// One line that names the cause of this thread's last status other than `PROPSMITH_OK`. It lasts until the next.
#[unsafe(no_mangle)]
pub extern "C" fn propsmith_message() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

/// The library's release, such as "1.2.3".
#[unsafe(no_mangle)]
pub extern "C" fn propsmith_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

//! Contexts, and the calls that give them work.

use crate::arguments::{Output, c_text, choice, options, text};
use crate::handles::{create, find};
use crate::job::PropsmithJob;
use crate::pack::{PropsmithPack, builtin};
use crate::prop::PropsmithProp;
use crate::request::PropsmithRequest;
use crate::settings::{PropsmithSettings, applied};
use crate::status::{PropsmithStatus, guarded, invalid};
use propsmith::{Backend, Cache, Context, Options};
use std::ffi::{CString, c_char};
use std::time::Duration;

/// Where the networks run.
pub type PropsmithBackend = u32;
/// The same bytes on every machine.
pub const PROPSMITH_BACKEND_CPU: PropsmithBackend = 0;
/// Any adapter, even a software one. Losing it is an error.
pub const PROPSMITH_BACKEND_GPU: PropsmithBackend = 1;
/// A hardware GPU if there is one, and else the CPU, which also takes over if the GPU fails.
pub const PROPSMITH_BACKEND_AUTO: PropsmithBackend = 2;
const BACKENDS: &[(u32, Backend)] = &[
    (PROPSMITH_BACKEND_CPU, Backend::Cpu),
    (PROPSMITH_BACKEND_GPU, Backend::Gpu),
    (PROPSMITH_BACKEND_AUTO, Backend::Auto),
];

/// A pack on a backend, with the threads that work for it.
pub struct PropsmithContext {
    pub(crate) context: Context,
    adapter: Option<CString>,
}

/// How a context runs. Start from `propsmith_context_defaults`.
#[repr(C)]
pub struct PropsmithContextOptions {
    /// The size of this struct.
    pub struct_size: u32,
    /// The CPU by default.
    pub backend: PropsmithBackend,
    /// Up to 256, or -1 (the default) for one for each core. With 0, work is done in `propsmith_context_pump` and in
    /// calls that wait.
    pub threads: i32,
    /// The most unfinished jobs, up to 1,048,576, or 0 for the default of 4,096.
    pub queue: u32,
    /// Null for the built-in one.
    pub pack: *const PropsmithPack,
    /// A folder that keeps finished props and answers equal requests, or null (the default) for none.
    pub cache_folder: *const c_char,
    /// The most that the cache may hold. The default is 256 MiB.
    pub cache_bytes: u64,
}

/// How a context stands.
#[repr(C)]
pub struct PropsmithContextInfo {
    /// The name of the GPU in use, or null on the CPU. It lasts as long as the context's handle.
    pub adapter: *const c_char,
    /// How many jobs are queued or at work.
    pub pending: usize,
}

const DEFAULTS: PropsmithContextOptions = PropsmithContextOptions {
    struct_size: size_of::<PropsmithContextOptions>() as u32,
    backend: PROPSMITH_BACKEND_CPU,
    threads: -1,
    queue: 0,
    pack: std::ptr::null(),
    cache_folder: std::ptr::null(),
    cache_bytes: 256 << 20,
};

/// Fills in the default options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_context_defaults(
    options: *mut PropsmithContextOptions,
    struct_size: u32,
) -> PropsmithStatus {
    guarded(|| Output::sized(options, struct_size, "options").map(|output| output.set(DEFAULTS)))
}

/// Starts a context. Null options are the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_context_create(
    options: *const PropsmithContextOptions,
    context: *mut *mut PropsmithContext,
) -> PropsmithStatus {
    create(context, || {
        let given = if options.is_null() { &DEFAULTS } else { self::options(options, "options")? };
        let options = Options::default().backend(choice(given.backend, BACKENDS, "backend")?);
        let options = match given.threads {
            -1 => options,
            0.. => options.threads(given.threads as usize),
            threads => return Err(invalid(format!("threads must be -1 or more, not {threads}"))),
        };
        let options = if given.queue == 0 { options } else { options.queue(given.queue as usize) };
        let pack = if given.pack.is_null() { builtin()? } else { find(given.pack, "pack")?.pack.clone() };
        let mut context = Context::with_pack(pack, options)?;
        if !given.cache_folder.is_null() {
            context = context.with_cache(Cache::open(text(given.cache_folder, "cache_folder")?, given.cache_bytes)?);
        }
        Ok(PropsmithContext { adapter: context.adapter().map(c_text), context })
    })
}

/// Says how a context stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_context_info(
    context: *const PropsmithContext,
    info: *mut PropsmithContextInfo,
    struct_size: u32,
) -> PropsmithStatus {
    guarded(|| {
        let PropsmithContext { context, adapter } = &*find(context, "context")?;
        let adapter = context.adapter().and(adapter.as_ref()).map_or(std::ptr::null(), |name| name.as_ptr());
        let value = PropsmithContextInfo { adapter, pending: context.pending() };
        Output::sized(info, struct_size, "info").map(|output| output.set(value))
    })
}

/// A new handle to the pack that a context generates from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_context_pack(
    context: *const PropsmithContext,
    pack: *mut *mut PropsmithPack,
) -> PropsmithStatus {
    create(pack, || Ok(find(context, "context")?.context.pack().clone().into()))
}

/// In a context without threads, works on this thread for about that long. In any other, it does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn propsmith_context_pump(context: *const PropsmithContext, microseconds: u32) -> PropsmithStatus {
    guarded(|| {
        find(context, "context")?.context.pump(Duration::from_micros(microseconds.into()));
        Ok(())
    })
}

/// Says whether a request suits the pack and has its settings in range, without making anything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_check(
    context: *const PropsmithContext,
    request: *const PropsmithRequest,
    settings: *const PropsmithSettings,
) -> PropsmithStatus {
    guarded(|| Ok(find(context, "context")?.context.check(&applied(request, settings)?)?))
}

/// Makes one prop, and blocks until it is done. Null settings are the request's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_generate(
    context: *const PropsmithContext,
    request: *const PropsmithRequest,
    settings: *const PropsmithSettings,
    prop: *mut *mut PropsmithProp,
) -> PropsmithStatus {
    create(prop, || Ok(find(context, "context")?.context.generate(&applied(request, settings)?)?.into()))
}

/// Starts a prop in the background, and never blocks. Higher priorities run first; `propsmith_generate` has 0.
/// Null settings are the request's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_submit(
    context: *const PropsmithContext,
    request: *const PropsmithRequest,
    settings: *const PropsmithSettings,
    priority: i32,
    job: *mut *mut PropsmithJob,
) -> PropsmithStatus {
    create(job, || Ok(PropsmithJob(find(context, "context")?.context.submit(&applied(request, settings)?, priority)?)))
}

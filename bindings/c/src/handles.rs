//! Handles are numbers from a counter, typed as pointers. None is given out twice, so a stale one is always noticed.

use crate::arguments::Output;
use crate::job::PropsmithJob;
use crate::status::{Failure, PROPSMITH_INVALID_HANDLE, PropsmithStatus, Result, guarded};
use std::any::Any;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

type Object = Arc<dyn Any + Send + Sync>;

struct Table {
    last: usize,
    objects: BTreeMap<usize, Object>,
}

static TABLE: Mutex<Table> = Mutex::new(Table { last: 0, objects: BTreeMap::new() });

fn table() -> MutexGuard<'static, Table> {
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn unknown(name: &str, handle: usize) -> Failure {
    let cause = if handle == 0 { "is null" } else { "was freed, or never was a handle" };
    Failure(PROPSMITH_INVALID_HANDLE, format!("{name} {cause}"))
}

/// The object stays alive for the whole call, even if another thread frees its handle meanwhile.
pub(crate) fn find<T: Any + Send + Sync>(handle: *const T, name: &str) -> Result<Arc<T>> {
    let object = table().objects.get(&handle.addr()).cloned().ok_or_else(|| unknown(name, handle.addr()))?;
    object.downcast().map_err(|_| Failure(PROPSMITH_INVALID_HANDLE, format!("{name} is a handle of another kind")))
}

/// The body of an export that makes an object. The new handle is null unless it succeeds.
pub(crate) unsafe fn create<T: Any + Send + Sync>(
    handle: *mut *mut T,
    make: impl FnOnce() -> Result<T>,
) -> PropsmithStatus {
    guarded(|| {
        let output = Output::at(handle, "the place for the new handle")?;
        output.set(std::ptr::null_mut());
        output.set(std::ptr::without_provenance_mut(register(Arc::new(make()?))));
        Ok(())
    })
}

fn register(object: Object) -> usize {
    let mut table = table();
    let number = table.last.checked_add(1).expect("a process has used up its handles");
    table.last = number;
    table.objects.insert(number, object);
    number
}

fn release(object: Object) {
    // Another thread may be waiting for it.
    object.downcast_ref::<PropsmithJob>().inspect(|job| job.0.cancel());
}

/// Frees a handle of any kind. Handles are independent, so any order will do.
///
/// Freeing a job cancels it. Freeing a context cancels its jobs and joins its threads; if another thread is in a call
/// on that context, this happens as that call returns.
#[unsafe(no_mangle)]
pub extern "C" fn propsmith_free(handle: *const c_void) -> PropsmithStatus {
    guarded(|| {
        let object = table().objects.remove(&handle.addr());
        object.map(release).ok_or_else(|| unknown("the handle", handle.addr()))
    })
}

/// Frees every handle in the process, for a host that is about to unload the library. It stays usable.
#[unsafe(no_mangle)]
pub extern "C" fn propsmith_free_all() -> PropsmithStatus {
    guarded(|| {
        let objects = std::mem::take(&mut table().objects);
        objects.into_values().for_each(release);
        Ok(())
    })
}

//! Requests in the background.

use crate::arguments::Output;
use crate::handles::{create, find};
use crate::prop::PropsmithProp;
use crate::status::{Failure, PROPSMITH_PENDING, PropsmithStatus, guarded};
use propsmith::{Job, Status};
use std::time::Duration;

/// Where a job stands. The last three are final.
pub type PropsmithJobState = u32;
/// It has not started.
pub const PROPSMITH_JOB_QUEUED: PropsmithJobState = 0;
/// It has started.
pub const PROPSMITH_JOB_RUNNING: PropsmithJobState = 1;
/// Its prop is ready.
pub const PROPSMITH_JOB_DONE: PropsmithJobState = 2;
/// It ended in an error.
pub const PROPSMITH_JOB_FAILED: PropsmithJobState = 3;
/// It was cancelled, or its context was freed.
pub const PROPSMITH_JOB_CANCELLED: PropsmithJobState = 4;

/// A wait without a limit.
pub const PROPSMITH_FOREVER: u32 = 0xffff_ffff;

/// A submitted request. Its result outlives the context.
pub struct PropsmithJob(pub(crate) Job);

/// How a job stands.
#[repr(C)]
pub struct PropsmithJobInfo {
    /// Where it stands.
    pub state: PropsmithJobState,
    /// From 0 to 1. It never falls, and is 1 only once the job has ended.
    pub progress: f32,
}

/// Says how a job stands. It never blocks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_job_info(
    job: *const PropsmithJob,
    info: *mut PropsmithJobInfo,
    struct_size: u32,
) -> PropsmithStatus {
    guarded(|| {
        let PropsmithJob(job) = &*find(job, "job")?;
        let state = match job.status() {
            Status::Queued => PROPSMITH_JOB_QUEUED,
            Status::Running => PROPSMITH_JOB_RUNNING,
            Status::Done => PROPSMITH_JOB_DONE,
            Status::Failed => PROPSMITH_JOB_FAILED,
            Status::Cancelled => PROPSMITH_JOB_CANCELLED,
        };
        let value = PropsmithJobInfo { state, progress: job.progress() };
        Output::sized(info, struct_size, "info").map(|output| output.set(value))
    })
}

/// Gives a new handle to the job's prop, or the job's error, or `PROPSMITH_PENDING` once the time is up. It may be
/// asked again.
///
/// With 0 milliseconds it only polls. With more, in a context without threads, this thread does the work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn propsmith_job_result(
    job: *const PropsmithJob,
    milliseconds: u32,
    prop: *mut *mut PropsmithProp,
) -> PropsmithStatus {
    create(prop, || {
        let PropsmithJob(job) = &*find(job, "job")?;
        let result = match milliseconds {
            0 => job.poll(),
            PROPSMITH_FOREVER => Some(job.wait()),
            _ => job.wait_for(Duration::from_millis(milliseconds.into())),
        };
        Ok(result.ok_or_else(|| Failure(PROPSMITH_PENDING, "the job has not ended".into()))??.into())
    })
}

/// Ends a job at once, unless it has ended.
#[unsafe(no_mangle)]
pub extern "C" fn propsmith_job_cancel(job: *const PropsmithJob) -> PropsmithStatus {
    guarded(|| find(job, "job").map(|job| job.0.cancel()))
}

/// Higher priorities run first, and overtake running jobs. Equal ones run in the order of submission.
#[unsafe(no_mangle)]
pub extern "C" fn propsmith_job_set_priority(job: *const PropsmithJob, priority: i32) -> PropsmithStatus {
    guarded(|| find(job, "job").map(|job| job.0.set_priority(priority)))
}

//! The C interface. The header and the C# declarations are generated from these sources, comments included.
//!
//! Every export has one safety contract: a pointer that is no handle is null, or valid for what its type and count
//! describe. Handles are numbers, and are never dereferenced.

#![allow(unsafe_op_in_unsafe_fn, reason = "the one contract above covers each operation")]

mod arguments;
mod context;
mod files;
mod handles;
mod input;
mod job;
#[cfg(feature = "lowpoly")]
mod lowpoly;
mod pack;
mod prop;
mod request;
mod settings;
mod status;

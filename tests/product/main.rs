//! The built-in pack through the public API, held to the promises in the README.

mod determinism;
mod finishing;
mod gpu;
mod prop_files;
mod props;

use propsmith::{Context, Request};

/// The first `seeds` requests of each class.
fn requests(context: &Context, seeds: u64) -> Vec<Request> {
    let of_class =
        |class: &propsmith::Class| (0..seeds).map(|seed| Request::new(&class.name).seed(seed)).collect::<Vec<_>>();
    context.pack().classes().iter().flat_map(of_class).collect()
}

//! Every op against a naive reference in f64, at awkward sizes, on every instruction set and on the GPU.

mod harness;
mod layers;
mod loops;
mod poisson;
mod rewriting;
mod sequences;
mod surface;

//! x
pub mod cpu;
pub mod noise;

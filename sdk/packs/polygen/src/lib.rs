//! The trained PolyGen weights that Propsmith embeds. `MODEL_CARD.md` describes them and `CREDITS.md` their sources.

#![no_std]

/// The pack's file.
pub static PACK: &[u8] = include_bytes!("../polygen.safetensors");

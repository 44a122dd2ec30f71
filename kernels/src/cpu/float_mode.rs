//! Engines often flush denormals to zero, and a new thread inherits its creator's mode.

/// Runs `work` in the floating-point mode that Rust assumes, then gives the thread its own mode back.
pub fn with_default_float_mode<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(u64);
    impl Drop for Restore {
        fn drop(&mut self) {
            exchange(self.0);
        }
    }
    let _restore = Restore(exchange(DEFAULT));
    // A call that cannot be inlined keeps the arithmetic between the two changes of mode.
    std::hint::black_box(Box::new(work) as Box<dyn FnOnce() -> T>)()
}

/// No traps, rounding to nearest, denormals kept.
const DEFAULT: u64 = if cfg!(target_arch = "x86_64") { 0x1f80 } else { 0 };

/// Sets the mode and returns the previous one.
fn exchange(mode: u64) -> u64 {
    let mut previous = 0_u64;
    #[cfg(target_arch = "x86_64")]
    // SAFETY: both pointers are valid, and the mode is the default or one that this thread had.
    unsafe {
        std::arch::asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &mut previous, in(reg) &mode, options(nostack));
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the mode is the default or one that this thread had.
    unsafe {
        std::arch::asm!("mrs {}, fpcr", "msr fpcr, {}", inout(reg) previous, in(reg) mode, options(nostack));
    }
    previous
}

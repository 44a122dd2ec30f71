//! Checks what can be checked of a caller's pointers and numbers.

use crate::status::{Result, invalid};
use std::ffi::{CStr, CString, c_char};

fn check<T>(pointer: *const T, name: &str) -> Result<()> {
    match pointer {
        _ if pointer.is_null() => Err(invalid(format!("{name} is null"))),
        _ if !pointer.is_aligned() => Err(invalid(format!("{name} is not aligned"))),
        _ => Ok(()),
    }
}

fn check_size<T>(size: u32, name: &str) -> Result<()> {
    if size as usize == size_of::<T>() {
        return Ok(());
    }
    Err(invalid(format!("the struct size of {name} is {size}, and this release's is {}", size_of::<T>())))
}

/// Where a result goes.
pub(crate) struct Output<T>(*mut T);

impl<T> Output<T> {
    pub unsafe fn at(pointer: *mut T, name: &str) -> Result<Self> {
        check(pointer, name).map(|()| Self(pointer))
    }

    /// A struct that may grow in later releases.
    pub unsafe fn sized(pointer: *mut T, size: u32, name: &str) -> Result<Self> {
        check_size::<T>(size, name).and_then(|()| Self::at(pointer, name))
    }

    pub fn set(&self, value: T) {
        // SAFETY: the constructors' callers promise a valid place, and it is neither null nor misaligned.
        unsafe { self.0.write(value) }
    }
}

/// A struct whose first field is its size.
pub(crate) unsafe fn options<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    check(pointer, name)?;
    check_size::<T>(pointer.cast::<u32>().read(), name)?;
    Ok(&*pointer)
}

/// An empty array may be null.
pub(crate) unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(pointer, name)?;
    std::alloc::Layout::array::<T>(count).map_err(|_| invalid(format!("{name} cannot have {count} items")))?;
    Ok(std::slice::from_raw_parts(pointer, count))
}

pub(crate) unsafe fn optional_array<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    array(pointer, if pointer.is_null() { 0 } else { count }, name)
}

pub(crate) unsafe fn point_list(pointer: *const u32, count: usize, name: &str) -> Result<Vec<usize>> {
    Ok(array(pointer, count, name)?.iter().map(|&point| point as usize).collect())
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    check(pointer, name)?;
    CStr::from_ptr(pointer).to_str().map_err(|cause| invalid(format!("{name} is not UTF-8: {cause}")))
}

/// The value that a constant stands for.
pub(crate) fn choice<T: Copy>(constant: u32, choices: &[(u32, T)], name: &str) -> Result<T> {
    let found = choices.iter().find(|choice| choice.0 == constant);
    found.map(|choice| choice.1).ok_or_else(|| invalid(format!("{constant} is no {name}")))
}

pub(crate) fn constant<T: PartialEq>(value: T, choices: &[(u32, T)]) -> u32 {
    choices.iter().find(|choice| choice.1 == value).expect("every value has a constant").0
}

/// Null for an empty array, so that callers can test for an absent one.
pub(crate) fn start<T, U>(array: &[T]) -> *const U {
    if array.is_empty() { std::ptr::null() } else { array.as_ptr().cast() }
}

pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).expect("no NUL is left")
}

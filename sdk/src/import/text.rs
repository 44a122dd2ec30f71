//! Lines and numbers of text files. Names and comments come in any encoding, so the text stays bytes.

use crate::input::invalid;
use crate::{Error, Result};

/// Each line that says something, with its number, and without its comment.
pub fn lines(bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> + Clone {
    let end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = (1..).zip(bytes.split(move |&byte| byte == end));
    lines.map(|(number, line)| (number, uncommented(line).trim_ascii())).filter(|(_, line)| !line.is_empty())
}

/// A name may hold a `#`, so only one that starts a word begins a comment. A spreadsheet's error is none.
fn uncommented(line: &[u8]) -> &[u8] {
    let is_error = |rest: &[u8]| {
        ["#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"]
            .iter()
            .any(|error| rest.starts_with(error.as_bytes()))
    };
    let starts =
        |at: &usize| line[*at] == b'#' && !is_error(&line[*at..]) && (*at == 0 || line[at - 1].is_ascii_whitespace());
    if line.contains(&b'#') { &line[..(0..line.len()).find(starts).unwrap_or(line.len())] } else { line }
}

pub fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// The first word, and the rest.
pub fn keyword(line: &[u8]) -> (&[u8], &[u8]) {
    let (word, rest) = line.split_at(line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len()));
    (word, rest.trim_ascii())
}

pub fn number<T: std::str::FromStr>(word: &[u8]) -> Result<T> {
    let parsed = str::from_utf8(word).ok().and_then(|word| word.parse().ok());
    parsed.ok_or_else(|| {
        invalid(format!(
            "{:?} is not a number that can stand there",
            String::from_utf8_lossy(&word[..word.len().min(40)])
        ))
    })
}

/// Up to `N` numbers, and how many there were. There must be `fewest`.
pub fn numbers<const N: usize>(text: &[u8], fewest: usize) -> Result<([f64; N], usize)> {
    let (mut values, mut count) = ([0.0; N], 0);
    for (value, word) in values.iter_mut().zip(words(text)) {
        (*value, count) = (number(word)?, count + 1);
    }
    if count < fewest {
        Err(invalid(format!("it has {count} numbers, and needs {fewest}")))
    } else {
        Ok((values, count))
    }
}

pub fn on_line(number: usize) -> impl Fn(Error) -> Error {
    move |cause| invalid(format!("line {number}: {cause}"))
}

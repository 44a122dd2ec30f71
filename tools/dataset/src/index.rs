//! The optional table that says more about each mesh.

use crate::Split;
use anyhow::{Result, ensure};
use serde::Deserialize;
use std::collections::HashMap;
use std::path::Path;

#[derive(Deserialize)]
pub struct Row {
    id: String,
    pub split: Option<Split>,
    pub group: Option<String>,
    pub metres: Option<f32>,
}

/// The rows by id.
pub fn read(path: &Path) -> Result<HashMap<String, Row>> {
    let mut reader = csv::ReaderBuilder::new().delimiter(b'\t').flexible(true).trim(csv::Trim::All).from_path(path)?;
    let headers: csv::StringRecord = reader.headers()?.iter().map(str::to_lowercase).collect();
    ensure!(headers.iter().any(|name| name == "id"), "its first line must be tab-separated names, among them id");
    let mut rows = HashMap::new();
    for record in reader.records() {
        let record = record?;
        if record.iter().all(str::is_empty) {
            continue;
        }
        let row: Row = record.deserialize(Some(&headers))?;
        let id = row.id.clone();
        ensure!(row.metres.is_none_or(|metres| metres.is_normal() && metres > 0.0), "{id:?} has no positive metres");
        ensure!(rows.insert(id.clone(), row).is_none(), "it lists {id:?} twice");
    }
    Ok(rows)
}

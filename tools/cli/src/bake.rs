//! `propsmith bake`.
//!
//! After each file, a stamp records a hash of its recipe and of its bytes. A file is current while both match, so a
//! killed run, an edited file and a changed pack all come right on the next run. Shards never share a file.

use crate::options::{Options, default_file};
use anyhow::{Context as _, Result, bail, ensure};
use propsmith::{Context, Request};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const STAMPS: &str = ".propsmith";
const MAX_PROPS: u64 = 1_000_000;
/// Few, so that a killed run loses little.
const BATCH: usize = 16;

#[derive(clap::Args)]
pub struct Bake {
    /// A JSON array of objects with the options of `generate`, such as {"class": "chair", "count": 10, "lods": 3}
    manifest: PathBuf,
    /// The folder to write [default: the manifest's]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Build only the I-th of N parts, counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = shard)]
    shard: (usize, usize),
}

fn shard(text: &str) -> Result<(usize, usize)> {
    let (part, parts) = text.split_once('/').context("it must look like 2/8")?;
    let (part, parts) = (part.parse()?, parts.parse()?);
    ensure!((1..=parts).contains(&part), "I must be from 1 to N");
    Ok((part, parts))
}

/// One entry of a manifest.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Order {
    class: String,
    count: Option<std::num::NonZeroU64>,
    file: Option<String>,
    fit: Option<[f32; 3]>,
    #[serde(default)]
    lowpoly: bool,
    #[serde(flatten)]
    options: Options,
}

impl Order {
    fn request(&self, seed: u64) -> Request {
        let request = if self.lowpoly { Request::lowpoly(&self.class) } else { Request::new(&self.class) };
        self.options.apply(self.fit.into_iter().fold(request, Request::fit)).seed(seed)
    }
}

struct Item<'a> {
    order: &'a Order,
    seed: u64,
    file: String,
}

impl Bake {
    pub fn run(&self, context: &Context) -> Result<()> {
        let manifest = &self.manifest;
        let orders: Vec<Order> = crate::values::json(manifest)?;
        let items = items(&orders, context).with_context(|| format!("cannot bake {manifest:?}"))?;
        let folder = self.output.as_deref().or(manifest.parent()).unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder.join(STAMPS)).with_context(|| format!("cannot create the folder {folder:?}"))?;

        let stamp = |item: &Item, bytes: &[u8]| -> Result<String> {
            let (request, export) = (item.order.request(item.seed), item.order.options.export(item.file.as_ref())?);
            let pack = if item.order.lowpoly { context.lowpoly_pack()? } else { context.pack() };
            let recipe = format!("{:?}", (env!("CARGO_PKG_VERSION"), pack.id(), context.adapter(), request, export));
            Ok([recipe.as_bytes(), bytes].map(|part| format!("{:032x}", xxhash_rust::xxh3::xxh3_128(part))).concat())
        };
        let stamp_path = |item: &Item| folder.join(STAMPS).join(format!("{}.stamp", item.file));
        let is_current = |item: &Item| -> Result<bool> {
            Ok(std::fs::read_to_string(stamp_path(item))? == stamp(item, &std::fs::read(folder.join(&item.file))?)?)
        };
        let mine = items.iter().skip(self.shard.0 - 1).step_by(self.shard.1);
        let (current, stale): (Vec<_>, Vec<_>) = mine.partition(|item| is_current(item).unwrap_or(false));

        let (bar, mut failures) = (crate::progress_bar(stale.len() as u64), Vec::new());
        for batch in stale.chunks(BATCH) {
            let requests: Vec<_> = batch.iter().map(|item| item.order.request(item.seed)).collect();
            for (item, prop) in batch.iter().zip(context.generate_many(&requests)) {
                let bake = || -> Result<()> {
                    let bytes = item.order.options.write(&prop?, &folder.join(&item.file))?;
                    Ok(propsmith::write_atomically(&stamp_path(item), stamp(item, &bytes)?.as_bytes())?)
                };
                failures.extend(bake().context(item.file.clone()).err());
                bar.inc(1);
            }
        }
        drop(bar);
        let summary = format!("{} built, {} already current", stale.len() - failures.len(), current.len());
        match failures.len() {
            0 => crate::print([summary.as_str()].into_iter()),
            failed => Err(failures.swap_remove(0).context(format!("{summary}, {failed} failed, the first being"))),
        }
    }
}

/// Every file that the manifest asks for, checked before any is built.
fn items<'a>(orders: &'a [Order], context: &Context) -> Result<Vec<Item<'a>>> {
    let total = orders.iter().fold(0_u64, |total, order| total.saturating_add(order.count.map_or(1, u64::from)));
    ensure!(total <= MAX_PROPS, "it asks for more than {MAX_PROPS} props");
    let (mut items, mut taken) = (Vec::new(), HashSet::new());
    for (number, order) in (1..).zip(orders) {
        let mut add = || -> Result<()> {
            context.check(&order.request(0))?;
            for seed in order.options.seeds(order.count)? {
                let named = order.file.as_ref().map(|file| file.replace("{seed}", &seed.to_string()));
                let file = named.unwrap_or_else(|| default_file(&order.class, seed));
                if file.starts_with('.') || file.contains(|c: char| c.is_control() || "/\\:".contains(c)) {
                    bail!("the file name {file:?} starts with a dot, or has a slash, colon or control character");
                }
                propsmith::Format::of(file.as_ref())?;
                // Some file systems ignore case.
                ensure!(
                    taken.insert(file.to_lowercase()),
                    "two props would be written to {file:?}; give each a \"file\""
                );
                items.push(Item { order, seed, file });
            }
            Ok(())
        };
        add().with_context(|| format!("entry {number}"))?;
    }
    Ok(items)
}

//! The options that every command shares.

use anyhow::{Context as _, Result, ensure};
use propsmith::{Backend, Context, Options, Pack};
use std::path::PathBuf;

#[derive(Clone, Copy, clap::ValueEnum)]
enum BackendName {
    /// The same bytes on every machine
    Cpu,
    /// Any adapter, even a software one
    Gpu,
    /// A hardware GPU if there is one, else the CPU
    Auto,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Shared options")]
pub struct Runtime {
    /// Where the networks run
    #[arg(long, global = true, value_enum, default_value = "cpu")]
    backend: BackendName,
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    /// A pack to use instead of the built-in one
    #[arg(long, global = true, value_name = "FILE")]
    pack: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct WhichPack {
    /// Of the built-in low-poly pack
    #[arg(long, conflicts_with = "pack")]
    pub lowpoly: bool,
}

impl Runtime {
    pub fn pack(&self, lowpoly: bool) -> Result<Pack> {
        self.on_threads(|| self.read_pack(lowpoly))
    }

    fn read_pack(&self, lowpoly: bool) -> Result<Pack> {
        let Some(path) = &self.pack else {
            return Ok(Pack::from_bytes_in_parallel(if lowpoly {
                propsmith_pack_polygen::PACK
            } else {
                propsmith_pack_slide::PACK
            })?);
        };
        let read = || Ok::<_, anyhow::Error>(Pack::from_bytes_in_parallel(&std::fs::read(path)?)?);
        read().with_context(|| format!("cannot read {path:?}"))
    }

    pub fn context(&self) -> Result<Context> {
        self.context_of(self.pack(false)?)
    }

    pub fn lowpoly_context(&self) -> Result<Context> {
        let pack = self.pack(true)?;
        ensure!(pack.is_lowpoly(), "low-poly props need a PolyGen pack, and this is a SLIDE pack");
        self.context_of(pack)
    }

    fn context_of(&self, pack: Pack) -> Result<Context> {
        let options = Options::default().backend(match self.backend {
            BackendName::Cpu => Backend::Cpu,
            BackendName::Gpu => Backend::Gpu,
            BackendName::Auto => Backend::Auto,
        });
        Ok(Context::with_pack(pack, self.threads.map_or(options, |threads| options.threads(threads.into())))?)
    }

    /// Runs work that needs no context on as many threads as were asked for.
    pub fn on_threads<T: Send>(&self, command: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from)).build()?.install(command)
    }
}

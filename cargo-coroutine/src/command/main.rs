//! `cargo coroutine`. `docs/tools.md` is its manual.

mod check;
mod file;
mod lock;
mod report;
mod show;
mod table;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use cargo_coroutine::{Cfg, Source};
use clap::{Args, Parser, ValueEnum};

/// Shows the state machines of coroutine-core, and explains rustc's errors in them.
#[derive(Parser)]
#[command(name = "cargo-coroutine", bin_name = "cargo coroutine", version)]
enum Command {
    /// Print what the attribute expands to, with no build
    Expand(Selection),
    /// Print the states, what each saves, and the transitions, with no build
    Graph {
        #[command(flatten)]
        selection: Selection,
        /// What to print them as
        #[arg(long, value_enum, default_value_t = Format::Table)]
        format: Format,
    },
    /// Run `cargo check`, and explain the errors that a yield causes
    Check {
        /// Flags for `cargo check`, such as `--all-targets` or `--message-format json`
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        flags: Vec<OsString>,
    },
    /// Record what saves can hold, or check that an edit keeps those saves
    Lock(lock::Options),
}

#[derive(Args)]
struct Selection {
    /// A Rust source file
    file: PathBuf,
    /// One coroutine, such as `patrol` or `Guard::patrol`; without it, all of them
    name: Option<String>,
    /// Set an option for `#[cfg]` in a body, such as `unix` or `feature=sound`; the others are unset
    #[arg(long, value_name = "OPTION")]
    cfg: Vec<Cfg>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Table,
    Mermaid,
    Dot,
    Svg,
    Json,
}

fn cargo() -> std::process::Command {
    std::process::Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

fn main() -> ExitCode {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    // Cargo passes the subcommand's own name first.
    if arguments.get(1).is_some_and(|first| first == "coroutine") {
        arguments.remove(1);
    }
    let command = Command::parse_from(arguments);
    let run = move || match command {
        Command::Expand(selection) => show::expand(selection),
        Command::Graph { selection, format } => show::graph(selection, format),
        Command::Check { flags } => check::run(flags),
        Command::Lock(options) => lock::run(options),
    };
    let thread = std::thread::Builder::new()
        .stack_size(Source::STACK)
        .spawn(run);
    match thread.and_then(|thread| thread.join().unwrap_or(Ok(ExitCode::from(101)))) {
        Ok(code) => code,
        // The reader has seen enough, as `head` has.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            report::error(error);
            ExitCode::FAILURE
        }
    }
}

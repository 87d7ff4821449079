//! Builds the playground into `playground/dist`, and serves it.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

const TARGET: &str = "wasm32-unknown-unknown";

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let serves = match arguments.as_slice() {
        [] => true,
        [flag] if flag == "--no-serve" => false,
        _ => bail!("usage: cargo run -p playground [-- --no-serve]"),
    };
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    check_tools()?;
    let wasm = compile(folder)?;
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(wasm)
        .out_name("compiler")
        .web(true)?
        .remove_name_section(true)
        .generate(folder.join("web/generated"))?;

    let modified = |path| {
        folder
            .join(path)
            .metadata()
            .and_then(|file| file.modified())
            .ok()
    };
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        run(npm().arg("ci").current_dir(folder))?;
    }
    run(Command::new("node")
        .arg("bundle.js")
        .args(serves.then_some("--serve"))
        .current_dir(folder))
}

fn tool(variable: &str, name: &str) -> Command {
    Command::new(env::var_os(variable).unwrap_or_else(|| OsString::from(name)))
}

fn npm() -> Command {
    Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
}

/// Names everything that is missing at once, before anything slow.
fn check_tools() -> Result<()> {
    let output = |command: &mut Command| String::from_utf8(command.output().ok()?.stdout).ok();
    let mut missing = String::new();
    let library =
        output(tool("RUSTC", "rustc").args(["--print", "target-libdir", "--target", TARGET]));
    if !library.is_some_and(|path| Path::new(path.trim_end()).is_dir()) {
        missing += &format!(
            "\n- Rust's WebAssembly target: run `rustup target add {TARGET}`, or set RUSTC to a rustc that has it"
        );
    }
    let node = output(Command::new("node").arg("--version"));
    let major = node.and_then(|version| {
        version
            .strip_prefix('v')?
            .split('.')
            .next()?
            .parse::<u32>()
            .ok()
    });
    if major < Some(20) || output(npm().arg("--version")).is_none() {
        missing += "\n- Node.js 20 or later, with npm: see https://nodejs.org";
    }
    ensure!(missing.is_empty(), "the playground needs:{missing}");
    Ok(())
}

fn compile(folder: &Path) -> Result<PathBuf> {
    // A folder of its own, since RUSTC may differ from the one that built the rest.
    let target = folder.join("../target/playground");
    let flags = [
        "build",
        "--locked",
        "-p",
        "playground-wasm",
        "--profile",
        "playground",
        "--target",
        TARGET,
        "--target-dir",
    ];
    run(tool("CARGO", "cargo")
        .args(flags)
        .arg(&target)
        .current_dir(folder))?;
    Ok(target.join(TARGET).join("playground/playground_wasm.wasm"))
}

fn run(command: &mut Command) -> Result<()> {
    let status = command
        .status()
        .with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} failed: {status}");
    Ok(())
}

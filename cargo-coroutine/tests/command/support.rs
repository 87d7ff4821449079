use std::process::Command;

pub struct Output {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

/// The command, called as cargo calls it.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-coroutine"));
    command
        .arg("coroutine")
        .env_remove("CLICOLOR_FORCE")
        .env_remove("CARGO_TERM_COLOR");
    command
}

pub fn output(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output {
        code: output.status.code(),
        out,
        err,
    }
}

/// Runs the words of `line`, in a folder whose `a.rs` has `contents`.
pub fn run(line: &str, contents: impl AsRef<[u8]>) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.rs"), contents).unwrap();
    output(command().args(line.split(' ')).current_dir(&folder))
}

#[track_caller]
pub fn printed(line: &str, contents: &str) -> String {
    let output = run(line, contents);
    assert_eq!(output.code, Some(0), "{}", output.err);
    output.out
}

#[track_caller]
pub fn refused(line: &str, contents: impl AsRef<[u8]>) -> String {
    let output = run(line, contents);
    assert_eq!((output.code, &*output.out), (Some(1), ""), "{}", output.err);
    output.err
}

pub fn coroutine(body: &str) -> String {
    format!("#[co::coroutine(yields = u32)]\nfn demo(n: u32) {{\n{body}\n}}\n")
}

//! `check`: runs cargo, and puts an explanation in the place of each error that a yield causes.

mod diagnostic;
mod explain;
mod flags;

mod workspace;

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Write};
use std::process::ExitCode;

use serde_json::Value;

use self::flags::Flags;
use self::workspace::{Verdict, Workspace};
use crate::cargo;

pub fn run(flags: Vec<OsString>) -> io::Result<ExitCode> {
    let flags = Flags::read(flags)?;
    let (reader, writer) = io::pipe()?;
    let mut command = cargo();
    command
        .arg("check")
        .args(flags.for_cargo())
        .stdout(writer.try_clone()?);
    // With one pipe, cargo's own lines keep their places among the errors.
    if flags.is_json {
        drop(writer);
    } else {
        command.stderr(writer);
    }
    let child = command.spawn();
    // It holds the pipe open.
    drop(command);
    let mut child =
        child.map_err(|error| io::Error::other(format!("cannot run cargo: {error}")))?;

    let mut relay = Relay {
        flags: &flags,
        workspace: Workspace::default(),
        shown: HashSet::new(),
    };
    for line in BufReader::new(reader).split(b'\n') {
        // After our reader has left, cargo's status is still wanted.
        match relay.line(&line?) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error),
            _ => {}
        }
    }
    let code = child
        .wait()?
        .code()
        .and_then(|code| u8::try_from(code).ok());
    Ok(code.map_or(ExitCode::FAILURE, ExitCode::from))
}

struct Relay<'a> {
    flags: &'a Flags,
    workspace: Workspace,
    /// Cargo shows a message once, however many targets have it, but not in JSON.
    shown: HashSet<String>,
}

impl Relay<'_> {
    fn line(&mut self, line: &[u8]) -> io::Result<()> {
        let message = serde_json::from_slice::<Value>(line)
            .ok()
            .filter(|message| message["reason"].is_string());
        let Some(mut message) = message else {
            return if self.flags.is_json {
                write_line(io::stdout(), line)
            } else {
                write_line(io::stderr(), line)
            };
        };
        let is_explained = match self.workspace.explain(&message, &self.flags.renderer()) {
            Verdict::Unchanged => false,
            Verdict::Repeated => return Ok(()),
            Verdict::Explained(diagnostic) => {
                message["message"] = diagnostic;
                true
            }
        };
        match message["message"]["rendered"].as_str() {
            Some(text) if self.flags.renders && self.shown.insert(text.to_owned()) => {
                io::stderr().write_all(text.as_bytes())
            }
            Some(_) if self.flags.renders => Ok(()),
            _ if !self.flags.is_json => Ok(()),
            _ if is_explained => write_line(io::stdout(), message.to_string().as_bytes()),
            _ => write_line(io::stdout(), line),
        }
    }
}

fn write_line(mut out: impl Write, line: &[u8]) -> io::Result<()> {
    out.write_all(&[line, b"\n"].concat())
}

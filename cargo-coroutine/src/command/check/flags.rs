//! The two flags of cargo's that decide how messages are shown. The others are only handed on.

use std::ffi::OsString;
use std::io;

use annotate_snippets::Renderer;
use anstream::{AutoStream, ColorChoice};

pub struct Flags {
    /// Whether messages go to standard output as JSON.
    pub is_json: bool,
    /// Whether diagnostics go to standard error as text.
    pub renders: bool,
    is_short: bool,
    is_coloured: bool,
    /// `--color`, for cargo's own lines.
    colour: String,
    others: Vec<OsString>,
}

impl Flags {
    pub fn read(mut others: Vec<OsString>) -> io::Result<Self> {
        let formats = take(&mut others, "--message-format")?
            .join(",")
            .to_lowercase();
        let colour = take(&mut others, "--color")?
            .pop()
            .or_else(|| std::env::var("CARGO_TERM_COLOR").ok());
        let colour = colour.filter(|colour| colour != "auto").unwrap_or_else(|| {
            let is_plain = AutoStream::choice(&io::stderr()) == ColorChoice::Never;
            if is_plain { "never" } else { "always" }.to_owned()
        });
        let mut this = Self {
            is_json: false,
            renders: false,
            is_short: false,
            is_coloured: false,
            colour,
            others,
        };
        for format in formats.split(',') {
            match format {
                "" | "human" | "json" => {}
                "short" | "json-diagnostic-short" => this.is_short = true,
                "json-diagnostic-rendered-ansi" => this.is_coloured = true,
                "json-render-diagnostics" => this.renders = true,
                _ => {
                    return Err(io::Error::other(format!(
                        "unknown message format `{format}`; see `cargo check --help`"
                    )));
                }
            }
            this.is_json |= format.starts_with("json");
        }
        this.renders |= !this.is_json;
        this.is_coloured |= this.renders && this.colour == "always";
        Ok(this)
    }

    pub fn for_cargo(&self) -> impl Iterator<Item = OsString> {
        let mut format = "--message-format=json".to_owned();
        format.extend(self.is_short.then_some(",json-diagnostic-short"));
        format.extend(self.is_coloured.then_some(",json-diagnostic-rendered-ansi"));
        [format.into(), format!("--color={}", self.colour).into()]
            .into_iter()
            .chain(self.others.iter().cloned())
    }

    pub fn renderer(&self) -> Renderer {
        let renderer = if self.is_coloured {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer.short_message(self.is_short)
    }
}

/// Removes each `flag value` and `flag=value`, and returns the values.
fn take(flags: &mut Vec<OsString>, flag: &str) -> io::Result<Vec<String>> {
    let (mut values, mut rest) = (Vec::new(), std::mem::take(flags).into_iter());
    while let Some(next) = rest.next() {
        match next.to_str().and_then(|next| next.strip_prefix(flag)) {
            Some("") => {
                let value = rest
                    .next()
                    .ok_or_else(|| io::Error::other(format!("`{flag}` needs a value")))?;
                values.push(value.to_string_lossy().into_owned());
            }
            Some(value) if value.starts_with('=') => values.push(value[1..].to_owned()),
            _ => flags.push(next),
        }
    }
    Ok(values)
}

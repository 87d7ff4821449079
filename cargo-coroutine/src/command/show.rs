//! `expand` and `graph`.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use cargo_coroutine::{Cfg, Compiled, Machine, Site};

use crate::report::{self, Report};
use crate::{Format, Selection, file, table};

pub fn expand(selection: Selection) -> io::Result<ExitCode> {
    let (mut out, mut gap) = (io::stdout().lock(), "");
    each(selection, |site, compiled| {
        let gap = std::mem::replace(&mut gap, "\n");
        write!(
            out,
            "{gap}// {}, line {}\n{}",
            site.path,
            site.line,
            compiled.into_expansion()
        )
    })
}

pub fn graph(selection: Selection, format: Format) -> io::Result<ExitCode> {
    let mut machines = Vec::new();
    let code = each(selection, |site, compiled| {
        match compiled.machine {
            Some(machine) => machines.extend([machine].into_iter().chain(compiled.blocks)),
            None => report::note(format_args!(
                "`{}` has no body, so it has no states",
                site.path
            )),
        }
        Ok(())
    })?;
    if !machines.is_empty() || code == ExitCode::SUCCESS {
        write(&machines, format)?;
    }
    Ok(code)
}

fn write(machines: &[Machine], format: Format) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout());
    let mut each = |comment: Option<&str>, text: &dyn Fn(&Machine) -> String| {
        machines
            .iter()
            .enumerate()
            .try_for_each(|(index, machine)| {
                write!(out, "{}", if index == 0 { "" } else { "\n" })?;
                if let Some(comment) = comment.filter(|_| machines.len() > 1) {
                    writeln!(out, "{comment} {}", machine.path)?;
                }
                write!(out, "{}", text(machine))
            })
    };
    match format {
        Format::Table => {
            let is_coloured =
                anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
            each(None, &|machine| table::render(machine, is_coloured))?;
        }
        Format::Mermaid => each(Some("%%"), &|machine| machine.mermaid().to_string())?,
        Format::Dot => each(Some("//"), &|machine| machine.dot().to_string())?,
        Format::Svg => {
            let svg = cargo_coroutine::svg(&machines.iter().collect::<Vec<_>>());
            let svg = svg
                .map_err(|error| io::Error::other(format!("{error}; choose another `--format`")))?;
            out.write_all(svg.as_bytes())?;
        }
        Format::Json => {
            serde_json::to_writer_pretty(&mut out, machines)?;
            writeln!(out)?;
        }
    }
    out.flush()
}

/// Shows the coroutines that compile, and reports the others.
fn each(
    selection: Selection,
    mut show: impl FnMut(&Site, Compiled) -> io::Result<()>,
) -> io::Result<ExitCode> {
    let (source, path) = (
        file::read(&selection.file)?,
        selection.file.display().to_string(),
    );
    let sites = match source.coroutines() {
        Ok(sites) => select(sites, selection.name.as_deref(), &path)?,
        Err(problem) => {
            Report::from(problem).print(&path, &source);
            return Ok(ExitCode::FAILURE);
        }
    };
    let (cfg, mut code): (Cfg, _) = (selection.cfg.into_iter().collect(), ExitCode::SUCCESS);
    for site in &sites {
        match site.compile(&cfg) {
            Ok(compiled) => {
                if !compiled.unset.is_empty() {
                    let unset = compiled.unset.join("`, `");
                    report::note(format_args!(
                        "`{}` is shown without `{unset}`; `--cfg` sets an option",
                        site.path
                    ));
                }
                show(site, compiled)?;
            }
            Err(problems) => {
                problems
                    .into_iter()
                    .for_each(|problem| Report::from(problem).print(&path, &source));
                code = ExitCode::FAILURE;
            }
        }
    }
    Ok(code)
}

fn select(mut sites: Vec<Site>, name: Option<&str>, path: &str) -> io::Result<Vec<Site>> {
    if sites.is_empty() {
        return Err(io::Error::other(format!(
            "no function in `{path}` has the attribute `#[co::coroutine]`"
        )));
    }
    let Some(name) = name else { return Ok(sites) };
    let name = name.replace("r#", "");
    if sites.iter().any(|site| site.path == name) {
        sites.retain(|site| site.path == name);
    } else if sites.iter().any(|site| site.is_named(&name)) {
        sites.retain(|site| site.is_named(&name));
    } else {
        let known: String = sites
            .iter()
            .map(|site| format!("\n{}", site.path))
            .collect();
        return Err(io::Error::other(format!(
            "`{path}` has no coroutine named `{name}`. It has:{known}"
        )));
    }
    Ok(sites)
}

//! The compiler, as the playground's worker calls it.

use std::ops::Range;

use cargo_coroutine::{Cfg, Machine, Problem, Site, Source, State, svg};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

/// Syntax trees and the layout are mostly small allocations, at which the default allocator is slow.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Everything that the page shows, as JSON: the problems in `text`, a list of its coroutines and their
/// blocks, and the machine of one. That is number `block` of the function at position `site`, or with 0 the
/// function's own. Places are offsets into the JavaScript string.
#[wasm_bindgen]
#[must_use]
pub fn analyse(text: &str, site: usize, block: usize) -> String {
    let source = Source::new(text);
    let mut units = vec![0];
    for character in text.chars() {
        let end = units[units.len() - 1] + character.len_utf16();
        units.resize(units.len() + character.len_utf8(), end);
    }
    let page = Page {
        source: &source,
        units,
    };
    let answer = match source.coroutines() {
        Ok(mut sites) => {
            sites.retain(|site| site.body.is_some());
            page.coroutines(&sites, (site, block))
        }
        Err(problem) => json!({ "problems": [page.problem(&problem)] }),
    };
    // The lexer would otherwise keep the text of every edit.
    proc_macro2::extra::invalidate_current_thread_spans();
    answer.to_string()
}

struct Page<'a> {
    source: &'a Source,
    /// The offset in UTF-16 for each one in UTF-8.
    units: Vec<usize>,
}

impl Page<'_> {
    fn offset(&self, byte: usize) -> usize {
        self.units
            .get(self.source.offset_in_file(byte))
            .copied()
            .unwrap_or(0)
    }

    fn place(&self, range: &Range<usize>) -> Value {
        json!({ "from": self.offset(range.start), "to": self.offset(range.end) })
    }

    fn problem(&self, problem: &Problem) -> Value {
        json!({ "message": problem.message, "place": self.place(&problem.range) })
    }

    fn coroutines(&self, sites: &[Site], chosen: (usize, usize)) -> Value {
        let (mut problems, mut listed, mut shown) = (Vec::new(), Vec::new(), Value::Null);
        for (index, site) in sites.iter().enumerate() {
            let compiled = site.compile(&Cfg::default());
            let entry = |block: usize, path: &str, range: &Range<usize>| json!({ "site": index, "block": block, "function": site.path, "path": path, "place": self.place(range), "isRefused": compiled.is_err() });
            listed.push(entry(0, &site.path, &site.range));
            for (block, machine) in (1..).zip(compiled.iter().flat_map(|it| &it.blocks)) {
                listed.push(entry(block, &machine.path, &machine.states[0].range));
            }
            match compiled {
                Err(found) => problems.extend(found.iter().map(|problem| self.problem(problem))),
                Ok(compiled) if index == chosen.0 => {
                    let mut machines = compiled.machine.iter().chain(&compiled.blocks);
                    if let Some(machine) = machines.nth(chosen.1) {
                        shown = self.machine(machine);
                        shown["unset"] = compiled.unset.clone().into();
                        shown["expansion"] = compiled.into_expansion().into();
                    }
                }
                Ok(_) => {}
            }
        }
        json!({ "problems": problems, "coroutines": listed, "machine": shown })
    }

    fn machine(&self, machine: &Machine) -> Value {
        let picture = svg(&[machine]);
        let state = |state: &State| json!({ "name": state.name, "line": state.line, "locals": state.locals, "held": state.held, "child": state.child, "place": self.place(&state.range) });
        json!({
            "name": machine.name,
            "enumName": machine.enum_name,
            "states": machine.states.iter().map(state).collect::<Value>(),
            "svg": picture.as_ref().ok(),
            "whyNoSvg": picture.as_ref().err().map(ToString::to_string),
            "mermaid": machine.mermaid().to_string(),
        })
    }
}

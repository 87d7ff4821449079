//! The compiler, as the playground's worker calls it.

use std::ops::Range;

use cargo_coroutine::{Cfg, Problem, Site, Source, svg};
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

/// Syntax trees and the layout are mostly small allocations, at which the default allocator is slow.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Everything that the page shows, as JSON: the problems in `text`, the paths of its coroutines, and the
/// one that `cursor` is in, or else the one at position `chosen`. Places are offsets into the JavaScript string.
#[wasm_bindgen]
#[must_use]
pub fn analyse(text: &str, cursor: usize, chosen: usize) -> String {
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
            let has_cursor = |site: &Site| {
                (page.offset(site.range.start)..=page.offset(site.range.end)).contains(&cursor)
            };
            let chosen = sites
                .iter()
                .rposition(has_cursor)
                .unwrap_or(chosen.min(sites.len().saturating_sub(1)));
            page.coroutines(&sites, chosen)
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

    fn coroutines(&self, sites: &[Site], chosen: usize) -> Value {
        let (mut problems, mut shown) = (Vec::new(), Value::Null);
        for (index, site) in sites.iter().enumerate() {
            match site.compile(&Cfg::default()) {
                Err(found) => problems.extend(found.iter().map(|problem| self.problem(problem))),
                Ok(mut compiled) => {
                    let Some(machine) = compiled.machine.take().filter(|_| index == chosen) else {
                        continue;
                    };
                    let picture = svg(&[&machine]);
                    let state = |state: &cargo_coroutine::State| json!({ "name": state.name, "line": state.line, "locals": state.locals, "held": state.held, "child": state.child, "place": self.place(&state.range) });
                    shown = json!({
                        "name": machine.name,
                        "states": machine.states.iter().map(state).collect::<Value>(),
                        "svg": picture.as_ref().ok(),
                        "whyNoSvg": picture.as_ref().err().map(ToString::to_string),
                        "mermaid": machine.mermaid().to_string(),
                        "unset": compiled.unset,
                    });
                    shown["expansion"] = compiled.into_expansion().into();
                }
            }
        }
        let coroutines: Value = sites
            .iter()
            .map(|site| json!({ "path": site.path, "place": self.place(&site.range) }))
            .collect();
        json!({ "problems": problems, "coroutines": coroutines, "chosen": chosen, "machine": shown })
    }
}

//! Whatever tokens they are given, the attributes expand to Rust or to an error, and never panic.
//!
//! The inputs are the coroutines of `tests/language`, with a few tokens changed. `FUZZ_SEED` is the
//! first seed and `FUZZ_COUNT` the number of them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use ::fastrand::Rng;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use crate::prelude::*;

/// What is worth inserting, besides the tokens of other samples.
const SNIPPETS: &[&str] = &[
    "yield_!(1)",
    "yield_!();",
    "yield_from!(child()) +",
    "(yield_from!(child()))",
    "wait_until!(ready, state = Ready);",
    ", type = Child",
    ", name = Named",
    ", derive(Clone, Debug, Serialize, Deserialize)",
    "#[cfg(any())]",
    "#[context]",
    "break;",
    "continue 'outer;",
    "'outer:",
    "return",
    "let r#type = 0;",
    "&& let Some(x) = x",
    "async",
    "const",
    "unsafe",
    "move ||",
    "&mut",
    "self",
    "_",
    "?",
    "..",
    "unknown!(x)",
    "\"{x} {0:y$} {\"",
];

#[derive(Clone)]
struct Sample {
    is_container: bool,
    options: TokenStream,
    item: TokenStream,
}

/// Collects each item that has one of the attributes, and each function inside a `same!`.
fn collect(tokens: TokenStream, is_in_same: bool, samples: &mut Vec<Sample>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let item_from = |start: usize| {
        let is_body = |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
        let length = tokens[start..].iter().position(is_body)?;
        Some(tokens[start..=start + length].iter().cloned().collect())
    };
    for (index, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Ident(word) if is_in_same && word == "fn" => {
                samples.extend(item_from(index).map(|item| Sample {
                    is_container: false,
                    options: code!(yields = u32),
                    item,
                }));
            }
            TokenTree::Group(group) => {
                if let Ok(meta) = syn::parse2::<syn::Meta>(group.stream())
                    && group.delimiter() == Delimiter::Bracket
                    && let Some(name) = meta.path().segments.last().map(|last| &last.ident)
                    && (name == "coroutine" || name == "coroutines")
                {
                    let options = meta.require_list().map(|list| list.tokens.clone());
                    samples.extend(item_from(index + 1).map(|item| Sample {
                        is_container: name == "coroutines",
                        options: options.unwrap_or_default(),
                        item,
                    }));
                }
                let is_same = index >= 2 && tokens[index - 2].to_string() == "same";
                collect(group.stream(), is_same, samples);
            }
            _ => {}
        }
    }
}

fn samples() -> Vec<Sample> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/language");
    let entries = std::fs::read_dir(folder).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let mut samples = Vec::new();
    for path in paths.into_iter().filter(|path| path.is_file()) {
        let source = std::fs::read_to_string(path).unwrap();
        collect(source.parse().unwrap(), false, &mut samples);
    }
    samples.retain(|sample| is_rust(&sample.item));
    assert!(samples.len() > 50, "only {} samples", samples.len());
    samples
}

fn is_rust(items: &TokenStream) -> bool {
    // A trait takes functions without a body, and an `impl` block takes a visibility.
    syn::parse2::<syn::File>(items.clone()).is_ok()
        || syn::parse2::<syn::File>(code!(impl T { #items })).is_ok()
}

/// Lets `edit` change a short run of tokens, at a random depth.
fn at_random(
    rng: &mut Rng,
    stream: TokenStream,
    edit: &mut dyn FnMut(&mut Rng, Vec<TokenTree>) -> Vec<TokenTree>,
) -> TokenStream {
    let mut tokens: Vec<_> = stream.into_iter().collect();
    let groups: Vec<_> = (0..tokens.len())
        .filter(|&index| matches!(tokens[index], TokenTree::Group(_)))
        .collect();
    if rng.u8(..4) > 0
        && let Some(index) = rng.choice(groups)
        && let TokenTree::Group(group) = &tokens[index]
    {
        tokens[index] = Group::new(group.delimiter(), at_random(rng, group.stream(), edit)).into();
    } else {
        let start = rng.usize(..=tokens.len());
        let longest = if rng.bool() { 1 } else { 8 };
        let end = tokens.len().min(start + rng.usize(..=longest));
        let edited = edit(rng, tokens[start..end].to_vec());
        tokens.splice(start..end, edited);
    }
    tokens.into_iter().collect()
}

fn mutate(rng: &mut Rng, stream: TokenStream, samples: &[Sample]) -> TokenStream {
    at_random(rng, stream, &mut |rng, mut run| {
        match rng.u8(..8) {
            0 => run.clear(),
            1 => run.extend(run.clone()),
            2 => run.reverse(),
            3 => {
                use Delimiter::{Brace, Bracket, Parenthesis};
                let delimiter = [Brace, Bracket, Parenthesis][rng.usize(..3)];
                run = vec![Group::new(delimiter, run.into_iter().collect()).into()];
            }
            4..=5 => {
                let donor = samples[rng.usize(..samples.len())].item.clone();
                at_random(rng, donor, &mut |_, taken| {
                    std::mem::replace(&mut run, taken)
                });
            }
            _ => {
                let snippet: TokenStream = SNIPPETS[rng.usize(..SNIPPETS.len())].parse().unwrap();
                run = snippet.into_iter().collect();
            }
        }
        run
    })
}

fn mutant(seed: u64, samples: &[Sample]) -> Sample {
    let rng = &mut Rng::with_seed(seed);
    let mut sample = samples[rng.usize(..samples.len())].clone();
    if rng.u8(..8) == 0 {
        sample.options = mutate(rng, sample.options, samples);
    }
    // Most changes do not parse, and would never get past the first stage.
    let must_parse = rng.u8(..8) > 0;
    for _ in 0..rng.u8(1..10) {
        let item = mutate(rng, sample.item.clone(), samples);
        // A change can split a lifetime from its apostrophe, which no source text can.
        let is_text = item.to_string().parse::<TokenStream>().is_ok();
        if is_text && (!must_parse || is_rust(&item)) {
            sample.item = item;
        }
    }
    sample
}

#[test]
fn any_tokens_expand_to_rust_or_an_error() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (first, count): (u64, u64) = (setting("FUZZ_SEED", 0), setting("FUZZ_COUNT", 600));
    let (samples, mut failed, mut refused) = (samples(), Vec::new(), 0);
    for seed in first..first + count {
        let Sample {
            is_container,
            options,
            item,
        } = mutant(seed, &samples);
        let attribute = if is_container {
            crate::coroutines
        } else {
            crate::coroutine
        };
        let in_editor = if is_container {
            crate::editor::coroutines
        } else {
            crate::editor::coroutine
        };
        let fault = match catch_unwind(AssertUnwindSafe(|| {
            _ = in_editor(options.clone(), item.clone());
            _ = crate::editor::suspension(item.clone());
            attribute(options.clone(), item.clone()).tokens
        })) {
            Err(_) => "a panic".to_owned(),
            Ok(output) if crate::syntax::tokens::contains(output.clone(), "compile_error") => {
                refused += 1;
                continue;
            }
            // As text, since that is what shows a missing pair of parentheses.
            Ok(output) if output.to_string().parse().is_ok_and(|text| is_rust(&text)) => continue,
            Ok(output) => format!("what is not Rust: {output}"),
        };
        println!("seed {seed}: #[({options})] {item}\ngives {fault}\n");
        failed.push(seed);
    }
    println!("{refused} of {count} were refused");
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    assert!(
        count < 100 || refused < count * 3 / 4,
        "too few get past the first stage"
    );
}

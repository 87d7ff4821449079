//! Random scripts, each with a random edit, and what a save of the old one must do in the new one.
//!
//! Every declaration has a value of its own, so a local that takes another's shows in what is yielded.

use std::collections::BTreeMap;
use std::fmt::Write;

use fastrand::Rng;

use crate::scratch::Module;

/// Few, so that they often shadow each other.
const NAMES: [&str; 3] = ["a", "b", "c"];

#[derive(Clone)]
enum Stmt {
    /// Its value is its id.
    Let {
        id: u32,
        name: String,
        attribute: String,
    },
    /// Goes through its id and the number after it.
    For {
        id: u32,
        name: String,
        head: Head,
        body: Vec<Stmt>,
    },
    Block(Vec<Stmt>),
    /// Yields a mix of those of these names that are in scope.
    Yield {
        id: u32,
        names: Vec<String>,
    },
    /// Yields between evaluating two operands and using them.
    Call {
        id: u32,
        is_swapped: bool,
    },
    Log,
}

#[derive(Clone, Copy, PartialEq)]
enum Head {
    Range,
    Inclusive,
    Reversed,
    Listed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Edit {
    RemoveLet,
    RemoveLoop,
    ChangeLoop,
    SwapStatements,
    SwapOperands,
    AddShadow,
    AddLog,
    AddDefault,
    RenameAll,
}

impl Edit {
    const ALL: [Self; 9] = [
        Self::RemoveLet,
        Self::RemoveLoop,
        Self::ChangeLoop,
        Self::SwapStatements,
        Self::SwapOperands,
        Self::AddShadow,
        Self::AddLog,
        Self::AddDefault,
        Self::RenameAll,
    ];

    fn keeps_saves(self) -> bool {
        matches!(
            self,
            Self::SwapOperands | Self::AddLog | Self::AddDefault | Self::RenameAll
        )
    }
}

struct Generator {
    rng: Rng,
    latest: u32,
}

impl Generator {
    fn id(&mut self) -> u32 {
        self.latest += 10;
        self.latest
    }

    fn name(&mut self) -> String {
        NAMES[self.rng.usize(..NAMES.len())].to_owned()
    }

    fn yield_(&mut self, names: Vec<String>) -> Stmt {
        Stmt::Yield {
            id: self.id(),
            names,
        }
    }

    fn let_(&mut self, name: String) -> Stmt {
        Stmt::Let {
            id: self.id(),
            name,
            attribute: String::new(),
        }
    }

    fn block(&mut self, depth: usize) -> Vec<Stmt> {
        let mut stmts: Vec<_> = (0..self.rng.u32(1..5)).map(|_| self.stmt(depth)).collect();
        let names = vec![self.name(), self.name()];
        stmts.push(self.yield_(names));
        stmts
    }

    fn stmt(&mut self, depth: usize) -> Stmt {
        let name = self.name();
        match self.rng.u32(..[9, 8, 8, 6][depth]) {
            0..3 => self.let_(name),
            3..5 => self.yield_(vec![name]),
            5 => Stmt::Call {
                id: self.id(),
                is_swapped: false,
            },
            6 => Stmt::Block(self.block(depth + 1)),
            _ => Stmt::For {
                id: self.id(),
                name: if self.rng.bool() {
                    name
                } else {
                    "_".to_owned()
                },
                head: [Head::Range, Head::Inclusive, Head::Reversed, Head::Listed]
                    [self.rng.usize(..4)],
                body: self.block(depth + 1),
            },
        }
    }

    /// Tries the edit at one random statement.
    fn edit(&mut self, edit: Edit, stmts: &mut Vec<Stmt>) -> bool {
        let at = self.rng.usize(..stmts.len());
        if let Stmt::For { body, .. } | Stmt::Block(body) = &mut stmts[at]
            && self.rng.bool()
        {
            return self.edit(edit, body);
        }
        match (edit, &mut stmts[at]) {
            (Edit::RemoveLet, Stmt::Let { .. }) => drop(stmts.remove(at)),
            (Edit::RemoveLoop, Stmt::For { body, .. }) => stmts[at] = Stmt::Block(body.clone()),
            (Edit::ChangeLoop, Stmt::For { head, .. }) => {
                *head = if *head == Head::Reversed {
                    Head::Range
                } else {
                    Head::Reversed
                };
            }
            (Edit::SwapOperands, Stmt::Call { is_swapped, .. }) => *is_swapped = true,
            (Edit::SwapStatements, Stmt::Let { .. }) => match stmts.get(at + 1) {
                Some(Stmt::Let { .. }) => stmts.swap(at, at + 1),
                _ => return false,
            },
            (Edit::AddShadow, Stmt::Let { name, .. }) => {
                // The outer one is used again. If not, the edit would be the same as an assignment.
                let name = name.clone();
                let mut inner = vec![self.let_(name.clone())];
                inner.extend(stmts.drain(at + 1..));
                stmts.extend([Stmt::Block(inner), self.yield_(vec![name])]);
            }
            (Edit::AddLog, _) => stmts.insert(at, Stmt::Log),
            (Edit::AddDefault, _) => {
                let (id, name) = (self.id(), "bonus".to_owned());
                stmts.push(self.yield_(vec![name.clone()]));
                let attribute = format!("#[saved(default = {id})]");
                stmts.insert(
                    at,
                    Stmt::Let {
                        id,
                        name,
                        attribute,
                    },
                );
            }
            (Edit::RenameAll, _) => {}
            _ => return false,
        }
        true
    }
}

/// Writes a script as code. If `is_renamed`, its locals and states have new names, with aliases.
fn code(stmts: &[Stmt], scope: &[String], is_renamed: bool) -> String {
    let (mut text, mut scope) = (String::new(), scope.to_vec());
    let new = if is_renamed { "new" } else { "" };
    let alias = |old: &str| match is_renamed && old != "_" {
        true => format!("#[saved(alias = {old:?})]"),
        false => String::new(),
    };
    for stmt in stmts {
        match stmt {
            Stmt::Let {
                id,
                name,
                attribute,
            } => {
                scope.push(name.clone());
                write!(
                    text,
                    "{attribute}{} let {name}{new} = {id}_u32;",
                    alias(name)
                )
            }
            Stmt::For {
                id,
                name,
                head,
                body,
            } => {
                let head = match head {
                    Head::Range => format!("{id}..{id}_u32 + 2"),
                    Head::Inclusive => format!("{id}..={id}_u32 + 1"),
                    Head::Reversed => format!("({id}..{id}_u32 + 2).rev()"),
                    Head::Listed => format!("[{id}_u32, {id} + 1]"),
                };
                let body = code(
                    body,
                    &[&scope[..], std::slice::from_ref(name)].concat(),
                    is_renamed,
                );
                let new = if name == "_" { "" } else { new };
                write!(
                    text,
                    "{} for {name}{new} in {head} {{\n{body}}}",
                    alias(name)
                )
            }
            Stmt::Block(body) => write!(text, "{{\n{}}}", code(body, &scope, is_renamed)),
            Stmt::Yield { id, names } => {
                let names = names.iter().filter(|name| scope.contains(name));
                let names: Vec<_> = names.map(|name| format!("{name}{new}")).collect();
                let (names, alias) = (names.join(", "), alias(&format!("S{id}")));
                write!(
                    text,
                    "{alias} yield_!(mix(&[{names}]), state = S{id}{new});"
                )
            }
            Stmt::Call { id, is_swapped } => {
                let (first, second) = (format!("mix(&[{id}])"), format!("mix(&[{id}, 1])"));
                let call = match is_swapped {
                    true => format!("backwards({second}, {first}"),
                    false => format!("forwards({first}, {second}"),
                };
                write!(
                    text,
                    "yield_!({call}, yield_!(0, state = S{id})), state = T{id});"
                )
            }
            Stmt::Log => write!(text, "let line = format!(\"{{}}\", 1); let _ = line.len();"),
        }
        .unwrap();
        text.push('\n');
    }
    text
}

fn without_names(code: &str) -> String {
    let mut parts = code.split(", state = ");
    let first = parts.next().into_iter();
    first
        .chain(parts.map(|rest| rest.trim_start_matches(char::is_alphanumeric)))
        .collect()
}

/// A suspension: its state, the turn of each loop round it, and what it yields.
type Stop = (String, BTreeMap<u32, (Head, u32)>, u32);

fn play(
    stmts: &[Stmt],
    scope: &[(&str, u32)],
    loops: &BTreeMap<u32, (Head, u32)>,
    stops: &mut Vec<Stop>,
) {
    use crate::oracle::patches::{forwards, mix};

    let mut scope = scope.to_vec();
    for stmt in stmts {
        match stmt {
            Stmt::Let { id, name, .. } => scope.push((name, *id)),
            Stmt::For {
                id,
                name,
                head,
                body,
            } => {
                for turn in 0..2 {
                    let item = id
                        + if *head == Head::Reversed {
                            1 - turn
                        } else {
                            turn
                        };
                    let mut loops = loops.clone();
                    loops.insert(*id, (*head, turn));
                    play(body, &[&scope[..], &[(name, item)]].concat(), &loops, stops);
                }
            }
            Stmt::Block(body) => play(body, &scope, loops, stops),
            Stmt::Yield { id, names } => {
                let value = |name: &String| Some(scope.iter().rfind(|(known, _)| known == name)?.1);
                let values: Vec<_> = names.iter().filter_map(value).collect();
                stops.push((format!("S{id}"), loops.clone(), mix(&values)));
            }
            Stmt::Call { id, .. } => {
                let value = forwards(mix(&[*id]), mix(&[*id, 1]), ());
                stops.push((format!("S{id}"), loops.clone(), 0));
                stops.push((format!("T{id}"), loops.clone(), value));
            }
            Stmt::Log => {}
        }
    }
}

fn stops(script: &[Stmt]) -> Vec<Stop> {
    let mut stops = Vec::new();
    play(script, &[], &BTreeMap::new(), &mut stops);
    stops
}

/// A script before and after an edit, and a function `check` that loads every save of one into the other.
pub fn module(seed: u64) -> Module {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        latest: 0,
    };
    let edit = Edit::ALL[seed as usize % Edit::ALL.len()];
    let (old, new) = loop {
        let old = generator.block(0);
        let mut new = old.clone();
        if generator.edit(edit, &mut new) {
            break (old, new);
        }
    };
    // Where the new script is when it has come as far as the old one, if it can be there at all.
    let after = stops(&new);
    let position = |(state, loops, _): &Stop| {
        let is_same = |(other, its_loops, _): &Stop| {
            other == state
                && its_loops
                    .iter()
                    .all(|(id, turn)| loops.get(id) == Some(turn))
        };
        after.iter().position(is_same)
    };
    let positions: Vec<_> = stops(&old).iter().map(position).collect();
    let yields: Vec<_> = after.iter().map(|(_, _, value)| value).collect();
    let attribute = "#[coroutine_core::coroutine(yields = u32, derive(Serialize, Deserialize))]";
    let (old, new) = (
        code(&old, &[], false),
        code(&new, &[], edit == Edit::RenameAll),
    );
    // Every other round, the states have no names. Edits that change the text of yields may then refuse more.
    let is_named = (seed as usize / Edit::ALL.len()).is_multiple_of(2) || edit == Edit::RenameAll;
    let [old, new] = [old, new].map(|code| if is_named { code } else { without_names(&code) });
    let must_load = is_named && edit.keeps_saves();
    let text = format!(
        "// {edit:?}
use oracle::patches::*;
{attribute}
fn old() {{\n{old}}}
{attribute}
#[saved(alias = \"old\")]
fn new() {{\n{new}}}
pub fn check() -> Result<(), String> {{
    carry_over(old(), new(), &{positions:?}, &{yields:?}, {must_load})
}}
"
    );
    Module {
        name: format!("edit{seed}"),
        edition: 2024,
        text,
    }
}

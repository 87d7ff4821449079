//! What to say about a borrow across a yield.

use coroutine_compiler::Reason;

use super::holders::Kind;

/// What is borrowed.
#[derive(Clone, Copy)]
pub enum Lender<'a> {
    Local(&'a str),
    Context(&'a str),
    Answer,
    Temporary,
}

/// What keeps the borrow.
#[derive(Clone, Copy)]
pub enum Keeper<'a> {
    Local(&'a str, Reason, Kind),
    Loop,
    Child,
    /// Whoever gets the yielded value.
    Driver,
    /// The value of an `if` or a `match` that yields.
    Branch,
    Unknown,
}

impl Lender<'_> {
    fn words(self) -> String {
        match self {
            Self::Local(name) | Self::Context(name) => format!("`{name}`"),
            Self::Answer => "an answer".to_owned(),
            Self::Temporary => "a temporary".to_owned(),
        }
    }

    /// Why it cannot be lent for so long.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Local(_) | Self::Temporary => {
                "a machine can be moved, so it cannot point into itself"
            }
            Self::Context(_) => "the context is borrowed anew on every step",
            Self::Answer => "an answer can borrow only until the next yield",
        }
    }
}

impl Keeper<'_> {
    /// The message, up to the words that name the yield, and the yield's label.
    pub fn words(self, lender: Lender<'_>) -> (String, String) {
        let what = lender.words();
        match self {
            Self::Local(name, Reason::Used, _) => (
                format!("`{name}` borrows {what} across"),
                format!("`{name}` is saved here, since later code uses it"),
            ),
            Self::Local(name, ..) => (
                format!("`{name}` borrows {what} across"),
                format!("`{name}` is saved here, since it may have a destructor"),
            ),
            Self::Loop => (
                format!("this loop borrows {what} across"),
                "the loop's iterator is saved here".to_owned(),
            ),
            Self::Child => (
                format!("this child borrows {what} across"),
                "the child is saved here".to_owned(),
            ),
            Self::Driver => (
                format!("a borrow of {what} is handed out by"),
                "the value outlives this step".to_owned(),
            ),
            Self::Branch => (
                format!("a borrow of {what} leaves the branch of"),
                "the branches meet again in a state of their own".to_owned(),
            ),
            Self::Unknown => (
                format!("{what} is borrowed across"),
                "the borrow would have to be saved here".to_owned(),
            ),
        }
    }

    pub fn help(self, lender: Lender<'_>) -> String {
        let what = lender.words();
        match (self, lender) {
            (Self::Local(_, _, Kind::Closure), Lender::Context(_)) => format!("let the closure take {what} as an argument"),
(Self::Local(_, _, Kind::Closure), _) => format!("let the closure take {what} as an argument; or, if nothing changes {what}, `move` a copy into it"),
(Self::Local(name, reason, _), _) if reason != Reason::Used => format!("end the scope of `{name}` or `drop({name})` before the yield, or implement `NoDrop` for its type"),
            (Self::Driver, _) => "yield an owned value, made with `.to_owned()` or `.clone()`".to_owned(),
            (Self::Branch, _) => format!("let the branches give an index or an owned value, and borrow {what} after them"),
            (_, Lender::Answer) => "copy what you need of the answer, with `.to_owned()`, before the next yield".to_owned(),
            (Self::Child, Lender::Context(_)) => "let the child take `#[context]` too, or hand it a copy of what it needs".to_owned(),
            (Self::Child, _) => "let the child take an owned value, made with `.to_owned()` or `.clone()`".to_owned(),
            (Self::Loop, _) => "`.collect()` owned items into a `Vec` in a `let` before the loop, and loop over that".to_owned(),
            (_, Lender::Temporary) => "keep an owned value, made with `.to_owned()` or `.clone()`".to_owned(),
            _ => format!("keep a copy, made with `*` or `.to_owned()`, or borrow {what} again after the yield"),
        }
    }
}

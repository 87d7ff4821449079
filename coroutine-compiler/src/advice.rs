//! What to say about a borrow that cannot cross a yield. The attribute and `cargo coroutine check` both
//! take their words from here.
//!
//! No advice is to copy what is borrowed. Code may write through a borrow, even a shared one, and with a
//! copy it would compile and be wrong.

use crate::prelude::*;

/// A borrow across a yield.
#[derive(Clone, Copy, Debug)]
pub struct Crossing<'a> {
    /// What is borrowed.
    pub lender: Lender<'a>,
    /// What keeps the borrow.
    pub keeper: Keeper<'a>,
}

/// What a [`Crossing`] borrows.
#[derive(Clone, Copy, Debug)]
pub enum Lender<'a> {
    /// A local of this name.
    Local(&'a str),
    /// A `&mut` of this name, which the body uses again.
    Reference(&'a str),
    /// A `#[lent]` parameter of this name.
    Lent(&'a str),
    /// The context, under this name.
    Context(&'a str),
    /// What a yield evaluated to.
    Answer,
    /// A value that has no name.
    Temporary,
}

/// What keeps a [`Crossing`] alive.
#[derive(Clone, Copy, Debug)]
pub enum Keeper<'a> {
    /// A local that later code uses. It has a name unless it is a temporary.
    Used(Option<&'a str>),
    /// A local that is saved only because it may have a destructor.
    Finished(&'a str),
    /// The guard of a lock.
    Guard(Option<&'a str>),
    /// A closure of this name.
    Closure(&'a str),
    /// The iterator of a `for`.
    Loop,
    /// The same, in a coroutine with `name =`.
    NamedLoop,
    /// The child of a `yield_from!`: its function and the parameter, if those are known.
    Child(Option<(&'a str, Parameter)>),
    /// A child inside a combinator.
    Combined,
    /// Whoever gets the yielded value.
    Driver,
    /// The value of an `if` or a `match` that yields.
    Branch,
    /// Something else.
    Unknown,
}

/// One parameter of a function.
#[derive(Clone, Copy, Debug)]
pub enum Parameter {
    /// `self`.
    Receiver,
    /// The one for this argument, counted from 1.
    Argument(usize),
}

impl Crossing<'_> {
    fn borrowed(&self) -> String {
        match self.lender {
            Lender::Local(name)
            | Lender::Reference(name)
            | Lender::Lent(name)
            | Lender::Context(name) => format!("`{name}`"),
            Lender::Answer => "an answer".to_owned(),
            Lender::Temporary => "a temporary".to_owned(),
        }
    }

    /// The message, up to the words that name the yield.
    #[must_use]
    pub fn message(&self) -> String {
        let what = self.borrowed();
        let keeper = match self.keeper {
            Keeper::Used(Some(name))
            | Keeper::Guard(Some(name))
            | Keeper::Finished(name)
            | Keeper::Closure(name) => &format!("`{name}`"),
            Keeper::Used(None) | Keeper::Guard(None) => "this value",
            Keeper::Loop | Keeper::NamedLoop => "this loop",
            Keeper::Child(_) => "this child",
            Keeper::Combined => "a child of this combinator",
            Keeper::Driver => return format!("a borrow of {what} is handed out by"),
            Keeper::Branch => return format!("a borrow of {what} leaves the branch of"),
            Keeper::Unknown => return format!("{what} is borrowed across"),
        };
        format!("{keeper} borrows {what} across")
    }

    /// Why it cannot be borrowed for so long.
    #[must_use]
    pub fn reason(&self) -> &'static str {
        match self.lender {
            Lender::Local(_) | Lender::Temporary => {
                "a machine can be moved, so it cannot point into itself"
            }
            Lender::Reference(_) => {
                "this is used again after the yield, so the machine must save it too"
            }
            Lender::Lent(_) => "this is lent anew on every step",
            Lender::Context(_) => "the context is borrowed anew on every step",
            Lender::Answer => "an answer can borrow only until the next yield",
        }
    }

    /// What happens at the yield.
    #[must_use]
    pub fn at_yield(&self) -> String {
        match self.keeper {
            Keeper::Used(Some(name)) | Keeper::Closure(name) => {
                return format!("`{name}` is saved here, since later code uses it");
            }
            Keeper::Finished(name) | Keeper::Guard(Some(name)) => {
                return format!("`{name}` is saved here, since it may have a destructor");
            }
            Keeper::Loop | Keeper::NamedLoop => "the loop's iterator is saved here",
            Keeper::Child(_) | Keeper::Combined => "the child is saved here",
            Keeper::Driver => "the value outlives this step",
            Keeper::Branch => "the branches meet again in a state of their own",
            Keeper::Used(None) | Keeper::Guard(None) | Keeper::Unknown => {
                "the borrow would have to be saved here"
            }
        }
        .to_owned()
    }

    /// A way round.
    #[must_use]
    pub fn help(&self) -> String {
        let what = self.borrowed();
        match (self.keeper, self.lender) {
            (Keeper::Closure(_), _) => format!("let the closure take {what} as an argument"),
            (Keeper::Finished(name), _) => format!("end the scope of `{name}` or `drop({name})` before the yield, or implement `NoDrop` for its type"),
            (Keeper::Guard(Some(name)), _) => format!("`drop({name})` before the yield, and lock again after it; or take {what} as a `&` argument"),
            (Keeper::Guard(None), _) => format!("bind what you need with a `let` first, which ends the guard; or take {what} as a `&` argument"),
            (Keeper::Driver, _) => "yield an index or a key, or a value that owns its data".to_owned(),
            (Keeper::Branch, _) => format!("let the branches give an index or a key, and borrow {what} after them"),
            (_, Lender::Answer) => "use the answer before the next yield, or let `answers =` be a type that owns its data".to_owned(),
            (Keeper::Child(_) | Keeper::Combined, Lender::Context(_)) => "let the child take `#[context]` too, and an index or a key in place of this argument".to_owned(),
            (Keeper::Child(Some((function, Parameter::Receiver))), _) => format!("mark `self` in `fn {function}` as `#[lent]`"),
            (Keeper::Child(Some((function, Parameter::Argument(number)))), _) => format!("in `fn {function}`, mark the parameter for argument {number} as `#[lent]`"),
            (Keeper::Child(None), _) => format!("mark the child's parameter as `#[lent]`, and give it {what} or a part of that in the `yield_from!` itself"),
            (Keeper::Combined, _) => "a combinator steps its children itself, and so cannot lend; move the value into a `co::block!` that runs the child and returns it, or keep it in the context".to_owned(),
            (Keeper::NamedLoop, _) | (Keeper::Loop, Lender::Context(_)) => "loop over the indices, as in `for index in 0..items.len()`".to_owned(),
            (Keeper::Loop, Lender::Temporary) => "bind the collection with a `let`, and loop over that or over its indices".to_owned(),
            (Keeper::Loop, _) => format!("loop over {what} itself or over its indices, and filter or map in the body; in place of `drain`, loop over `std::mem::take` of it"),
            (_, Lender::Temporary) => "bind the temporary with a `let`, and borrow that after the yield".to_owned(),
            _ => format!("keep an index or a key, and borrow {what} after the yield"),
        }
    }
}

//! What a machine can tell a scheduler only if its types allow: the text of its error, and its locals.
//!
//! Each is a chain of types that dereference to the next. Method lookup takes the first whose bounds
//! hold, so it has to happen in generated code, where the types are known.

use core::fmt::{self, Debug, Display, Write};
use core::ops::Deref;

use super::{Parent, States, Viewer};
use crate::Instruction;
use crate::inspect::Location;
use crate::private::{No, Yes};

pub struct ByDisplay<'a, R>(ByDebug<'a, R>);
pub struct ByDebug<'a, R>(&'a R);
pub struct Opaque;

pub fn report_on<R>(value: &R) -> ByDisplay<'_, R> {
    ByDisplay(ByDebug(value))
}

impl<'a, R> Deref for ByDisplay<'a, R> {
    type Target = ByDebug<'a, R>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<R> Deref for ByDebug<'_, R> {
    type Target = Opaque;

    fn deref(&self) -> &Opaque {
        &Opaque
    }
}

impl<T, E: Display> ByDisplay<'_, Result<T, E>> {
    pub fn describe_error(&self, text: &mut dyn Write) -> fmt::Result {
        (self.0.0.as_ref().err()).map_or(Ok(()), |error| write!(text, "{error}"))
    }
}

impl<T, E: Debug> ByDebug<'_, Result<T, E>> {
    pub fn describe_error(&self, text: &mut dyn Write) -> fmt::Result {
        (self.0.as_ref().err()).map_or(Ok(()), |error| write!(text, "{error:?}"))
    }
}

impl<'a, M: Debug> ByDebug<'a, M> {
    pub fn locals(&self) -> Option<&'a dyn Debug> {
        Some(self.0)
    }
}

impl Opaque {
    pub fn describe_error(&self, _: &mut dyn Write) -> fmt::Result {
        Ok(())
    }

    pub fn locals(&self) -> Option<&'static dyn Debug> {
        None
    }
}

/// How an inferred machine describes an error in its output `R`: by a closure, or not at all.
pub trait DescribesError<R> {
    fn describe(&self, _: &R, _: &mut dyn Write) -> fmt::Result {
        Ok(())
    }
}

impl<R> DescribesError<R> for () {}

impl<R, F: Fn(&R, &mut dyn Write) -> fmt::Result> DescribesError<R> for F {
    fn describe(&self, output: &R, text: &mut dyn Write) -> fmt::Result {
        self(output, text)
    }
}

/// Whether the inferred machine `M` derives `Debug`.
pub trait ShowsLocals<M> {
    fn locals(_: &M) -> Option<&dyn Debug> {
        None
    }
}

impl<M> ShowsLocals<M> for No {}

impl<M: Debug> ShowsLocals<M> for Yes {
    fn locals(machine: &M) -> Option<&dyn Debug> {
        Some(machine)
    }
}

/// A machine's `Debug` has its child in it. Without one, the child may still have its own.
pub fn show_locals<Cx: ?Sized, S: States + Parent<Cx>>(
    state: &S,
    locals: Option<&dyn Debug>,
    visit: &mut dyn FnMut(Location, &dyn Debug),
) {
    match locals {
        Some(locals) => visit(super::location(state), locals),
        None => state.show_child(LocalsOfChild(visit)),
    }
}

struct LocalsOfChild<'a>(&'a mut dyn FnMut(Location, &dyn Debug));

impl<Cx: ?Sized> Viewer<Cx> for LocalsOfChild<'_> {
    fn view(self, child: &impl Instruction<Cx>) {
        child.__show_locals(self.0);
    }
}

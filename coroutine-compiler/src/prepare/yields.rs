//! Reads `yield_!` and its kin, and finds those that stand where nothing can suspend.

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Token};

use super::recognise::Recogniser;
use crate::site::{Point, Site};
use crate::syntax::{self, Visitor};
use crate::tokens;

pub const YIELDS: [&str; 4] = ["yield_", "yield_from", "wait_until", "wait_while"];

pub fn find_yield(tokens: TokenStream) -> Option<Ident> {
    tokens::find_ident(tokens, &|ident, around| {
        around.is_macro_call() && YIELDS.iter().any(|name| ident == name)
    })
}

pub fn misplaced(name: &Ident, reason: &str) -> Error {
    Error::new(
        name.span(),
        format!("`{name}!` cannot suspend from inside {reason}"),
    )
}

/// An item that has a coroutine attribute of its own may yield.
pub fn refuse_yields_in_item(item: TokenStream) -> syn::Result<()> {
    match find_yield(item.clone()) {
        Some(name) if !tokens::contains(item.clone(), "coroutine") => {
            let is_macro = tokens::find_ident(item, &|ident, _| ident == "macro_rules").is_some();
            Err(misplaced(
                &name,
                if is_macro {
                    "a macro definition; write it in the body itself"
                } else {
                    "a nested item; make that a coroutine too, and run it with `yield_from!`"
                },
            ))
        }
        _ => Ok(()),
    }
}

impl Recogniser<'_> {
    pub(super) fn suspension(&mut self, name: &Ident, arguments: TokenStream) -> syn::Result<Expr> {
        if let Some(reason) = self.barrier {
            return Err(misplaced(name, reason));
        }
        if !self.body.consumed.contains(name) {
            self.body.consumed.push(name.clone());
        }
        let span = name.span();
        let mut point = Point {
            span,
            name: None,
            is_child: name == "yield_from",
            child_type: None,
        };
        let mut value =
            (|input: ParseStream<'_>| parse_arguments(input, &mut point)).parse2(arguments)?;
        self.check_state_name(point.name.as_ref())?;
        if let Some(value) = &mut value {
            self.visit_expr(value);
        }
        self.body.points.push(point);
        let site = Site::Suspend(self.body.points.len() - 1);
        match value {
            None if name == "yield_" => Ok(self.body.sites.wrap(site, syntax::unit(span))),
            None if name == "yield_from" => Err(Error::new(
                span,
                "`yield_from!` needs an instruction to run",
            )),
            None => Err(Error::new(span, format!("`{name}!` needs a condition"))),
            Some(value) if name == "yield_" || name == "yield_from" => {
                Ok(self.body.sites.wrap(site, value))
            }
            Some(condition) => {
                let wait = syntax::braces(vec![syntax::statement(
                    self.body.sites.wrap(site, syntax::unit(span)),
                )]);
                let label = syn::Lifetime {
                    apostrophe: Span::mixed_site(),
                    ident: self.names.free("wait"),
                };
                let stop =
                    syntax::braces(vec![syntax::statement(syntax::break_(Some(&label), None))]);
                let (then, otherwise) = if name == "wait_until" {
                    (stop, wait)
                } else {
                    (wait, stop)
                };
                self.refuse_loose_jumps(name, &mut condition.clone())?;
                let test = syntax::if_(
                    syntax::generated(span),
                    condition,
                    then,
                    Some(syntax::block(otherwise)),
                );
                Ok(syntax::loop_(Some(syntax::label(&label)), test, span))
            }
        }
    }

    /// An unlabelled jump in the condition would bind to the loop that the wait becomes.
    fn refuse_loose_jumps(&self, name: &Ident, condition: &mut Expr) -> syn::Result<()> {
        let mut loose = None;
        syntax::each(condition, &mut |expr| match expr {
            Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_) => *expr = Expr::PLACEHOLDER,
            Expr::Break(syn::ExprBreak { label: None, .. })
            | Expr::Continue(syn::ExprContinue { label: None, .. }) => loose = Some(expr.span()),
            _ => {}
        });
        loose.map_or(Ok(()), |span| {
            Err(Error::new(
                span,
                format!("`{name}!` is a loop itself; give this jump a label"),
            ))
        })
    }

    fn check_state_name(&self, name: Option<&Ident>) -> syn::Result<()> {
        let Some(name) = name else { return Ok(()) };
        if ["Start", "Done", "Panicked"]
            .iter()
            .any(|reserved| name == reserved)
        {
            return Err(Error::new(
                name.span(),
                format!("every coroutine has a state named `{name}` already; choose another name"),
            ));
        }
        if self
            .body
            .points
            .iter()
            .any(|point| point.name.as_ref() == Some(name))
        {
            return Err(Error::new(
                name.span(),
                format!("another state is named `{name}` already; choose another name"),
            ));
        }
        Ok(())
    }
}

/// `value, state = Name, type = Child`, each of them optional.
fn parse_arguments(input: ParseStream<'_>, point: &mut Point) -> syn::Result<Option<Expr>> {
    let is_key = |input: ParseStream<'_>, key: &str| {
        input
            .cursor()
            .ident()
            .is_some_and(|(ident, _)| ident == key)
            && input.peek2(Token![=])
            && !input.peek2(Token![==])
    };
    let has_value = !(input.is_empty() || input.peek(Token![,]) || is_key(input, "state"));
    let value = has_value.then(|| input.parse()).transpose()?;
    let mut needs_comma = has_value || input.peek(Token![,]);
    while !input.is_empty() {
        if std::mem::replace(&mut needs_comma, true) {
            input.parse::<Token![,]>()?;
        }
        let skip_key = || {
            input
                .parse::<TokenTree>()
                .and_then(|_| input.parse::<Token![=]>())
        };
        if is_key(input, "state") && point.name.is_none() {
            point.name = Some(skip_key().and_then(|_| input.parse())?);
        } else if is_key(input, "type") && point.is_child && point.child_type.is_none() {
            point.child_type = Some(skip_key().and_then(|_| input.parse())?);
        } else if !input.is_empty() {
            let options = if point.is_child {
                "`state = Name` or `type = Child`, once each"
            } else {
                "`state = Name`, once"
            };
            return Err(input.error(format!("expected {options}")));
        }
    }
    Ok(value)
}

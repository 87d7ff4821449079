//! Writes a call that the type checker is asked about, or whose receiver is written in two ways.
//!
//! The question is a copy of the call that never runs. Witnesses give it the types of the real
//! arguments, and of the real result:
//!
//! ```text
//! a.finish(b)   =>   type_of!(moves!(call1, type of a, [.finish], argument1)).like(a.finish(type_of!(argument1).like(b)))
//! ```

use proc_macro2::{Delimiter, Span, TokenStream};
use syn::Ident;

use super::Writer;
use crate::ids::CallId;
use crate::plan::{Probe, Taking};
use crate::prelude::*;
use crate::print::questions::{call_answers, projected};
use crate::print::{group, numbered};
use crate::tree::{Expr, Intrinsic, Method, Operator};

impl Writer<'_> {
    pub(super) fn call(
        &mut self,
        id: CallId,
        operator: &Operator,
        operands: &[Expr],
    ) -> TokenStream {
        let (receiver, arguments) = (&operands[0], &operands[1..]);
        let probe = (self.printer.machine.decisions.probes.get(&id)).filter(|_| self.is_live());
        let mut values: Vec<_> = arguments
            .iter()
            .map(|argument| self.expr(argument))
            .collect();
        let (selector, parens) = match operator {
            Operator::Method(method) => {
                let (dot, name, turbofish) = (&method.dot, &method.name, &method.turbofish);
                (code!(#dot #name #turbofish), method.parens)
            }
            Operator::Call(call) => (code!(), call.parens),
            _ => unreachable!(),
        };
        let called = |receiver: &TokenStream, values: &[TokenStream]| {
            let arguments = group(
                Delimiter::Parenthesis,
                parens.span.join(),
                code!(#(#values),*),
            );
            code!(#receiver #selector #arguments)
        };
        let late = match receiver.bare().parts() {
            Some((&Operator::Intrinsic(Intrinsic::TakeLate(route), _), [early, place])) => {
                Some((route, early, place))
            }
            _ => None,
        };
        let place = self.place(late.map_or(receiver, |(_, _, place)| place));
        let Some(probe) = probe else {
            return called(&place, &values);
        };
        self.changes += 1;
        let witnesses: Vec<_> = arguments.iter().map(|_| self.witness()).collect();
        let root = late.map_or(receiver, |(_, _, place)| place).root();
        let ty = match (&probe.place, self.in_closure) {
            // Naming the receiver would change what the closure captures.
            (Some(of_local), true) => {
                let answers = call_answers(id);
                let place = projected(code!((*#answers.local().borrowed())), of_local);
                code!(__co::Type::at(&raw const #place))
            }
            _ if root.as_local().is_some() || root.as_temporary().is_some() => {
                code!(__co::Type::at(&raw const #place))
            }
            _ => code!(__co::Type::of(&#place)),
        };
        let question = question(id, probe, &ty, &selector, &witnesses);

        let constant = receiver
            .root()
            .as_temporary()
            .filter(|(_, values)| values.len() > 1);
        let route = late
            .map(|(route, ..)| route)
            .or_else(|| self.printer.tables.locals[constant?.0.local].route);
        let route = route.and_then(|route| self.printer.route(route));
        let is_closure = |argument: &Expr| matches!(argument.unlike().bare(), Expr::Closure(_));
        let plain = values.clone();
        for ((value, argument), witness) in values.iter_mut().zip(arguments).zip(&witnesses) {
            *value = match is_closure(argument) {
                // Only through a block does a closure learn the types of its parameters from the call.
                true => {
                    code!('closure: { __co::types_only!(break 'closure #witness.value();); #value })
                }
                false => code!(__co::type_of!(#witness).like(#value)),
            };
        }
        let Some(route) = route else {
            let mut call = called(&place, &values);
            let local = receiver
                .as_local()
                .filter(|it| self.in_place.contains_key(&it.local));
            if let (Some(local), Some(&moves)) =
                (local, self.printer.machine.decisions.last_calls.get(&id))
            {
                let (moves, slot) = (
                    crate::print::questions::route(moves),
                    &self.slots[&local.local],
                );
                let taken = called(&code!(#slot.take()), &plain);
                call = code!(__co::either!(#moves, #taken, #call));
            }
            return code!(#question.like(#call));
        };
        // A branch would end the temporaries of the arguments, so those are evaluated before it. A receiver
        // that is taken early is an operand before them, which a panic drops in that order.
        let (mut names, mut evaluated, mut second) = (Vec::new(), Vec::new(), place.clone());
        if let Some((_, early, _)) = late {
            let early = self.expr(early);
            names.push(code!(mut receiver));
            evaluated.push(code!(__co::either!(#route, __co::None, __co::Some(#early))));
            second = code!(__co::early!(#ty, receiver, &mut receiver));
        }
        let first = match constant {
            Some(_) => self.promoted(receiver),
            None => place,
        };
        let mut again = plain;
        for (index, argument) in arguments.iter().enumerate() {
            // Its borrow may overlap that of the receiver, and so is made in the call.
            let is_borrow = matches!(argument.unlike().parts(), Some((Operator::Borrow(..), [place])) if place.is_local_or_field());
            if !is_borrow && !is_closure(argument) {
                let name = numbered("argument", index);
                names.push(code!(#name));
                again[index] = code!(#name);
                evaluated.push(std::mem::replace(&mut values[index], code!(#name)));
            }
        }
        let (first, second) = (called(&first, &values), called(&second, &again));
        code!(#question.like(match (#(#evaluated,)*) { (#(#names,)*) => __co::either!(#route, #first, #second) }))
    }

    /// Boxes a call of the function itself. The variable makes both mentions agree on its generic arguments.
    ///
    /// ```text
    /// { let callee = walk; called::<(_,), _, _>(callee, callee(child)).recursive() }.boxed()
    /// ```
    pub(super) fn boxed_by_callee(&mut self, method: &Method, call: &Expr) -> TokenStream {
        let Some((_, [function, arguments @ ..])) = call.parts() else {
            return code!();
        };
        let (header, name, at) = (self.printer.header, &method.name, method.name.span());
        let holes = arguments.iter().map(|_| code!(_));
        let function = self.expr(function);
        let arguments: Vec<_> = arguments.iter().map(|it| self.expr(it)).collect();
        let (call, own) = (
            code!(at => callee, callee(#(#arguments),*)),
            header.own_arguments(),
        );
        let called = match header.lending {
            Some(_) => code!(at => __co::called_lending::<#own, _, _>(#call)),
            None => code! { at =>
                use __co::NotRecursive as _;
                __co::called::<(#(#holes,)*), _, _>(#call).recursive()
            },
        };
        self.changes += 1;
        code!(at => ({ let callee = #function; #called }).#name())
    }

    /// A variable that stands for a type, in the closure that is being written.
    fn witness(&mut self) -> Ident {
        let count = &self.printer.witnesses;
        count.set(count.get() + 1);
        let witness =
            quote::format_ident!("argument{}_type", count.get(), span = Span::mixed_site());
        self.witnesses.push(witness.clone());
        witness
    }
}

/// Asks, and stands for the type of the call.
fn question(
    id: CallId,
    probe: &Probe,
    ty: &TokenStream,
    selector: &TokenStream,
    witnesses: &[Ident],
) -> TokenStream {
    let answers = call_answers(id);
    let questions = probe.asked.iter().map(|taking| match taking {
        Taking::Moves => code!(moves),
        Taking::Changes => code!(changes),
        Taking::Derefs => code!(derefs),
    });
    code!(__co::probe!(#answers, #ty, [[#selector] #(#witnesses)*] #(#questions)*))
}

//! Writes an operator round its operands: with the user's own tokens, or for an intrinsic of lowering, as a call
//! of the runtime.

use proc_macro2::extra::DelimSpan;
use proc_macro2::{Delimiter, Span, TokenStream};
use syn::BinOp;

use super::{Writer, followed_by};
use crate::analyse::assignee_pattern;
use crate::prelude::*;
use crate::print::questions::route;
use crate::print::{Printer, group, numbered};
use crate::syntax::{self, tokens::as_generated};
use crate::tree::{Borrow, Expr, Intrinsic, Kept, Operator, Pattern, Struct, Use};

/// The runtime's methods for such a key.
fn keys(kept: Kept) -> TokenStream {
    match kept {
        Kept::Owned => code!(owned_key),
        Kept::Clone => code!(cloned_key),
    }
}

impl Writer<'_> {
    pub(super) fn operation(&mut self, operator: &Operator, operands: &[Expr]) -> TokenStream {
        match (operator, operands) {
            (Operator::Macro(known), _) => return self.known_macro(operator, known, operands),
            (Operator::Struct(literal), _) => return self.struct_literal(literal, operands),
            (Operator::Call(call), _) => return self.call(call.id, operator, operands),
            (Operator::Method(method), [call]) if method.boxes_by_callee => {
                return self.boxed_by_callee(method, call);
            }
            (Operator::Method(method), _) => return self.call(method.id, operator, operands),
            (&Operator::Block(id, _), _) => return self.inline_block(id, operands),
            (Operator::Temporary(usage), _) => return self.local(usage),
            (Operator::Parts(pattern), [place]) => return self.parts(pattern, place),
            (Operator::Assign(_), [left, right]) if self.is_live() => {
                if let Some(code) = self.assign_to_flagged(left, right) {
                    return code;
                }
            }
            _ => {}
        }
        let written = self.operands(operator, operands);
        if let (true, [place, value]) = (self.may_store_unread(operator, operands), &written[..]) {
            let sign = match operator {
                Operator::Assign(sign) => code!(#sign),
                Operator::Binary(sign) => code!(#sign),
                _ => code!(),
            };
            self.changes += 1;
            return code!((#place #sign #value, if false { _ = &raw const #place }).0);
        }
        let (first, rest) = (written.first(), written.get(1..).unwrap_or_default());
        let parens = |span: &DelimSpan, tokens| group(Delimiter::Parenthesis, span.join(), tokens);
        let brackets = |span: &DelimSpan, tokens| group(Delimiter::Bracket, span.join(), tokens);
        match operator {
            Operator::Paren(token) => parens(&token.span, code!(#first)),
            Operator::Group => code!((#first)),
            Operator::Attributes(attrs) => code!(#(#attrs)* #first),
            Operator::Field(dot, member) => code!(#first #dot #member),
            Operator::Index(token) => {
                let index = brackets(&token.span, code!(#(#rest)*));
                code!(#first #index)
            }
            Operator::Deref(star) => code!(#star #first),
            Operator::Borrow(_, tokens) => code!(#tokens #first),
            Operator::Unary(op) => code!(#op #first),
            Operator::Binary(op) => code!(#first #op #(#rest)*),
            Operator::Lazy {
                op,
                skips,
                finishes,
            } => match (self.stores(*skips), self.stores(*finishes)) {
                (None, None) => code!(#first #op #(#rest)*),
                (skipped, finished) => {
                    let right = followed_by(code!(#(#rest)*), finished, true);
                    match op {
                        BinOp::And(_) => code!((if (#first) { #right } else { #skipped false })),
                        _ => code!((if (#first) { #skipped true } else { #right })),
                    }
                }
            },
            Operator::Assign(equals) => code!(#first #equals #(#rest)*),
            Operator::Cast(token, ty) => code!(#first #token #ty),
            Operator::Range {
                limits,
                has_start: true,
            } => code!(#first #limits #(#rest)*),
            Operator::Range { limits, .. } => code!(#limits #first),
            Operator::Try(question) => code!(#first #question),
            Operator::Await(dot, token) => code!(#first #dot #token),
            Operator::Tuple(token) if written.len() == 1 => parens(&token.span, code!(#first,)),
            Operator::Tuple(token) => parens(&token.span, code!(#(#written),*)),
            Operator::Array(token) => brackets(&token.span, code!(#(#written),*)),
            Operator::Repeat(token, length) => brackets(&token.span, code!(#first #length)),
            Operator::Return(token) if self.in_closure => code!(#token #first),
            Operator::Return(token) => {
                self.changes += 1;
                let step = Printer::done(first, token.span);
                if self.is_live() {
                    return self.printer.leave(step, token.span);
                }
                let step = self.printer.send(step);
                code!(#token #step)
            }
            Operator::Jump(jump) => match (self.user_jump(*jump), self.stores(jump.edge), first) {
                (jump, stores, Some(value)) => {
                    let value = followed_by(value.clone(), stores, false);
                    code!(#jump #value)
                }
                (jump, Some(stores), None) => code!({ #stores #jump }),
                (jump, None, None) => jump,
            },
            Operator::Intrinsic(intrinsic, at) => self.intrinsic(*intrinsic, *at, &written),
            Operator::Suspend(point, _) => {
                self.changes += 1;
                self.printer.as_call(*point, &code!(#first))
            }
            Operator::Block(..)
            | Operator::Call(_)
            | Operator::Macro(_)
            | Operator::Method(_)
            | Operator::Parts(_)
            | Operator::Struct(_)
            | Operator::Temporary(_) => code!(),
        }
    }

    /// Whether it assigns to a local that this arm may not read, although another copy of the code does.
    fn may_store_unread(&self, operator: &Operator, operands: &[Expr]) -> bool {
        let place = (operands.first()).filter(|it| operator.assigns() && it.is_local_or_field());
        let Some(&Use { local, .. }) = place.and_then(|it| it.root().as_local()) else {
            return false;
        };
        let keeping = &self.printer.analysis.keeping[local];
        let is_variable = self.is_live() && !self.in_closure && !self.in_place.contains_key(&local);
        is_variable && keeping.crosses && !keeping.has_no_dead_store
    }

    pub(super) fn operands(&mut self, operator: &Operator, operands: &[Expr]) -> Vec<TokenStream> {
        let mut written = Vec::new();
        for (index, operand) in operands.iter().enumerate() {
            written.push(self.operand(operator, index, operand));
        }
        written
    }

    /// What the pattern binds. Where a rest is to be saved, empty values are left in their place.
    fn parts(&mut self, pattern: &Pattern, place: &Expr) -> TokenStream {
        let Printer {
            analysis, machine, ..
        } = self.printer;
        let names = syntax::bindings(&pattern.syntax, pattern.is_refutable);
        let names: Vec<_> = names
            .into_iter()
            .map(|syn::PatIdent { ident, .. }| as_generated(code!(#ident), 0))
            .collect();
        let usage = place.root().as_local().map(|usage| usage.id);
        let mut refills = machine.decisions.refills.iter();
        let refill = refills.find(|(moved, _)| analysis.graph.moves[**moved].place.usage == usage);
        let (place, pat) = (
            self.place(place),
            as_generated(
                quote::ToTokens::to_token_stream(&pattern.syntax),
                usize::MAX,
            ),
        );
        let moved = code!(__co::parts!(#place, #pat => (#(#names,)*)));
        let Some(route) = refill.map(|(_, &answer)| route(answer)) else {
            return moved;
        };
        let taken = code!(__co::parts!(&mut #place, #pat => (#(__co::take_part!(#names),)*)));
        code!(__co::either!(#route, __co::chosen!(#route, #taken), #moved))
    }

    fn struct_literal(&mut self, literal: &Struct, operands: &[Expr]) -> TokenStream {
        let mut fields = Vec::new();
        for ((attrs, member, colon), operand) in literal.fields.iter().zip(operands) {
            let changes = self.changes;
            let value = self.expr(operand);
            let is_shorthand = colon.is_none() && self.changes == changes;
            let colon = colon.unwrap_or_default();
            fields.push(if is_shorthand {
                code!(#(#attrs)* #value)
            } else {
                code!(#(#attrs)* #member #colon #value)
            });
        }
        let (path, base) = (
            &literal.path,
            operands
                .get(literal.fields.len())
                .map(|base| self.expr(base)),
        );
        fields.extend(literal.dots.map(|dots| code!(#dots #base)));
        let fields = group(
            Delimiter::Brace,
            literal.braces.span.join(),
            code!(#(#fields),*),
        );
        code!(#path #fields)
    }

    /// The old value of a flagged local may be in its flag, and drops when the new one arrives.
    fn assign_to_flagged(&mut self, left: &Expr, right: &Expr) -> Option<TokenStream> {
        let (machine, assignees) = (self.printer.machine, left.assignees());
        let clear = |place: &Expr| {
            let variables = &machine.variables[place
                .as_local()
                .filter(|it| machine.is_flagged[it.local])?
                .local];
            let (flag, decision) = (&variables.cell, &variables.decisions[0]);
            Some(code!(#flag = (#decision.empty)()))
        };
        assignees.iter().find_map(|place| clear(place))?;
        self.changes += 1;
        let value = self.expr(right);
        if left.is_place() {
            // One expression, since the old value drops before the temporaries of the new one.
            let (place, clear) = (self.expr(left), clear(left));
            return Some(code!((#place = #value, #clear).0));
        }
        let pattern = assignee_pattern(left);
        let assign = |(index, place): (usize, &&Expr)| {
            let part = numbered("part", index);
            let (clear, place) = (clear(place), self.expr(place));
            code!((#place = #part, #clear);)
        };
        let assignments: Vec<_> = assignees.iter().enumerate().map(assign).collect();
        Some(code!({ let #pattern = #value; #(#assignments)* }))
    }

    fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        at: Span,
        operands: &[TokenStream],
    ) -> TokenStream {
        let (first, second, operands) = (operands.first(), operands.get(1), code!(#(#operands),*));
        let printer = self.printer;
        let route = |id| printer.route(id);
        match intrinsic {
            Intrinsic::Move => code!({ #operands }),
            Intrinsic::Drop => code!(at => __co::drop(#operands)),
            Intrinsic::IntoIter => code!(at => __co::IntoIterator::into_iter(#operands)),
            Intrinsic::Next => code!(at => __co::Iterator::next(#operands)),
            Intrinsic::First => code!(at => __co::first_item(#operands)),
            Intrinsic::Advance(id) => {
                let Some(route) = route(id) else {
                    return code!(at => __co::Iterator::next(#first));
                };
                let next = code!(at => __co::advance!(#route, #operands));
                match self.seek(id, "next") {
                    Some((cursor, sought)) => code!(at => (__co::either!(#cursor, #sought, #next))),
                    None => next,
                }
            }
            Intrinsic::Start(id) => match self.printer.cursor(id) {
                Some(_) => code!(at => __co::Default::default()),
                None => code!(at => 0_usize),
            },
            Intrinsic::Seek(name) => {
                let name = syn::Ident::new(name, Span::mixed_site());
                code!(at => __co::seek::#name(#operands))
            }
            Intrinsic::Receiver(kind) => {
                let borrow = if kind == Borrow::Unique {
                    code!(__unique)
                } else {
                    code!(__shared)
                };
                code!(at => ({ use __co::seek::Receiver as _; (#operands).#borrow() }))
            }
            Intrinsic::Resume => code!(at => __co::resume(#operands)),
            Intrinsic::Letters => code!(at => __co::letters!(#operands)),
            Intrinsic::Savable => code!(at => __co::Head(#operands).__savable()),
            Intrinsic::Adaptable => code!(at => __co::Head(#operands).__adaptable()),
            Intrinsic::Forever => code!(at => __co::forever(#operands)),
            Intrinsic::Reborrow => {
                code!(at => __co::type_of!(__co::Type::of(&#operands)).like(#operands))
            }
            Intrinsic::Make => code!(),
            Intrinsic::Remember(local, witness) => {
                let ident = &self.printer.tables.locals[local].ident;
                let Some((ty, kept)) = witness.map(|(it, kept)| (printer.type_of(it), keys(kept)))
                else {
                    return code!((#ident = #operands, #ident).1);
                };
                let keep = code!(#ident = __co::key!(#kept, #ty, remember, &key));
                let keep = match self.printer.machine.variables[local].decisions.first() {
                    Some(is_kept) => code!(__co::either!(#is_kept, #keep, ())),
                    None => code!(__co::types_only!(#keep;)),
                };
                code!((match __co::type_of!(#ty).like(#operands) { key => { #keep; key } }))
            }
            Intrinsic::Recall(witness, kept) => {
                let (ty, kept) = (printer.type_of(witness), keys(kept));
                code!(__co::key!(#kept, #ty, recall, &#operands))
            }
            Intrinsic::Occupied(witness) => {
                let ty = printer.type_of(witness);
                code!(at => __co::type_of!(#ty).like(__co::occupied!(#operands)))
            }
            Intrinsic::Like(witness) => {
                let ty = self.printer.type_of(witness);
                code!(__co::type_of!(#ty).like(#operands))
            }
            Intrinsic::LeavesNothing(witness) => {
                let ty = self.printer.type_of(witness);
                let returned = self.printer.send(code!(__co::any()));
                code!(at => __co::first(__co::type_of!(#ty).like(#operands), __co::leaves_nothing!(#ty, #operands, #returned)))
            }
            Intrinsic::Unextended => code!(at => __co::first(#operands, ())),
            Intrinsic::TakeEarly(id) => {
                let copied = code!(at => #first = __co::copy_early!(#second));
                let mut moves = printer.machine.decisions.early_moves.iter();
                let moves =
                    moves.find(|(early, _)| printer.tables.locals[**early].route == Some(id));
                let taken = match moves.map(|(_, &answer)| crate::print::questions::route(answer)) {
                    Some(moves) => {
                        code!(at => __co::either!(#moves, #first = __co::chosen!(#moves, #second), #copied))
                    }
                    None => copied,
                };
                let route = route(id);
                code!(at => __co::either!(#route, (), #taken))
            }
            Intrinsic::TakeLate(id) => {
                let route = route(id);
                code!(at => (*__co::either!(#route, &#second, __co::early!(__co::Type::of(&#second), place, &#first))))
            }
            Intrinsic::StandIn => code!(at => __co::stand_in!(#operands)),
            Intrinsic::Either(id) => {
                let route = route(id);
                code!(at => __co::either!(#route, #operands))
            }
            Intrinsic::Check(id) => {
                let route = route(id);
                code!(at => __co::either!(#route, #first, ()))
            }
            Intrinsic::RequirePrimitive => code!(at => __co::primitive(#operands)),
        }
    }
}

//! Writes an operator round its operands.

use proc_macro2::extra::DelimSpan;
use proc_macro2::{Delimiter, Span, TokenStream};
use syn::BinOp;

use super::{Writer, followed_by};
use crate::analyse::assignee_pattern;
use crate::print::group;
use crate::tree::{Expr, Intrinsic, Leaf, Operator, Struct};

impl Writer<'_> {
    pub(super) fn operation(&mut self, operator: &Operator, operands: &[Expr]) -> TokenStream {
        match (operator, operands) {
            (Operator::Macro(known), _) => return self.known_macro(known, operands),
            (Operator::Struct(literal), _) => return self.struct_literal(literal, operands),
            // One way may move its receiver and the other borrow it, so each has a call of its own.
            (Operator::Method(_), [receiver, arguments @ ..]) => {
                if let Some((
                    &Operator::Intrinsic(Intrinsic::TakeLate(route), at),
                    [early, place],
                )) = receiver.bare().parts()
                {
                    let is_moved = self.printer.tables.routes[route].moves();
                    let star = Operator::Deref(syn::Token![*](Span::mixed_site()));
                    let early = if is_moved {
                        early.clone()
                    } else {
                        Expr::new(star, vec![early.clone()]).grouped()
                    };
                    // The arguments are evaluated outside, since a branch would end their temporaries.
                    let (mut names, mut values) = (Vec::new(), Vec::new());
                    let mut name = |argument: &Expr| {
                        let is_simple =
                            |expr: &Expr| matches!(expr.bare(), Expr::Leaf(_) | Expr::Local(_));
                        if is_simple(argument)
                            || argument.parts().is_some_and(|(_, operands)| {
                                operands.iter().all(is_simple) && argument.is_place()
                            })
                        {
                            return argument.clone();
                        }
                        let name = quote::format_ident!(
                            "argument{}",
                            names.len() + 1,
                            span = Span::mixed_site()
                        );
                        values.push(self.expr(argument));
                        names.push(name.clone());
                        Expr::Leaf(Box::new(Leaf::Other(code!(#name))))
                    };
                    let arguments: Vec<_> = arguments.iter().map(&mut name).collect();
                    // A receiver that was moved early is an operand before them, which a panic drops first.
                    let (mut early, route) = (early, self.printer.route(route));
                    if is_moved && !names.is_empty() {
                        let (name, value) = (
                            syn::Ident::new("receiver", Span::mixed_site()),
                            self.expr(&early),
                        );
                        values.insert(
                            0,
                            code!(at => __co::either!(#route, __co::None, __co::Some(#value))),
                        );
                        early =
                            Expr::Leaf(Box::new(Leaf::Other(code!(__co::Option::unwrap(#name)))));
                        names.insert(0, name);
                    }
                    let [late, early] = [place.clone(), early].map(|receiver| {
                        self.operation(operator, &[&[receiver], &*arguments].concat())
                    });
                    let call = code!(at => __co::either!(#route, #late, #early));
                    return match names.is_empty() {
                        true => call,
                        false => code!(at => (match (#(#values,)*) { (#(#names,)*) => #call })),
                    };
                }
            }
            (Operator::Assign(_), [left, right]) => {
                if let Some(code) = self.assign_to_flagged(left, right) {
                    return code;
                }
            }
            _ => {}
        }
        let written: Vec<_> = operands.iter().map(|operand| self.expr(operand)).collect();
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
            Operator::Call(token) => {
                let arguments = parens(&token.span, code!(#(#rest),*));
                code!(#first #arguments)
            }
            Operator::Method(method) => {
                let crate::tree::Method {
                    dot,
                    name,
                    turbofish,
                    ..
                } = &**method;
                let arguments = parens(&method.parens.span, code!(#(#rest),*));
                code!(#first #dot #name #turbofish #arguments)
            }
            Operator::Tuple(token) if written.len() == 1 => parens(&token.span, code!(#first,)),
            Operator::Tuple(token) => parens(&token.span, code!(#(#written),*)),
            Operator::Array(token) => brackets(&token.span, code!(#(#written),*)),
            Operator::Repeat(token, length) => brackets(&token.span, code!(#first #length)),
            Operator::Return(token) if self.in_closure => code!(#token #first),
            Operator::Return(token) => {
                self.changes += 1;
                let step = self.printer.done(first, token.span);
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
            Operator::Macro(_) | Operator::Struct(_) | Operator::Suspend(..) => {
                code!(__co::never())
            }
        }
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
            let part = quote::format_ident!("part{}", index + 1, span = Span::mixed_site());
            let (clear, place) = (clear(place), self.expr(place));
            code!((#place = #part, #clear);)
        };
        let assignments: Vec<_> = assignees.iter().enumerate().map(assign).collect();
        Some(code!({ let #pattern = #value; #(#assignments)* }))
    }

    fn intrinsic(&self, intrinsic: Intrinsic, at: Span, operands: &[TokenStream]) -> TokenStream {
        let (first, second, operands) = (operands.first(), operands.get(1), code!(#(#operands),*));
        let route = |route| self.printer.route(route);
        match intrinsic {
            Intrinsic::Move => code!({ #operands }),
            Intrinsic::IntoIter => code!(at => __co::IntoIterator::into_iter(#operands)),
            Intrinsic::Next => code!(at => __co::Iterator::next(#operands)),
            Intrinsic::Advance(route) => match self.printer.route(route) {
                Some(route) => code!(at => __co::advance!(#route, #operands)),
                None => code!(at => __co::Iterator::next(#first)),
            },
            Intrinsic::Resume => code!(at => __co::resume(#operands)),
            Intrinsic::Letters => code!(at => __co::letters!(#operands)),
            Intrinsic::Savable => code!(at => __co::Head(#operands).__savable()),
            Intrinsic::Adaptable => code!(at => __co::Head(#operands).__adaptable()),
            Intrinsic::Snapshot => code!(at => __co::snapshot!(#operands)),
            Intrinsic::ReadSnapshot => code!(at => __co::Snapshot::read(#first, || #second)),
            Intrinsic::RequireBorrowed { reads_numbers } => {
                let exception = reads_numbers.then(|| code!(, unless is_primitive));
                code!(at => __co::require_borrowed!(#operands #exception))
            }
            Intrinsic::TakeEarly(id) => match (route(id), self.printer.tables.routes[id].moves()) {
                (route, true) => code!(at => __co::either!(#route, (), #first = #second)),
                (route, false) => {
                    code!(at => __co::either!(#route, (), #first = __co::read_number!(#second)))
                }
            },
            Intrinsic::TakeLate(id) => {
                let route = route(id);
                code!(at => (*__co::either!(#route, &#second, &*#first)))
            }
            Intrinsic::End(id) => {
                let route = route(id);
                code!(at => __co::either!(#route, __co::drop(#first), ()))
            }
            Intrinsic::Lend => code!(at => __co::lend!(#operands)),
            Intrinsic::Either(id) | Intrinsic::EitherBorrow(id) => {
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

//! Asks whether a use has moved out of a local.

use quote::ToTokens;
use syn::Lit;

use super::Asker;
use crate::analyse::{MaybeMove, MoveKind};
use crate::ids::{LocalId, MoveId};
use crate::plan::{Argument, Call, Question, Subject};
use crate::tree::{Expr, Leaf, Method, Operator, Role, methods};

impl<'a> Asker<'a, '_> {
    pub(super) fn any_moves(&mut self, moves: &[MoveId]) -> Question<'a> {
        Question::Any(moves.iter().map(|&id| self.is_move(id)).collect())
    }

    /// Whether the use leaves a hole.
    pub(super) fn is_move(&mut self, id: MoveId) -> Question<'a> {
        let is_moved = self.takes_value(id);
        match self.decisions.refills.get(&id) {
            Some(&is_refilled) => is_moved.and(Question::Answered(is_refilled).negated()),
            None => is_moved,
        }
    }

    fn takes_value(&mut self, id: MoveId) -> Question<'a> {
        let graph = &self.context.analysis.graph;
        let MaybeMove { place, kind, top } = &graph.moves[id];
        let (facts, is_whole, subject) = (
            &graph.locals[place.local],
            place.path.is_empty(),
            Subject::Place(place.clone()),
        );
        match kind {
            MoveKind::Call => self.any_moves(&facts.consumes),
            MoveKind::Owned if is_whole => self.has_destructor(place.local),
            MoveKind::Owned => subject.ask("may_drop"),
            MoveKind::Value if is_whole && facts.hint.has_closure() => {
                self.has_destructor(place.local)
            }
            MoveKind::Value => subject.ask("is_moved"),
            MoveKind::Method {
                method,
                arguments,
                is_probed,
            } => {
                if !self.calls.contains_key(&id) {
                    let question = match self.context.lowered.tables.locals[place.local].role {
                        Role::Leftover { .. } => self.consumes_leftover(subject, method, arguments),
                        _ => {
                            let matters =
                                is_probed.then(|| Subject::local(place.local).ask("may_drop"));
                            self.consumes(subject, method, arguments, matters)
                        }
                    };
                    let question = self.within(*top, question);
                    self.calls.insert(id, self.decisions.answers.push(question));
                }
                Question::Answered(self.calls[&id])
            }
            MoveKind::Pattern {
                pat,
                bindings,
                empties,
            } => {
                let is_moved = bindings
                    .iter()
                    .map(|binding| Subject::Binding(binding.clone()).ask("is_moved"));
                let is_moved = Box::new(Question::Any(is_moved.collect()));
                let mut any = Vec::new();
                any.extend(
                    ["is_option", "is_result"]
                        .into_iter()
                        .filter(|_| *empties)
                        .map(|question| subject.ask(question)),
                );
                any.extend((!bindings.is_empty()).then(|| {
                    self.within(
                        *top,
                        Question::Matched(subject, pat.to_token_stream(), is_moved),
                    )
                }));
                Question::Any(any)
            }
            MoveKind::Shown(path) => Subject::Shown(place.local, path).ask("are_same"),
            MoveKind::Early(route) => self
                .goes_first_way(*route)
                .negated()
                .and(subject.ask("is_moved")),
            MoveKind::Ended(route) => self.goes_first_way(*route),
        }
    }

    /// Without `matters`, only the name and the type of the receiver count.
    fn consumes(
        &self,
        receiver: Subject<'a>,
        method: &'a Method,
        arguments: &'a [Expr],
        matters: Option<Question<'a>>,
    ) -> Question<'a> {
        let name = method.name.to_string();
        let is_conventional = methods::is_conventional(&name);
        match matters.filter(|_| !methods::is_in("into try_into", &name)) {
            None if is_conventional => receiver
                .ask("is_moved")
                .and(receiver.ask("is_lending").negated()),
            None => is_known(&receiver, &name),
            Some(matters) => self.call(
                if is_conventional {
                    "consumes_unless_borrowed"
                } else {
                    "consumes"
                },
                receiver,
                method,
                arguments,
                matters,
            ),
        }
    }

    /// A program that has a temporary consumed compiles without an answer, so a probe must not fail on
    /// it. Where one might, or nothing could be observed, the temporary counts as consumed.
    fn consumes_leftover(
        &self,
        receiver: Subject<'a>,
        method: &'a Method,
        arguments: &'a [Expr],
    ) -> Question<'a> {
        let borrows = methods::is_in(
            "all any find next next_back nth peek position",
            &method.name.to_string(),
        );
        let is_safe = || {
            let mut all = vec![receiver.ask("is_box").negated()];
            all.extend((!borrows).then(|| receiver.ask("is_iterator").negated()));
            all.push(receiver.clone().is_observable());
            Question::All(all)
        };
        let is_assumed = receiver.ask("is_moved").and(is_safe().negated());
        is_assumed.or(self.consumes(receiver.clone(), method, arguments, Some(is_safe())))
    }

    pub(super) fn call(
        &self,
        probe: &'static str,
        receiver: Subject<'a>,
        method: &'a Method,
        arguments: &'a [Expr],
        matters: Question<'a>,
    ) -> Question<'a> {
        let is_known = is_known(&receiver, &method.name.to_string());
        let arguments = arguments
            .iter()
            .map(|argument| self.argument(argument))
            .collect();
        Question::Call(Box::new(Call {
            receiver,
            method,
            arguments,
            is_known,
            matters,
            probe,
        }))
    }

    fn argument(&self, expr: &'a Expr) -> Argument<'a> {
        match (expr.bare(), expr.bare().parts()) {
            (Expr::Closure(closure), _) if !closure.is_async_block => {
                Argument::Closure(closure.parameters.len())
            }
            // Without the type that is expected of it, a large number would be out of range.
            (Expr::Leaf(leaf), _) => match &**leaf {
                Leaf::Literal(Lit::Int(number)) if number.suffix().is_empty() => {
                    Argument::Tokens(code!(0))
                }
                Leaf::Literal(_) => Argument::Same(expr),
                _ => Argument::Unknown,
            },
            (_, Some((Operator::Macro(known), _))) if known.is("format") => {
                let path = &known.original.path;
                Argument::Tokens(code!(#path!("")))
            }
            _ if self.has_own_type(expr) => Argument::Same(expr),
            _ => Argument::Unknown,
        }
    }

    /// Whether a question can name the local's type, for which it must be declared between the cuts.
    pub(super) fn has_type(&self, local: LocalId) -> bool {
        self.context.analysis.keeping[local].crosses
            || matches!(
                self.context.lowered.tables.locals[local].role,
                Role::Context | Role::Temporary
            )
    }

    /// Whether the types of some saved locals are all that it takes to infer that of the expression.
    fn has_own_type(&self, expr: &Expr) -> bool {
        match (expr.bare(), expr.bare().parts()) {
            (Expr::Local(usage), _) => self.has_type(usage.local),
            (Expr::Leaf(leaf), _) => matches!(**leaf, Leaf::Literal(Lit::Str(_))),
            (_, Some((Operator::Borrow(..) | Operator::Field(..), [place]))) => {
                self.has_own_type(place)
            }
            (_, Some((Operator::Method(method), [receiver]))) => {
                methods::is_in(
                    "as_str clone len to_owned to_string",
                    &method.name.to_string(),
                ) && self.has_own_type(receiver)
            }
            (_, Some((Operator::Call(_), [callee, arguments @ ..]))) => {
                let segments = callee.as_path().map(|path| &path.path.segments);
                segments
                    .is_some_and(|segments| segments.len() == 2 && segments[0].ident == "String")
                    && arguments.iter().all(|argument| self.has_own_type(argument))
            }
            _ => false,
        }
    }
}

/// Whether it is a standard method that takes `self`.
fn is_known<'a>(receiver: &Subject<'a>, method: &str) -> Question<'a> {
    let confirm = |question| match question {
        "is_reader" => receiver.ask(question).and(Question::CanCall("bytes")),
        "is_line_reader" => receiver.ask(question).and(Question::CanCall("lines")),
        _ => receiver.ask(question),
    };
    Question::Any(
        methods::consumers(method)
            .into_iter()
            .map(confirm)
            .collect(),
    )
}

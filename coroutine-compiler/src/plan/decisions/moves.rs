//! Asks whether a use has moved out of a local.

use quote::ToTokens;
use syn::Lit;

use super::Asker;
use crate::analyse::{MaybeMove, MoveKind};
use crate::ids::MoveId;
use crate::plan::{Argument, Call, Question, Subject};
use crate::tree::{Expr, Leaf, Method, Operator, Role, methods};

impl<'a> Asker<'a, '_> {
    pub(super) fn any_moves(&mut self, moves: &[MoveId]) -> Question<'a> {
        Question::Any(moves.iter().map(|&id| self.is_move(id)).collect())
    }

    fn is_move(&mut self, id: MoveId) -> Question<'a> {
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
                    let matters = is_probed.then(|| Subject::local(place.local).ask("may_drop"));
                    let question =
                        self.within(*top, self.consumes(subject, method, arguments, matters));
                    self.calls.insert(id, self.decisions.answers.push(question));
                }
                Question::Answered(self.calls[&id])
            }
            MoveKind::Pattern { pat, bindings } => {
                let is_moved = bindings
                    .iter()
                    .map(|binding| Subject::Binding(binding.clone()).ask("is_moved"));
                self.within(
                    *top,
                    Question::Matched(
                        subject,
                        pat.to_token_stream(),
                        Box::new(Question::Any(is_moved.collect())),
                    ),
                )
            }
        }
    }

    /// Without `matters`, only the name and the type of the receiver count.
    pub(super) fn consumes(
        &self,
        receiver: Subject<'a>,
        method: &'a Method,
        arguments: &'a [Expr],
        matters: Option<Question<'a>>,
    ) -> Question<'a> {
        let name = method.name.to_string();
        let confirm = |question| match question {
            "is_reader" => receiver.ask(question).and(Question::CanCall("bytes")),
            "is_line_reader" => receiver.ask(question).and(Question::CanCall("lines")),
            _ => receiver.ask(question),
        };
        let is_known = Question::Any(methods::consumers(&name).into_iter().map(confirm).collect());
        let is_conventional = methods::is_conventional(&name);
        match matters.filter(|_| !methods::is_in("into try_into", &name)) {
            None if is_conventional => receiver
                .ask("is_moved")
                .and(receiver.ask("is_lending").negated()),
            None => is_known,
            Some(matters) => {
                let arguments = arguments
                    .iter()
                    .map(|argument| self.argument(argument))
                    .collect();
                Question::Consumes(Box::new(Call {
                    receiver,
                    method,
                    arguments,
                    is_known,
                    matters,
                    is_conventional,
                }))
            }
        }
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

    /// Whether the types of some saved locals are all that it takes to infer that of the expression.
    fn has_own_type(&self, expr: &Expr) -> bool {
        let (analysis, tables) = (self.context.analysis, &self.context.lowered.tables);
        match (expr.bare(), expr.bare().parts()) {
            (Expr::Local(usage), _) => {
                analysis.keeping[usage.local].crosses
                    || tables.locals[usage.local].role == Role::Context
            }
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

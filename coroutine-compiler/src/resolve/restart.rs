//! Gives a yield with `#[saved(restart)]` a way back to its start.

use proc_macro2::Span;
use syn::Type;

use super::Resolver;
use crate::ids::{CutId, PointId};
use crate::prelude::*;
use crate::syntax;
use crate::tree::{Expr, Leaf, Operator, Pattern, Point, Stmt};

impl Resolver<'_> {
    /// No step leads to the second suspension. A save that does not fit the first is loaded into it, with
    /// what is left of the old child for a child.
    ///
    /// ```text
    /// loop {
    ///     match Some(yield_from!(..)) { Some(output) => break output, None => {} }
    ///     yield_from!(abandoned());
    /// }
    /// ```
    ///
    /// A yield that takes an answer gives the option itself, so that a step without an answer asks again.
    pub(super) fn restartable(&mut self, suspension: Expr, point: PointId, at: Span) -> Expr {
        let span = self.tables.points[point].span;
        let (private, yields) = (self.header.private(), self.header.yield_type_in_body());
        let scrutinee = match &mut self.tables.points[point].answer {
            Some(answer) => {
                *answer = Type::Verbatim(code!(#private::Option<#answer>));
                suspension
            }
            None => self.tables.some(suspension),
        };

        let child = Expr::leaf(Leaf::Other(code!(#private::abandoned::<#yields>())));
        let again = self.tables.points.push(Point {
            span,
            cut: CutId(0),
            name: None,
            aliases: Vec::new(),
            is_child: true,
            combined_origins: None,
            child_type: Some(Type::Verbatim(code!(#private::Abandoned<#yields>))),
            answer: None,
            restarts: Some(point),
            ..self.tables.points[point].clone()
        });
        let target = self.generated_loop(&[&scrutinee], true);
        let name = self.tables.names.claim("outcome");
        let fits =
            self.scoped(|this| this.pattern(syntax::some(syntax::binding(&name, false), at), true));
        let output = self.tables.mention(fits.bindings[0]);
        let (leave, stay) = (
            self.tables.break_(target, Some(output)),
            self.tables.block(Vec::new()),
        );
        let arms = vec![
            self.tables.arm(fits, leave),
            self.tables.arm(Pattern::none(at), stay),
        ];

        let abandon = Expr::new(Operator::Suspend(again, span), vec![child]);
        let iteration = self
            .tables
            .block(vec![Stmt::of(scrutinee.matched(arms)), Stmt::of(abandon)]);
        self.tables.endless(span, target, iteration)
    }
}

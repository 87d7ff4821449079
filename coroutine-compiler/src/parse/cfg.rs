//! Has rustc evaluate `#[cfg]` inside a coroutine.
//!
//! An attribute macro sees conditions unevaluated, yet they decide what is declared and moved. So
//! the item is emitted twice, as it reads if one condition holds and if it does not, each under
//! that condition and under the attribute again. Only the surviving copy is expanded further.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, FnArg, Stmt, Token};

use crate::prelude::*;
use crate::syntax::{self, Visitor};

/// The item under both answers to its first condition, or `None` if it has no condition.
///
/// `functions` hands the visitor each coroutine of the item.
pub fn fork<T: Clone + ToTokens>(
    item: &T,
    attribute: &TokenStream,
    functions: impl Fn(&mut T, &mut dyn FnMut(&mut syn::Signature, &mut syn::Block)),
) -> Option<TokenStream> {
    let mut decider = Decider {
        condition: None,
        holds: true,
    };
    let decide = |decider: &mut Decider| {
        let mut copy = item.clone();
        functions(&mut copy, &mut |signature, body| {
            decider.visit_signature(signature);
            decider.visit_block(body);
        });
        copy
    };
    let with = decide(&mut decider);
    let condition = decider.condition.clone()?;
    decider.holds = false;
    let without = decide(&mut decider);
    Some(code! {
        #[cfg(#condition)] #attribute #with
        #[cfg(not(#condition))] #attribute #without
    })
}

struct Decider {
    /// The first condition met.
    condition: Option<TokenStream>,
    holds: bool,
}

impl Decider {
    /// Removes the condition from a node, and tells whether the node stays.
    fn keeps(&mut self, attrs: Option<&mut Vec<Attribute>>) -> bool {
        let Some(attrs) = attrs else { return true };
        let count = attrs.len();
        attrs.retain(|attr| match attr.meta.require_list() {
            Ok(list) if list.path.is_ident("cfg") => {
                let condition = self.condition.get_or_insert_with(|| list.tokens.clone());
                condition.to_string() != list.tokens.to_string()
            }
            _ => true,
        });
        self.holds || attrs.len() == count
    }

    fn filter<T>(
        &mut self,
        list: &mut Punctuated<T, Token![,]>,
        attrs: fn(&mut T) -> Option<&mut Vec<Attribute>>,
    ) {
        let pairs = std::mem::take(list).into_pairs();
        std::iter::Extend::extend(
            list,
            pairs.filter_map(|mut pair| self.keeps(attrs(pair.value_mut())).then_some(pair)),
        );
    }
}

impl Visitor for Decider {
    fn visit_signature(&mut self, signature: &mut syn::Signature) {
        self.filter(&mut signature.inputs, |input| match input {
            FnArg::Receiver(receiver) => Some(&mut receiver.attrs),
            FnArg::Typed(typed) => Some(&mut typed.attrs),
        });
    }

    fn visit_block(&mut self, block: &mut syn::Block) {
        block.stmts.retain_mut(|stmt| {
            self.keeps(match stmt {
                Stmt::Local(local) => Some(&mut local.attrs),
                Stmt::Macro(call) => Some(&mut call.attrs),
                Stmt::Expr(expr, _) => syntax::attributes(expr),
                Stmt::Item(_) => None,
            })
        });
        syntax::walk_block(self, block);
    }

    fn visit_expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Array(node) => self.filter(&mut node.elems, syntax::attributes),
            Expr::Call(node) => self.filter(&mut node.args, syntax::attributes),
            Expr::MethodCall(node) => self.filter(&mut node.args, syntax::attributes),
            Expr::Tuple(node) => self.filter(&mut node.elems, syntax::attributes),
            Expr::Struct(node) => self.filter(&mut node.fields, |field| Some(&mut field.attrs)),
            Expr::Match(node) => node.arms.retain_mut(|arm| self.keeps(Some(&mut arm.attrs))),
            _ => {}
        }
        syntax::walk_expr(self, expr);
    }

    fn visit_pat_struct(&mut self, pat: &mut syn::PatStruct) {
        self.filter(&mut pat.fields, |field| Some(&mut field.attrs));
        syntax::walk_pat_struct(self, pat);
    }
}

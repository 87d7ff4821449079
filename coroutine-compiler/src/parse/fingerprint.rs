//! Hashes of a whole function, by which formats 1 and 2 know an unnamed state. Nothing here may change.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Block, Expr, Stmt};

use super::Header;
use crate::prelude::*;
use crate::syntax::tokens::is_punct;
use crate::syntax::{self, Digest, Visitor};

/// Covers all that decides the types of the locals. The name is left out, since a key has that already.
pub fn of(header: &Header<'_>, body: &Group) -> u64 {
    let (signature, options) = (&header.function.signature, &header.options);
    let (generics, inputs, output) = (&signature.generics, &signature.inputs, &signature.output);
    let (clause, yields, answers) = (&generics.where_clause, &options.yields, &options.answers);
    let mut digest = Digest::default();
    digest.code(code!([#yields] [#answers] #generics (#inputs) #output #clause #body));
    digest.0
}

/// That of format 1, which is read and never written.
pub fn of_format_1(body: &Block) -> u64 {
    let mut body = body.clone();
    Unformat.visit_block(&mut body);
    let mut digest = Digest::default();
    add(&mut digest, body.to_token_stream());
    digest.0
}

/// Undoes what rustfmt may add besides commas and semicolons.
struct Unformat;

fn unbrace(expr: &mut Expr) {
    while let Expr::Block(syn::ExprBlock {
        label: None, block, ..
    }) = expr
    {
        *expr = match block.stmts.as_slice() {
            [Stmt::Expr(only, _)] => only.clone(),
            [Stmt::Macro(only)] => Expr::Verbatim(only.mac.to_token_stream()),
            _ => return,
        };
    }
}

impl Visitor for Unformat {
    fn visit_arm(&mut self, arm: &mut syn::Arm) {
        unbrace(&mut arm.body);
        arm.comma = Some(syn::token::Comma::default());
        if let syn::Pat::Or(cases) = &mut arm.pat {
            cases.leading_vert = None;
        }
        syntax::walk_arm(self, arm);
    }

    fn visit_expr_closure(&mut self, closure: &mut syn::ExprClosure) {
        if let syn::ReturnType::Default = closure.output {
            unbrace(&mut closure.body);
        }
        syntax::walk_expr_closure(self, closure);
    }

    /// rustfmt formats the arguments of a macro too, if they are expressions.
    fn visit_macro(&mut self, call: &mut syn::Macro) {
        let parser = syn::punctuated::Punctuated::<Expr, syn::Token![,]>::parse_terminated;
        if let Ok(mut arguments) = call.parse_body_with(parser) {
            arguments
                .iter_mut()
                .for_each(|argument| self.visit_expr(argument));
            call.tokens = arguments.into_token_stream();
        }
    }

    fn visit_attributes(&mut self, attrs: &mut Vec<syn::Attribute>) {
        attrs.clear();
    }

    fn visit_item(&mut self, item: &mut syn::Item) {
        syntax::walk_item(self, item);
    }

    /// rustfmt sorts imports.
    fn visit_block(&mut self, block: &mut Block) {
        block
            .stmts
            .retain(|stmt| !matches!(stmt, Stmt::Item(syn::Item::Use(_))));
        syntax::walk_block(self, block);
    }
}

fn add(digest: &mut Digest, tokens: TokenStream) {
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::None => ("", ""),
                };
                digest.word(open);
                add(digest, group.stream());
                digest.word(close);
            }
            _ if is_punct(&token, ',') && tokens.peek().is_none_or(|next| is_punct(next, '>')) => {}
            _ if is_punct(&token, ';') && tokens.peek().is_none() => {}
            // The text of a literal has the line breaks and indentation of its source.
            TokenTree::Literal(literal) => {
                match syn::parse2(TokenTree::from(literal.clone()).into()) {
                    Ok(syn::Lit::Str(text)) => digest.word(&format!("\"{}", text.value())),
                    _ => digest.word(&literal.to_string()),
                }
            }
            other => digest.word(&other.to_string()),
        }
    }
}

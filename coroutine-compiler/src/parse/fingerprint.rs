//! A hash of the body, which tells a save that an unnamed state has changed its meaning.
//!
//! It is part of the save format: changing what it covers makes old saves unloadable.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Block, Expr, Stmt};

use crate::syntax::tokens::is_punct;
use crate::syntax::{self, Visitor};

pub fn of(body: &Block) -> u64 {
    let mut body = body.clone();
    Unformat.visit_block(&mut body);
    let mut hash = Fnv(0xcbf2_9ce4_8422_2325);
    hash.tokens(body.to_token_stream());
    hash.0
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

struct Fnv(u64);

impl Fnv {
    fn word(&mut self, text: &str) {
        for byte in text.bytes().chain([0xff]) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }

    fn tokens(&mut self, tokens: TokenStream) {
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
                    self.word(open);
                    self.tokens(group.stream());
                    self.word(close);
                }
                _ if is_punct(&token, ',')
                    && tokens.peek().is_none_or(|next| is_punct(next, '>')) => {}
                _ if is_punct(&token, ';') && tokens.peek().is_none() => {}
                // The text of a literal has the line breaks and indentation of its source.
                TokenTree::Literal(literal) => {
                    match syn::parse2(TokenTree::from(literal.clone()).into()) {
                        Ok(syn::Lit::Str(text)) => self.word(&format!("\"{}", text.value())),
                        _ => self.word(&literal.to_string()),
                    }
                }
                other => self.word(&other.to_string()),
            }
        }
    }
}

//! Mends the `macro_rules!` fragments in a body that a macro has generated.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::prelude::*;
use crate::syntax::tokens::{is_punct, regroup};

/// Takes each `let` out of the invisible brackets of a `$statement:stmt`, in which syn would read it
/// as an expression.
pub fn open_let_fragments(tokens: TokenStream) -> TokenStream {
    let trees: Vec<_> = tokens.clone().into_iter().collect();
    if !has_fragment(&trees) {
        return tokens;
    }
    let mut opened = TokenStream::new();
    for (index, token) in trees.iter().enumerate() {
        let is_argument = trees[..index]
            .last()
            .is_some_and(|previous| is_punct(previous, '!'));
        let (TokenTree::Group(group), false) = (token, is_argument) else {
            opened.extend([token.clone()]);
            continue;
        };
        let inner = open_let_fragments(group.stream());
        let parts: Vec<_> = inner.clone().into_iter().collect();
        if group.delimiter() == Delimiter::None
            && matches!(parts.first(), Some(TokenTree::Ident(first)) if first == "let")
        {
            let is_ended = parts
                .last()
                .into_iter()
                .chain(trees.get(index + 1))
                .any(|token| is_punct(token, ';'));
            opened.extend(inner);
            opened.extend((!is_ended).then(|| code!(;)));
        } else {
            opened.extend([regroup(group, group.delimiter(), inner)]);
        }
    }
    opened
}

/// Puts parentheses round each `macro_rules!` fragment that stands beside an operator.
///
/// rustc ignores the invisible brackets of a fragment once it has passed through a procedural
/// macro, so `$e * 2` would silently come to mean `1 + 1 * 2`.
pub fn protect_fragments(tokens: TokenStream) -> TokenStream {
    let is_operator = |token: &TokenTree| match token {
        TokenTree::Punct(punct) => !",;=>:".contains(punct.as_char()),
        TokenTree::Ident(ident) => ident == "as",
        _ => false,
    };
    let trees: Vec<_> = tokens.clone().into_iter().collect();
    if !has_fragment(&trees) {
        return tokens;
    }
    let protect = |(index, token): (usize, &TokenTree)| {
        let TokenTree::Group(group) = token else {
            return token.clone();
        };
        let before = index.checked_sub(1).map(|index| &trees[index]);
        let after = trees.get(index + 1);
        let is_applied =
            matches!(after, Some(TokenTree::Group(next)) if next.delimiter() != Delimiter::Brace);
        let exposed = group.delimiter() == Delimiter::None
            && (before.is_some_and(is_operator)
                || after.is_some_and(is_operator)
                || is_applied
                || is_in_comparison(&trees, index))
            && binds_loosely(group.stream());
        let delimiter = if exposed {
            Delimiter::Parenthesis
        } else {
            group.delimiter()
        };
        regroup(group, delimiter, protect_fragments(group.stream()))
    };
    trees.iter().enumerate().map(protect).collect()
}

fn has_fragment(tokens: &[TokenTree]) -> bool {
    tokens.iter().any(|token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => true,
        TokenTree::Group(group) => has_fragment(&group.stream().into_iter().collect::<Vec<_>>()),
        _ => false,
    })
}

/// Tells `==`, `>=` and `>` from the separators `=`, `=>` and `->`.
fn is_in_comparison(tokens: &[TokenTree], index: usize) -> bool {
    let run = |tokens: &mut dyn std::iter::Iterator<Item = &TokenTree>| -> String {
        let punct = |token: &TokenTree| match token {
            TokenTree::Punct(punct) => Some(punct.as_char()),
            _ => None,
        };
        tokens.map_while(punct).collect()
    };
    let before: String = run(&mut tokens[..index].iter().rev())
        .chars()
        .rev()
        .collect();
    let after = run(&mut tokens[index + 1..].iter());
    ["==", "!=", "<=", ">=", ">", ">>"].contains(&&*before)
        || after.starts_with("==")
        || after.starts_with('>')
}

fn binds_loosely(fragment: TokenStream) -> bool {
    use syn::Expr::{Assign, Binary, Cast, Closure, Group, Range, Reference, Unary};
    let mut expr = syn::parse2(fragment).ok();
    while let Some(Group(group)) = expr {
        expr = Some(*group.expr);
    }
    matches!(
        expr,
        Some(Assign(_) | Binary(_) | Cast(_) | Closure(_) | Range(_) | Reference(_) | Unary(_))
    )
}

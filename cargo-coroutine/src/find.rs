//! Finds the coroutines of a file, and cuts each out with what its expansion depends on.

use std::ops::Range;
use std::rc::Rc;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Block, Type};

use crate::attribute::{Kind, Spellings};
use crate::{Problem, Source};

/// A function that has the attribute.
pub struct Site {
    /// Its name, after those of the modules, type or trait, and functions that it is in: `ai::Guard::patrol`.
    pub path: String,
    /// `Trait::method`, if it is in an `impl` of a trait.
    pub(crate) in_trait: Option<String>,
    /// The line of its name.
    pub line: usize,
    /// The bytes of its attribute.
    pub attribute: Range<usize>,
    /// The bytes of the function, with its attributes.
    pub range: Range<usize>,
    /// Its body, unless it is only declared by a trait.
    pub body: Option<Block>,
    /// Its attributes.
    pub(crate) attrs: Vec<Attribute>,
    /// The function without them.
    pub(crate) function: TokenStream,
    /// The `impl` or `trait` that it is in, up to the brace.
    pub(crate) owner: Option<TokenStream>,
    /// The attributes of the nearest `#[coroutines]` item that reaches it.
    pub(crate) container: Vec<Attribute>,
    pub(crate) spellings: Rc<Spellings>,
}

impl Site {
    /// Whether it is in an `impl` or a trait that has no `#[coroutines]`, so that no item can go beside it.
    #[must_use]
    pub fn stands_alone(&self) -> bool {
        self.owner.is_some() && self.container.is_empty()
    }

    /// Whether `name` is its path, an end of it such as `Guard::patrol`, or `Trait::method`.
    #[must_use]
    pub fn is_named(&self, name: &str) -> bool {
        let before = self.path.strip_suffix(name);
        before.is_some_and(|before| before.is_empty() || before.ends_with("::"))
            || self.in_trait.as_deref() == Some(name)
    }
}

impl Source {
    /// The coroutines in source order, whatever `#[cfg]` they are under.
    ///
    /// # Errors
    ///
    /// If the file has a syntax error, or is nested too deeply.
    pub fn coroutines(&self) -> Result<Vec<Site>, Problem> {
        let (file, mut spellings) = (self.parse()?, Spellings::default());
        spellings.visit_file(&file);
        let mut finder = Finder {
            spellings: Rc::new(spellings),
            scope: Scope::default(),
            sites: Vec::new(),
        };
        finder.visit_file(&file);
        Ok(finder.sites)
    }
}

#[derive(Clone, Default)]
struct Scope {
    /// Ends with `::`, unless it is empty.
    path: String,
    owner: Option<TokenStream>,
    implemented: Option<String>,
    container: Vec<Attribute>,
}

struct Finder {
    spellings: Rc<Spellings>,
    scope: Scope,
    sites: Vec<Site>,
}

impl Finder {
    fn inside(
        &mut self,
        name: &str,
        attrs: &[Attribute],
        owner: Option<TokenStream>,
        visit: impl FnOnce(&mut Self),
    ) {
        let outer = self.scope.clone();
        self.scope.path.extend([name, "::"]);
        (self.scope.owner, self.scope.implemented) = (owner, None);
        if attrs
            .iter()
            .any(|attr| self.spellings.is_ours(attr, Kind::Container))
        {
            self.scope.container = attrs.to_vec();
        }
        visit(self);
        self.scope = outer;
    }

    /// `bare` gives the function without its outer attributes.
    fn function(
        &mut self,
        attrs: &[Attribute],
        name: &Ident,
        body: Option<&Block>,
        bare: impl FnOnce() -> TokenStream,
    ) {
        let spelling = name.unraw().to_string();
        if let Some(attribute) = attrs
            .iter()
            .find(|attr| self.spellings.is_ours(attr, Kind::Function))
        {
            let function = bare();
            self.sites.push(Site {
                path: format!("{}{spelling}", self.scope.path),
                in_trait: self
                    .scope
                    .implemented
                    .as_ref()
                    .map(|implemented| format!("{implemented}::{spelling}")),
                line: name.span().start().line,
                attribute: attribute.span().byte_range(),
                range: attrs[0].span().byte_range().start..function.span().byte_range().end,
                body: body.cloned(),
                attrs: attrs
                    .iter()
                    .filter(|attr| is_outer(attr))
                    .cloned()
                    .collect(),
                function,
                owner: self.scope.owner.clone(),
                container: self.scope.container.clone(),
                spellings: self.spellings.clone(),
            });
        }
        self.inside(&spelling, &[], None, |this| {
            // `#[coroutines]` does not look into bodies.
            this.scope.container.clear();
            body.into_iter().for_each(|body| this.visit_block(body));
        });
    }
}

fn is_outer(attr: &Attribute) -> bool {
    matches!(attr.style, syn::AttrStyle::Outer)
}

/// The three kinds of function are three types with the same fields.
macro_rules! bare {
    ($function:expr) => {
        || {
            let mut copy = $function.clone();
            copy.attrs.retain(|attr| !is_outer(attr));
            copy.into_token_stream()
        }
    };
}

impl Visit<'_> for Finder {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.inside(&item.ident.unraw().to_string(), &item.attrs, None, |this| {
            visit::visit_item_mod(this, item)
        });
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        let head = syn::ItemImpl {
            attrs: Vec::new(),
            items: Vec::new(),
            ..item.clone()
        };
        self.inside(
            &name_of(&item.self_ty),
            &item.attrs,
            Some(before_braces(&head)),
            |this| {
                this.scope.implemented = item
                    .trait_
                    .as_ref()
                    .and_then(|(path, _)| Some(path.segments.last()?.ident.unraw().to_string()));
                visit::visit_item_impl(this, item);
            },
        );
    }

    fn visit_item_trait(&mut self, item: &syn::ItemTrait) {
        let head = syn::ItemTrait {
            attrs: Vec::new(),
            items: Vec::new(),
            ..item.clone()
        };
        self.inside(
            &item.ident.unraw().to_string(),
            &item.attrs,
            Some(before_braces(&head)),
            |this| visit::visit_item_trait(this, item),
        );
    }

    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        // It may stand in the value of an associated constant.
        let owner = self.scope.owner.take();
        self.function(&item.attrs, &item.sig.ident, Some(&item.block), bare!(item));
        self.scope.owner = owner;
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.function(&item.attrs, &item.sig.ident, Some(&item.block), bare!(item));
    }

    fn visit_trait_item_fn(&mut self, item: &syn::TraitItemFn) {
        self.function(
            &item.attrs,
            &item.sig.ident,
            item.default.as_ref(),
            bare!(item),
        );
    }
}

fn before_braces(item: &impl ToTokens) -> TokenStream {
    let mut tokens: Vec<_> = item.to_token_stream().into_iter().collect();
    tokens.pop();
    quote!(#(#tokens)*)
}

/// `Deck` for `cards::Deck<T>` and for `&Deck`.
fn name_of(ty: &Type) -> String {
    match ty {
        Type::Path(ty) => ty
            .path
            .segments
            .last()
            .map(|last| last.ident.unraw().to_string())
            .unwrap_or_default(),
        Type::Reference(ty) => name_of(&ty.elem),
        _ => ty
            .span()
            .source_text()
            .unwrap_or_default()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
    }
}

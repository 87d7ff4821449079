//! Walks syntax trees.
//!
//! syn's traversal is generic, and would be compiled once for each type that implements `VisitMut`.
//! Here only `dyn Visitor` does, which keeps that cost out of every user's first build.

use syn::visit_mut::{self, VisitMut};

use crate::prelude::*;

pub trait AsVisitor {
    fn as_visitor(&mut self) -> &mut dyn Visitor;
}

impl<V: Visitor> AsVisitor for V {
    fn as_visitor(&mut self) -> &mut dyn Visitor {
        self
    }
}

macro_rules! nodes {
    ($($method:ident $walk:ident $theirs:ident $node:ty;)*) => {
        /// Each method goes on into the children of its node, unless it is overridden.
        pub trait Visitor: AsVisitor {
            $(fn $method(&mut self, node: &mut $node) {
                $walk(self.as_visitor(), node);
            })*

            fn visit_attributes(&mut self, _: &mut Vec<syn::Attribute>) {}

            /// A nested item is no part of the body, so by default nothing in it is visited.
            fn visit_item(&mut self, _: &mut syn::Item) {}
        }

        impl VisitMut for dyn Visitor + '_ {
            $(fn $theirs(&mut self, node: &mut $node) {
                self.$method(node);
            })*

            fn visit_attributes_mut(&mut self, attrs: &mut Vec<syn::Attribute>) {
                self.visit_attributes(attrs);
            }

            fn visit_item_mut(&mut self, item: &mut syn::Item) {
                self.visit_item(item);
            }
        }

        $(
            /// Visits the children of the node.
            pub fn $walk(visitor: &mut dyn Visitor, node: &mut $node) {
                visit_mut::$theirs(visitor, node);
            }
        )*
    };
}

/// Visits what is inside an item.
pub fn walk_item(visitor: &mut dyn Visitor, item: &mut syn::Item) {
    visit_mut::visit_item_mut(visitor, item);
}

nodes! {
    visit_arm walk_arm visit_arm_mut syn::Arm;
    visit_block walk_block visit_block_mut syn::Block;
    visit_expr walk_expr visit_expr_mut syn::Expr;
    visit_expr_closure walk_expr_closure visit_expr_closure_mut syn::ExprClosure;
    visit_fn_arg walk_fn_arg visit_fn_arg_mut syn::FnArg;
    visit_lifetime walk_lifetime visit_lifetime_mut syn::Lifetime;
    visit_macro walk_macro visit_macro_mut syn::Macro;
    visit_parenthesized_generic_arguments walk_parenthesized_generic_arguments visit_parenthesized_generic_arguments_mut syn::ParenthesizedGenericArguments;
    visit_pat walk_pat visit_pat_mut syn::Pat;
    visit_pat_struct walk_pat_struct visit_pat_struct_mut syn::PatStruct;
    visit_signature walk_signature visit_signature_mut syn::Signature;
    visit_stmt walk_stmt visit_stmt_mut syn::Stmt;
    visit_type walk_type visit_type_mut syn::Type;
    visit_type_fn_ptr walk_type_fn_ptr visit_type_fn_ptr_mut syn::TypeFnPtr;
    visit_type_reference walk_type_reference visit_type_reference_mut syn::TypeReference;
}

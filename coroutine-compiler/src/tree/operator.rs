//! The expressions that just evaluate their operands, and how each takes them.
//!
//! A new kind of expression is usually a variant here, a line in `resolve/expr.rs` that reads it, and
//! one in `print/user/operators.rs` that writes it back.

use proc_macro2::{Span, TokenStream};
use syn::spanned::Spanned;
use syn::{Attribute, BinOp, Ident, Member, RangeLimits, Token, Type, UnOp, token};

use super::{Expr, Pattern, Use};
use crate::ids::{BlockId, CallId, EdgeId, LocalId, PointId, RouteId, TargetId};
use crate::prelude::*;
use crate::syntax;

#[derive(Clone)]
pub struct Operation {
    pub operator: Operator,
    /// In the order in which they are written.
    pub operands: Vec<Expr>,
}

#[derive(Clone)]
pub enum Operator {
    Paren(token::Paren),
    /// Parentheses that the user did not write.
    Group,
    Attributes(Vec<Attribute>),

    Field(Token![.], Member),
    Index(token::Bracket),
    Deref(Token![*]),
    Borrow(Borrow, TokenStream),

    Unary(UnOp),
    Binary(BinOp),
    /// `&&` or `||`, and the edges that skip and that finish its right side.
    Lazy {
        op: BinOp,
        skips: EdgeId,
        finishes: EdgeId,
    },
    Assign(Token![=]),
    Cast(Token![as], Box<Type>),
    Range {
        limits: RangeLimits,
        has_start: bool,
    },
    Try(Token![?]),
    Await(Token![.], Token![await]),

    /// The callee, then the arguments.
    Call(Call),
    /// The receiver, then the arguments.
    Method(Box<Method>),
    /// A macro whose arguments can be read as Rust.
    Macro(Box<KnownMacro>),

    Tuple(token::Paren),
    Array(token::Bracket),
    /// `[operand; length]`, with the tokens from the semicolon on.
    Repeat(token::Bracket, TokenStream),
    /// The value of each field, then the base if there is one.
    Struct(Box<Struct>),

    Return(Token![return]),
    Jump(Jump),
    /// Hands over a value or runs a child. None is left after lowering.
    Suspend(PointId, Span),
    /// A `co::block!`, and the locals that it takes.
    Block(BlockId, Span),
    /// Made by lowering.
    Intrinsic(Intrinsic, Span),
    /// A temporary that has a name: the place of this local, once it is given the operand. A constant
    /// has a second operand, which stands in its place on the first way of the local's route.
    Temporary(Use),
    /// A tuple of what this pattern binds of a place that it is known to match.
    Parts(Box<Pattern>),
}

#[derive(Clone)]
pub struct Call {
    pub id: CallId,
    pub parens: token::Paren,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Borrow {
    Shared,
    Unique,
    Raw,
}

#[derive(Clone)]
pub struct Method {
    pub id: CallId,
    /// Whether it boxes a call of the coroutine itself, and so surely consumes that.
    pub boxes_itself: bool,
    /// Whether that box knows the machine as what the function returns, and not as a trait object.
    pub boxes_by_callee: bool,
    pub dot: Token![.],
    pub name: Ident,
    pub turbofish: Option<syn::AngleBracketedGenericArguments>,
    pub parens: token::Paren,
}

#[derive(Clone)]
pub struct Struct {
    pub path: syn::ExprPath,
    pub braces: token::Brace,
    /// The colon is absent in the shorthand `S { field }`.
    pub fields: Vec<(Vec<Attribute>, Member, Option<Token![:]>)>,
    pub dots: Option<Token![..]>,
}

#[derive(Clone, Copy)]
pub struct Jump {
    pub token: Span,
    pub target: TargetId,
    pub is_continue: bool,
    pub is_labelled: bool,
    /// Whether it stands for the end of a `while`, a `for` or a wait.
    pub is_implied: bool,
    pub edge: EdgeId,
}

/// How a key is remembered.
#[derive(Clone, Copy, PartialEq)]
pub enum Kept {
    /// It is a number, or a reference to what is then owned.
    Owned,
    /// It is given by value.
    Clone,
}

/// What lowering asks of the language or of the runtime.
#[derive(Clone, Copy, PartialEq)]
pub enum Intrinsic {
    /// `{ operand }`, which makes a named value a temporary again.
    Move,
    Drop,
    IntoIter,
    Next,
    /// The same for a `&mut` to a local that need only be `IntoIterator`.
    First,
    /// The same, and counts the item in a position if the route saves that in place of the iterator.
    Advance(RouteId),
    /// An iterator as it was at a position, and its last item.
    Resume,
    /// The position of that loop before its first iteration.
    Start(RouteId),
    /// One of the runtime's descriptions of the head of a loop.
    Seek(&'static str),
    /// A place, borrowed as the receiver of a method is.
    Receiver(Borrow),
    /// Swaps an iterator over characters for one that can resume at a position in constant time.
    Letters,
    /// Swaps its second operand, if that borrows the same iterator as its first, for a stand-in that borrows nothing.
    StandIn,
    /// Swaps an iterator that serde has no faithful form for.
    Savable,
    /// Swaps an iterator for one whose adaptors can be saved.
    Adaptable,
    /// A borrow of a constant, which must last for ever.
    Forever,
    /// A local that is reborrowed if it is a `&mut`, and otherwise copied.
    Reborrow,
    /// Only makes the named temporary that is its operand.
    Make,
    /// Its operand, of which this local is given a copy. With a witness of its type, it may be a key.
    Remember(LocalId, Option<(LocalId, Kept)>),
    /// That copy, in the type of the witness.
    Recall(LocalId, Kept),
    /// The value in an entry of a map, in the type of the witness.
    Occupied(LocalId),
    /// Its operand, whose type this witness is given.
    Like(LocalId),
    /// A macro call, which rustc refuses if it leaves a temporary of its own. The witness has its type.
    LeavesNothing(LocalId),
    /// A macro call, whose temporaries a `let` does not extend.
    Unextended,
    /// On the route's second way, gives the first operand the value of the second, a place.
    TakeEarly(RouteId),
    /// That place on the route's first way, or else that value.
    TakeLate(RouteId),
    /// Its first operand on the route's first way, or else its second. Neither moves a local.
    Either(RouteId),
    /// Evaluates its operand only on the route's first way.
    Check(RouteId),
    /// Refuses a place that is no primitive.
    RequirePrimitive,
}

#[derive(Clone)]
pub struct KnownMacro {
    pub original: syn::Macro,
    /// One for each operand.
    pub arguments: Vec<Argument>,
    /// The tokens after those: what is not always evaluated.
    pub rest: TokenStream,
    pub diverges: bool,
    /// Whether `rest` may jump, return or assign, as an unknown macro may.
    pub hides_effects: bool,
    /// The locals that `rest` or a format string names.
    pub mentions: Vec<LocalId>,
    /// The locals in source text that it prints, which must stay as written.
    pub shown: Vec<LocalId>,
    /// Whether an operand suspended, and so is no longer what the user wrote.
    pub is_lowered: bool,
}

#[derive(Clone)]
pub struct Argument {
    /// The separator before it, and its name if it has one.
    pub prefix: TokenStream,
    pub name: Option<Ident>,
    pub mode: Mode,
}

/// How an operator takes one of its operands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Value,
    Shared,
    /// As the receiver of a method or as a callee, which the types may borrow or move.
    Receiver,
    /// As a place that is borrowed, matched or projected, and never copied as a whole.
    Place,
}

impl KnownMacro {
    /// Whether the temporaries of its arguments end inside it.
    pub fn ends_temporaries(&self) -> bool {
        let exceptions = "assert_eq assert_ne dbg format_args matches vec write writeln";
        !exceptions.split(' ').any(|name| self.is(name))
    }

    pub fn is(&self, name: &str) -> bool {
        syntax::ends_in(&self.original.path, name)
    }

    /// Which operand is a format string.
    pub fn format_string(&self) -> Option<usize> {
        let compares = self.is("assert_eq") || self.is("assert_ne");
        let mut modes = self.arguments.iter().map(|argument| argument.mode);
        modes
            .position(|mode| mode == Mode::Shared)
            .filter(|_| !compares)
    }
}

impl Operator {
    /// Whether it means just what its operand means.
    pub fn is_transparent(&self) -> bool {
        matches!(self, Self::Paren(_) | Self::Group | Self::Attributes(_))
    }

    pub fn is_projection(&self) -> bool {
        matches!(self, Self::Deref(_) | Self::Field(..) | Self::Index(_))
    }

    /// The positions of this many operands, in the order of their evaluation.
    pub fn order(&self, count: usize) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let is_reversed = self.assigns();
        (0..count).map(move |at| if is_reversed { count - 1 - at } else { at })
    }

    pub fn is_comparison(&self) -> bool {
        use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
        matches!(
            self,
            Self::Binary(Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
        )
    }

    pub fn is_compound_assignment(&self) -> bool {
        use BinOp::{
            AddAssign, BitAndAssign, BitOrAssign, BitXorAssign, DivAssign, MulAssign, RemAssign,
            ShlAssign, ShrAssign, SubAssign,
        };
        matches!(
            self,
            Self::Binary(
                AddAssign(_)
                    | SubAssign(_)
                    | MulAssign(_)
                    | DivAssign(_)
                    | RemAssign(_)
                    | BitXorAssign(_)
                    | BitAndAssign(_)
                    | BitOrAssign(_)
                    | ShlAssign(_)
                    | ShrAssign(_)
            )
        )
    }

    /// `=`, `+=` or one of their kin, which evaluate their right side first.
    pub fn assigns(&self) -> bool {
        matches!(self, Self::Assign(_)) || self.is_compound_assignment()
    }

    pub fn is_method(&self) -> bool {
        matches!(self, Self::Method(_))
    }

    pub fn call(&self) -> Option<CallId> {
        match self {
            Self::Call(call) => Some(call.id),
            Self::Method(method) => Some(method.id),
            _ => None,
        }
    }

    pub fn mode(&self, operand: usize) -> Mode {
        match (self, operand) {
            (Self::Field(..) | Self::Index(_) | Self::Deref(_) | Self::Borrow(..), 0) => {
                Mode::Place
            }
            (Self::Intrinsic(Intrinsic::Make | Intrinsic::Receiver(_), _), _)
            | (Self::Parts(_), _) => Mode::Place,
            (Self::Method(method), 0) if method.boxes_itself => Mode::Value,
            (Self::Call(_) | Self::Method(_), 0) => Mode::Receiver,
            (Self::Macro(known), _) => known.arguments[operand].mode,
            (Self::Struct(literal), _) if operand == literal.fields.len() => Mode::Place,
            (_, 0) if self.assigns() => Mode::Place,
            _ if self.is_comparison() => Mode::Shared,
            _ => Mode::Value,
        }
    }

    /// Whether the operand stands in brackets, where it needs no parentheses.
    pub fn encloses(&self, operand: usize) -> bool {
        match self {
            Self::Index(_) | Self::Call(_) | Self::Method(_) => operand > 0,
            Self::Paren(_) | Self::Group | Self::Macro(_) | Self::Tuple(_) | Self::Array(_) => true,
            Self::Repeat(..) | Self::Struct(_) | Self::Suspend(..) | Self::Intrinsic(..) => true,
            Self::Temporary(_) | Self::Parts(_) | Self::Block(..) => true,
            _ => false,
        }
    }
}

impl Operation {
    pub(super) fn span(&self) -> Span {
        match &self.operator {
            Operator::Paren(parens) | Operator::Tuple(parens) => parens.span.join(),
            Operator::Array(brackets) | Operator::Repeat(brackets, _) => brackets.span.join(),
            Operator::Deref(star) => star.span,
            Operator::Borrow(_, tokens) => tokens.span(),
            Operator::Unary(op) => op.span(),
            Operator::Range {
                limits,
                has_start: false,
            } => limits.span(),
            Operator::Method(method) => method.name.span(),
            Operator::Macro(known) => known.original.path.span(),
            Operator::Struct(literal) => literal.path.span(),
            Operator::Return(token) => token.span,
            Operator::Jump(jump) => jump.token,
            Operator::Suspend(_, at) | Operator::Intrinsic(_, at) | Operator::Block(_, at) => *at,
            _ => self
                .operands
                .first()
                .map_or_else(Span::call_site, Expr::span),
        }
    }
}

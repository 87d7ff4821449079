//! Tracks what is in scope, and what the borrow checker knows of it.

use super::Generator;

/// Few, so that they shadow each other. Most are names that generated code has a use for, too.
const NAMES: [&str; 12] = [
    "a", "b", "c", "d", "e", "state", "iter", "value", "next", "child", "output", "temp1",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Unit,
    Number,
    Bool,
    Array,
    Noisy,
    Boxed,
    Option,
    Result,
    Vec,
    Tuple,
    Record,
    /// A closure that can be called again.
    Fn,
    FnOnce,
    /// A borrow that is not used again.
    Finished,
    // The rest belong to the wide grammar.
    Size,
    Text,
    /// Has at least two elements, as have the next two.
    Numbers,
    Deque,
    Grid,
    /// An output that a macro can return.
    Outcome,
    /// Numbers behind a reference.
    Slice,
    /// Text behind a reference.
    Str,
    /// A value that is only logged.
    Shown,
    /// The function `note`, under another name.
    Import,
}

impl Type {
    pub fn name(self) -> &'static str {
        match self {
            Self::Unit => "()",
            Self::Number => "u32",
            Self::Bool => "bool",
            Self::Array => "[u32; 2]",
            Self::Noisy => "Noisy",
            Self::Boxed => "Box<Noisy>",
            Self::Option => "Option<Noisy>",
            Self::Result => "Result<Noisy, Noisy>",
            Self::Vec => "Vec<Noisy>",
            Self::Tuple => "(Noisy, Noisy)",
            Self::Record => "Record",
            Self::Size => "usize",
            Self::Text => "String",
            Self::Numbers => "Vec<u32>",
            Self::Deque => "VecDeque<Noisy>",
            Self::Grid => "Vec<Vec<u32>>",
            Self::Outcome => "Result<u32, Noisy>",
            Self::Fn
            | Self::FnOnce
            | Self::Finished
            | Self::Slice
            | Self::Str
            | Self::Shown
            | Self::Import => "_",
        }
    }

    pub fn is_copy(self) -> bool {
        matches!(
            self,
            Self::Unit | Self::Number | Self::Bool | Self::Array | Self::Size
        )
    }

    pub fn is_nameable(self) -> bool {
        self.name() != "_"
    }
}

/// How a value is reached from its name.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Owned,
    Field,
    Reference,
    /// Through the user's own `Deref` or `Index`.
    Overloaded,
    Static,
}

#[derive(Clone, Copy)]
pub struct Local {
    pub name: &'static str,
    /// The expression for its value, such as `a`, `a.items` or `a[0]`.
    pub place: &'static str,
    pub access: Access,
    /// The local that brought the name into scope. The fields of a struct share one.
    pub declaration: usize,
    pub ty: Type,
    pub is_mutable: bool,
    /// Borrowed by an enclosing expression, so out of bounds.
    pub is_locked: bool,
    /// Has a shared borrow, so it can only be read.
    pub is_frozen: bool,
}

impl Local {
    pub fn is_writable(self) -> bool {
        self.is_mutable && !self.is_frozen
    }

    pub fn is_movable(self) -> bool {
        !self.is_frozen
            && match self.access {
                Access::Owned => true,
                Access::Field => matches!(self.ty, Type::Text | Type::Vec | Type::Option),
                _ => false,
            }
    }
}

/// What holds on every path to a point.
#[derive(Clone, Copy)]
pub struct Status {
    pub has_value: bool,
    pub was_never_assigned: bool,
}

#[derive(Clone, Default)]
pub struct Flow {
    /// For each local in scope.
    pub statuses: Vec<Status>,
    pub is_dead: bool,
}

impl Generator {
    pub fn any_type(&mut self) -> Type {
        if self.wide_chance(25) {
            return self.pick(&[
                Type::Text,
                Type::Text,
                Type::Numbers,
                Type::Deque,
                Type::Grid,
            ]);
        }
        if self.chance(35) {
            return Type::Noisy;
        }
        self.pick(&[
            Type::Number,
            Type::Number,
            Type::Bool,
            Type::Array,
            Type::Boxed,
            Type::Option,
            Type::Option,
            Type::Result,
            Type::Vec,
            Type::Vec,
            Type::Tuple,
            Type::Record,
            Type::Record,
        ])
    }

    /// Declares a local and returns its binding. Its name differs from those of the locals from
    /// `siblings` on, which belong to the same pattern.
    pub fn bind(&mut self, ty: Type, siblings: usize) -> String {
        let name = self.unused_name(siblings);
        let is_mutable = ty != Type::Finished && self.chance(55);
        self.declare(name, ty, is_mutable);
        format!("{}{name}", if is_mutable { "mut " } else { "" })
    }

    /// The same with a given mutability. Returns the bare name.
    pub fn bind_as(&mut self, ty: Type, is_mutable: bool, siblings: usize) -> &'static str {
        let name = self.unused_name(siblings);
        self.declare(name, ty, is_mutable);
        name
    }

    fn unused_name(&mut self, siblings: usize) -> &'static str {
        loop {
            let name = self.pick(&NAMES);
            if self.locals[siblings..]
                .iter()
                .all(|local| local.name != name)
            {
                break name;
            }
        }
    }

    pub fn declare(&mut self, name: &'static str, ty: Type, is_mutable: bool) -> usize {
        self.locals.push(Local {
            name,
            place: name,
            access: Access::Owned,
            declaration: self.locals.len(),
            is_frozen: false,
            ty,
            is_mutable,
            is_locked: false,
        });
        self.flow.statuses.push(Status {
            has_value: true,
            was_never_assigned: false,
        });
        self.newest()
    }

    pub fn bind_one(&mut self, ty: Type) -> String {
        self.bind(ty, self.locals.len())
    }

    /// The local declared last.
    pub fn newest(&self) -> usize {
        self.locals.len() - 1
    }

    pub fn scope<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.len();
        let code = generate(self);
        self.locals.truncate(outer);
        self.flow.statuses.truncate(outer);
        code
    }

    pub fn is_usable(&self, id: usize) -> bool {
        let local = self.locals[id];
        !local.is_locked
            && self.locals[id + 1..]
                .iter()
                .all(|later| later.name != local.name || later.declaration == local.declaration)
    }

    pub fn find(
        &mut self,
        accept: impl Fn(Local, Status) -> bool,
    ) -> Option<(usize, &'static str)> {
        let found: Vec<_> = (0..self.locals.len())
            .filter(|&id| self.is_usable(id) && accept(self.locals[id], self.flow.statuses[id]))
            .collect();
        self.rng.choice(found).map(|id| (id, self.locals[id].place))
    }

    pub fn readable(&mut self, ty: Type) -> Option<(usize, &'static str)> {
        self.find(|local, status| local.ty == ty && status.has_value)
    }

    pub fn writable(&mut self, ty: Type) -> Option<(usize, &'static str)> {
        self.find(|local, status| local.ty == ty && status.has_value && local.is_writable())
    }

    /// Uses a local by value.
    pub fn take(&mut self, ty: Type) -> Option<&'static str> {
        self.take_if(ty, |local| ty.is_copy() || local.is_movable())
    }

    /// Moves or copies a local into a closure, which would capture the way to any other place.
    pub fn capture(&mut self, ty: Type) -> Option<&'static str> {
        self.take_if(ty, |local| {
            local.access == Access::Owned && local.is_movable()
        })
    }

    fn take_if(&mut self, ty: Type, accept: impl Fn(Local) -> bool) -> Option<&'static str> {
        let (id, name) =
            self.find(|local, status| local.ty == ty && status.has_value && accept(local))?;
        self.flow.statuses[id].has_value = ty.is_copy();
        Some(name)
    }

    pub fn assigned(&mut self, id: usize) {
        self.flow.statuses[id] = Status {
            has_value: true,
            was_never_assigned: false,
        };
    }

    pub fn locking<T>(&mut self, id: usize, generate: impl FnOnce(&mut Self) -> T) -> T {
        let was_locked = std::mem::replace(&mut self.locals[id].is_locked, true);
        let code = generate(self);
        self.locals[id].is_locked = was_locked;
        code
    }

    /// Generates code during which these locals are borrowed, each uniquely or not.
    pub fn lending<T>(
        &mut self,
        loans: &[(usize, bool)],
        generate: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before: Vec<_> = loans.iter().map(|&(id, _)| (id, self.locals[id])).collect();
        for &(id, is_unique) in loans {
            self.locals[id].is_locked |= is_unique;
            self.locals[id].is_frozen = true;
        }
        let code = generate(self);
        for (id, local) in before {
            self.locals[id] = local;
        }
        code
    }

    /// Goes on from where these paths meet. Without any, the code that follows is dead.
    pub fn join(&mut self, mut paths: Vec<Flow>) {
        self.flow.is_dead = paths.iter().all(|path| path.is_dead);
        if paths.is_empty() {
            return;
        }
        paths.retain(|path| path.is_dead == self.flow.is_dead);
        let meet = |id: usize| Status {
            has_value: paths.iter().all(|path| path.statuses[id].has_value),
            was_never_assigned: paths
                .iter()
                .all(|path| path.statuses[id].was_never_assigned),
        };
        self.flow.statuses = (0..self.locals.len()).map(meet).collect();
    }
}

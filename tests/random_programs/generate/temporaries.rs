//! Temporaries with a destructor that Rust keeps alive across a yield.

use super::Generator;
use super::locals::Type;

impl Generator {
    /// A call that makes a guard.
    fn guard(&mut self) -> String {
        match self.rng.u32(..8) {
            0 if let Some(name) = self.take(Type::Noisy) => format!("{name}.finish()"),
            1 if let Some((_, name)) = self.readable(Type::Noisy) => format!("{name}.clone()"),
            _ => "make()".to_owned(),
        }
    }

    /// A number that is read from a guard.
    fn guarded_number(&mut self) -> String {
        let form = self.pick(&[
            "@.0",
            "@.0",
            "@.id()",
            "peek(&@, 1)",
            // With no `Drop` of its own, it is kept only if no method is called on it.
            "handle(make()).0",
            "@.plus(2)",
        ]);
        if !form.contains('@') {
            return form.to_owned();
        }
        form.replace('@', &self.guard())
    }

    /// Control flow that yields while a temporary of its scrutinee or its head is alive.
    pub fn guarded_control(&mut self, ty: Type) -> Option<String> {
        let code = match self.rng.u32(..11) {
            0..=2 => {
                let scrutinee = format!("{} % 2", self.guarded_number());
                self.on_match(ty, &scrutinee, |_| "0".to_owned())
            }
            3 => {
                let scrutinee = format!("{}.offer()", self.guard());
                self.on_match(ty, &scrutinee, |this| this.pattern(Type::Option))
            }
            4..=5 => {
                let (scrutinee, pattern) = self.pick(&[
                    ("(make(), make())", "(@, _)"),
                    ("(make(), make())", "(_, @)"),
                    ("(maybe(), make())", "(Some(_), @)"),
                    ("(make(), maybe())", "(_, Some(@))"),
                    (
                        "(Record { item: make(), count: 1 })",
                        "Record { count: 1, .. }",
                    ),
                    (
                        "(Record { item: make(), count: 1 })",
                        "Record { item: @, count: _ }",
                    ),
                    ("maybe()", "Some(_)"),
                    ("attempt(make())", "Ok(_)"),
                    ("attempt(make())", "Err(@)"),
                ]);
                self.on_match(ty, scrutinee, |this| this.fill(pattern))
            }
            _ if ty != Type::Unit => return None,
            6..=7 => {
                let (scrutinee, pattern) = self.pick(&[
                    ("make().offer()", "Some(@)"),
                    ("make().offer()", "Some(_)"),
                    ("(maybe(), make())", "(Some(@), _)"),
                ]);
                self.suspending_loop(|this| {
                    format!("while let {} = {scrutinee}", this.fill(pattern))
                })
            }
            8 => {
                let head = format!("0..{} % 3", self.guarded_number());
                self.suspending_loop(|this| {
                    format!("for {} in {head}", this.bind_one(Type::Number))
                })
            }
            9 => {
                let head = format!("{}.brood()", self.guard());
                self.suspending_loop(|this| format!("for {} in {head}", this.bind_one(Type::Noisy)))
            }
            _ => {
                let head = format!("vec![{}, (make(), make())]", self.expr(Type::Tuple));
                // What `..` leaves is refused.
                let pattern = if self.chance(10) {
                    "(@, ..)"
                } else {
                    self.pick(&["(@, _)", "(_, @)"])
                };
                self.suspending_loop(|this| format!("for {} in {head}", this.fill(pattern)))
            }
        };
        // It may live on to the end of the statement.
        self.has_temporary = true;
        Some(code)
    }

    /// A statement with a guard that may be impossible to keep, and then is refused.
    pub fn unkeepable_temporary(&mut self) -> String {
        let (code, lender) = self.supply(Type::Noisy, false);
        let lock = format!("{}.lock().id", self.locals[lender].place);
        let guard = self.pick(&[&*lock, "make().0", "make().id()"]);
        let (form, pause) = (self.rng.u32(..6), self.pause());
        code + &match form {
            0 => format!("match {lock} {{\n_ => {{\n{pause}}},\n}};"),
            1 => format!("for _ in 0..bare(2).id {{\n{pause}}};"),
            2 => format!("match note(1) ^ {guard} {{\n_ => {{\n{pause}}},\n}};"),
            3 => format!("note({guard} ^ {{\n{pause}1\n}});"),
            4 if self.edition >= 2024 => {
                format!("if flip() && let 1.. = {guard} {{\n{pause}}};")
            }
            _ => {
                let (declaration, whole) = self.supply(Type::Tuple, false);
                let whole = self.locals[whole];
                match whole.is_movable().then(|| self.take(Type::Tuple)).flatten() {
                    Some(name) => format!(
                        "{declaration}let {} = {name};\n{pause}",
                        self.fill("(@, _)")
                    ),
                    None => declaration,
                }
            }
        }
    }

    /// A `let` whose pattern leaves a part of a temporary, which ends with the statement.
    pub fn partial_let(&mut self) -> String {
        let (value, pattern) = (
            self.value(Type::Tuple),
            self.pick(&["(@, _)", "(_, @)", "(.., @)"]),
        );
        format!("let {} = {value};", self.fill(pattern))
    }

    /// The pattern with a binding for a guard in place of its `@`.
    fn fill(&mut self, pattern: &str) -> String {
        match pattern.contains('@') {
            true => pattern.replace('@', &self.bind_one(Type::Noisy)),
            false => pattern.to_owned(),
        }
    }

    /// A `let` that extends a temporary to the end of the block.
    pub fn extended_temporary(&mut self) -> String {
        let (form, ty) = self.pick(&[
            ("let @ = &#;", Type::Noisy),
            ("let @ = &mut #;", Type::Noisy),
            ("let ref @ = #;", Type::Noisy),
            ("let @: &Noisy = &#;", Type::Noisy),
            ("let @ = &#.0;", Type::Number),
            ("let @ = &(#, make()).1;", Type::Noisy),
            ("let @ = &mut vec![#];", Type::Vec),
            ("let _ = &#;", Type::Finished),
            ("let @ = (&#, 1);", Type::Finished),
        ]);
        let (guard, id) = (self.guard(), self.locals.len());
        let name = self.bind_reference(ty, form.contains("mut"), id);
        if !form.contains('@') {
            self.locals.pop();
            self.flow.statuses.pop();
        }
        let declaration = form.replace('@', &name).replace('#', &guard);
        format!("{declaration}\n{}", self.stretch(id..self.locals.len()))
    }
}

//! Blocks and the statements in them.

use super::locals::{Access, Local, Status, Type};
use super::{Generator, tight};

impl Generator {
    /// The function's block, which yields at least once.
    pub fn body(&mut self) -> String {
        let (mut code, mut has_yield) = (String::new(), false);
        while !self.flow.is_dead && (self.budget > 1 || !has_yield) {
            if self.chance(25) || self.budget <= 1 {
                code += &format!("yield_!({});\n", self.serial());
                has_yield = true;
            } else {
                code += &self.statement();
            }
        }
        self.finish_block(code, self.output)
    }

    pub fn statements(&mut self) -> String {
        let mut code = String::new();
        for _ in 0..self.rng.u32(..4) {
            // A little dead code, since that has to compile too.
            if !self.flow.is_dead || self.chance(20) {
                code += &self.statement();
            }
        }
        code
    }

    pub fn block(&mut self, ty: Type) -> String {
        self.scope(|this| {
            let code = this.statements();
            this.finish_block(code, ty)
        })
    }

    pub fn finish_block(&mut self, mut code: String, ty: Type) -> String {
        if ty == Type::Unit {
            if self.chance(20) {
                code += &self.compound(|this| this.control(ty)).unwrap_or_default();
            }
        } else if self.edition >= 2024 {
            code += &self.temporary_scope(|this| this.expr(ty));
        } else {
            code += &self.expr(ty);
        }
        braces(&code)
    }

    pub fn statement(&mut self) -> String {
        self.temporary_scope(|this| {
            let form = |this: &mut Self| match this.rng.u32(..20) {
                _ if this.wide_chance(55) => this.wide_statement(),
                0..=4 => this.declaration(),
                5..=9 => this.mutation(),
                10..=16 => Some(this.control(Type::Unit)? + ";"),
                _ => this.effect(),
            };
            let code = if this.chance(75) {
                this.compound(form)
            } else {
                None
            };
            code.unwrap_or_else(|| this.simple_statement()) + "\n"
        })
    }

    fn simple_statement(&mut self) -> String {
        let ty = self.any_type();
        match self.rng.u32(..10) {
            0..=1 => format!("let {} = make();", self.bind_one(Type::Noisy)),
            2..=3 if let Some(name) = self.take(ty) => format!("drop({name});"),
            4 => format!("note({});", self.serial()),
            _ => self.suspension(Type::Number, "yield_!({});", "note({});"),
        }
    }

    fn declaration(&mut self) -> Option<String> {
        let ty = self.any_type();
        Some(match self.rng.u32(..16) {
            0..=5 => {
                let value = self.expr(ty);
                format!("let {} = {value};", self.bind_one(ty))
            }
            6 => {
                let value = self.expr(ty);
                format!("let {}: {} = {value};", self.bind_one(ty), ty.name())
            }
            7 => format!("let {}: {};", self.deferred(ty), ty.name()),
            8 => self.inferred_later(ty),
            9..=10 => {
                let ty = self.pick(&[Type::Tuple, Type::Record]);
                let value = self.expr(ty);
                format!("let {} = {value};", self.pattern(ty))
            }
            11..=12 => self.let_else(),
            13..=14 => {
                let (closure, ty) = self.closure()?;
                format!("let {} = {closure};", self.bind_one(ty))
            }
            _ => {
                let owner = self.readable(Type::Noisy)?.1;
                let binding = self.bind_one(Type::Finished);
                let name = self.locals[self.newest()].name;
                if self.chance(50) {
                    format!("let {binding} = &{owner};\n{name}.id();")
                } else {
                    format!("let {binding} = || {owner}.id();\n{name}();")
                }
            }
        })
    }

    fn deferred(&mut self, ty: Type) -> String {
        let binding = self.bind_one(ty);
        let id = self.newest();
        self.flow.statuses[id] = Status {
            has_value: false,
            was_never_assigned: true,
        };
        binding
    }

    /// A local whose type is unknown until it is assigned, on some paths or on all.
    fn inferred_later(&mut self, ty: Type) -> String {
        let binding = self.deferred(ty);
        let id = self.newest();
        let (between, condition) =
            self.locking(id, |this| (this.block(Type::Unit), this.condition()));
        let skipped = self.flow.clone();
        let assignment = |this: &mut Self| {
            let value = this.temporary_scope(|this| this.locking(id, |this| this.expr(ty)));
            this.assigned(id);
            braces(&format!("{} = {value};", this.locals[id].name))
        };
        let mut code = format!(
            "let {binding};\n{between};\nif {condition} {}",
            assignment(self)
        );
        let then = std::mem::replace(&mut self.flow, skipped);
        if self.chance(50) {
            code += &format!(" else {}", assignment(self));
        }
        self.join(vec![then, self.flow.clone()]);
        code + ";"
    }

    fn let_else(&mut self) -> String {
        let value = self.operand(Type::Option);
        let matched = self.flow.clone();
        let otherwise = self.jumping_block();
        self.flow = matched;
        format!(
            "let {} = {value} else {otherwise};",
            self.pattern(Type::Option)
        )
    }

    /// Picks a local that can be given a whole new value.
    fn assignable(&mut self) -> Option<(usize, &'static str)> {
        self.find(|local, status| {
            local.ty.is_nameable() && (local.is_writable() || status.was_never_assigned)
        })
    }

    fn mutation(&mut self) -> Option<String> {
        let beside = |this: &mut Self, id, ty| this.borrowing(id, |this| this.expr(ty));
        Some(match self.rng.u32(..14) {
            0..=3 => {
                let (id, name) = self.assignable()?;
                let local = self.locals[id];
                let value = if local.is_mutable {
                    self.expr(local.ty)
                } else {
                    beside(self, id, local.ty)
                };
                self.assigned(id);
                format!("{name} = {value};")
            }
            4 => {
                let (first, left) = self.assignable()?;
                let (second, right) = self.locking(first, Self::assignable)?;
                let values = [first, second].map(|id| {
                    let ty = self.locals[id].ty;
                    self.locking(first, |this| beside(this, second, ty))
                });
                self.assigned(first);
                self.assigned(second);
                format!("({left}, {right}) = ({});", values.join(", "))
            }
            5..=6 => {
                let name = self.writable(Type::Number)?.1;
                format!("{name} += note({});", self.expr(Type::Number))
            }
            7..=9 => {
                let (id, name) = self.writable(Type::Vec)?;
                format!("{name}.push({});", beside(self, id, Type::Noisy))
            }
            10 => {
                let (id, name) = self.writable(Type::Record)?;
                format!("{name}.count ^= {};", beside(self, id, Type::Number))
            }
            11..=12 => {
                let (ty, place) = self.pick(&[
                    (Type::Record, "{}.item"),
                    (Type::Tuple, "{}.0"),
                    (Type::Boxed, "*{}"),
                ]);
                let (id, name) = self.writable(ty)?;
                let value = beside(self, id, Type::Noisy);
                format!("{} = {value};", place.replace("{}", name))
            }
            _ => {
                let (id, name) = self.writable(Type::Array)?;
                let value = beside(self, id, Type::Number);
                let (at, operator) = (beside(self, id, Type::Number), self.pick(&["=", "^="]));
                format!("{name}[index({at})] {operator} {value};")
            }
        })
    }

    fn effect(&mut self) -> Option<String> {
        let ty = self.any_type();
        Some(match self.rng.u32(..6) {
            0..=1 => format!("{};", tight(self.expr(ty))),
            2 => format!("let _ = {};", self.expr(ty)),
            3 => format!("assert!({} || true);", self.operand(Type::Bool)),
            _ => {
                let id = self.readable(ty)?.0;
                let Local { name, access, .. } = self.locals[id];
                if access == Access::Field {
                    return Some(self.show(id).trim_end().to_owned());
                }
                let number = self.locking(id, |this| this.expr(Type::Number));
                format!("event(format!(\"{{{name}:?}} {{}}\", {number}));")
            }
        })
    }
}

pub fn braces(code: &str) -> String {
    format!("{{\n{}\n}}", code.trim_end()).replace("\n\n", "\n")
}

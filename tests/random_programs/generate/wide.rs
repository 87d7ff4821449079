//! The statements of the wide grammar, and the pieces that they share.
//!
//! Each sets something up, yields, and then uses it, since chance alone would seldom do all three.

use std::ops::Range;

use super::Generator;
use super::locals::{Access, Type};
use super::statements::braces;

impl Generator {
    pub fn wide_statement(&mut self) -> Option<String> {
        let code = match self.rng.u32(..32) {
            0..=2 => self.misleading_statement(),
            3..=5 => self.indirect_local(),
            6 => {
                let id = self
                    .find(|local, status| local.access != Access::Owned && status.has_value)?
                    .0;
                self.use_beside_yield(id)
            }
            7 => self.own_macro(),
            8 => self.importing_block(),
            9 => self.own_variants(),
            10..=11 => self.formatting(),
            12..=14 => self.guarded_control(Type::Unit)? + ";",
            15 => self.extended_temporary(),
            16..=20 => self.borrowing_loop(),
            21..=24 => self.borrow(),
            25..=26 => self.bag(),
            27 => self.finished_list(),
            28 => self.matched_before_assigned(),
            29 if self.chance(50) => self.unkeepable_temporary(),
            29 => self.partial_let(),
            _ => self.hidden_return()?,
        };
        Some(code.trim_end().to_owned())
    }

    /// A local of this type that can be borrowed across a yield, and its declaration if it is new.
    pub fn supply(&mut self, ty: Type, is_unique: bool) -> (String, usize) {
        let found = self.find(|local, status| {
            local.ty == ty
                && status.has_value
                && (local.is_writable() || !is_unique)
                && !matches!(local.access, Access::Overloaded | Access::Static)
        });
        if let Some((id, _)) = found.filter(|_| self.chance(85)) {
            return (String::new(), id);
        }
        let (value, is_mutable) = (self.constant(ty), is_unique || self.chance(50));
        // A new name, since the caller may be about to mention any other local.
        let name: &str = format!("local{}", self.serial()).leak();
        self.declare(name, ty, is_mutable);
        let mutability = if is_mutable { "mut " } else { "" };
        (
            format!("let {mutability}{name} = {value};\n"),
            self.newest(),
        )
    }

    /// A yield, if one is allowed here.
    pub fn pause(&mut self) -> String {
        let name = if self.has_temporary {
            "note"
        } else {
            "yield_!"
        };
        format!("{name}({});\n", self.serial())
    }

    /// Logs the value of a local, if it still has one and is not hidden.
    pub fn show(&mut self, id: usize) -> String {
        let local = self.locals[id];
        match local.ty {
            _ if !self.is_usable(id) || !self.flow.statuses[id].has_value => String::new(),
            Type::Finished | Type::Fn | Type::FnOnce => String::new(),
            Type::Import => format!("{}({});\n", local.name, self.serial()),
            Type::Number if local.is_writable() => format!("{0} ^= note({0}) + 1;\n", local.place),
            Type::Noisy if local.is_writable() && self.chance(50) => {
                format!("{}.leak();\n", local.place)
            }
            Type::Noisy => format!("{}.id();\n", local.place),
            Type::Slice if local.is_writable() => {
                format!("{0}.reverse();\nshow(&{0});\n", local.place)
            }
            _ => format!("show(&{});\n", local.place),
        }
    }

    /// Statements with a yield among them, after which these locals are used.
    pub fn stretch(&mut self, used: Range<usize>) -> String {
        let mut code = String::new();
        for _ in 0..self.pick(&[1, 1, 1, 2]) {
            if self.chance(50) && !self.flow.is_dead {
                code += &self.statement();
            }
            code += &self.pause();
            for id in used.clone() {
                code += &self.show(id);
            }
        }
        code
    }

    /// An `if let` or a `match` whose first branch yields, and then uses the pattern's bindings.
    pub fn on_match(
        &mut self,
        ty: Type,
        scrutinee: &str,
        pattern: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let failure = self.flow.clone();
        let (pattern, then) = self.scope(|this| {
            let (first, pattern) = (this.locals.len(), pattern(this));
            let then = this.temporary_scope(|this| {
                let code = this.stretch(first..this.locals.len());
                this.finish_block(code, ty)
            });
            (pattern, then)
        });
        let matched = std::mem::replace(&mut self.flow, failure);
        let otherwise =
            (ty != Type::Unit || self.chance(50)).then(|| self.branch(ty, ty == Type::Unit));
        self.join(vec![matched, self.flow.clone()]);
        match (self.chance(50), otherwise) {
            (true, Some(otherwise)) => {
                format!("if let {pattern} = {scrutinee} {then} else {otherwise}")
            }
            (true, None) => format!("if let {pattern} = {scrutinee} {then}"),
            (false, otherwise) => {
                let otherwise = otherwise.as_deref().unwrap_or("{}");
                format!(
                    "match {scrutinee} {}",
                    braces(&format!("{pattern} => {then},\n_ => {otherwise},"))
                )
            }
        }
    }

    /// An `Option` whose type is unknown where it is first matched.
    fn matched_before_assigned(&mut self) -> String {
        let (ty, scrutinee) = self.pick(&[
            (Type::Number, "#"),
            (Type::Noisy, "&#"),
            (Type::Noisy, "#.take()"),
        ]);
        let (id, name) = (
            self.locals.len(),
            self.bind_as(Type::Finished, false, self.locals.len()),
        );
        let scrutinee = scrutinee.replace('#', name);
        let (before, inside, after) = (self.pause(), self.pause(), self.pause());
        let value = if ty == Type::Number {
            "note(2)"
        } else {
            "make()"
        };
        let mut code = format!(
            "if let Some(seen) = {scrutinee} {{\n{inside}show(&seen);\n}};\n{after}{name} = Some({value});"
        );
        if self.chance(60) {
            code = format!("for _ in 0..2 {};", braces(&code));
        }
        if ty == Type::Noisy {
            (self.locals[id].ty, self.locals[id].is_mutable) = (Type::Option, true);
        }
        format!("let mut {name} = None;\n{before}{code}")
    }

    fn hidden_return(&mut self) -> Option<String> {
        let call = match self.output {
            Type::Outcome => format!("succeed!(note({}))", self.serial()),
            Type::Option | Type::Number => format!("leave!({})", self.constant(self.output)),
            _ => return None,
        };
        Some(format!("{}if flip() {{\n{call};\n}};", self.pause()))
    }
}

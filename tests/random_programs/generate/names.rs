//! Names that do not mean what they usually do, and names inside format strings.

use super::Generator;
use super::locals::{Access, Type};
use super::statements::braces;

/// The user's own macros, which every program of the wide grammar has in front of it.
pub const MACROS: &str = "\
macro_rules! line { ($number:expr) => { note($number) }; }
macro_rules! dbg { ($guard:expr) => { $guard.id() }; }
macro_rules! succeed { ($value:expr) => { return Ok($value) }; }
macro_rules! leave { ($value:expr) => { return $value }; }
";

/// Marks a variant of `Own` that is written without its enum, until the body is finished.
pub const OWN: &str = "Own→";

/// Names the variants of `Option` in full, for a scope in which those of `Own` hide them.
pub fn with_full_variants(code: &str) -> String {
    ["Some", "None"]
        .iter()
        .fold(code.to_owned(), |code, variant| {
            let full = format!("Option::{variant}");
            code.replace(&full, variant)
                .replace(variant, &full)
                .replace(&format!("{OWN}{full}"), &format!("{OWN}{variant}"))
        })
}

impl Generator {
    /// A number from a macro or a function that has a familiar name.
    pub fn renamed_call(&mut self) -> Option<String> {
        // An unknown macro cannot be given a field of a partly moved local.
        if self
            .locals
            .iter()
            .any(|local| local.access == Access::Field)
        {
            return None;
        }
        Some(match self.rng.u32(..3) {
            0 => format!("line!({})", self.readable(Type::Number)?.1),
            1 => format!("dbg!({})", self.readable(Type::Noisy)?.1),
            _ => format!(
                "{}({})",
                self.readable(Type::Import)?.1,
                self.expr(Type::Number)
            ),
        })
    }

    /// One of the user's macros is the last to mention a local.
    pub fn own_macro(&mut self) -> String {
        let (ty, name) = self.pick(&[(Type::Number, "line"), (Type::Noisy, "dbg")]);
        let (declaration, id) = self.supply(ty, false);
        // An unknown macro cannot be given a field of a partly moved local.
        if self.locals[id].access == Access::Field {
            return self.pause();
        }
        let (before, place, after) = (self.pause(), self.locals[id].place, self.pause());
        format!("{declaration}{before}{name}!({place});\n{after}")
    }

    /// A block with a `use` that may hide a local.
    pub fn importing_block(&mut self) -> String {
        // In a block that does not yield, the import is taken for a use of the local. That rules out one
        // that has been moved, and borrowing it across a yield.
        let hidden = self
            .find(|local, status| local.access == Access::Owned && status.has_value)
            .filter(|_| !self.has_temporary);
        let name = hidden.map_or("imported", |(_, name)| name);
        let block = self.scope(|this| {
            let id = this.declare(name, Type::Import, false);
            let (import, rest) = (
                format!("use oracle::note as {name};\n"),
                this.stretch(id..id + 1),
            );
            // An item is in scope in the whole of its block.
            braces(&if this.chance(75) {
                import + &rest
            } else {
                rest + &import
            })
        });
        let shown = hidden.map(|(id, _)| self.show(id));
        format!("{block};\n{}", shown.unwrap_or_default())
    }

    /// Matches a value against a `Some` or a `None` that is not that of `Option`.
    pub fn own_variants(&mut self) -> String {
        let ty = self.pick(&[Type::Number, Type::Noisy]);
        let code = self.scope(|this| {
            let value = this.temporary_scope(|this| this.expr(ty));
            let name = this.bind_as(Type::Finished, false, this.locals.len());
            let test = match this.chance(75) {
                true => this.on_match(Type::Unit, name, |this| {
                    format!("{OWN}Some({})", this.bind_one(ty))
                }),
                false => this.on_match(Type::Unit, name, |_| format!("{OWN}None")),
            };
            format!(
                "let {name} = own({value});\n{test};\n{}",
                this.stretch(0..0)
            )
        });
        let import = match self.has_own_variants {
            true => "",
            false => self.pick(&["use Own::*;\n", "use Own::{None, Some};\n"]),
        };
        let import = import
            .replace("None", &format!("{OWN}None"))
            .replace("Some", &format!("{OWN}Some"));
        braces(&(import + &with_full_variants(&code))) + ";"
    }

    /// A format string is the last to mention two locals.
    pub fn formatting(&mut self) -> String {
        let (mut code, size) = self.supply(Type::Size, false);
        let is_captured = |this: &Self, id: usize| this.locals[id].access != Access::Field;
        let shown = self.find(|local, status| status.has_value && local.ty.is_nameable());
        let shown = shown
            .map(|(id, _)| id)
            .filter(|&id| is_captured(self, id))
            .unwrap_or(size);
        if self.locals[size].access != Access::Owned {
            return code + &self.show(shown);
        }
        code += &self.pause();
        let form = self.pick(&[
            r#"r"{@:?} \ {%}""#,
            r##"r#""{@:?}" {%}"#"##,
            r#""\x7b@:?\x7d \u{7b}%}""#,
            r#""{{{@:?}}} {{%}}""#,
            "\"{@:?}\\\n{%}\"",
            r#""{@:%$?}""#,
            r#""{@:}>%$?}""#,
            r#""{:.%$} {@:?}", 0.125"#,
            r#""{@:.*?} {%}", 2"#,
            r#""{:.*} {@:?}", %, 0.125"#,
            r#""{@:1$?} {0}", ~, %"#,
            r#""{% } {@:?}", % = ~"#,
        ]);
        let mut arguments = form
            .replace('@', self.locals[shown].name)
            .replace('%', self.locals[size].name);
        if form.contains('~') {
            let operand = self.locking(size, |this| this.locking(shown, Self::suspending_number));
            arguments = arguments.replace('~', &operand);
        }
        format!("{code}event(format!({arguments}));")
    }
}

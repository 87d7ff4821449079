//! Places that are not plain locals: behind a reference, a user's `Deref` or `Index`, or a static; and
//! the fields of a struct that is taken apart.
//!
//! Each is tracked as a local of the type that it leads to, so every expression can use it.

use super::locals::{Access, Type};
use super::{Copying, Generator};

/// Stand round a name that is dereferenced, until [`Generator::spell_derefs`] sees what follows it.
const OPEN: char = '«';
const CLOSE: char = '»';

const FIELDS: [(&str, Type); 5] = [
    ("text", Type::Text),
    ("items", Type::Vec),
    ("guard", Type::Noisy),
    ("spare", Type::Option),
    ("count", Type::Number),
];

impl Generator {
    /// Makes the newest local stand for a place that is reached from it.
    fn reach(&mut self, access: Access, place: String) {
        let id = self.newest();
        self.locals[id].access = access;
        // Leaked, so that a local stays `Copy`.
        self.locals[id].place = place.leak();
    }

    fn reach_by_deref(&mut self, access: Access) {
        let name = self.locals[self.newest()].name;
        self.reach(access, format!("{OPEN}{name}{CLOSE}"));
    }

    /// Declares a reference to a value of this type. The binding itself is not `mut`.
    pub fn bind_reference(&mut self, ty: Type, is_unique: bool, siblings: usize) -> String {
        let name = self.bind_as(ty, is_unique, siblings);
        self.reach_by_deref(Access::Reference);
        name.to_owned()
    }

    /// Brings some of the oracle's statics into play.
    pub fn statics(&mut self) {
        for (name, ty) in [
            ("LIMIT", Type::Number),
            ("KEEPER", Type::Noisy),
            ("DIAL", Type::Number),
            ("CHART", Type::Number),
        ] {
            if self.chance(10) {
                self.declare(name, ty, false);
                match name {
                    "DIAL" => self.reach_by_deref(Access::Overloaded),
                    "CHART" => self.reach(Access::Overloaded, format!("{name}[1]")),
                    _ => self.reach(Access::Static, name.to_owned()),
                }
            }
        }
    }

    /// Declares a pointer or a table, and uses what it leads to beside a yield.
    pub fn indirect_local(&mut self) -> String {
        let ty = self.pick(&[
            Type::Number,
            Type::Number,
            Type::Number,
            Type::Noisy,
            Type::Vec,
            Type::Array,
            Type::Record,
        ]);
        let (value, id) = (self.expr(ty), self.locals.len());
        let declaration = match self.rng.u32(..6) {
            // These point out of the machine, which then lacks what a reference lacks.
            0..=1 if self.copying == Copying::Not => {
                let name = self.bind_reference(ty, true, id);
                format!("let {name} = Box::leak(Box::new({value}));")
            }
            2 if self.copying != Copying::Saved => {
                let name = self.bind_reference(ty, false, id);
                format!("let {name}: &{} = Box::leak(Box::new({value}));", ty.name())
            }
            0 | 3 => {
                let binding = self.bind_one(ty);
                let (name, at) = (self.locals[id].name, self.pick(&["0", "index(3)"]));
                self.reach(Access::Overloaded, format!("{name}[{at}]"));
                format!("let {binding} = table({value});")
            }
            _ => {
                let binding = self.bind_one(ty);
                self.reach_by_deref(Access::Overloaded);
                format!("let {binding} = handle({value});")
            }
        };
        format!("{declaration}\n{}", self.use_beside_yield(id))
    }

    /// A statement in which the place is an operand or a receiver, and a later operand yields.
    pub fn use_beside_yield(&mut self, id: usize) -> String {
        let local = self.locals[id];
        let forms: &[&str] = match (local.ty, local.is_writable() && self.chance(60)) {
            (Type::Number, false) => &[
                "note(@ ^ #);",
                "note(@.wrapping_add(#));",
                "note((@).min(#));",
            ],
            (Type::Number, true) => &["@ ^= #;", "@ = #;"],
            (Type::Noisy, false) => &["note(@.0 ^ #);", "&@.plus(#);", "&peek(&@, #);"],
            (Type::Noisy, true) => &["@.0 ^= #;", "@ = Noisy(#);", "&@.expect_x(#);"],
            (Type::Vec, true) => &["&@.push(Noisy(#));", "@ = vec![Noisy(#)];"],
            (Type::Array, false) => &["note(@[1] ^ #);", "&note(@[index(#)]);"],
            (Type::Array, true) => &["@[0] ^= #;", "&@[index(#)] = 3;"],
            (Type::Record, false) => &["note(@.count.wrapping_add(#));", "&@.item.plus(#);"],
            (Type::Record, true) => &["@.count ^= #;", "@.item = Noisy(#);"],
            _ => return self.show(id),
        };
        // A leading `&` marks a form that keeps the place borrowed.
        let mut form = self.pick(forms);
        // No save of format 1 has the number, so these are refused.
        if (form.contains(".min(") || form.contains(".wrapping_add("))
            && self.copying == Copying::Saved
        {
            form = forms[0];
        }
        let operand = Self::suspending_number;
        let (form, operand) = match form.strip_prefix('&') {
            Some(form) => (form, self.borrowing(id, operand)),
            None if local.ty == Type::Number && local.is_writable() && self.chance(50) => {
                let (place, new) = (local.place, self.serial());
                (
                    form,
                    // Before edition 2024, the temporaries of a tail would end sooner, as the manual says.
                    format!(
                        "{{ {place} = {new}; let tail = {}; tail }}",
                        self.locking(id, operand)
                    ),
                )
            }
            None => (form, self.locking(id, operand)),
        };
        form.replace('@', local.place).replacen('#', &operand, 1)
    }

    /// Generates an operand that runs while a place is borrowed. If the way to the place is the user's
    /// own code, a yield there is refused, so it is rare.
    pub fn borrowing(&mut self, id: usize, generate: impl FnOnce(&mut Self) -> String) -> String {
        if self.locals[id].access == Access::Overloaded && self.chance(95) {
            self.has_temporary = true;
        }
        self.locking(id, generate)
    }

    /// Declares a struct whose fields are tracked one by one, and moves some out between yields.
    pub fn bag(&mut self) -> String {
        // The rest of a struct that may borrow a local is not kept, as the manual says.
        let all: Vec<_> = (0..self.locals.len()).map(|id| (id, true)).collect();
        let values = self.lending(&all, |this| {
            FIELDS.map(|(field, ty)| format!("{field}: {}", this.expr(ty)))
        });
        let (first, binding) = (self.locals.len(), self.bind_one(Type::Finished));
        let whole = self.locals[first];
        for (field, ty) in FIELDS {
            let id = self.declare(whole.name, ty, whole.is_mutable);
            self.locals[id].declaration = first;
            self.reach(Access::Field, format!("{}.{field}", whole.name));
        }
        let mut code = format!("let {binding} = Bag {{ {} }};\n", values.join(", "));
        for _ in 0..self.rng.u32(1..4) {
            let id = first + 1 + self.pick(&[0, 1, 3]);
            if self.is_usable(id) && self.flow.statuses[id].has_value {
                let field = self.locals[id];
                self.flow.statuses[id].has_value = false;
                code += &match self.rng.u32(..4) {
                    0 => format!("let {} = {};\n", self.bind_one(field.ty), field.place),
                    1 => format!("if flip() {{\ndrop({});\n}};\n", field.place),
                    _ => format!("consume({});\n", field.place),
                };
            }
            let shown = self.rng.usize(first + 1..=first + FIELDS.len());
            code += &self.stretch(shown..shown + 1);
        }
        code
    }

    /// Writes each dereference out, or leaves it to the method, field or index that follows.
    pub fn spell_derefs(&mut self, code: &str) -> String {
        let mut pieces = code.split(OPEN);
        let mut spelt = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once(CLOSE).unwrap();
            // A handle has a `clone` and a field `0` of its own.
            let is_implied =
                !rest.starts_with(".clone") && !rest.starts_with(".0") && self.chance(75);
            spelt += &match rest.starts_with(['.', '[']) {
                true if is_implied => format!("{name}{rest}"),
                true => format!("(*{name}){rest}"),
                false => format!("*{name}{rest}"),
            };
        }
        spelt
    }
}

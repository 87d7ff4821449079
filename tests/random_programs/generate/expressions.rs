//! Expressions of each type.

use super::locals::Type;
use super::{Copying, Generator, Grammar, tight};

impl Generator {
    pub fn expr(&mut self, ty: Type) -> String {
        if self.chance(35)
            && let Some(name) = self.take(ty)
        {
            return name.to_owned();
        }
        self.value(ty)
    }

    pub fn operand(&mut self, ty: Type) -> String {
        tight(self.expr(ty))
    }

    /// An expression that is not the name of a local.
    pub fn value(&mut self, ty: Type) -> String {
        let form = |this: &mut Self| match ty {
            _ if this.chance(22) => this.control(ty),
            Type::Number if this.wide_chance(20) => this.misleading_call(),
            Type::Number if this.wide_chance(8) => this.renamed_call(),
            Type::Noisy if this.wide_chance(10) => Some(format!("{}.finish()", this.take(ty)?)),
            Type::Number => this.number(),
            Type::Bool => this.boolean(),
            Type::Noisy => this.noisy(),
            _ => this.aggregate(ty),
        };
        let code = if self.chance(70) {
            self.compound(form)
        } else {
            None
        };
        code.unwrap_or_else(|| match ty {
            Type::Number if self.chance(40) => format!("note({})", self.serial()),
            Type::Bool => "flip()".to_owned(),
            Type::Noisy if self.chance(60) => "make()".to_owned(),
            Type::Option if self.chance(70) => "maybe()".to_owned(),
            Type::Result if self.chance(70) => "attempt(make())".to_owned(),
            _ => self.constant(ty),
        })
    }

    /// An expression that logs nothing.
    pub fn constant(&mut self, ty: Type) -> String {
        let (first, second) = (self.serial(), self.serial());
        match ty {
            // A method can be called only on a number whose type is known.
            Type::Number if self.grammar == Grammar::Wide => format!("{first}_u32"),
            Type::Number => first.to_string(),
            Type::Bool => self.rng.bool().to_string(),
            Type::Array => format!("[{first}_u32, {second}]"),
            Type::Noisy => format!("Noisy({first})"),
            Type::Boxed => format!("Box::new(Noisy({first}))"),
            Type::Option if self.chance(30) => "None::<Noisy>".to_owned(),
            Type::Option => format!("Some(Noisy({first}))"),
            Type::Result => format!(
                "{}::<Noisy,Noisy>(Noisy({first}))",
                self.pick(&["Ok", "Err"])
            ),
            Type::Vec => format!("vec![Noisy({first}), Noisy({second})]"),
            Type::Tuple => format!("(Noisy({first}), Noisy({second}))"),
            Type::Record => format!("Record {{ item: Noisy({first}), count: {second} }}"),
            Type::Size => format!("{}_usize", first % 7),
            Type::Text => format!(
                "String::from(\"{}\")",
                self.pick(&["aé€😀", "é", "😀bé", "", "xyz"])
            ),
            Type::Numbers => format!(
                "vec![{first}_u32, {second}{}]",
                self.pick(&["", ", 7", ", 7, 8, 9"])
            ),
            Type::Deque => format!("ring(Noisy({first}), Noisy({second}))"),
            Type::Grid => format!("vec![vec![{first}_u32, 1], vec![{second}, 2, 3]]"),
            Type::Outcome => format!("Ok::<u32,Noisy>({first})"),
            _ => "()".to_owned(),
        }
    }

    /// `suspending(operand)`, or if a temporary would then be alive across it, `plain(operand)`.
    pub fn suspension(&mut self, ty: Type, suspending: &str, plain: &str) -> String {
        let operand = self.expr(ty);
        let form = if self.has_temporary {
            plain
        } else {
            suspending
        };
        form.replace("{}", &operand)
    }

    pub fn suspending_number(&mut self) -> String {
        self.suspension(Type::Number, "yield_from!(echo({}))", "note({})")
    }

    /// A number that is computed while a local is borrowed.
    fn number_beside(&mut self, id: usize) -> String {
        self.borrowing(id, |this| this.expr(Type::Number))
    }

    fn number(&mut self) -> Option<String> {
        Some(match self.rng.u32(..24) {
            0..=5 => self.suspending_number(),
            6..=7 => {
                let (left, operator) = (self.operand(Type::Number), self.pick(&["+", "^"]));
                format!("{left} {operator} {}", self.operand(Type::Number))
            }
            8 => format!("note({})", self.expr(Type::Number)),
            9 => format!("{}.id()", self.readable(Type::Noisy)?.1),
            10 => {
                let ty = self.pick(&[Type::Noisy, Type::Boxed]);
                let (id, name) = self.readable(ty)?;
                let argument = self.number_beside(id);
                if self.chance(50) {
                    format!("{name}.plus({argument})")
                } else {
                    format!("peek(&{name}, {argument})")
                }
            }
            11 => {
                let receiver = self.operand(Type::Noisy);
                format!("{receiver}.into_sum({})", self.expr(Type::Number))
            }
            12..=13 => {
                let ty = self.any_type();
                format!("consume({})", self.expr(ty))
            }
            14..=15 => {
                let receiver = tight(self.value(Type::Noisy));
                self.has_temporary = true;
                format!("{receiver}.{}", self.pick(&["id()", "0"]))
            }
            16 => {
                let name = self.readable(Type::Record)?.1;
                format!("{name}.{}", self.pick(&["count", "item.id()", "item.0"]))
            }
            17 => format!("{}.len() as u32 + 1", self.readable(Type::Vec)?.1),
            18 => {
                let (id, name) = self.readable(Type::Array)?;
                format!("{name}[index({})]", self.number_beside(id))
            }
            19 => format!("{}()", self.readable(Type::Fn)?.1),
            20 => format!("{}()", self.take(Type::FnOnce)?),
            21 => {
                let ty = self.pick(&[Type::Fn, Type::FnOnce]);
                format!("apply({}, {})", self.take(ty)?, self.expr(Type::Number))
            }
            22 => format!("apply({}, {})", self.closure()?.0, self.expr(Type::Number)),
            _ => format!("{}.1.id()", self.readable(Type::Tuple)?.1),
        })
    }

    /// A closure that owns a local.
    pub fn closure(&mut self) -> Option<(String, Type)> {
        if self.copying == Copying::Saved {
            return None;
        }
        Some(match self.rng.u32(..5) {
            0..=1 => (
                format!("move || {}.id()", self.capture(Type::Noisy)?),
                Type::Fn,
            ),
            2 => (
                format!("move || note({})", self.capture(Type::Number)?),
                Type::Fn,
            ),
            _ => {
                let (ty, capture) = (self.any_type(), self.pick(&["", "move "]));
                let name = (!ty.is_copy()).then(|| self.capture(ty))??;
                (format!("{capture}|| consume({name})"), Type::FnOnce)
            }
        })
    }

    fn boolean(&mut self) -> Option<String> {
        Some(match self.rng.u32(..11) {
            0..=3 => {
                let left = self.temporary_scope(|this| this.operand(Type::Bool));
                let skipped = self.flow.clone();
                let right = self.temporary_scope(|this| this.operand(Type::Bool));
                self.join(vec![skipped, self.flow.clone()]);
                format!("{left} {} {right}", self.pick(&["&&", "||"]))
            }
            4..=5 => {
                let (left, operator) = (self.operand(Type::Number), self.pick(&["<", ">=", "!="]));
                format!("{left} {operator} {}", self.operand(Type::Number))
            }
            6..=7 => format!("index({}) == 0", self.expr(Type::Number)),
            8 => format!("!{}", self.operand(Type::Bool)),
            9 => format!("{}.is_some()", self.readable(Type::Option)?.1),
            _ => format!("matches!({}, Ok(_))", self.readable(Type::Result)?.1),
        })
    }

    fn noisy(&mut self) -> Option<String> {
        Some(match self.rng.u32(..14) {
            0..=2 => self.suspension(Type::Noisy, "yield_from!(relay({}))", "Some({}).unwrap()"),
            3..=4 => format!(
                "combine({}, {}, {})",
                self.expr(Type::Noisy),
                self.expr(Type::Number),
                self.expr(Type::Noisy)
            ),
            5 => format!("Noisy({})", self.expr(Type::Number)),
            6..=8 if matches!(self.output, Type::Option | Type::Result) => {
                format!("{}?", self.operand(self.output))
            }
            9 => {
                let option = self.operand(Type::Option);
                format!("{option}.unwrap_or({})", self.expr(Type::Noisy))
            }
            10 => {
                let (id, name) = self.writable(Type::Noisy)?;
                let new = self.borrowing(id, |this| this.expr(Type::Noisy));
                format!("std::mem::replace(&mut {name}, {new})")
            }
            // The braces make these moves, wherever they stand. What they leave has no destructor.
            11 => format!("{{ {}.item }}", self.take(Type::Record)?),
            12 => format!("{{ *{} }}", self.take(Type::Boxed)?),
            _ => format!("{}.clone()", self.readable(Type::Noisy)?.1),
        })
    }

    fn aggregate(&mut self, ty: Type) -> Option<String> {
        let (noisy, number) = (Type::Noisy, Type::Number);
        Some(match (ty, self.rng.u32(..4)) {
            (Type::Array, _) => format!("[note({}), {}]", self.expr(number), self.expr(number)),
            (Type::Boxed, _) => format!("Box::new({})", self.expr(noisy)),
            (Type::Option, 0) => format!("{}.take()", self.writable(Type::Option)?.1),
            (Type::Option, 1) => format!("{}.pop()", self.writable(Type::Vec)?.1),
            (Type::Option, 2) => format!("{}.ok()", self.operand(Type::Result)),
            (Type::Option, _) => format!("Some({})", self.expr(noisy)),
            (Type::Result, _) => format!("attempt({})", self.expr(noisy)),
            (Type::Vec, _) => format!("vec![{}, {}]", self.expr(noisy), self.expr(noisy)),
            (Type::Tuple, _) => format!("({}, {})", self.expr(noisy), self.expr(noisy)),
            (Type::Record, 0..=1) => {
                let (item, count) = (self.expr(noisy), self.expr(number));
                format!("Record {{ item: {item}, count: {count} }}")
            }
            (Type::Record, _) => {
                let (count, item) = (self.expr(number), self.expr(noisy));
                format!("Record {{ count: {count}, item: {item} }}")
            }
            (Type::Deque, _) => format!("ring({}, {})", self.expr(noisy), self.expr(noisy)),
            (Type::Numbers, _) => format!(
                "vec![note({}), {}, 5]",
                self.expr(number),
                self.expr(number)
            ),
            _ => return None,
        })
    }
}

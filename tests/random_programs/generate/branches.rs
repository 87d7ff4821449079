//! `if`, `match`, and their conditions and patterns.

use super::Generator;
use super::locals::{Flow, Type};
use super::statements::braces;

impl Generator {
    /// Any control flow that has a value of this type.
    pub fn control(&mut self, ty: Type) -> Option<String> {
        // As an operand or a tail, its temporaries may end sooner, as the manual says.
        if ty == Type::Unit && self.wide_chance(15) {
            return Some(braces(&(self.guarded_control(ty)? + ";")));
        }
        Some(match self.rng.u32(..16) {
            0..=4 => self.if_(ty),
            5..=7 => self.match_(ty),
            8 => self.ending_temporaries(|this| this.block(ty)),
            9 => self.ending_temporaries(|this| this.labelled_block(ty)),
            10..=11 => self.loop_(ty),
            12..=13 if ty == Type::Unit => self.while_(),
            14..=15 if ty == Type::Unit => self.for_(),
            _ => return None,
        })
    }

    /// A pattern that takes all that has a destructor out of the value, if it matches.
    pub fn pattern(&mut self, ty: Type) -> String {
        let siblings = self.locals.len();
        let first = self.bind(Type::Noisy, siblings);
        match ty {
            Type::Option => format!("Some({first})"),
            Type::Tuple => format!("({first}, {})", self.bind(Type::Noisy, siblings)),
            _ if self.chance(30) => format!("Record {{ item: {first}, .. }}"),
            _ => {
                let second = self.bind(Type::Number, siblings);
                format!("Record {{ item: {first}, count: {second} }}")
            }
        }
    }

    pub fn condition(&mut self) -> String {
        self.temporary_scope(|this| this.expr(Type::Bool))
    }

    /// Lets and tests joined by `&&`. Adds each way that they fail to `failures`.
    pub fn chain(&mut self, failures: &mut Vec<Flow>) -> String {
        let count = if self.edition >= 2024 {
            self.pick(&[1, 1, 2, 3])
        } else {
            1
        };
        let mut links = Vec::new();
        for _ in 0..count {
            let link = if self.chance(if count > 1 { 60 } else { 30 }) {
                self.test()
            } else if self.edition >= 2024 {
                self.temporary_scope(|this| this.operand(Type::Bool))
            } else {
                self.condition()
            };
            failures.push(self.flow.clone());
            links.push(link);
        }
        links.join(" && ")
    }

    fn test(&mut self) -> String {
        // An `Err` stays in the local, where it must not drop early.
        if self.chance(30)
            && let Some(name) = self.take(Type::Result)
        {
            return format!("let Ok({}) = {name}", self.bind_one(Type::Noisy));
        }
        if self.chance(20)
            && let Some((_, name)) = self.readable(Type::Option)
        {
            return format!("let Some({}) = &{name}", self.bind_one(Type::Finished));
        }
        let value = self.operand(Type::Option);
        format!("let {} = {value}", self.pattern(Type::Option))
    }

    /// Before edition 2024 the temporaries of a tail outlive their block, but not one that yields.
    fn ending_temporaries(&mut self, block: impl FnOnce(&mut Self) -> String) -> String {
        let code = block(self);
        if self.edition < 2024 && self.has_temporary && code.contains("yield") {
            format!("{{\nlet tail = {code};\ntail\n}}")
        } else {
            code
        }
    }

    /// A branch, which may jump away if another one gives the expression its type.
    pub fn branch(&mut self, ty: Type, may_jump: bool) -> String {
        self.temporary_scope(|this| {
            if may_jump && this.chance(if this.targets.is_empty() { 15 } else { 40 }) {
                this.jumping_block()
            } else {
                this.block(ty)
            }
        })
    }

    fn if_(&mut self, ty: Type) -> String {
        let mut failures = Vec::new();
        let mut code = self.scope(|this| {
            let condition = this.chain(&mut failures);
            format!("if {condition} {}", this.branch(ty, true))
        });
        let then = self.flow.clone();
        self.join(failures);
        if ty != Type::Unit || self.chance(50) {
            let is_chained = self.chance(20);
            let chained = is_chained.then(|| self.compound(|this| Some(this.if_(ty))));
            let otherwise = chained.flatten();
            let otherwise = otherwise.unwrap_or_else(|| self.branch(ty, ty == Type::Unit));
            code += &format!(" else {otherwise}");
        }
        self.join(vec![then, self.flow.clone()]);
        code
    }

    fn match_(&mut self, ty: Type) -> String {
        let (scrutinee, cases): (_, &[&str]) = match self.rng.u32(..3) {
            0 => (self.operand(Type::Option), &["Some({})", "None"]),
            1 => (self.operand(Type::Result), &["Ok({})", "Err({})"]),
            _ => (format!("index({})", self.expr(Type::Number)), &["0", "_"]),
        };
        let mut arms = Vec::new();
        for case in cases {
            arms.extend(self.chance(30).then_some((case, true)));
            arms.push((case, false));
        }
        let (start, last) = (self.flow.clone(), arms.len() - 1);
        let (mut code, mut ends) = (String::new(), Vec::new());
        for (position, (case, is_guarded)) in arms.into_iter().enumerate() {
            self.flow = start.clone();
            code += &self.scope(|this| {
                let (mut pattern, mut guard) = (case.to_string(), "flip()".to_owned());
                if case.contains("{}") {
                    pattern = case.replace("{}", &this.bind_one(Type::Noisy));
                    // In an operand the scrutinee is a temporary that ends early, which a panic would show.
                    let test = if ty == Type::Unit { "id()" } else { "0" };
                    guard = format!("{}.{test} % 2 == 0", this.locals[this.newest()].name);
                }
                if is_guarded {
                    pattern += &format!(" if {guard}");
                }
                let body = if ty != Type::Unit && this.chance(40) {
                    this.temporary_scope(|this| this.expr(ty))
                } else {
                    this.branch(ty, ty == Type::Unit || position < last)
                };
                format!("{pattern} => {body},\n")
            });
            ends.push(self.flow.clone());
        }
        self.join(ends);
        format!("match {scrutinee} {}", braces(&code))
    }
}

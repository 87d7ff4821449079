//! Loops, labelled blocks and jumps.

use super::locals::{Flow, Type};
use super::statements::braces;
use super::{Generator, Grammar, tight};

/// Something that can be jumped out of.
pub struct Target {
    label: u32,
    is_named: bool,
    ty: Type,
    /// For a loop, what each turn relies on.
    head: Option<Flow>,
    /// Whether its own condition is being written, in which a jump needs a label.
    is_in_condition: bool,
    /// False until the code is past the test that ends the loop, which a `continue` must not skip.
    can_continue: bool,
    exits: Vec<Flow>,
}

impl Generator {
    /// Generates a loop or a block, and puts its label in front if a jump needs it.
    fn target(
        &mut self,
        ty: Type,
        is_loop: bool,
        generate: impl FnOnce(&mut Self, usize) -> String,
    ) -> String {
        // A local that a turn does not rely on can be moved and assigned freely in it.
        for id in 0..self.locals.len() {
            let local = self.locals[id];
            if is_loop
                && local.is_mutable
                && local.is_movable()
                && self.is_usable(id)
                && self.chance(10)
            {
                self.flow.statuses[id].has_value = false;
            }
        }
        let label = self.serial();
        self.targets.push(Target {
            label,
            is_named: false,
            ty,
            head: is_loop.then(|| self.flow.clone()),
            is_in_condition: false,
            can_continue: false,
            exits: Vec::new(),
        });
        let id = self.targets.len() - 1;
        let code = self.scope(|this| generate(this, id));
        let target = self.targets.remove(id);
        self.join(target.exits);
        if target.is_named {
            format!("'l{label}: {code}")
        } else {
            code
        }
    }

    fn exit_here(&mut self, target: usize) {
        self.targets[target].exits.push(self.flow.clone());
    }

    pub fn labelled_block(&mut self, ty: Type) -> String {
        self.target(ty, false, |this, id| {
            let exit = this.exit_if("flip()", id);
            let rest = this.block(ty);
            this.exit_here(id);
            rest.replacen('{', &format!("{{\n{}", exit.trim_end()), 1)
        })
    }

    fn exit_if(&mut self, condition: &str, target: usize) -> String {
        let stays = self.flow.clone();
        let exit = self.temporary_scope(|this| {
            this.scope(|this| {
                let before = if this.chance(40) {
                    this.statements()
                } else {
                    String::new()
                };
                before + &this.break_(target)
            })
        });
        self.flow = stays;
        format!("if {condition} {};\n", braces(&exit))
    }

    pub fn loop_(&mut self, ty: Type) -> String {
        self.target(ty, true, |this, id| {
            let exit = this.exit_if("!more()", id);
            format!("loop {}", this.turn(exit, id))
        })
    }

    pub fn while_(&mut self) -> String {
        self.target(Type::Unit, true, |this, id| {
            let mut exits = vec![this.flow.clone()];
            this.targets[id].is_in_condition = true;
            // Each of these fails in the end, as `more` does.
            let condition = match this.rng.u32(..4) {
                0 => "more()".to_owned(),
                1 => {
                    let option = this.operand(Type::Option);
                    exits.push(this.flow.clone());
                    format!(
                        "let {} = {option}.filter(|_| more())",
                        this.pattern(Type::Option)
                    )
                }
                2 if this.edition >= 2024 => {
                    format!("{} && more()", this.chain(&mut exits))
                }
                _ => format!("more() && {}", tight(this.condition())),
            };
            this.targets[id].is_in_condition = false;
            this.targets[id].exits.extend(exits);
            this.exit_here(id);
            format!("while {condition} {}", this.turn(String::new(), id))
        })
    }

    pub fn for_(&mut self) -> String {
        let (head, item) = match self.rng.u32(..7) {
            0 if self.grammar == Grammar::Wide => ("0..2_u32".to_owned(), Type::Number),
            0 => ("0..2".to_owned(), Type::Number),
            1 => (
                format!("0..={} % 3", self.operand(Type::Number)),
                Type::Number,
            ),
            2 => {
                let (first, second) = (self.expr(Type::Noisy), self.expr(Type::Noisy));
                (format!("[{first}, {second}]"), Type::Noisy)
            }
            3 => (format!("vec![{}]", self.expr(Type::Tuple)), Type::Tuple),
            4 if let Some((id, name)) = self.readable(Type::Vec) => {
                self.has_temporary = true;
                return self.locking(id, |this| {
                    this.for_over(&format!("&{name}"), Type::Finished)
                });
            }
            _ => (self.operand(Type::Vec), Type::Noisy),
        };
        self.for_over(&head, item)
    }

    fn for_over(&mut self, head: &str, item: Type) -> String {
        self.target(Type::Unit, true, |this, id| {
            this.exit_here(id);
            let pattern = match item {
                Type::Tuple => this.pattern(item),
                _ if this.chance(15) => "_".to_owned(),
                _ => this.bind_one(item),
            };
            format!("for {pattern} in {head} {}", this.turn(String::new(), id))
        })
    }

    /// A loop that ends by itself. Each turn yields, and then uses what `head` has bound.
    pub fn suspending_loop(&mut self, head: impl FnOnce(&mut Self) -> String) -> String {
        self.target(Type::Unit, true, |this, id| {
            this.exit_here(id);
            let (first, head) = (this.locals.len(), head(this));
            this.targets[id].can_continue = true;
            let mut code = this.stretch(first..this.locals.len());
            if this.chance(35) {
                let stays = this.flow.clone();
                code += &format!("if flip() {};\n", this.jumping_block());
                this.flow = stays;
            }
            format!("{head} {}", this.finish_turn(code, id))
        })
    }

    fn turn(&mut self, mut code: String, target: usize) -> String {
        self.targets[target].can_continue = true;
        self.scope(|this| {
            code += &this.statements();
            code += &this.statements();
            this.finish_turn(code, target)
        })
    }

    fn finish_turn(&mut self, mut code: String, target: usize) -> String {
        if !self.flow.is_dead || self.chance(50) {
            code += &match self.refills(target) {
                Some(refills) => refills,
                None => self.temporary_scope(|this| this.break_(target)),
            };
        }
        braces(&code)
    }

    /// The assignments that let a loop come round again, or `None` if none can.
    fn refills(&mut self, target: usize) -> Option<String> {
        let mut empty = Vec::new();
        for (id, needed) in self.targets[target]
            .head
            .as_ref()?
            .statuses
            .iter()
            .enumerate()
        {
            let (local, status) = (self.locals[id], self.flow.statuses[id]);
            if needed.was_never_assigned && !status.was_never_assigned && !local.is_mutable {
                return None;
            }
            if needed.has_value && !status.has_value {
                let can_refill =
                    local.is_writable() && local.ty.is_nameable() && self.is_usable(id);
                empty.push(can_refill.then_some(id)?);
            }
        }
        let refill = |id: usize| {
            self.assigned(id);
            let local = self.locals[id];
            format!("{} = {};\n", local.place, self.constant(local.ty))
        };
        Some(empty.into_iter().map(refill).collect())
    }

    fn label(&mut self, id: usize) -> String {
        let is_innermost = id + 1 == self.targets.len() && self.chance(70);
        let target = &mut self.targets[id];
        if is_innermost && target.head.is_some() && !target.is_in_condition {
            return String::new();
        }
        target.is_named = true;
        format!(" 'l{}", target.label)
    }

    fn break_(&mut self, target: usize) -> String {
        let value = match self.targets[target].ty {
            Type::Unit => String::new(),
            ty => format!(" {}", self.operand(ty)),
        };
        self.exit_here(target);
        self.flow.is_dead = true;
        format!("break{}{value};", self.label(target))
    }

    fn jump(&mut self) -> String {
        let target = self.rng.choice(0..self.targets.len());

        let code = match target.filter(|_| self.chance(85)) {
            Some(id)
                if self.chance(50)
                    && self.targets[id].can_continue
                    && let Some(refills) = self.refills(id) =>
            {
                format!("{refills}continue{};", self.label(id))
            }
            Some(id) => self.break_(id),
            None if self.output == Type::Unit => "return;".to_owned(),
            None => format!("return {};", self.expr(self.output)),
        };
        self.flow.is_dead = true;
        code
    }

    /// A block that ends in a jump.
    pub fn jumping_block(&mut self) -> String {
        self.scope(|this| {
            let mut code = this.statements();
            code += &this.temporary_scope(Self::jump);
            if this.chance(30) {
                code.pop();
            }
            braces(&code)
        })
    }
}

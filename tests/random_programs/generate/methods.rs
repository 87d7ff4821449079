//! Calls of methods whose names suggest the wrong way of taking `self`.

use super::Generator;
use super::locals::Type;

impl Generator {
    /// A call that gives a number.
    pub fn misleading_call(&mut self) -> Option<String> {
        let ty = self.pick(&[Type::Noisy, Type::Noisy, Type::Noisy, Type::Boxed]);
        let ((id, receiver), call) = match self.rng.u32(..5) {
            0..=1 => {
                // A move out of a box needs braces.
                let receiver = self.take(Type::Noisy)?;
                return Some(
                    match self.pick(&["commit", "len", "first", "finish", "get"]) {
                        "get" => {
                            // The receiver would be moved after an argument that yields, as the manual says.
                            self.has_temporary = true;
                            format!("{receiver}.get({})", self.expr(Type::Number))
                        }
                        "finish" => format!("{receiver}.finish().commit()"),
                        name => format!("{receiver}.{name}()"),
                    },
                );
            }
            2..=3 => {
                let calls = [
                    "into_x(#)",
                    "unwrap_x(#)",
                    "map(#)",
                    "boxed()",
                    "count()",
                    "unwrap()",
                ];
                (self.readable(ty)?, self.pick(&calls))
            }
            _ => {
                let calls = ["expect_x(#)", "into_y(#)", "leak()", "take()"];
                (self.writable(ty)?, self.pick(&calls))
            }
        };
        if !call.contains('#') {
            return Some(format!("{receiver}.{call}"));
        }
        // Through a reference or on a static, these names are refused.
        let call = if self.locals[id].access == super::locals::Access::Owned {
            call
        } else {
            call.strip_prefix("into_")
                .or(call.strip_prefix("unwrap_"))
                .map_or(call, |_| "plus(#)")
        };
        let argument = self.borrowing(id, |this| match this.chance(50) {
            true => this.suspending_number(),
            false => this.expr(Type::Number),
        });
        Some(format!("{receiver}.{}", call.replace('#', &argument)))
    }

    /// Such a call, on every path or on some, and then a yield.
    pub fn misleading_statement(&mut self) -> String {
        let mut code = self.supply(Type::Noisy, true).0;
        let skipped = self.flow.clone();
        let call = self.temporary_scope(|this| (0..20).find_map(|_| this.misleading_call()));
        let call = call.unwrap_or_else(|| "note(0)".to_owned());
        if self.chance(50) {
            code += &format!("if flip() {{\n{call};\n}};\n");
            self.join(vec![skipped, self.flow.clone()]);
        } else {
            code += &format!("{call};\n");
        }
        code + &self.pause()
    }
}

//! Writes a random function that is valid Rust by construction.
//!
//! Code is generated in the order in which it runs, so the generator always knows which locals hold a
//! value. Each seed has one program in each [`Grammar`].

mod borrows;
mod branches;
mod expressions;
mod iterators;
mod locals;
mod loops;
mod methods;
mod names;
mod places;
mod statements;
mod temporaries;
mod wide;

use fastrand::Rng;

use self::locals::{Flow, Local, Type};
use self::loops::Target;

pub const EDITIONS: [u32; 2] = [2021, 2024];

#[derive(Clone, Copy, PartialEq)]
pub enum Grammar {
    /// Needs no borrow, unnamed temporary or remainder of a partial move across a yield. Its programs
    /// must not change, since regressions are known by their seeds.
    Narrow,
    /// Has those too, and names and types that could mislead a macro.
    Wide,
}

impl Grammar {
    pub const ALL: [Self; 2] = [Self::Narrow, Self::Wide];

    pub fn name(self) -> &'static str {
        match self {
            Self::Narrow => "narrow",
            Self::Wide => "wide",
        }
    }
}

/// How the machine is copied at each yield.
#[derive(Clone, Copy, PartialEq)]
enum Copying {
    Not,
    Cloned,
    /// Cloned and saved, so it can hold no closure.
    Saved,
}

pub struct Program {
    pub seed: u64,
    pub grammar: Grammar,
    /// The items in front of the function.
    prelude: String,
    pub edition: u32,
    copying: Copying,
    parameters: String,
    arguments: String,
    output: Type,
    body: String,
}

impl Program {
    pub fn new(seed: u64, grammar: Grammar) -> Self {
        let is_wide = grammar == Grammar::Wide;
        let mut rng = Rng::with_seed(if is_wide { !seed } else { seed });
        let mut generator = Generator {
            edition: EDITIONS[usize::from(rng.bool())],
            // Saving takes the longest to compile.
            copying: match rng.u32(..5) {
                0 => Copying::Saved,
                1..=2 => Copying::Cloned,
                _ => Copying::Not,
            },
            output: [
                Type::Unit,
                Type::Number,
                Type::Noisy,
                Type::Option,
                Type::Result,
            ][rng.usize(..5)],
            budget: rng.u32(4..20),
            has_own_variants: is_wide && rng.u32(..10) == 0,

            grammar,
            rng,
            locals: Vec::new(),
            flow: Flow::default(),
            targets: Vec::new(),
            depth: 0,
            has_temporary: false,
            serial: 0,
        };
        if generator.wide_chance(15) {
            generator.output = Type::Outcome;
        }
        if is_wide {
            // Its constructs are longer.
            generator.budget = generator.budget * 2 / 3 + 1;
            generator.statics();
        }
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for _ in 0..generator.rng.usize(..4) {
            let ty = generator.any_type();
            arguments.push(generator.constant(ty));
            parameters.push(format!("{}: {}", generator.bind(ty, 0), ty.name()));
        }
        let (mut prelude, mut body) = (String::new(), generator.body());
        if is_wide {
            prelude += names::MACROS;
        }
        if generator.has_own_variants {
            prelude += "use oracle::Own::{None, Some};\n";
            body = names::with_full_variants(&body);
            arguments = arguments
                .iter()
                .map(|it| names::with_full_variants(it))
                .collect();
        }
        Self {
            seed,
            grammar,
            prelude,
            body: indented(&generator.spell_derefs(&body).replace(names::OWN, "")),
            edition: generator.edition,
            copying: generator.copying,
            parameters: parameters.join(", "),
            arguments: arguments.join(", "),
            output: generator.output,
        }
    }

    /// Such as `wide12`. It names the program's module.
    pub fn name(&self) -> String {
        format!("{}{}", self.grammar.name(), self.seed)
    }

    fn function(&self, name: &str) -> String {
        let (parameters, output) = (&self.parameters, self.output.name());
        format!("fn {name}({parameters}) -> {output} {}", self.body)
    }

    pub fn coroutine(&self) -> String {
        let derives = match self.copying {
            Copying::Not => "",
            Copying::Cloned => ", derive(Clone)",
            Copying::Saved => ", derive(Clone, Serialize, Deserialize)",
        };
        let mut function = self.function("machine");
        if self.copying == Copying::Saved && self.seed % 2 == 1 {
            function = with_named_states(&function);
        }
        let prelude = &self.prelude;
        format!("{prelude}#[coroutine_core::coroutine(yields = u32{derives})]\n{function}")
    }

    /// The body twice, and a function `check` that compares the two.
    pub fn module(&self) -> String {
        let copiers = match self.copying {
            Copying::Not => "",
            Copying::Cloned => "cloned",
            Copying::Saved => "cloned, saved::<0, _>, saved::<1, _>, saved::<2, _>, saved::<3, _>",
        };
        let stopped = match self.output {
            Type::Noisy => "Noisy(0)",
            Type::Result => "Ok(Noisy(0))",
            Type::Outcome => "Ok(0)",
            _ => "Default::default()",
        };
        let (coroutine, plain) = (self.coroutine(), self.function("plain"));
        let arguments = &self.arguments;
        // The output of a stopped run has no destructor that could log, since it is forgotten.
        format!(
            "{coroutine}
use oracle::*;
macro_rules! yield_ {{
    ($value:expr) => {{ if stops_at($value) {{ return {stopped}; }} }};
}}
macro_rules! yield_from {{
    ($child:ident($argument:expr)) => {{
        match children::$child($argument) {{ Option::Some(output) => output, _ => return {stopped} }}
    }};
}}
{plain}
pub fn check() -> Result<(), String> {{
    compare(|| machine({arguments}), &[{copiers}], || plain({arguments}))
}}
"
        )
    }
}

/// Named states are saved under other keys than unnamed ones, and in other bytes.
fn with_named_states(code: &str) -> String {
    let (mut named, mut open, mut states) = (String::new(), Vec::new(), 0);
    for character in code.chars() {
        if character == '(' {
            open.push(named.ends_with("yield_!") || named.ends_with("yield_from!"));
        } else if character == ')' && open.pop() == Some(true) {
            states += 1;
            named += &format!(", state = S{states}");
        }
        named.push(character);
    }
    named
}

struct Generator {
    rng: Rng,
    grammar: Grammar,
    /// Whether `Some` and `None` mean the variants of `Own` in the whole module.
    has_own_variants: bool,

    edition: u32,
    copying: Copying,
    output: Type,
    /// How many more compound constructs the program may have.
    budget: u32,
    depth: u32,
    /// What is in scope, outermost first.
    locals: Vec<Local>,
    flow: Flow,
    /// The loops and labelled blocks round this point.
    targets: Vec<Target>,
    /// Whether a temporary or a borrow may be alive, so that nothing may yield.
    has_temporary: bool,
    serial: u32,
}

impl Generator {
    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    /// Never in the narrow grammar, whose random numbers it leaves alone.
    fn wide_chance(&mut self, percent: u32) -> bool {
        self.grammar == Grammar::Wide && self.chance(percent)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// A number that the program has not used yet.
    fn serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    /// Generates a compound construct, unless the program is big or deep enough. `generate` is tried
    /// until it picks a form that is possible here; it must change nothing when it declines.
    fn compound(
        &mut self,
        mut generate: impl FnMut(&mut Self) -> Option<String>,
    ) -> Option<String> {
        if self.budget == 0 || self.depth >= 6 {
            return None;
        }
        self.budget -= 1;
        self.depth += 1;
        let code = (0..20).find_map(|_| generate(self));
        self.depth -= 1;
        code
    }

    /// Generates code at whose end Rust drops the temporaries that it made.
    fn temporary_scope<T>(&mut self, generate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.has_temporary;
        let code = generate(self);
        self.has_temporary = outer;
        code
    }
}

/// The expression in a form that can be an operand or a receiver.
fn tight(code: String) -> String {
    let mut depth = 0;
    let is_loose = code.starts_with(['!', '{', '*'])
        || code.chars().any(|character| {
            depth += i32::from("([".contains(character)) - i32::from(")]".contains(character));
            depth == 0 && character == ' '
        });
    if is_loose { format!("({code})") } else { code }
}

fn indented(code: &str) -> String {
    let mut depth = 0;
    let indent = |line: &str| {
        depth -= usize::from(line.starts_with('}'));
        let indented = "    ".repeat(depth) + line;
        depth += usize::from(line.ends_with('{'));
        indented
    };
    code.lines().map(indent).collect::<Vec<_>>().join("\n")
}

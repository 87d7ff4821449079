//! A case puts a value in a place, and is written out as a coroutine and as an `async fn`.

use crate::places::Place;
use crate::uses::{USES, Use, WHOLE};
use crate::values::{TYPES, Value};

/// How a case is compiled.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Edition2024,
    Edition2021,
    DeriveClone,
    Named,
}

impl Mode {
    pub const ALL: [Self; 4] = [
        Self::Edition2024,
        Self::Edition2021,
        Self::DeriveClone,
        Self::Named,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Edition2024 => "2024",
            Self::Edition2021 => "2021",
            Self::DeriveClone => "clone",
            Self::Named => "named",
        }
    }

    pub fn edition(self) -> &'static str {
        match self {
            Self::Edition2021 => "2021",
            _ => "2024",
        }
    }

    /// An option may cause any number of refusals, so only the modes without one have a floor.
    pub fn has_option(self) -> bool {
        matches!(self, Self::DeriveClone | Self::Named)
    }
}

#[derive(Clone, Copy)]
pub struct Case {
    mode: Mode,
    place: Place,
    value: &'static Value,
    way: &'static Use,
    type_name: &'static str,
}

impl Case {
    /// Every case of a place and a value that is well typed. Rust may still refuse its borrows and
    /// moves.
    pub fn all(mode: Mode, place: Place, value: &'static Value) -> Vec<Self> {
        let ways = if place.1.contains("$value") {
            &[WHOLE]
        } else {
            USES
        };
        let cases = ways.iter().flat_map(|way| {
            TYPES.iter().map(move |type_name| Self {
                mode,
                place,
                value,
                way,
                type_name,
            })
        });
        cases.filter(Self::is_well_typed).collect()
    }

    fn is_well_typed(&self) -> bool {
        let ((name, place), way, shape) = (self.place, self.way, &self.value.shape);
        let needs_path = place.contains("$path") || way.text.contains("$path");
        let prints_it = place.contains("{:?}") || place.contains("dbg!");
        let is_ruled_out = [
            name.starts_with("chain_") && self.mode == Mode::Edition2021,
            place.contains("$number") && !way.is_number,
            prints_it && !way.is_number && !shape.is_debug,
            way.pattern.is_some() && !place.contains("$pattern"),
            way.pattern == Some("$shape") && shape.pattern.is_none(),
            needs_path && shape.path.is_none(),
        ];
        !is_ruled_out.contains(&true)
    }

    /// Together these name the case.
    pub fn words(&self) -> [&'static str; 5] {
        [
            self.mode.name(),
            self.place.0,
            self.value.name,
            self.way.name,
            self.type_name,
        ]
    }

    pub fn body(&self) -> String {
        let (place, value, way) = (self.place.1, self.value, self.way);
        let end = if place.ends_with(')') {
            ""
        } else {
            " mark(); Some(0)"
        };
        let body = format!("let _outer: Part = part(); {}{place}{end}", value.setup)
            .replace("$any", way.text)
            .replace("$number", way.text)
            .replace("$pause", "{ yield_!(1); 1i64 }")
            .replace("$pattern", way.pattern.unwrap_or("x"))
            .replace("$then", way.then)
            .replace("$shape", value.shape.pattern.unwrap_or_default())
            .replace("$part", way.part)
            .replace("$path", value.shape.path.unwrap_or_default());
        let body = fill(&body, value).replace("$T", self.type_name);
        if value.shape.is_debug {
            body
        } else {
            body.replace("see(", "pass(")
        }
    }

    fn answer_type(&self) -> Option<&'static str> {
        (self.value.name == "answer").then_some(self.type_name)
    }

    /// The body's function and its children, each after what `prefix` gives for its `name =`.
    fn functions(&self, prefix: impl Fn(Option<&str>) -> String) -> String {
        let (body, type_name) = (self.body(), self.type_name);
        let name = (self.mode == Mode::Named).then_some("Body");
        let signature = "fn body(lock: &'static Lock) -> Option<i64>";
        let mut text = format!("{} {signature} {{ {body} }}", prefix(name));
        if body.contains("child(") {
            text += &prefix(None);
            text += " fn child<V>(value: V) { yield_!(8); pass(value); }";
        }
        if body.contains("produce(") {
            text += &prefix(Some("Produce"));
            text += &format!(" fn produce() -> {type_name} {{ yield_!(9); {type_name}::new() }}");
        }
        text
    }

    /// The items of a module, on one line. Its `start` makes the machine.
    pub fn as_async_fn(&self) -> String {
        let answer = self.answer_type().unwrap_or("()");
        format!(
            "macro_rules! yield_ {{ ($value:expr) => {{ suspend::<{answer}>($value).await }} }} \
             macro_rules! yield_from {{ ($child:expr $(, type = $name:ty)?) => {{ $child.await }} }} \
             {} pub fn start() -> Machine {{ polled(body(&Lock)) }}",
            self.functions(|_| "async".to_owned())
        )
    }

    /// Has the same form as [`Self::as_async_fn`].
    pub fn as_coroutine(&self) -> String {
        let attribute = |name: Option<&str>| {
            let mut options = vec!["yields = i64".to_owned()];
            options.extend(self.answer_type().map(|name| format!("answers = {name}")));
            options.extend(name.map(|name| format!("name = {name}")));
            options.extend((self.mode == Mode::DeriveClone).then(|| "derive(Clone)".to_owned()));
            format!("#[co::coroutine({})]", options.join(", "))
        };
        let driver = match self.answer_type() {
            Some(name) => format!("answered::<{name}>"),
            None => "stepped".to_owned(),
        };
        format!(
            "use coroutine_core::prelude::*; {} pub fn start() -> Machine {{ {driver}(body(&Lock)) }}",
            self.functions(attribute)
        )
    }
}

/// Puts a value in the hole. It gets no parentheses where it plainly needs none, since they are an
/// expression of their own, and could hide a fault in how the bare one is treated.
fn fill(template: &str, value: &Value) -> String {
    let (before, after) = template.split_once("$value").unwrap();
    let start = before.trim_end();
    let stands_alone =
        start.ends_with(['(', '[', ',', '=', ':']) && after.starts_with([')', ']', ',', ';']);
    // A block would end the statement that it starts, or be taken for the body of a `for`.
    let is_misread = value.text.ends_with('}')
        && (start.ends_with("..") || start.ends_with(['{', ';', '>']) && after.starts_with('['));
    if value.is_loose && !stands_alone || is_misread {
        format!("{before}({}){after}", value.text)
    } else {
        format!("{before}{}{after}", value.text)
    }
}

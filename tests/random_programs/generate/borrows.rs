//! References into locals that are used after a yield, and lists of them that are not.

use super::Generator;
use super::locals::Type;

/// A way to borrow from a value: the pattern, the source, and what each `@` of the pattern refers to.
/// In these `#` is the value, `~` an index, and `±` or `∓` is `mut ` or `_mut` in a unique borrow.
type View = (&'static str, &'static str, &'static [Type]);

fn views(ty: Type) -> &'static [View] {
    use Type::{Noisy, Number, Numbers, Slice, Str};
    match ty {
        Type::Record => &[
            ("@", "&±#.item", &[Noisy]),
            ("@", "&±#.count", &[Number]),
            ("Record { item: @, count: @ }", "&±#", &[Noisy, Number]),
            ("Record { item: ref ±@, .. }", "#", &[Noisy]),
        ],
        Type::Tuple => &[("@", "&±#.1", &[Noisy]), ("(@, @)", "&±#", &[Noisy, Noisy])],
        Type::Boxed => &[("@", "&±*#", &[Noisy])],
        Type::Option => &[
            ("Some(@)", "&±#", &[Noisy]),
            ("Some(ref ±@)", "#", &[Noisy]),
            ("Some(@)", "#.as_ref()", &[Noisy]),
        ],
        Type::Result => &[("Ok(@)", "&±#", &[Noisy])],
        Type::Array => &[
            ("@", "&±#[~]", &[Number]),
            ("[@, @]", "&±#", &[Number, Number]),
        ],
        Type::Vec => &[
            ("Some(@)", "#.first∓()", &[Noisy]),
            ("Some(@)", "#.last∓()", &[Noisy]),
            ("Some(@)", "#.get∓(1)", &[Noisy]),
        ],
        Type::Numbers => &[
            ("@", "&±#[~]", &[Number]),
            ("@", "&±#[1..]", &[Slice]),
            ("@", "#.first∓().unwrap()", &[Number]),
            ("@", "#.as_slice()", &[Slice]),
            ("(@, @)", "#.split_at∓(1)", &[Slice, Slice]),
        ],
        Type::Deque => &[
            ("@", "&±#[~]", &[Noisy]),
            ("Some(@)", "#.back∓()", &[Noisy]),
        ],
        Type::Grid => &[("@", "&±#[~]", &[Numbers]), ("@", "&±#[~][1]", &[Number])],
        Type::Text => &[("@", "#.as_str()", &[Str]), ("@", "#.trim()", &[Str])],
        _ => &[],
    }
}

/// Fills in the `±` and `∓` of a form.
pub fn with_mutability(form: &str, is_unique: bool) -> String {
    let (prefix, suffix) = if is_unique {
        ("mut ", "_mut")
    } else {
        ("", "")
    };
    form.replace('±', prefix).replace('∓', suffix)
}

impl Generator {
    /// Borrows from a local, and uses the references after a yield.
    pub fn borrow(&mut self) -> String {
        let (ty, wants_unique) = (self.any_type(), self.chance(45));
        let (code, lender) = self.supply(ty, wants_unique);
        let whole = [ty];
        let (pattern, source, types) = match self.rng.choice(views(ty)) {
            Some(&view) if self.chance(80) => view,
            _ if self.chance(15) => ("ref ±@", "#", &whole[..]),
            _ => ("@", "&±#", &whole[..]),
        };
        let is_unique = wants_unique && [pattern, source].concat().contains(['±', '∓']);
        let source = with_mutability(source, is_unique)
            .replace('#', self.locals[lender].place)
            .replace('~', &self.position(lender));
        let is_refutable = pattern.starts_with("Some") || pattern.starts_with("Ok");
        let bind = |this: &mut Self| {
            let siblings = this.locals.len();
            types
                .iter()
                .fold(with_mutability(pattern, is_unique), |pattern, &ty| {
                    pattern.replacen('@', &this.bind_reference(ty, is_unique, siblings), 1)
                })
        };
        code + &self.lending(&[(lender, is_unique)], |this| {
            if this.chance(if is_refutable { 70 } else { 10 }) {
                return this.on_match(Type::Unit, &source, bind) + ";";
            }
            let mut otherwise = String::new();
            if is_refutable {
                let matched = this.flow.clone();
                otherwise = format!(" else {}", this.jumping_block());
                this.flow = matched;
            }
            let (first, pattern) = (this.locals.len(), bind(this));
            let references = first..this.locals.len();
            let rest = this.stretch(references.clone());
            for reference in &mut this.locals[references] {
                reference.ty = Type::Finished;
            }
            format!("let {pattern} = {source}{otherwise};\n{rest}")
        })
    }

    /// An index below 2 into a local. One that is read from another local may change afterwards.
    pub fn position(&mut self, indexed: usize) -> String {
        match self.rng.u32(..4) {
            0 => "1".to_owned(),
            1..=2
                if let Some((_, name)) =
                    self.locking(indexed, |this| this.readable(Type::Number)) =>
            {
                format!("{name} as usize % 2")
            }
            _ => format!("index({})", self.serial()),
        }
    }

    /// A list of references that is still in scope at a yield, and is not used after it.
    pub fn finished_list(&mut self) -> String {
        let (ty, form) = self.pick(&[
            (Type::Vec, ": Vec<&Noisy> = #.iter().collect()"),
            (Type::Numbers, " = #.iter().collect::<Vec<_>>()"),
            (Type::Text, ": Vec<&str> = #.split('é').collect()"),
            (Type::Noisy, " = vec![&#]"),
        ]);
        let (code, lender) = self.supply(ty, false);
        let rest = form.replace('#', self.locals[lender].place);
        let name = self.bind_as(Type::Finished, false, self.locals.len());
        format!(
            "{code}let {name}{rest};\nnote({name}.len() as u32);\n{}",
            self.pause()
        )
    }
}

//! Loops that yield while they borrow a local, or a field or an element of one.

use super::Generator;
use super::borrows::with_mutability;
use super::locals::Type;

/// What an iterator gives.
enum Item {
    Value(Type),
    Reference { to: Type, is_unique: bool },
    Pair(Box<Item>, Box<Item>),
}

struct Items {
    code: String,
    item: Item,
    /// The local that it borrows, and whether uniquely.
    loan: (usize, bool),
    /// False for `&v`, which takes no adaptor.
    is_iterator: bool,
    /// Whether it knows its length, which `rev` needs after any other adaptor.
    is_exact: bool,
}

const SEQUENCES: [Type; 9] = [
    Type::Vec,
    Type::Vec,
    Type::Numbers,
    Type::Numbers,
    Type::Array,
    Type::Deque,
    Type::Grid,
    Type::Text,
    Type::Text,
];

impl Generator {
    pub fn borrowing_loop(&mut self) -> String {
        let (mut code, mut items) = self.items();
        let (mut loans, mut can_reverse) = (vec![items.loan], true);
        let adaptors = if items.is_iterator {
            self.pick(&[0, 1, 1, 2, 3])
        } else {
            0
        };
        for _ in 0..adaptors {
            let pair = |first, second| Item::Pair(Box::new(first), Box::new(second));
            let choice = self.rng.u32(..9);
            // Over characters, only `enumerate` and `rev` can resume.
            if items.code.contains(".char") && (3..=6).contains(&choice) {
                continue;
            }
            let adaptor = match choice {
                0..=1 if can_reverse => "rev()".to_owned(),
                2 if let Item::Reference {
                    to: Type::Number,
                    is_unique: false,
                } = items.item =>
                {
                    items.item = Item::Value(Type::Number);
                    "copied()".to_owned()
                }
                3..=5 => self
                    .pick(&["skip(1)", "take(2)", "step_by(2)", "skip(2)"])
                    .to_owned(),
                6 if self.chance(30) => {
                    (items.item, items.is_exact) =
                        (pair(items.item, Item::Value(Type::Number)), false);
                    "zip(1_u32..)".to_owned()
                }
                6 => {
                    let (declaration, other) = self.lending(&loans, Self::items);
                    // Over characters, only `enumerate` and `rev` can resume.
                    if other.code.contains(".char") {
                        code += &declaration;
                        continue;
                    }
                    code += &declaration;
                    loans.push(other.loan);
                    items.item = pair(items.item, other.item);
                    items.is_exact &= other.is_exact;
                    format!("zip({})", other.code)
                }
                _ => {
                    items.item = pair(Item::Value(Type::Size), items.item);
                    "enumerate()".to_owned()
                }
            };
            can_reverse &= items.is_exact || adaptor == "rev()";
            items.code += &format!(".{adaptor}");
        }
        code += &self.lending(&loans, |this| {
            this.suspending_loop(|this| {
                let pattern = this.item_pattern(&items.item, this.locals.len());
                format!("for {pattern} in {}", items.code)
            })
        });
        code + ";\n" + &self.show(items.loan.0)
    }

    /// An iterator without adaptors, and the declaration of what it borrows if that is new.
    fn items(&mut self) -> (String, Items) {
        let view = self.find(|local, _| matches!(local.ty, Type::Slice | Type::Str));
        let wants_unique = self.chance(35);
        let (declaration, id) = match view {
            Some((id, _)) if self.chance(70) => (String::new(), id),
            _ => {
                let ty = self.pick(&SEQUENCES);
                self.supply(ty, wants_unique)
            }
        };
        let local = self.locals[id];
        let (mut place, mut ty) = (local.place.to_owned(), local.ty);
        if ty == Type::Grid && self.chance(50) {
            (place, ty) = (format!("{place}[{}]", self.position(id)), Type::Numbers);
        }
        let element = match ty {
            Type::Vec | Type::Deque => Type::Noisy,
            Type::Grid => Type::Numbers,
            _ => Type::Number,
        };
        let (form, to) = match ty {
            Type::Text | Type::Str => (
                self.pick(&["#.chars()", "#.char_indices()", "#.bytes()"]),
                Type::Shown,
            ),
            Type::Numbers | Type::Array | Type::Slice if self.chance(35) => {
                (self.pick(&["#.windows(2)", "#.chunks∓(2)"]), Type::Slice)
            }
            _ => (self.pick(&["&±#", "#.iter∓()", "#.iter∓()"]), element),
        };
        let is_unique = wants_unique && local.is_writable() && form.contains(['±', '∓']);
        let items = Items {
            code: with_mutability(form, is_unique).replace('#', &place),
            item: match to {
                Type::Shown if form.contains("indices") => Item::Pair(
                    Box::new(Item::Value(Type::Shown)),
                    Box::new(Item::Value(to)),
                ),
                Type::Shown => Item::Value(to),
                _ => Item::Reference { to, is_unique },
            },
            loan: (id, is_unique),
            is_iterator: !form.starts_with('&'),
            is_exact: !form.contains("char"),
        };
        (declaration, items)
    }

    fn item_pattern(&mut self, item: &Item, siblings: usize) -> String {
        match *item {
            _ if self.chance(7) => "_".to_owned(),
            Item::Value(ty) => self.bind(ty, siblings),
            Item::Reference {
                to: Type::Number,
                is_unique: false,
            } if self.chance(30) => {
                format!("&{}", self.bind_as(Type::Number, false, siblings))
            }
            Item::Reference { to, is_unique } => self.bind_reference(to, is_unique, siblings),
            Item::Pair(ref first, ref second) => {
                let first = self.item_pattern(first, siblings);
                format!("({first}, {})", self.item_pattern(second, siblings))
            }
        }
    }
}

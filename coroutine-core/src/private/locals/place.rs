//! Finds the yield that an unnamed state was saved at, after an edit.
//!
//! The key has hashes of the yield and of the code round it. Each that now leads to just one yield is a
//! clue. A place is sure if there are clues enough, all of them agree, and nothing that came before the
//! yield has moved behind it, or the other way round. *Duplicates*, which are yields with the same text,
//! need more clues.

use super::Keys;

/// The length of one hash.
pub(super) const HASH: usize = 5;

#[derive(Clone, Copy)]
struct Place<'a> {
    own: &'a str,
    /// Each of these has one for what comes before the yield, and one for what comes after it.
    all: [&'a str; 2],
    line: [&'a str; 2],
    other_yield: [&'a str; 2],
    /// Whether no duplicate has the same line there.
    is_line_unique: [bool; 2],
    is_child: bool,
    /// For the two lines and then the two yields, whether that text is on the other side as well.
    is_on_both_sides: [bool; 4],
    /// Its position among all yields, and their number.
    among_all: (usize, usize),
    /// The same among its duplicates, itself included.
    among_duplicates: (usize, usize),
}

impl<'a> Place<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let hash = |at: usize| text.get(at * HASH..(at + 1) * HASH);
        let mut numbers = text.get(7 * HASH..)?.split('.');
        let mut number = || numbers.next()?.parse::<usize>().ok();
        let flags = number()?;
        Some(Self {
            own: hash(0)?,
            all: [hash(1)?, hash(2)?],
            line: [hash(3)?, hash(4)?],
            other_yield: [hash(5)?, hash(6)?],
            is_line_unique: [flags & 1 != 0, flags & 2 != 0],
            is_child: flags & 4 != 0,
            is_on_both_sides: [8, 16, 32, 64].map(|flag| flags & flag != 0),
            among_all: (number()?, number()?),
            among_duplicates: (number()?, number()?),
        })
    }

    /// Whether the other is this one with at most its own text changed, as far as can be seen from here.
    fn has_surroundings_of(&self, other: &Self) -> bool {
        (self.line, self.other_yield, self.among_all, self.is_child)
            == (
                other.line,
                other.other_yield,
                other.among_all,
                other.is_child,
            )
    }
}

impl Keys {
    pub(super) fn state_at(&self, place: &str) -> Option<usize> {
        let old = Place::parse(place)?;
        let states = self.stable.iter().enumerate();
        let places = states.filter_map(|(state, it)| Some((state, Place::parse(it.place)?)));
        let only = |test: &dyn Fn(&Place<'_>) -> bool| {
            let mut found = places.clone().filter(|(_, new)| test(new));
            found.next().filter(|_| found.next().is_none())
        };
        let duplicate =
            |test: &dyn Fn(&Place<'_>) -> bool| only(&|new| new.own == old.own && test(new));

        let far = [0, 1].map(|side| duplicate(&|new| new.all[side] == old.all[side]));
        let near = [0, 1].map(|side| {
            duplicate(&|new| old.is_line_unique[side] && new.line[side] == old.line[side])
        });
        let alone = duplicate(&|_| old.among_duplicates.1 == 1);
        let replaced = only(&|new| new.has_surroundings_of(&old));
        // Duplicates that are as many as before have most likely kept their order, but that alone is not enough.
        let ranked = duplicate(&|new| new.among_duplicates == old.among_duplicates);

        let mut clues = far
            .into_iter()
            .chain(near)
            .chain([alone, replaced])
            .flatten();
        let (state, new) = clues.next()?;
        let [far, near] = [far, near].map(|clues| clues.map(|clue| clue.is_some()));
        let are_enough = alone.or(replaced).is_some()
            || match new.among_duplicates.1.cmp(&old.among_duplicates.1) {
                core::cmp::Ordering::Equal => true,
                // One of the new duplicates may have taken over a neighbour, or have been put behind it.
                core::cmp::Ordering::Greater => {
                    let follows_a_duplicate = new.other_yield[0] == new.own;
                    far[0] || (near[0] && (far[1] || near[1])) || (far[1] && !follows_a_duplicate)
                }
                // It may be the one that is gone, and have left one side to another.
                core::cmp::Ordering::Less => (far[0] || near[0]) && (far[1] || near[1]),
            };
        let do_agree = clues.chain(ranked).all(|(other, _)| other == state);
        (are_enough && do_agree && (far.contains(&true) || !self.has_moved(&old, state)))
            .then_some(state)
    }

    /// Whether a neighbour of the old place is now only on the other side of the state.
    fn has_moved(&self, old: &Place<'_>, state: usize) -> bool {
        let (lines, own) = (
            self.lines.as_bytes().as_chunks::<HASH>().0,
            self.stable[state].line,
        );
        let sides = [lines.get(..own), lines.get(own + 1..)].map(Option::unwrap_or_default);
        let has = |side: usize, hash: &str| sides[side].iter().any(|line| line == hash.as_bytes());
        let neighbours = old
            .line
            .into_iter()
            .chain(old.other_yield)
            .zip(old.is_on_both_sides);
        (neighbours.zip([0, 1, 0, 1])).any(|((hash, was_on_both), side)| {
            !was_on_both && has(1 - side, hash) && !has(side, hash)
        })
    }
}

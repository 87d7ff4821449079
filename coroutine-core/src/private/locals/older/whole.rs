//! Loads a save of format 1 or 2 that is suspended in `order.parcel.send(yield_!())`.
//!
//! Such a save has `order` whole, where a state has the field as an operand. So the local is read, and
//! generated code moves the field out of it.

use core::any::Any;

use serde::de::{DeserializeOwned, MapAccess};

use crate::private::{Cell, Choice, Decision, Form, Holds, LoadLocals, Type};

impl<'de, M: MapAccess<'de>> LoadLocals<'de, M> {
    /// Whether the value that comes has an older key for the local that is visited next.
    pub fn has_whole(&self) -> bool {
        self.renamed_next(Form::Used).is_some()
    }

    /// Reads it if there is room, although the state may keep nothing of it.
    pub fn whole<C: Cell<Stored: DeserializeOwned>>(&mut self, cell: &mut C) {
        if let Some(name) = self.renamed_next(Form::Used).filter(|_| C::IS_STORED) {
            self.read(name, cell, |value| value);
        }
    }
}

/// Reads the first cell, and has the arm `$number` of the defaults share its value out among all of them.
#[doc(hidden)]
#[macro_export]
macro_rules! __read_whole {
    ($locals:ident, $unwrap:block, $defaults:ident, $number:literal, $root:expr => 0, $($part:expr => $index:tt),*) => {{
        use $crate::__private::{Cell, Some};
        if $locals.has_whole() && Cell::value(&$root).is_none() $(&& Cell::value(&$part).is_none())* {
            $unwrap
            $locals.whole(&mut $root);
            let mut values = (Cell::take_value(&mut $root), $(Cell::take_value(&mut $part),)*);
            $defaults($number, &mut values);
            if let Some(value) = values.0 {
                Cell::set(&mut $root, value);
            }
            $(if let Some(value) = values.$index {
                Cell::set(&mut $part, value);
            })*
        }
    }};
}

impl<T> Type<T> {
    pub fn empty(self) -> Option<T> {
        None
    }
}

impl<T: Any> Type<T> {
    /// What is in `slot`, if it has this type.
    pub fn downcast(self, slot: &mut dyn Any) -> Option<&mut T> {
        slot.downcast_mut()
    }
}

impl<T, F: Holds<T>, C: Choice> Type<Decision<T, F, C>> {
    /// A decision of the transition, for code outside it.
    pub fn decision(self) -> Decision<T, F, C> {
        Decision::NEW
    }
}

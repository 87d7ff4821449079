//! What a machine does about an operand that a save of format 1 or 2 lacks.

/// The copy from its cell. An older save has none, and then the place is read now, as its release did.
#[doc(hidden)]
#[macro_export]
macro_rules! __or_copy_late {
    ($is_moved:ident, $is_there:ident, $cell:expr, $place:expr) => {
        match $cell {
            cell if $is_moved.keeps || $crate::__private::Cell::value(&cell).is_some() => {
                $is_there.take(cell)
            }
            _ => {
                $is_moved.otherwise();
                $crate::__copy_early!($place)
            }
        }
    };
}

pub use __or_copy_late as or_copy_late;

//! Warnings and errors that depend on a type, in the compiler's own words.

/// Warns if the answer is yes. A deprecation is the one warning that a library can word.
#[doc(hidden)]
#[macro_export]
macro_rules! __warn_if {
    ($answer:expr, $name:ident, $note:literal) => {{
        trait DiffersFromPlainRust {
            #[deprecated(note = $note)]
            fn $name(&self) {}
        }
        impl DiffersFromPlainRust for &$crate::__private::Yes {}
        trait IsPlainRust {
            fn $name(&self) {}
        }
        impl<T: $crate::__private::Bool> IsPlainRust for T {}
        (&&$answer).$name();
    }};
}

pub use __warn_if as warn_if;

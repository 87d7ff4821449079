//! The scheduler does not know the type of a run's output. It can still tell an `Err`, and lend the
//! value to the host.

use core::any::{Any, type_name};
use core::hash::{Hash, Hasher};
use core::panic::Location;
use core::{fmt, mem};

/// What a run has returned, as [`on_output`](crate::Scheduler::on_output) sees it.
pub struct Output<'a> {
    /// An `Option` of the return type, if the instruction shows it.
    pub(in crate::scheduler) value: &'a mut dyn Any,
    pub(in crate::scheduler) is_taken: &'a mut bool,
    pub(in crate::scheduler) name: &'a str,
    pub(in crate::scheduler) site: &'static Location<'static>,
}

impl Output<'_> {
    /// Takes the value, if it is an `R` and has not been taken. An `Err` is then not reported.
    pub fn take<R: Any>(&mut self) -> Option<R> {
        let value = self.value.downcast_mut::<Option<R>>()?.take();
        *self.is_taken = true;
        value
    }

    /// The run's name, or else that of its coroutine.
    #[must_use]
    pub fn name(&self) -> &str {
        self.name
    }

    /// Where the run was started.
    #[must_use]
    pub fn started_at(&self) -> &'static Location<'static> {
        self.site
    }
}

impl fmt::Debug for Output<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the output of `{}`, started at {}", self.name, self.site)
    }
}

/// Whether a value of any type is the `Err` of a `Result`.
///
/// Generic code cannot ask that by a trait, and an output may borrow, which rules out `Any`. But
/// every type has a name, and every value a discriminant.
#[inline]
pub(crate) fn is_err<R>(output: &R) -> bool {
    let of_units = type_name::<Result<(), ()>>();
    let path = of_units.strip_suffix("(), ()>").unwrap_or(of_units);
    type_name::<R>().starts_with(path) && variant(output) == variant(&Err::<(), ()>(()))
}

/// A number for the discriminant, which can be compared across types.
#[inline]
fn variant<T>(value: &T) -> u64 {
    struct Sum(u64);

    impl Hasher for Sum {
        #[inline]
        fn write(&mut self, bytes: &[u8]) {
            self.0 += bytes.iter().map(|&byte| u64::from(byte)).sum::<u64>();
        }

        #[inline]
        fn finish(&self) -> u64 {
            self.0
        }
    }

    let mut sum = Sum(0);
    mem::discriminant(value).hash(&mut sum);
    sum.finish()
}

#[cfg(test)]
mod tests {
    use core::convert::Infallible;

    use super::is_err;

    #[test]
    fn only_the_err_of_a_result_is_one_whatever_its_layout() {
        enum Result<T, E> {
            _Ok(T),
            Err(E),
        }

        assert!(is_err(&Err::<(), _>(&1)) && is_err(&Err::<&u8, _>(())));
        assert!(is_err(&Err::<Infallible, _>(())));
        assert!(!is_err(&Ok::<_, Infallible>(())) && !is_err(&Ok::<_, ()>(Err::<(), ()>(()))));
        assert!(!is_err(&Some(())) && !is_err(&1) && !is_err(&Result::<(), _>::Err(())));
    }
}

//! Iteration that keeps a coroutine's error or output.

use coroutine_core::prelude::*;

#[co::coroutine(yields = u32, derive(Clone))]
fn digits(text: &'static str) -> Result<(), char> {
    for letter in text.chars() {
        yield_!(letter.to_digit(10).ok_or(letter)?);
    }
    Ok(())
}

#[test]
fn results_end_after_the_error() {
    let mut results = digits("1x2").results();
    assert!(results.clone().eq([Ok(1), Err('x')]));
    assert_eq!(results.by_ref().count(), 2);
    assert_eq!(results.next(), None);
    assert!(digits("12").results().eq([Ok(1), Ok(2)]));
}

#[test]
fn a_machine_can_be_lent_and_be_finished_already() {
    let mut machine = digits("12");
    assert_eq!((&mut machine).results().next(), Some(Ok(1)));
    assert!((&mut machine).results().eq([Ok(2)]));
    assert_eq!((&mut machine).results().next(), None);
    assert_eq!(machine.keep_output().next(), None);
}

#[test]
fn the_output_is_there_once_the_values_have_run_out() {
    let mut values = digits("1x").keep_output();
    assert_eq!((values.next(), values.output()), (Some(1), None));
    assert_eq!((values.next(), values.next()), (None, None));
    assert_eq!(values.into_output(), Some(Err('x')));
}

#[test]
fn a_named_enum_and_a_box_have_both() {
    #[co::coroutine(yields = u32, name = Failing)]
    fn failing() -> Result<(), &'static str> {
        yield_!(1);
        Err("late")
    }

    assert!(failing().results().eq([Ok(1), Err("late")]));
    let mut values = digits("3").boxed().keep_output();
    assert_eq!(values.by_ref().sum::<u32>(), 3);
    assert_eq!(values.output(), Some(&Ok(())));
}

#[test]
fn a_coroutine_reads_the_output_of_one_that_it_iterates() {
    #[co::coroutine(yields = u32, derive(Clone))]
    fn doubled(text: &'static str) -> Option<Result<(), char>> {
        let mut values = digits(text).keep_output();
        for digit in &mut values {
            yield_!(digit * 2);
        }
        values.into_output()
    }

    let mut values = doubled("12x").keep_output();
    assert!(values.clone().eq([2, 4]));
    assert_eq!(
        (values.by_ref().count(), values.output()),
        (2, Some(&Some(Err('x'))))
    );
}

#[test]
fn an_alias_has_results_and_a_parameter_of_an_impl_is_no_alias() {
    type Checked = Result<(), char>;

    #[co::coroutine(yields = u32)]
    fn checked() -> Checked {
        yield_!(1);
        Err('x')
    }

    struct Holder<Value>(Value);

    impl<Value> Holder<Value> {
        #[co::coroutine(yields = u32)]
        fn hand_over(self) -> Value {
            yield_!(2);
            self.0
        }
    }

    assert!(checked().results().eq([Ok(1), Err('x')]));
    assert!(Holder('y').hand_over().eq([2]));
}

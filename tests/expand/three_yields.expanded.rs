#[allow(refining_impl_trait)]
fn three_yields(
    first: u32,
) -> ::coroutine_core::Generator<
    impl ::coroutine_core::Instruction<
        Yield = u32,
        Output = (),
    > + ::coroutine_core::__private::Machine,
> {
    use ::coroutine_core::__private as __co;
    enum __CoroutineState<First, Second> {
        Start { first: First },
        Yield1 { first: First },
        Yield2 { second: Second, first: First },
        Yield3,
        Done,
        Panicked,
    }
    impl<First, Second> __co::States for __CoroutineState<First, Second> {
        const LAYOUT: &'static __co::Layout = &__co::layout(
            "three_yields",
            __co::file!(),
            &[
                __co::state("Start", __co::line!()).uses(&["first"]).then(&[1..2]),
                __co::state("Yield1", __co::line!()).uses(&["first"]).then(&[2..3]),
                __co::state("Yield2", __co::line!())
                    .uses(&["first", "second"])
                    .then(&[3..4]),
                __co::state("Yield3", __co::line!()).then(&[4..5]),
                __co::end("Done", __co::line!()),
                __co::end("Panicked", __co::line!()),
            ],
        );
        #[inline]
        fn ended(is_done: __co::bool) -> Self {
            if is_done { Self::Done } else { Self::Panicked }
        }
        #[inline]
        fn index(&self) -> __co::usize {
            match self {
                Self::Start { .. } => 0,
                Self::Yield1 { .. } => 1,
                Self::Yield2 { .. } => 2,
                Self::Yield3 => 3,
                Self::Done => 4,
                _ => 5,
            }
        }
    }
    impl<Cx: ?__co::Sized, First, Second> __co::Parent<Cx>
    for __CoroutineState<First, Second> {}
    let start = (__CoroutineState::Start { first }, ());
    let types = __co::Type::of(&start);
    #[allow(
        clippy::diverging_sub_expression,
        clippy::items_after_statements,
        clippy::let_unit_value,
        clippy::needless_continue,
        clippy::needless_late_init,
        clippy::never_loop,
        clippy::no_effect_underscore_binding,
        clippy::redundant_else,
        clippy::redundant_locals,
        clippy::used_underscore_binding,
    )]
    let transition = move |
        saved_across_yields: &mut __CoroutineState<_, _>,
        slots: &mut (),
        cx: &mut (),
    | -> __co::Step<u32, ()> {
        types.are(saved_across_yields, slots);
        __co::Imports.__yield_();
        match __co::take(saved_across_yields) {
            __CoroutineState::Start { first } => {
                let value: u32 = first;
                __co::put(__CoroutineState::Yield1 { first }, saved_across_yields);
                return __co::Step::Yielded(value);
            }
            __CoroutineState::Yield1 { first } => {
                let second = first + 2;
                let value: u32 = second;
                __co::put(
                    __CoroutineState::Yield2 {
                        first,
                        second,
                    },
                    saved_across_yields,
                );
                return __co::Step::Yielded(value);
            }
            __CoroutineState::Yield2 { first, second } => {
                let value: u32 = first + second;
                __co::put(__CoroutineState::Yield3, saved_across_yields);
                return __co::Step::Yielded(value);
            }
            __CoroutineState::Yield3 => {
                return __co::Step::Done(());
            }
            _ => __co::never(),
        }
    };
    let machine = __co::Inferred::new(start, transition);
    ::coroutine_core::__private::generator(machine)
}

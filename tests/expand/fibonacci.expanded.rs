#[allow(refining_impl_trait)]
fn fibonacci() -> ::coroutine_core::Generator<
    impl ::coroutine_core::Instruction<
        Yield = u64,
        Output = (),
    > + ::coroutine_core::__private::Machine,
> {
    use ::coroutine_core::__private as __co;
    enum __CoroutineState<A, B> {
        Start,
        Yield1 { b: B, a: A },
        Done,
        Panicked,
    }
    impl<A, B> __co::States for __CoroutineState<A, B> {
        const LAYOUT: &'static __co::Layout = &__co::layout(
            "fibonacci",
            __co::file!(),
            &[
                __co::state("Start", __co::line!()).then(&[1..2]),
                __co::state("Yield1", __co::line!()).uses(&["a", "b"]).then(&[1..2]),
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
                Self::Start => 0,
                Self::Yield1 { .. } => 1,
                Self::Done => 2,
                _ => 3,
            }
        }
    }
    impl<Cx: ?__co::Sized, A, B> __co::Parent<Cx> for __CoroutineState<A, B> {}
    let start = (__CoroutineState::Start, ());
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
    | -> __co::Step<u64, ()> {
        __co::Imports.__yield_();
        match __co::take(saved_across_yields) {
            __CoroutineState::Start => {
                __co::cold();
                let (mut a, mut b) = (1, 1);
                _ = &mut a;
                _ = &mut b;
                let value: u64 = a;
                __co::put(__CoroutineState::Yield1 { a, b }, saved_across_yields);
                return __co::Step::Yielded(value);
            }
            __CoroutineState::Yield1 { mut a, mut b } => {
                _ = &mut a;
                _ = &mut b;
                (a, b) = (b, a + b);
                let value: u64 = a;
                __co::put(__CoroutineState::Yield1 { a, b }, saved_across_yields);
                return __co::Step::Yielded(value);
            }
            _ => __co::never(),
        }
    };
    let machine = __co::Inferred::new(start, transition);
    ::coroutine_core::__private::generator(machine)
}

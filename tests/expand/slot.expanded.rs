#[allow(refining_impl_trait)]
fn slot() -> ::coroutine_core::Generator<
    impl ::coroutine_core::Instruction<
        Yield = u8,
        Output = (),
    > + ::coroutine_core::__private::Machine,
> {
    use ::coroutine_core::__private as __co;
    enum __CoroutineState<IIter> {
        Start,
        Yield1 { i_iter: IIter },
        Done,
        Panicked,
    }
    impl<IIter> __co::States for __CoroutineState<IIter> {
        const LAYOUT: &'static __co::Layout = &__co::layout(
            "slot",
            __co::file!(),
            &[
                __co::state("Start", __co::line!())
                    .when("next i in 0..1024\nno more i in 0..1024")
                    .then(&[1..3]),
                __co::state("Yield1", __co::line!())
                    .uses(&["buffer", "i_iter"])
                    .when("next i in 0..1024\nno more i in 0..1024")
                    .then(&[1..3]),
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
    impl<Cx: ?__co::Sized, IIter> __co::Parent<Cx> for __CoroutineState<IIter> {}
    let start = (__CoroutineState::Start, __co::Default::default());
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
        saved_across_yields: &mut __CoroutineState<_>,
        slots: &mut (__co::Slot<_>,),
        cx: &mut (),
    | -> __co::Step<u8, ()> {
        __co::Imports.__yield_();
        match __co::take(saved_across_yields) {
            __CoroutineState::Start => {
                __co::cold();
                let mut buffer = [0; 1024];
                _ = &mut buffer;
                let buffer = slots.0.insert(buffer);
                let mut i_iter = __co::IntoIterator::into_iter(0..1024);
                match __co::Iterator::next(&mut i_iter) {
                    __co::None => {}
                    __co::Some(i) => {
                        (*buffer)[i] += 1;
                        let value: u8 = (*buffer)[i / 2];
                        __co::put(
                            __CoroutineState::Yield1 { i_iter },
                            saved_across_yields,
                        );
                        return __co::Step::Yielded(value);
                    }
                }
                return __co::Step::Done(());
            }
            __CoroutineState::Yield1 { mut i_iter } => {
                let buffer = slots.0.get_mut();
                match __co::Iterator::next(&mut i_iter) {
                    __co::None => {}
                    __co::Some(i) => {
                        (*buffer)[i] += 1;
                        let value: u8 = (*buffer)[i / 2];
                        __co::put(
                            __CoroutineState::Yield1 { i_iter },
                            saved_across_yields,
                        );
                        return __co::Step::Yielded(value);
                    }
                }
                return __co::Step::Done(());
            }
            _ => __co::never(),
        }
    };
    let machine = __co::Inferred::new(start, transition);
    ::coroutine_core::__private::generator(machine)
}

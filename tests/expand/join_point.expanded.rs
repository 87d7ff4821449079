#[allow(refining_impl_trait)]
fn join_point(
    name: String,
    is_shy: bool,
) -> ::coroutine_core::Generator<
    impl ::coroutine_core::Instruction<
        Yield = &'static str,
        Output = (),
    > + ::coroutine_core::__private::Machine,
> {
    use ::coroutine_core::__private as __co;
    enum __CoroutineState<IsShy> {
        Start { is_shy: IsShy },
        Yield1,
        Yield2,
        Done,
        Panicked,
    }
    enum __Block<Name> {
        Join1 { name: Name },
        Resume,
    }
    impl<IsShy> __co::States for __CoroutineState<IsShy> {
        const LAYOUT: &'static __co::Layout = &__co::layout(
            "join_point",
            __co::file!(),
            &[
                __co::state("Start", __co::line!())
                    .uses(&["name", "is_shy"])
                    .when("is_shy\n!is_shy")
                    .then(&[1..3]),
                __co::state("Yield1", __co::line!()).uses(&["name"]).then(&[2..3]),
                __co::state("Yield2", __co::line!()).holds(&["name"]).then(&[3..4]),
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
                Self::Yield1 => 1,
                Self::Yield2 => 2,
                Self::Done => 3,
                _ => 4,
            }
        }
    }
    impl<Cx: ?__co::Sized, IsShy> __co::Parent<Cx> for __CoroutineState<IsShy> {}
    let start = (__CoroutineState::Start { is_shy }, (__co::Slot::new(name),));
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
        saved_across_yields: &mut __CoroutineState<_>,
        slots: &mut (__co::Slot<_, _>,),
        cx: &mut (),
    | -> __co::Step<&'static str, ()> {
        types.are(saved_across_yields, slots);
        __co::Imports.__yield_();
        let name_is_kept = __co::Decision::NEW;
        if true {
            let mut next = __Block::Resume;
            loop {
                match (next, &mut *saved_across_yields) {
                    (__Block::Resume, __CoroutineState::Start { .. }) => {
                        let __CoroutineState::Start { is_shy } = __co::take(
                            saved_across_yields,
                        ) else { __co::never() };
                        if is_shy {
                            let value: &'static str = "...";
                            __co::put(__CoroutineState::Yield1, saved_across_yields);
                            return __co::Step::Yielded(value);
                        }
                        next = __Block::Join1 {
                            name: slots.0.take(),
                        };
                    }
                    (__Block::Resume, __CoroutineState::Yield1) => {
                        next = __Block::Join1 {
                            name: slots.0.take(),
                        };
                    }
                    (__Block::Join1 { name }, _) => {
                        _ = &name;
                        println!("I am {name}");
                        let value: &'static str = "And you?";
                        __co::keep!(name_is_kept, name => slots.0);
                        __co::put(__CoroutineState::Yield2, saved_across_yields);
                        return __co::Step::Yielded(value);
                    }
                    (__Block::Resume, __CoroutineState::Yield2) => {
                        return __co::Step::Done(());
                    }
                    _ => __co::never(),
                }
            }
        } else {
            __co::types_only!(
                name_is_kept.is_for(& slots.0); let fact1 = __co::ask!(may_drop,
                name_is_kept.local); let answer1 = fact1; name_is_kept.is(answer1);
            );
            __co::never()
        }
    };
    let machine = __co::Inferred::new(start, transition);
    ::coroutine_core::__private::generator(machine)
}

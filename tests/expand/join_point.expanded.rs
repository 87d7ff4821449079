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
    enum __State<Name, IsShy, NameHeld> {
        Start { is_shy: IsShy, name: Name },
        Yield1 { name: Name },
        Yield2 { name: NameHeld },
        Done,
        Panicked,
    }
    enum __Block<Name> {
        Join1 { name: Name },
        Resume,
    }
    impl<Name, IsShy, NameHeld> __co::States for __State<Name, IsShy, NameHeld> {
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
                Self::Yield1 { .. } => 1,
                Self::Yield2 { .. } => 2,
                Self::Done => 3,
                _ => 4,
            }
        }
    }
    impl<Cx: ?__co::Sized, Name, IsShy, NameHeld> __co::Parent<Cx>
    for __State<Name, IsShy, NameHeld> {}
    let start = (__State::Start { name, is_shy }, ());
    let types = __co::Type::of(&start);
    #[allow(unreachable_code)]
    let transition = move |
        state: &mut __State<_, _, _>,
        slots: &mut (),
        cx: &mut (),
    | -> __co::Step<&'static str, ()> {
        types.are(state, slots);
        __co::Imports.__yield_();
        let name_is_kept = __co::Decision::NEW;
        let mut next = __Block::Resume;
        loop {
            match (next, &mut *state) {
                (__Block::Resume, __State::Start { .. }) => {
                    let __State::Start { name, is_shy } = __co::take(state) else {
                        __co::never()
                    };
                    if is_shy {
                        let value: &'static str = "...";
                        let saved = __State::Yield1 { name };
                        __co::put(state, saved);
                        return __co::Step::Yielded(value);
                    }
                    next = __Block::Join1 { name };
                }
                (__Block::Resume, __State::Yield1 { .. }) => {
                    let __State::Yield1 { name } = __co::take(state) else {
                        __co::never()
                    };
                    next = __Block::Join1 { name };
                }
                (__Block::Join1 { name }, _) => {
                    println!("I am {name}");
                    let value: &'static str = "And you?";
                    let saved = __State::Yield2 {
                        name: __co::keep!(name_is_kept, name),
                    };
                    __co::put(state, saved);
                    return __co::Step::Yielded(value);
                }
                (__Block::Resume, __State::Yield2 { .. }) => {
                    let __State::Yield2 { name: name_held } = __co::take(state) else {
                        __co::never()
                    };
                    return __co::Step::Done(());
                }
                _ => __co::never(),
            }
        }
        __co::types_only!(
            name_is_kept.with_cell(__co::ask!(may_drop, name_is_kept.local));
        );
    };
    let machine = __co::Inferred::new(start, transition);
    ::coroutine_core::__private::generator(machine)
}

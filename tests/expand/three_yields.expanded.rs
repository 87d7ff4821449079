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
    enum __State<First, Second> {
        Start { first: First },
        Yield1 { first: First },
        Yield2 { second: Second, first: First },
        Yield3,
        Done,
        Panicked,
    }
    impl<First, Second> __co::States for __State<First, Second> {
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
    impl<Cx: ?__co::Sized, First, Second> __co::Parent<Cx> for __State<First, Second> {}
    let start = (__State::Start { first }, ());
    let types = __co::Type::of(&start);
    let transition = move |
        state: &mut __State<_, _>,
        slots: &mut (),
        cx: &mut (),
    | -> __co::Step<u32, ()> {
        types.are(state, slots);
        __co::Imports.__yield_();
        match __co::take(state) {
            __State::Start { first } => {
                let value: u32 = first;
                let saved = __State::Yield1 { first };
                __co::put(state, saved);
                return __co::Step::Yielded(value);
            }
            __State::Yield1 { first } => {
                let second = first + 2;
                let value: u32 = second;
                let saved = __State::Yield2 { first, second };
                __co::put(state, saved);
                return __co::Step::Yielded(value);
            }
            __State::Yield2 { first, second } => {
                let value: u32 = first + second;
                let saved = __State::Yield3;
                __co::put(state, saved);
                return __co::Step::Yielded(value);
            }
            __State::Yield3 => {
                return __co::Step::Done(());
            }
            _ => __co::never(),
        }
    };
    let machine = __co::Inferred::new(start, transition);
    ::coroutine_core::__private::generator(machine)
}

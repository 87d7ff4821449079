#[allow(refining_impl_trait)]
fn drop_flag(
    early: bool,
) -> ::coroutine_core::Generator<
    impl ::coroutine_core::Instruction<
        Yield = (),
        Output = Result<(), Error>,
    > + ::coroutine_core::__private::Machine,
    true,
> {
    use ::coroutine_core::__private as __co;
    enum __CoroutineState<Early, LockHeld, FileHeld> {
        Start { early: Early },
        Yield1 { file: FileHeld, _lock: LockHeld },
        Done,
        Panicked,
    }
    impl<Early, LockHeld, FileHeld> __co::States
    for __CoroutineState<Early, LockHeld, FileHeld> {
        const LAYOUT: &'static __co::Layout = &__co::layout(
            "drop_flag",
            __co::file!(),
            &[
                __co::state("Start", __co::line!())
                    .uses(&["early"])
                    .when(
                        "acquire()? succeeds, open()? succeeds\nacquire()? fails; or acquire()? succeeds, open()? fails",
                    )
                    .then(&[1..3]),
                __co::state("Yield1", __co::line!())
                    .holds(&["_lock", "file"])
                    .then(&[2..3]),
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
                Self::Done => 2,
                _ => 3,
            }
        }
    }
    impl<Cx: ?__co::Sized, Early, LockHeld, FileHeld> __co::Parent<Cx>
    for __CoroutineState<Early, LockHeld, FileHeld> {}
    let start = (__CoroutineState::Start { early }, ());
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
        saved_across_yields: &mut __CoroutineState<_, _, _>,
        slots: &mut (),
        cx: &mut (),
    | -> __co::Step<(), Result<(), Error>> {
        types.are(saved_across_yields, slots);
        let carrier = __co::ask!(
            carrier, __co::Type:: < __co::Step < (), Result < (), Error > > > ::NEW
        );
        carrier
            .run(
                #[inline(always)]
                |carrier| {
                    __co::Imports.__yield_();
                    let lock_is_kept = __co::Decision::NEW;
                    let file_is_kept = __co::Decision::NEW;
                    if true {
                        match __co::take(saved_across_yields) {
                            __CoroutineState::Start { early } => {
                                let _lock = acquire()?;
                                let file = open()?;
                                let mut file_flag = (file_is_kept.empty)();
                                if early {
                                    close(file);
                                } else {
                                    __co::keep!(file_is_kept, file => file_flag);
                                }
                                let value: () = ();
                                __co::put(
                                    __CoroutineState::Yield1 {
                                        _lock: __co::keep!(lock_is_kept, _lock),
                                        file: file_flag,
                                    },
                                    saved_across_yields,
                                );
                                return carrier.send(__co::Step::Yielded(value));
                            }
                            __CoroutineState::Yield1 {
                                _lock: lock_saved,
                                file: file_saved,
                            } => {
                                return carrier
                                    .send(
                                        __co::Step::Done(
                                            (if true {
                                                ({
                                                    let lock_held = lock_saved;
                                                    let mut file_flag = file_saved;
                                                    Ok(())
                                                })
                                            } else {
                                                __co::absent!()
                                            }),
                                        ),
                                    );
                            }
                            _ => __co::never(),
                        }
                    } else {
                        __co::types_only!(
                            let fact1 = __co::ask!(may_drop, lock_is_kept.local); let
                            fact2 = __co::ask!(may_drop, file_is_kept.local); let answer1
                            = fact1; let answer2 = fact2; lock_is_kept.with_cell(answer1,
                            __co::ALL_TRAITS); file_is_kept.with_cell(answer2,
                            __co::ALL_TRAITS);
                        );
                        __co::never()
                    }
                },
            )
    };
    let machine = __co::Inferred::new(start, transition)
        .describing_errors(|output, text| __co::report_on(output).describe_error(text));
    ::coroutine_core::__private::generator(machine)
}

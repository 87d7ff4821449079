#[allow(refining_impl_trait)]
fn guard(
    id: usize,
    route: Vec<Point>,
) -> ::coroutine_core::Coroutine<
    impl for<'_c1> ::coroutine_core::Instruction<
        Frame<'_c1, Game>,
        Yield = ::coroutine_core::Wait,
        Output = u32,
    > + ::coroutine_core::__private::Machine<
        ::coroutine_core::__private::Erasure<
            dyn for<'_c1, '_c2, '_c3, '_c4> ::coroutine_core::__private::Context<
                '_c1,
                '_c2,
                '_c3,
                '_c4,
                Is = Frame<'_c1, Game>,
            >,
        >,
    >,
> {
    use ::coroutine_core::__private as __co;
    enum __CoroutineState<Id, Laps, IIter, Child> {
        Start { id: Id },
        Yield1 { child: Child, i_iter: IIter, laps: Laps, id: Id },
        Looking { i_iter: IIter, laps: Laps, id: Id },
        Done,
        Panicked,
    }
    enum __Block<Id, Laps, IIter> {
        Head1 { i_iter: IIter, laps: Laps, id: Id },
        Resume,
    }
    impl<Id, Laps, IIter, Child> __co::States
    for __CoroutineState<Id, Laps, IIter, Child> {
        const LAYOUT: &'static __co::Layout = &__co::layout(
            "guard",
            __co::file!(),
            &[
                __co::state("Start", __co::line!())
                    .uses(&["id", "route"])
                    .when("!cx.world.alarm, next i in 0..route.len()\ncx.world.alarm")
                    .then(&[1..2, 3..4]),
                __co::state("Yield1", __co::line!())
                    .uses(&["id", "route", "laps", "i_iter"])
                    .runs("child")
                    .when("child running\nchild done")
                    .then(&[1..3]),
                __co::state("Looking", __co::line!())
                    .uses(&["id", "route", "laps", "i_iter"])
                    .when(
                        "…, next i in 0..route.len()\nno more i in 0..route.len(), cx.world.alarm",
                    )
                    .then(&[1..2, 3..4]),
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
                Self::Looking { .. } => 2,
                Self::Done => 3,
                _ => 4,
            }
        }
        #[inline]
        fn has_child(&self) -> __co::bool {
            ::core::matches!(self, Self::Yield1 { .. })
        }
    }
    impl<
        Cx: ?__co::Sized,
        Id,
        Laps,
        IIter,
        Child: __co::Instruction<Cx>,
    > __co::Parent<Cx> for __CoroutineState<Id, Laps, IIter, Child> {
        fn forward(&mut self, hook: __co::Hook, cx: &mut Cx) {
            match self {
                Self::Yield1 { child, .. } => hook.call(child, cx),
                _ => {}
            }
        }
        fn show_child(&self, viewer: impl __co::Viewer<Cx>) {
            match self {
                Self::Yield1 { child, .. } => viewer.view(child),
                _ => {}
            }
        }
    }
    let start = (__CoroutineState::Start { id }, (__co::Slot::new(route),));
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
        saved_across_yields: &mut __CoroutineState<_, _, _, _>,
        slots: &mut (__co::Slot<_>,),
        cx: &mut Frame<'_, Game>,
    | -> __co::Step<::coroutine_core::Wait, u32> {
        types.are(saved_across_yields, slots);
        let scopes = __co::ScopesOf::<Frame<'_, Game>>::NEW.find();
        __co::Imports.__yield_from();
        __co::Imports.__yield_();
        let mut next = __Block::Resume;
        loop {
            match (next, &mut *saved_across_yields) {
                (__Block::Resume, __CoroutineState::Start { .. }) => {
                    __co::cold();
                    let __CoroutineState::Start { id } = __co::take(saved_across_yields)
                    else { __co::never() };
                    let route = slots.0.get();
                    let mut laps = 0;
                    _ = &mut laps;
                    if !cx.world.alarm {
                        let mut i_iter = __co::IntoIterator::into_iter(
                            0..(*route).len(),
                        );
                        next = __Block::Head1 { id, laps, i_iter };
                        continue;
                    }
                    return __co::Step::Done(laps);
                }
                (__Block::Head1 { id, mut laps, mut i_iter }, _) => {
                    let route = slots.0.get();
                    _ = &mut laps;
                    match __co::Iterator::next(&mut i_iter) {
                        __co::None => {}
                        __co::Some(i) => {
                            let child = __co::start_scope(
                                walk_to(id, (*route)[i]),
                                &mut *cx,
                                scopes,
                            );
                            __co::put(
                                __CoroutineState::Yield1 {
                                    id,
                                    laps,
                                    i_iter,
                                    child,
                                },
                                saved_across_yields,
                            );
                            next = __Block::Resume;
                            continue;
                        }
                    }
                    laps += 1;
                    if !cx.world.alarm {
                        let mut i_iter = __co::IntoIterator::into_iter(
                            0..(*route).len(),
                        );
                        next = __Block::Head1 { id, laps, i_iter };
                        continue;
                    }
                    return __co::Step::Done(laps);
                }
                (__Block::Resume, __CoroutineState::Yield1 { child, .. }) => {
                    let output = match __co::step_scope(child, &mut *cx, scopes) {
                        __co::Step::Yielded(value) => {
                            return __co::Step::Yielded(__co::IntoWait::into_wait(value));
                        }
                        __co::Step::Done(output) => output,
                    };
                    let __CoroutineState::Yield1 { id, laps, i_iter, .. } = __co::take(
                        saved_across_yields,
                    ) else { __co::never() };
                    let output = __co::end_scope(output, &mut *cx, scopes);
                    _ = &laps;
                    output;
                    let value = __co::IntoWait::into_wait(Wait::seconds(1.5));
                    __co::put(
                        __CoroutineState::Looking {
                            id,
                            laps,
                            i_iter,
                        },
                        saved_across_yields,
                    );
                    return __co::Step::Yielded(value);
                }
                (__Block::Resume, __CoroutineState::Looking { .. }) => {
                    let __CoroutineState::Looking { id, laps, i_iter } = __co::take(
                        saved_across_yields,
                    ) else { __co::never() };
                    _ = &laps;
                    next = __Block::Head1 { id, laps, i_iter };
                }
                _ => __co::never(),
            }
        }
    };
    let machine = __co::Inferred::new(start, transition)
        .with_scopes(__co::ScopesOf::<Frame<'_, Game>>::NEW.find())
        .describing_errors(|output, text| __co::report_on(output).describe_error(text));
    ::coroutine_core::__private::coroutine(machine)
}

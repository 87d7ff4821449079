///The states of the coroutine `door`.
#[allow(missing_docs, private_interfaces, clippy::large_enum_variant)]
enum Door {
    Start { frames: u32 },
    Closed { frames: u32 },
    Opening {
        frame: u32,
        frame_iter: ::coroutine_core::__private::Range<u32>,
        frames: u32,
    },
    Done,
    Panicked,
}
const _: () = {
    use ::coroutine_core::__private as __co;
    #[inline]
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
    fn __door_step(
        saved_across_yields: &mut Door,
        is_pushed: &mut bool,
    ) -> __co::Step<(), u32> {
        __co::Imports.__wait_until();
        __co::Imports.__yield_();
        match __co::take(saved_across_yields) {
            Door::Start { frames } => {
                __co::cold();
                if !(*is_pushed) {
                    let value: () = ();
                    __co::put(Door::Closed { frames }, saved_across_yields);
                    return __co::Step::Yielded(value);
                }
                {
                    let mut frame_iter = __co::IntoIterator::into_iter(0..frames);
                    match __co::Iterator::next(&mut frame_iter) {
                        __co::None => {}
                        __co::Some(frame) => {
                            let value: () = ();
                            __co::put(
                                Door::Opening {
                                    frames,
                                    frame_iter,
                                    frame,
                                },
                                saved_across_yields,
                            );
                            return __co::Step::Yielded(value);
                        }
                    };
                }
                return __co::Step::Done(frames);
            }
            Door::Closed { frames } => {
                if !(*is_pushed) {
                    let value: () = ();
                    __co::put(Door::Closed { frames }, saved_across_yields);
                    return __co::Step::Yielded(value);
                }
                {
                    let mut frame_iter = __co::IntoIterator::into_iter(0..frames);
                    match __co::Iterator::next(&mut frame_iter) {
                        __co::None => {}
                        __co::Some(frame) => {
                            let value: () = ();
                            __co::put(
                                Door::Opening {
                                    frames,
                                    frame_iter,
                                    frame,
                                },
                                saved_across_yields,
                            );
                            return __co::Step::Yielded(value);
                        }
                    };
                }
                return __co::Step::Done(frames);
            }
            Door::Opening { frames, mut frame_iter, frame: frame_saved } => {
                if true {
                    {
                        let frame = frame_saved;
                        *is_pushed = frame % 2 == 0;
                    }
                } else {
                    match () {
                        () => __co::void(),
                    };
                }
                match __co::Iterator::next(&mut frame_iter) {
                    __co::None => {}
                    __co::Some(frame) => {
                        let value: () = ();
                        __co::put(
                            Door::Opening {
                                frames,
                                frame_iter,
                                frame,
                            },
                            saved_across_yields,
                        );
                        return __co::Step::Yielded(value);
                    }
                }
                return __co::Step::Done(frames);
            }
            _ => __co::never(),
        }
    }
    impl __co::States for Door {
        const LAYOUT: &'static __co::Layout = &__co::layout(
            "door",
            __co::file!(),
            &[
                __co::state("Start", __co::line!())
                    .uses(&["frames"])
                    .when(
                        "!*is_pushed\n*is_pushed, next frame in 0..frames\n*is_pushed, no more frame in 0..frames",
                    )
                    .then(&[1..4]),
                __co::state("Closed", __co::line!())
                    .uses(&["frames"])
                    .when(
                        "!*is_pushed\n*is_pushed, next frame in 0..frames\n*is_pushed, no more frame in 0..frames",
                    )
                    .then(&[1..4]),
                __co::state("Opening", __co::line!())
                    .uses(&["frames", "frame_iter", "frame"])
                    .when("next frame in 0..frames\nno more frame in 0..frames")
                    .then(&[2..4]),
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
                Self::Closed { .. } => 1,
                Self::Opening { .. } => 2,
                Self::Done => 3,
                _ => 4,
            }
        }
    }
    impl __co::Instruction<bool> for Door {
        type Yield = ();
        type Output = u32;
        __co::hooks!(
            bool as bool, | this, cx | * this, cx, __co::step(this, & mut (), cx, & |
            state : & mut Self, () : & mut (), cx : & mut bool | __door_step(state, cx))
        );
    }
    impl __co::Parent<bool> for Door {}
    impl Door {
        __co::named_methods!(bool);
    }
    impl __co::Show<()> for Door {
        fn show(&self, slots: &(), locals: &mut __co::ShowLocals<'_, '_>) {
            match self {
                Self::Start { frames: the_frames } => {
                    locals.value(the_frames, __co::Form::Used);
                }
                Self::Closed { frames: the_frames } => {
                    locals.value(the_frames, __co::Form::Used);
                }
                Self::Opening {
                    frames: the_frames,
                    frame_iter: the_frame_iter,
                    frame: the_frame,
                } => {
                    locals.value(the_frames, __co::Form::Used);
                    locals.value(the_frame_iter, __co::Form::Used);
                    locals.value(the_frame, __co::Form::Used);
                }
                _ => {}
            }
        }
    }
    impl __co::Debug for Door {
        fn fmt(&self, f: &mut __co::Formatter<'_>) -> __co::FmtResult {
            __co::show(self, &(), f)
        }
    }
};
#[allow(refining_impl_trait)]
fn door(frames: u32) -> Door {
    Door::Start { frames }
}

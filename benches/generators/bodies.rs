//! The bodies that every contender but the hand-written one compiles, token for token.

/// A large local of a type that the source does not show.
pub struct Board([u64; 128]);

impl Board {
    #[inline]
    pub fn new() -> Self {
        Self([0; 128])
    }

    #[inline]
    pub fn mark(&mut self, cell: u64) {
        self.0[cell as usize % 128] += cell;
    }

    #[inline]
    pub fn at(&self, cell: u64) -> u64 {
        self.0[cell as usize % 128]
    }
}

/// Hands the bodies to the macro `$define`. `$delegate` is the contender's name for `yield_from!`.
///
/// The type annotations and suffixes are for diapause, which reads types from the source.
macro_rules! bodies {
    ($define:ident, $delegate:ident) => {
        use $crate::bodies::Board;

        $define! {
            fn fibonacci(n) {
                let mut a: u64 = n;
                let mut b: u64 = n;
                loop {
                    yield_!(a);
                    let sum = a.wrapping_add(b);
                    a = b;
                    b = sum;
                }
            }

            fn nested_loops(n) {
                for row in 0u64..n {
                    for column in 0u64..n {
                        if (row ^ column) & 3 != 0 {
                            yield_!(row * column);
                        }
                    }
                }
            }

            fn three_yields(n) {
                yield_!(n);
                yield_!(n + 2);
                yield_!(n + 5);
            }

            fn buffer_one_yield(n) {
                let mut buffer: [u64; 128] = [0; 128];
                for i in 0u64..n {
                    buffer[i as usize % 128] += i;
                    yield_!(buffer[i as usize * 7 % 128]);
                }
            }

            fn buffer_two_yields(n) {
                let mut buffer: [u64; 128] = [0; 128];
                for i in 0u64..n {
                    buffer[i as usize % 128] += i;
                    yield_!(buffer[i as usize * 7 % 128]);
                    buffer[i as usize * 3 % 128] ^= i;
                    yield_!(buffer[i as usize * 5 % 128]);
                }
            }

            fn buffer_without_loop(n) {
                let mut buffer: [u64; 128] = [0; 128];
                buffer[n as usize % 128] += n;
                yield_!(buffer[n as usize * 7 % 128]);
                buffer[n as usize * 3 % 128] ^= n;
                yield_!(buffer[n as usize * 5 % 128]);
                yield_!(buffer[n as usize % 128]);
            }

            fn buffer_changed_last(n) {
                let mut buffer: [u64; 128] = [0; 128];
                buffer[n as usize % 128] = 1;
                yield_!(buffer[0]);
                buffer[n as usize % 7] += 2;
                yield_!(buffer[1]);
                buffer[n as usize % 5] += 3;
                yield_!(buffer[2]);
                buffer[n as usize % 3] += 4;
                yield_!(buffer[n as usize % 128]);
            }

            fn buffer_with_methods(n) {
                let mut buffer: [u64; 128] = [0; 128];
                buffer[n as usize % 128] = n;
                yield_!(buffer[1]);
                buffer.swap(n as usize % 128, n as usize % 7);
                yield_!(buffer[2]);
                buffer[..4].fill(n);
                yield_!(buffer.iter().skip(n as usize % 3).take(4).sum());
            }

            fn struct_with_methods(n) {
                let mut board: Board = Board::new();
                board.mark(n);
                yield_!(board.at(n));
                board.mark(n + 1);
                yield_!(board.at(n + 2));
                board.mark(n + 3);
                yield_!(board.at(n + 1));
            }

            fn four_deep(n) {
                $delegate!(three_deep(n));
                yield_!(4);
            }

            fn three_deep(n) {
                $delegate!(two_deep(n));
                yield_!(3);
            }

            fn two_deep(n) {
                $delegate!(one_deep(n));
                yield_!(2);
            }

            fn one_deep(n) {
                $delegate!(count(n));
                yield_!(1);
            }

            fn count(n) {
                for i in 0u64..n {
                    yield_!(i);
                }
            }
        }
    };
}

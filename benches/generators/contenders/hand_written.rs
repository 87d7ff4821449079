//! The same sequences as iterators written by hand, each a closure over its own state.

use std::iter::from_fn;

fn fibonacci(n: u64) -> impl Iterator<Item = u64> {
    let (mut a, mut b) = (n, n);
    from_fn(move || {
        let value = a;
        (a, b) = (b, a.wrapping_add(b));
        Some(value)
    })
}

fn nested_loops(n: u64) -> impl Iterator<Item = u64> {
    let (mut row, mut columns) = (0, 0..n);
    from_fn(move || {
        while row < n {
            if let Some(column) = columns.find(|column| (row ^ column) & 3 != 0) {
                return Some(row * column);
            }
            (row, columns) = (row + 1, 0..n);
        }
        None
    })
}

fn three_yields(n: u64) -> impl Iterator<Item = u64> {
    let mut steps = 0..3_u8;
    from_fn(move || match steps.next()? {
        0 => Some(n),
        1 => Some(n + 2),
        _ => Some(n + 5),
    })
}

fn buffer_one_yield(n: u64) -> impl Iterator<Item = u64> {
    let mut buffer = [0; 128];
    (0..n).map(move |i| {
        buffer[i as usize % 128] += i;
        buffer[i as usize * 7 % 128]
    })
}

fn buffer_two_yields(n: u64) -> impl Iterator<Item = u64> {
    let mut buffer = [0; 128];
    (0..2 * n).map(move |step| {
        let i = step / 2;
        if step % 2 == 0 {
            buffer[i as usize % 128] += i;
            buffer[i as usize * 7 % 128]
        } else {
            buffer[i as usize * 3 % 128] ^= i;
            buffer[i as usize * 5 % 128]
        }
    })
}

fn buffer_without_loop(n: u64) -> impl Iterator<Item = u64> {
    let mut buffer = [0; 128];
    (0..3_u8).map(move |step| match step {
        0 => {
            buffer[n as usize % 128] += n;
            buffer[n as usize * 7 % 128]
        }
        1 => {
            buffer[n as usize * 3 % 128] ^= n;
            buffer[n as usize * 5 % 128]
        }
        _ => buffer[n as usize % 128],
    })
}

fn buffer_changed_last(n: u64) -> impl Iterator<Item = u64> {
    let mut buffer = [0; 128];
    (0..4_usize).map(move |step| {
        buffer[n as usize % [128, 7, 5, 3][step]] += step as u64 + 1;
        buffer[if step < 3 { step } else { n as usize % 128 }]
    })
}

fn buffer_with_methods(n: u64) -> impl Iterator<Item = u64> {
    let mut buffer = [0; 128];
    (0..3_u8).map(move |step| match step {
        0 => {
            buffer[n as usize % 128] = n;
            buffer[1]
        }
        1 => {
            buffer.swap(n as usize % 128, n as usize % 7);
            buffer[2]
        }
        _ => {
            buffer[..4].fill(n);
            buffer.iter().skip(n as usize % 3).take(4).sum()
        }
    })
}

fn struct_with_methods(n: u64) -> impl Iterator<Item = u64> {
    let mut board = crate::bodies::Board::new();
    [(0, 0), (1, 2), (3, 1)]
        .into_iter()
        .map(move |(marked, read)| {
            board.mark(n + marked);
            board.at(n + read)
        })
}

fn four_deep(n: u64) -> impl Iterator<Item = u64> {
    (0..n).chain(1..5)
}

workloads!(entries, run_by_value);

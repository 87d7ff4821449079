//! Chooses what to draw: the compiler's chart, without the nodes that decide nothing.
//!
//! A test whose yield comes straight back to it is a *wait*, and is drawn as one node with that state:
//!
//! ```text
//! while !ready { yield_!(state = Idle) }     ──▶ ◇ ──ready──▶      becomes     ──▶ Idle ──ready──▶
//!                                         !ready ⇅                                 ↻ !ready
//!                                               Idle
//! ```

use coroutine_compiler::Way;
use coroutine_core::__private::diagram::Graph as _;

use crate::Machine;

pub struct Flow {
    /// From each state, and then from each branch. There is at most one from a node to another.
    pub ways: Vec<Vec<Way>>,
    /// For each state, whether a step passes it unless the test on its way to itself holds.
    pub is_wait: Vec<bool>,
}

impl Flow {
    pub fn of(machine: &Machine) -> Option<Self> {
        let mut this = Self {
            ways: machine.chart.clone()?.0,
            is_wait: vec![false; machine.states.len()],
        };
        this.add_hidden_jumps(machine);
        while this.skip_idle_branches() {}
        this.join_branches();
        Some(this)
    }

    /// The nodes that `Start` leads to. Each comes before those that it leads to, except round a loop.
    pub fn order(&self) -> Vec<usize> {
        let mut order = self.visit(0, &mut vec![false; self.ways.len()]);
        order.reverse();
        order
    }

    /// For each node, the length of the longest path to it that closes no loop.
    pub fn rows(&self) -> Vec<usize> {
        let (mut rows, mut is_placed) = (vec![0; self.ways.len()], vec![false; self.ways.len()]);
        for node in self.order() {
            is_placed[node] = true;
            for way in self.ways[node].iter().filter(|way| !is_placed[way.to]) {
                rows[way.to] = rows[way.to].max(rows[node] + 1);
            }
        }
        rows
    }

    /// The nodes from `root` on that were not seen yet, each after those that it leads to.
    fn visit(&self, root: usize, is_seen: &mut [bool]) -> Vec<usize> {
        let (mut path, mut finished) = (vec![(root, self.ways[root].iter())], Vec::new());
        is_seen[root] = true;
        while let Some((node, ways)) = path.last_mut() {
            if let Some(way) = ways.rfind(|way| !is_seen[way.to]) {
                is_seen[way.to] = true;
                path.push((way.to, self.ways[way.to].iter()));
            } else {
                finished.push(*node);
                path.pop();
            }
        }
        finished
    }

    /// Gives a way to each state that only a `break` inside a macro can lead to.
    fn add_hidden_jumps(&mut self, machine: &Machine) {
        let mut is_seen = vec![false; self.ways.len()];
        self.visit(0, &mut is_seen);
        for (from, to, when) in machine.edges() {
            if !is_seen[to] {
                let when = when.map(str::to_owned);
                self.ways[from].push(Way { to, when });
                self.visit(to, &mut is_seen);
            }
        }
    }

    /// Leads the ways past each branch that has one way on, and removes those to a branch that has none.
    /// Returns whether there was such a branch.
    fn skip_idle_branches(&mut self) -> bool {
        let (states, order) = (self.is_wait.len(), self.order());
        let mut has_skipped = false;
        for &node in order.iter().rev() {
            let mut ways: Vec<Way> = Vec::new();
            for mut way in self.ways[node].clone() {
                if way.to >= states && way.to != node && self.ways[way.to].len() < 2 {
                    has_skipped = true;
                    let Some(only) = self.ways[way.to].first() else {
                        continue;
                    };
                    way.to = only.to;
                }
                match ways.iter_mut().find(|earlier| earlier.to == way.to) {
                    // Of a loop that turns without suspending, the last turn is shown.
                    _ if way.to == node && node >= states => has_skipped = true,
                    Some(earlier) => {
                        let both = earlier.when.take().zip(way.when);
                        earlier.when = both.map(|(first, second)| format!("{first}; or {second}"));
                        has_skipped = true;
                    }
                    None => ways.push(way),
                }
            }
            self.ways[node] = ways;
        }
        has_skipped
    }

    /// Makes one node of each wait, and of a state and a branch that only it leads to.
    fn join_branches(&mut self) {
        let (states, order) = (self.is_wait.len(), self.order());
        let mut entries = vec![0_usize; self.ways.len()];
        for way in order.iter().flat_map(|&node| &self.ways[node]) {
            entries[way.to] += 1;
        }
        let mut drawn_as: Vec<_> = (0..self.ways.len()).collect();
        for &state in order.iter().filter(|&&node| node < states) {
            if let [Way { to, when: None }] = self.ways[state][..]
                && to >= states
                && entries[to] == 1
            {
                self.ways[state] = std::mem::take(&mut self.ways[to]);
            }
        }
        for branch in order.into_iter().filter(|&node| node >= states) {
            let comes_back = |&node: &usize| {
                let is_own = node < states && entries[node] == 1 && !self.is_wait[node];
                is_own && matches!(self.ways[node][..], [Way { to, when: None }] if to == branch)
            };
            let ends = self.ways[branch].iter().map(|way| way.to);
            if let [state] = ends.filter(comes_back).collect::<Vec<_>>()[..] {
                self.ways[state] = std::mem::take(&mut self.ways[branch]);
                (self.is_wait[state], drawn_as[branch]) = (true, state);
            }
        }
        for way in self.ways.iter_mut().flatten() {
            way.to = drawn_as[way.to];
        }
    }
}

//! Has dagre place the states and route the transitions.

use std::fmt::{self, Display, Formatter};

use coroutine_compiler::Way;
use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, Ranker};

use super::flow::Flow;
use super::text::{self, ADVANCE, LEADING, Lines};
use crate::{Machine, State};

/// The room inside a card, and round the drawing.
pub const PADDING: f64 = 12.0;
/// How far the arrow from a state to itself sticks out.
pub const LOOP: f64 = 26.0;
/// The width and height of a branch.
pub const DOT: f64 = 14.0;
/// An arrow takes a point for each row that it passes, and those points are what a layout costs.
pub const MAX_SPANS: usize = 2000;
/// How far a script may wander to one side before it is straightened.
const MAX_DRIFT: f64 = 200.0;

pub struct Drawing {
    pub title: String,
    pub width: f64,
    pub height: f64,
    pub cards: Vec<Card>,
    pub dots: Vec<Dot>,
    pub arrows: Vec<Arrow>,
    pub legend: Lines,
}

/// A branch.
pub struct Dot {
    pub node: usize,
    pub centre: Point,
}

/// A state. It has its transition to itself inside, where the label takes least room.
pub struct Card {
    pub state: usize,
    pub centre: Point,
    /// The name comes first.
    pub lines: Lines,
    pub line: String,
    pub loops: bool,
    pub class: &'static str,
}

pub struct Arrow {
    pub from: usize,
    pub to: usize,
    goes_back: bool,
    pub points: Vec<Point>,
    /// Its centre and its text.
    pub label: Option<(Point, Lines)>,
}

#[derive(Clone, Copy, Default)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    fn of(x: Option<f64>, y: Option<f64>) -> Self {
        Self {
            x: x.unwrap_or(0.0),
            y: y.unwrap_or(0.0),
        }
    }

    pub fn halfway_to(self, other: Self) -> Self {
        Self {
            x: self.x.midpoint(other.x),
            y: self.y.midpoint(other.y),
        }
    }
}

impl Display for Point {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} {:.1}", self.x, self.y)
    }
}

impl Card {
    fn new(index: usize, state: &State, class: &'static str, ways: &[Way]) -> Self {
        let mut lines = Lines(vec![("name", state.name.clone())]);
        let saved: Vec<_> = state
            .locals
            .iter()
            .chain(&state.child)
            .map(String::as_str)
            .collect();
        lines.push("saved", &saved.join(", "));
        match state.held.len() {
            0 => {}
            1 => lines.push(
                "held",
                &format!("{}, if it has a destructor", state.held[0]),
            ),
            _ => lines.push(
                "held",
                &format!("{}, each if it has a destructor", state.held.join(", ")),
            ),
        }
        let to_itself = ways.iter().find(|next| next.to == index);
        if let Some(when) = to_itself.and_then(|next| next.when.as_ref()) {
            lines.push("when", &format!("↻ {when}"));
        }
        if class == "state unreached" {
            lines.push("when", "never reached");
        }
        Self {
            state: index,
            centre: Point::default(),
            lines,
            line: format!("line {}", state.line),
            loops: to_itself.is_some(),
            class,
        }
    }

    pub fn size(&self) -> (f64, f64) {
        let (width, height) = self.lines.size();
        let heading = text::width(&self.lines.0[0].1) + 2.0 * ADVANCE + text::width(&self.line);
        (width.max(heading) + 2.0 * PADDING, height + PADDING)
    }
}

impl Drawing {
    pub fn of(machine: &Machine) -> Option<Self> {
        let flow = Flow::of(machine)?;
        let (order, rows) = (flow.order(), flow.rows());
        let (mut arrows, mut spans) = (Vec::new(), 0);
        for &from in &order {
            for way in flow.ways[from].iter().filter(|way| way.to != from) {
                spans += rows[from].abs_diff(rows[way.to]);
                let label = way.when.as_ref().map(|when| {
                    let mut lines = Lines::default();
                    lines.push("when", when);
                    (Point::default(), lines)
                });
                arrows.push(Arrow {
                    from,
                    to: way.to,
                    goes_back: rows[way.to] < rows[from],
                    points: Vec::new(),
                    label,
                });
            }
        }
        if spans.max(machine.states.len()) > MAX_SPANS {
            return None;
        }
        let card = |(index, state)| {
            let class = match index {
                _ if index == 0 || index == machine.states.len() - 1 => "state terminal",
                _ if rows[index] == 0 => "state unreached",
                _ if flow.is_wait[index] => "state wait",
                _ => "state",
            };
            Card::new(index, state, class, &flow.ways[index])
        };
        let dot = |node| Dot {
            node,
            centre: Point::default(),
        };
        let branches = order
            .into_iter()
            .filter(|&node| node >= machine.states.len());
        let mut this = Self {
            title: machine.path.clone(),
            width: text::width(&machine.path) + 2.0 * PADDING,
            height: 0.0,
            cards: machine.reached().iter().enumerate().map(card).collect(),
            dots: branches.map(dot).collect(),
            arrows,
            legend: Lines::default(),
        };
        this.place();
        if flow.is_wait.contains(&true) {
            this.legend
                .push("legend", "Dashed: a step stops there only while ↻ holds");
            let (width, height) = this.legend.size();
            this.width = this.width.max(width + 2.0 * PADDING);
            this.height += height + PADDING;
        }
        Some(this)
    }

    fn place(&mut self) {
        // An edge always points down the source, so that the picture reads as the code does.
        let key = |arrow: &Arrow| match arrow.goes_back {
            true => (arrow.to.to_string(), arrow.from.to_string(), Some("back")),
            false => (arrow.from.to_string(), arrow.to.to_string(), None),
        };
        let mut graph = Graph::with_options(GraphOptions {
            directed: true,
            multigraph: true,
            compound: false,
        });
        let cards = self.cards.iter().map(|card| (card.state, card.size()));
        for (node, (width, height)) in
            cards.chain(self.dots.iter().map(|dot| (dot.node, (DOT, DOT))))
        {
            graph.set_node(
                node.to_string(),
                Some(NodeLabel {
                    width,
                    height,
                    ..NodeLabel::default()
                }),
            );
        }
        for arrow in &self.arrows {
            let ((upper, lower, name), (width, height)) = (
                key(arrow),
                arrow
                    .label
                    .as_ref()
                    .map_or((0.0, 0.0), |(_, lines)| lines.size()),
            );
            graph.set_edge(
                upper,
                lower,
                Some(EdgeLabel {
                    width,
                    height,
                    labelpos: LabelPos::Center,
                    ..EdgeLabel::default()
                }),
                name,
            );
        }
        let options = LayoutOptions {
            nodesep: LOOP + 10.0,
            edgesep: 16.0,
            ranksep: 32.0,
            ranker: Ranker::TightTree,
            ..LayoutOptions::default()
        };
        dagre::layout(&mut graph, Some(options));

        let centre_of = |node: usize| {
            let node = graph.node(&node.to_string());
            node.map_or_else(Point::default, |node| Point::of(node.x, node.y))
        };
        for card in &mut self.cards {
            card.centre = centre_of(card.state);
        }
        for dot in &mut self.dots {
            dot.centre = centre_of(dot.node);
        }
        for arrow in &mut self.arrows {
            let (upper, lower, name) = key(arrow);
            let Some(edge) = graph.edge(&upper, &lower, name) else {
                continue;
            };
            let points = edge.points.iter();
            arrow.points = points.map(|at| Point { x: at.x, y: at.y }).collect();
            if arrow.goes_back {
                arrow.points.reverse();
            }
            if let Some((centre, _)) = &mut arrow.label {
                *centre = Point::of(edge.x, edge.y);
            }
        }
        self.straighten(&centre_of);
        self.frame();
    }

    /// dagre sets each loop of a long script a little to one side of the last. This slides the rows back, so
    /// that the nodes which no arrow passes by are one below the other.
    fn straighten(&mut self, centre_of: &dyn Fn(usize) -> Point) {
        let ends = |arrow: &Arrow| [arrow.from, arrow.to].map(centre_of);
        let mut spine: Vec<_> = self.arrows.iter().flat_map(ends).collect();
        spine.sort_by(|a, b| a.y.total_cmp(&b.y));
        spine.dedup_by(|a, b| (a.y - b.y).abs() < 1.0);
        let arrows: Vec<_> = self.arrows.iter().map(ends).collect();
        spine.retain(|node| {
            let passes = |[from, to]: &[Point; 2]| (from.y - node.y) * (to.y - node.y) < -1.0;
            !arrows.iter().any(passes)
        });
        let (Some(first), Some(last)) = (spine.first(), spine.last()) else {
            return;
        };
        if spine
            .iter()
            .all(|node| (node.x - first.x).abs() < MAX_DRIFT)
        {
            return;
        }
        let drift = |y: f64| match spine.partition_point(|node| node.y < y) {
            0 => first.x,
            next if next == spine.len() => last.x,
            next => {
                let (above, below) = (spine[next - 1], spine[next]);
                above.x + (below.x - above.x) * (y - above.y) / (below.y - above.y)
            }
        };
        let cards = self.cards.iter_mut().map(|card| &mut card.centre);
        for centre in cards.chain(self.dots.iter_mut().map(|dot| &mut dot.centre)) {
            centre.x -= drift(centre.y);
        }
        for arrow in &mut self.arrows {
            let [from, to] = ends(arrow);
            if let [start, between @ .., end] = &mut arrow.points[..] {
                (start.x, end.x) = (start.x - drift(from.y), end.x - drift(to.y));
                for point in between
                    .iter_mut()
                    .chain(arrow.label.iter_mut().map(|it| &mut it.0))
                {
                    point.x -= drift(point.y);
                }
            }
        }
    }

    /// Moves everything below the title and clear of the left edge, and finds the size.
    fn frame(&mut self) {
        let mut parts = Vec::new();
        for card in &mut self.cards {
            let (width, height) = card.size();
            let loops = if card.loops { 2.0 * LOOP } else { 0.0 };
            parts.push((&mut card.centre, (width + loops, height)));
        }
        parts.extend(
            self.dots
                .iter_mut()
                .map(|dot| (&mut dot.centre, (DOT, DOT))),
        );
        for arrow in &mut self.arrows {
            parts.extend(arrow.points.iter_mut().map(|point| (point, (0.0, 0.0))));
            parts.extend(
                arrow
                    .label
                    .iter_mut()
                    .map(|(centre, lines)| (centre, lines.size())),
            );
        }
        let lefts = parts
            .iter()
            .map(|(centre, (width, _))| centre.x - width / 2.0);
        let left = lefts.fold(f64::INFINITY, f64::min);
        for (centre, (width, height)) in parts {
            centre.x += PADDING - left;
            centre.y += 2.0 * PADDING + LEADING;
            self.width = self.width.max(centre.x + width / 2.0 + PADDING);
            self.height = self.height.max(centre.y + height / 2.0 + PADDING);
        }
    }
}

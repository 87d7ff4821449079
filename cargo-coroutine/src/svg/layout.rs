//! Has dagre place the states and route the transitions.

use std::fmt::{self, Display, Formatter};

use coroutine_core::__private::diagram::Graph as _;
use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::LabelPos;
use dagre::{EdgeLabel, LayoutOptions, NodeLabel, Ranker};

use super::text::{self, ADVANCE, LEADING, Lines};
use crate::{Machine, State};

/// The room inside a card, and round the drawing.
pub const PADDING: f64 = 12.0;
/// How far the arrow from a state to itself sticks out.
pub const LOOP: f64 = 26.0;
/// A transition takes a point for each state that it passes, and those points are what a layout costs.
pub const MAX_SPANS: usize = 2000;

pub struct Drawing {
    pub title: String,
    pub width: f64,
    pub height: f64,
    pub cards: Vec<Card>,
    pub arrows: Vec<Arrow>,
}

/// A state. It has its transition to itself inside, where the label takes least room.
pub struct Card {
    pub state: usize,
    pub corner: Point,
    /// The name comes first.
    pub lines: Lines,
    pub line: String,
    pub loops: bool,
    pub is_terminal: bool,
}

pub struct Arrow {
    pub from: usize,
    pub to: usize,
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
    fn new(index: usize, state: &State, is_terminal: bool) -> Self {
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
        let to_itself = state.next.iter().find(|next| next.to == index);
        if let Some(when) = to_itself.and_then(|next| next.when.as_ref()) {
            lines.push("when", &format!("↻ {when}"));
        }
        Self {
            state: index,
            corner: Point::default(),
            lines,
            line: format!("line {}", state.line),
            loops: to_itself.is_some(),
            is_terminal,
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
        let spans: usize = machine.edges().map(|(from, to, _)| from.abs_diff(to)).sum();
        if spans.max(machine.states.len()) > MAX_SPANS {
            return None;
        }
        let card = |(index, state)| {
            Card::new(
                index,
                state,
                index == 0 || index == machine.states.len() - 1,
            )
        };
        let arrow = |(from, to, when): (usize, usize, Option<&str>)| {
            let label = when.map(|when| {
                let mut lines = Lines::default();
                lines.push("when", when);
                (Point::default(), lines)
            });
            Arrow {
                from,
                to,
                points: Vec::new(),
                label,
            }
        };
        let mut this = Self {
            title: machine.path.clone(),
            width: text::width(&machine.path) + 2.0 * PADDING,
            height: 0.0,
            cards: machine.reached().iter().enumerate().map(card).collect(),
            arrows: machine
                .edges()
                .filter(|(from, to, _)| from != to)
                .map(arrow)
                .collect(),
        };
        this.place();
        Some(this)
    }

    fn place(&mut self) {
        // An edge always points down the source, so that the picture reads as the code does.
        let key = |arrow: &Arrow| {
            let name = (arrow.from > arrow.to).then_some("back");
            (
                arrow.from.min(arrow.to).to_string(),
                arrow.from.max(arrow.to).to_string(),
                name,
            )
        };
        let mut graph = Graph::with_options(GraphOptions {
            directed: true,
            multigraph: true,
            compound: false,
        });
        for card in &self.cards {
            let (width, height) = card.size();
            graph.set_node(
                card.state.to_string(),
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
            ranksep: 40.0,
            ranker: Ranker::TightTree,
            ..LayoutOptions::default()
        };
        dagre::layout(&mut graph, Some(options));

        let point = |x: Option<f64>, y: Option<f64>| Point {
            x: x.unwrap_or(0.0) + PADDING,
            y: y.unwrap_or(0.0) + 2.0 * PADDING + LEADING,
        };
        let mut cover = |centre: Point, (width, height): (f64, f64)| {
            self.width = self.width.max(centre.x + width / 2.0 + PADDING);
            self.height = self.height.max(centre.y + height / 2.0 + PADDING);
        };
        for card in &mut self.cards {
            let Some(node) = graph.node(&card.state.to_string()) else {
                continue;
            };
            let (centre, (width, height)) = (point(node.x, node.y), card.size());
            card.corner = Point {
                x: centre.x - width / 2.0,
                y: centre.y - height / 2.0,
            };
            cover(
                centre,
                (
                    if card.loops {
                        width + 2.0 * LOOP
                    } else {
                        width
                    },
                    height,
                ),
            );
        }
        for arrow in &mut self.arrows {
            let (upper, lower, name) = key(arrow);
            let Some(edge) = graph.edge(&upper, &lower, name) else {
                continue;
            };
            arrow.points = edge
                .points
                .iter()
                .map(|at| point(Some(at.x), Some(at.y)))
                .collect();
            if name.is_some() {
                arrow.points.reverse();
            }
            arrow.points.iter().for_each(|at| cover(*at, (0.0, 0.0)));
            if let Some((centre, lines)) = &mut arrow.label {
                *centre = point(edge.x, edge.y);
                cover(*centre, lines.size());
            }
        }
    }
}

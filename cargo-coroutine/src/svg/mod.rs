//! Draws machines as one SVG document.

mod flow;
mod layout;
mod text;

use std::fmt::{self, Display, Formatter};

use self::layout::{Arrow, Card, DOT, Dot, Drawing, LOOP, PADDING, Point};
use self::text::{ADVANCE, Escaped, LEADING, Lines};
use crate::Machine;

/// Every colour is a variable with a default, so that a page can theme the picture.
const STYLE: &str = include_str!("style.css");

/// A machine that would take too long to lay out, and that nobody could read.
#[derive(Debug)]
pub struct TooLarge(String);

impl Display for TooLarge {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "`{}` is too large to draw: its arrows pass more than {} rows in all",
            self.0,
            layout::MAX_SPANS
        )
    }
}

impl std::error::Error for TooLarge {}

/// The machines, one below the other.
///
/// # Errors
///
/// If one of them is too large.
pub fn svg(machines: &[&Machine]) -> Result<String, TooLarge> {
    let draw =
        |machine: &&Machine| Drawing::of(machine).ok_or_else(|| TooLarge(machine.path.clone()));
    Ok(Document(machines.iter().map(draw).collect::<Result<_, _>>()?).to_string())
}

struct Document(Vec<Drawing>);

impl Display for Document {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let width = self
            .0
            .iter()
            .map(|drawing| drawing.width)
            .fold(0.0, f64::max);
        let height: f64 = self.0.iter().map(|drawing| drawing.height).sum();
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="machines" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}">"#
        )?;
        writeln!(f, "<style>\n{STYLE}</style>")?;
        writeln!(
            f,
            r#"<marker id="head" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto"><path class="head" d="M0 0L8 4L0 8z"/></marker>"#
        )?;
        writeln!(f, r#"<rect class="paper" width="100%" height="100%"/>"#)?;
        let mut top = 0.0;
        for drawing in &self.0 {
            writeln!(f, r#"<g transform="translate(0 {top:.0})">"#)?;
            writeln!(
                f,
                r#"<text class="title" x="{PADDING}" y="{}">{}</text>"#,
                PADDING + LEADING,
                Escaped(&drawing.title)
            )?;
            drawing.arrows.iter().try_for_each(|arrow| arrow.fmt(f))?;
            // After all the lines, so that none crosses a label.
            drawing
                .arrows
                .iter()
                .try_for_each(|arrow| label(f, arrow))?;
            drawing.cards.iter().try_for_each(|card| card.fmt(f))?;
            drawing.dots.iter().try_for_each(|dot| dot.fmt(f))?;
            let y = drawing.height - PADDING - drawing.legend.size().1;
            rows(f, &drawing.legend, Point { x: PADDING, y })?;
            writeln!(f, "</g>")?;
            top += drawing.height;
        }
        writeln!(f, "</svg>")
    }
}

impl Display for Arrow {
    /// Rounds each corner, from the middle of one segment to the middle of the next.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [first, .., last] = &self.points[..] else {
            return Ok(());
        };
        write!(
            f,
            r#"<path class="transition" data-from="{}" data-to="{}" marker-end="url(#head)" d="M{first}"#,
            self.from, self.to
        )?;
        for corner in self.points.windows(3) {
            write!(
                f,
                "L{}Q{} {}",
                corner[0].halfway_to(corner[1]),
                corner[1],
                corner[1].halfway_to(corner[2])
            )?;
        }
        writeln!(f, r#"L{last}"/>"#)
    }
}

fn label(f: &mut Formatter<'_>, arrow: &Arrow) -> fmt::Result {
    let Some((centre, lines)) = &arrow.label else {
        return Ok(());
    };
    let (width, height) = lines.size();
    let (x, y) = (centre.x - width / 2.0, centre.y - height / 2.0);
    write!(
        f,
        r#"<g class="label" data-from="{}"><rect class="paper" x="{:.1}" y="{y:.1}" width="{:.1}" height="{height:.1}" rx="3"/>"#,
        arrow.from,
        x - 2.0,
        width + 4.0
    )?;
    rows(f, lines, Point { x, y })?;
    writeln!(f, "</g>")
}

fn rows(f: &mut Formatter<'_>, lines: &Lines, corner: Point) -> fmt::Result {
    let mut baseline = corner.y + LEADING * 0.75;
    for (class, line) in &lines.0 {
        write!(
            f,
            r#"<text class="{class}" x="{:.1}" y="{baseline:.1}">{}</text>"#,
            corner.x,
            Escaped(line)
        )?;
        baseline += LEADING;
    }
    Ok(())
}

impl Display for Dot {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Point { x, y } = self.centre;
        writeln!(
            f,
            r#"<path class="branch" data-branch="{}" d="M{x:.1} {y:.1}m-{1} 0l{1} -{1}l{1} {1}l-{1} {1}z"/>"#,
            self.node,
            DOT / 2.0
        )
    }
}

impl Display for Card {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (width, height) = self.size();
        let (x, y) = (self.centre.x - width / 2.0, self.centre.y - height / 2.0);
        write!(
            f,
            r#"<g class="{}" data-state="{}"><rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="8"/>"#,
            self.class, self.state
        )?;
        rows(
            f,
            &self.lines,
            Point {
                x: x + PADDING,
                y: y + PADDING / 2.0,
            },
        )?;
        write!(
            f,
            r#"<text class="line" x="{:.1}" y="{:.1}">{}</text>"#,
            x + width - PADDING - ADVANCE * self.line.len() as f64,
            y + PADDING / 2.0 + LEADING * 0.75,
            self.line
        )?;
        if self.loops {
            let (right, middle) = (x + width, y + height / 2.0);
            write!(
                f,
                r#"<path class="transition" data-from="{0}" data-to="{0}" marker-end="url(#head)" d="M{right:.1} {1:.1}c{LOOP} -10 {LOOP} 26 0 16"/>"#,
                self.state,
                middle - 8.0
            )?;
        }
        writeln!(f, "</g>")
    }
}

//! Makes up the saves of one subject: a first, and then one for each other choice at each point.

use alloc::{
    borrow::ToOwned,
    string::{String, ToString},
};
use std::collections::BTreeSet;
use std::format;

use super::tracer::{Choices, Point, Trace, Tracer};
use super::{Copy, Report, Request, Shape, guarded};
use crate::private::Keys;

/// How many saves one subject can have.
const MAX_SAVES: usize = 200_000;

/// How often the choices are changed to get past one refusal.
const MAX_REPAIRS: usize = 300;

struct Explorer<'a> {
    copy: Copy<'a>,
    request: &'a Request,
    report: &'a mut Report,
    met: BTreeSet<&'static str>,
    count: usize,
}

/// Fills in what the report says of saves. Returns the keys of the first machine that is met.
pub(super) fn explore(
    copy: Copy<'_>,
    request: &Request,
    report: &mut Report,
) -> Option<&'static Keys> {
    let mut explorer = Explorer {
        copy,
        request,
        report,
        met: BTreeSet::new(),
        count: 0,
    };
    let (_, first) = explorer.trace(&Choices::new(), "");
    if request.records {
        explorer.vary(Choices::new(), None);
        explorer.report.met = explorer.met.iter().map(|&name| name.to_owned()).collect();
    }
    first.machines.first().copied()
}

fn is_within(path: &str, outer: &str) -> bool {
    (path.strip_prefix(outer)).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Explorer<'_> {
    /// The trace says whether the value at `watched` was made.
    fn trace(&self, choices: &Choices, watched: &str) -> (Result<Shape, String>, Trace) {
        let mut tracer = Tracer::new(choices, &self.request.examples, watched);
        let save = guarded(|| tracer.run(self.copy));
        let save =
            save.and_then(|tree| Shape::parse(&tree.into_bytes(), 0).map_err(|it| it.to_string()));
        (save, tracer.finish())
    }

    /// Adds the save of these choices, and then those that depart from it inside the `varied` point.
    fn vary(&mut self, mut choices: Choices, varied: Option<&Point>) {
        let (mut save, mut trace) = self.trace(&choices, "");
        let is_needed = varied.is_none_or(|point| point.is_needed);
        while is_needed && save.is_err() && self.repair(&mut choices, &trace, varied) {
            (save, trace) = self.trace(&choices, "");
        }
        self.count += 1;
        match (save, &mut self.report.saves) {
            (Err(reason), _) if is_needed => {
                let reason = trace.reason.unwrap_or(reason);
                self.report.unjudged.entry(trace.local).or_insert(reason);
                return;
            }
            // The type refuses a value that it need not take, such as a zero.
            (Err(_), _) => return,
            (Ok(save), Some(saves)) => saves.add(save),
            (Ok(save), saves) => *saves = Some(save),
        }
        self.met
            .extend(trace.machines.iter().map(|keys| keys.layout.name));
        let is_new = |point: &&Point| {
            varied.is_none_or(|it| point.path != it.path && is_within(&point.path, &it.path))
        };
        for point in trace.points.iter().filter(is_new) {
            for other in (0..point.varied).filter(|&other| other != point.chosen) {
                if self.count >= MAX_SAVES {
                    let reason = format!("it has more than {MAX_SAVES} kinds of save");
                    self.report.unjudged.insert(String::new(), reason);
                    return;
                }
                let mut choices = choices.clone();
                choices.insert(point.path.clone(), other);
                self.vary(choices, Some(point));
            }
        }
    }

    /// Changes one choice so that the value that has failed is made, or else one round it.
    fn repair(&self, choices: &mut Choices, trace: &Trace, varied: Option<&Point>) -> bool {
        let Some(mut failed) = trace.failed.as_deref() else {
            return false;
        };
        let is_free = |point: &&Point| varied.is_none_or(|it| !is_within(&it.path, &point.path));
        let mut tries = 0..MAX_REPAIRS;
        loop {
            for point in trace.points.iter().rev().filter(is_free) {
                let others = (0..point.count).filter(|&other| other != point.chosen);
                for other in
                    others.filter(|_| is_within(&point.path, failed) && tries.next().is_some())
                {
                    let mut tried = choices.clone();
                    tried.insert(point.path.clone(), other);
                    if self.trace(&tried, failed).1.has_passed {
                        *choices = tried;
                        return true;
                    }
                }
            }
            match failed.rsplit_once('/') {
                Some((outer, _)) if varied.is_none_or(|it| is_within(outer, &it.path)) => {
                    failed = outer
                }
                _ => return false,
            }
        }
    }
}

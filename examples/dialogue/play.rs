//! Puts the questions to a player, who can take any reply back, and save at any question.

use std::io::{self, BufRead, Write};
use std::path::Path;
use std::{error, fs};

use coroutine_core::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::story::Question;

type Outcome<T> = Result<T, Box<dyn error::Error>>;

/// A machine does not keep what it has yielded, so the open question is saved beside it.
type Moment<M> = (M, Question);

pub fn play<M>(
    mut story: M,
    save_file: &Path,
    input: impl BufRead,
    mut screen: impl Write,
) -> io::Result<()>
where
    M: Answer<usize, Yield = Question, Output = String> + Clone + Serialize + DeserializeOwned,
{
    let mut now = match story.step(&mut ()) {
        Step::Yielded(question) => (story, question),
        Step::Done(ending) => return writeln!(screen, "{ending}"),
    };
    let (mut history, mut lines) = (Vec::new(), input.lines());
    loop {
        writeln!(screen, "\n{}", now.1.text)?;
        for (index, reply) in now.1.replies.iter().enumerate() {
            writeln!(screen, "  {}. {reply}", index + 1)?;
        }
        let Some(line) = lines.next().transpose()? else {
            return Ok(());
        };
        let command = line.trim();
        let is_offered = |number: &usize| (1..=now.1.replies.len()).contains(number);
        match (command, command.parse().ok().filter(is_offered)) {
            (_, Some(number)) => {
                history.push(now.clone());
                match now.0.answer(number - 1, &mut ()) {
                    Step::Yielded(question) => now.1 = question,
                    Step::Done(ending) => return writeln!(screen, "\n{ending}"),
                }
            }
            ("undo", _) => match history.pop() {
                Some(earlier) => now = earlier,
                None => writeln!(screen, "There is nothing to undo.")?,
            },
            ("save", _) => match save(&now, save_file) {
                Ok(()) => writeln!(screen, "Saved.")?,
                Err(error) => writeln!(screen, "Cannot save to {}: {error}", save_file.display())?,
            },
            ("load", _) => match load(save_file) {
                Ok(saved) => history.push(std::mem::replace(&mut now, saved)),
                Err(error) => writeln!(screen, "Cannot load {}: {error}", save_file.display())?,
            },
            ("quit", _) => return Ok(()),
            _ => writeln!(
                screen,
                "Type the number of a reply, or undo, save, load or quit."
            )?,
        }
    }
}

/// The earlier save stays whole until the new one is.
fn save(moment: &Moment<impl Serialize>, file: &Path) -> Outcome<()> {
    let draft = file.with_extension("draft");
    fs::write(&draft, serde_json::to_string_pretty(moment)?)?;
    Ok(fs::rename(draft, file)?)
}

fn load<M>(file: &Path) -> Outcome<Moment<M>>
where
    M: Answer<usize> + DeserializeOwned,
{
    let text = fs::read_to_string(file)?;
    let moment: Moment<M> = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    let mut is_waiting = true;
    moment
        .0
        .inspect(&mut |at| is_waiting &= !["Start", "Done", "Panicked"].contains(&at.state()));
    is_waiting
        .then_some(moment)
        .ok_or_else(|| "the story is not at a question".into())
}

//! What the shopkeeper says. Each yield is a question, and evaluates to the number of the reply.

use coroutine_core::prelude::*;
use serde::{Deserialize, Serialize};

const STOCK: [(&str, u32); 3] = [("lantern", 8), ("rope", 3), ("map", 12)];

#[derive(Clone, Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    pub replies: Vec<String>,
}

fn ask(text: impl Into<String>, replies: &[&str]) -> Question {
    Question {
        text: text.into(),
        replies: replies.iter().map(|&reply| reply.to_owned()).collect(),
    }
}

/// Returns the last line of the story.
#[co::coroutine(yields = Question, answers = usize, derive(Clone, Serialize, Deserialize))]
pub fn shopkeeper(mut gold: u32) -> String {
    let mut bag = Vec::new();
    loop {
        let choice = yield_!(menu(gold), state = Choosing);
        let Some(&(item, price)) = STOCK.get(choice) else {
            break;
        };
        let item = item.to_owned();
        match yield_from!(haggle(item.clone(), price), state = Haggling) {
            Deal::At(price) if price <= gold => {
                gold -= price;
                bag.push(item);
            }
            Deal::At(_) => {
                _ = yield_!(
                    ask("Come back with more gold.", &["Sorry."]),
                    state = TooPoor
                )
            }
            Deal::None => {}
            Deal::Insulted => return "You are thrown out into the rain.".to_owned(),
        }
    }
    bag.push(format!("{gold} gold"));
    format!("You leave with: {}.", bag.join(", "))
}

fn menu(gold: u32) -> Question {
    let goods = STOCK
        .iter()
        .map(|(item, price)| format!("The {item}, at {price}."));
    Question {
        text: format!("What will it be? You have {gold} gold."),
        replies: goods.chain(["Nothing more.".to_owned()]).collect(),
    }
}

#[derive(Clone, Copy)]
enum Deal {
    At(u32),
    None,
    Insulted,
}

#[co::coroutine(yields = Question, answers = usize, derive(Clone, Serialize, Deserialize))]
fn haggle(item: String, mut price: u32) -> Deal {
    for _ in 0..3 {
        let replies = ["Done.", "Too much.", "Never mind."];
        match yield_!(
            ask(format!("{price} for the {item}."), &replies),
            state = Offering
        ) {
            0 => return Deal::At(price),
            1 => price -= price / 3,
            _ => return Deal::None,
        }
    }
    Deal::Insulted
}

//! The frame scheduler, through its public interface.

mod beats;
mod cleanup;
mod clock;
mod combinators;
mod crowds;
mod errors;
mod examples;
mod faults;
mod groups;
mod kinds;
mod lifecycle;
mod memory;
mod model;
mod remote;
mod results;
mod reusable;
mod rig;
mod selection;
mod signals;
mod tracker;
mod waits;

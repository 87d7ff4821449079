//! The frame scheduler, through its public interface.

mod combinators;
mod examples;
mod faults;
mod kinds;
mod lifecycle;
mod memory;
mod model;
mod remote;
mod results;
mod reusable;
mod rig;
mod selection;
mod tracker;
mod waits;

//! Compiles the code in the README and the manual as doctests.

#[cfg(all(doctest, feature = "http"))]
#[doc = include_str!("../docs/background.md")]
struct Background;

#[cfg(all(doctest, feature = "tween"))]
#[doc = include_str!("../docs/tweens.md")]
struct Tweens;

#[cfg(doctest)]
#[doc = include_str!("../docs/scheduler.md")]
struct Scheduler;

#[cfg(doctest)]
#[doc = include_str!("../docs/recipes.md")]
struct Recipes;

#[cfg(all(doctest, feature = "serde"))]
#[doc = include_str!("../docs/saving.md")]
struct Saving;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/language.md")]
struct Language;

#[cfg(doctest)]
#[doc = include_str!("../docs/transform.md")]
struct Transform;

#[cfg(all(doctest, feature = "serde"))]
#[doc = include_str!("../docs/saving-machines.md")]
struct SavingMachines;

#[cfg(all(doctest, feature = "serde"))]
#[doc = include_str!("../docs/save-format.md")]
struct SaveFormat;

#[cfg(all(doctest, feature = "tween"))]
#[doc = include_str!("../docs/phrase-book.md")]
struct PhraseBook;

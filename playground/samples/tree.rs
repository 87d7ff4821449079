use coroutine_core::prelude::*;

pub struct Tree {
    pub left: Option<Box<Tree>>,
    pub value: u32,
    pub right: Option<Box<Tree>>,
}

/// A machine holds its children inline, so recursion needs a box.
#[co::coroutine(yields = u32)]
pub fn in_order(tree: &Tree) {
    if let Some(left) = &tree.left {
        yield_from!(in_order(left).boxed(), state = Left);
    }
    yield_!(tree.value, state = Here);
    if let Some(right) = &tree.right {
        yield_from!(in_order(right).boxed(), state = Right);
    }
}

// Enums and closures: rustc's debug info has cycles of uniqued nodes.
pub enum List {
    End,
    Item(u128, Box<List>),
}

pub fn total(list: &List, weigh: &dyn Fn(u128) -> u128) -> u128 {
    match list {
        List::End => 0,
        List::Item(value, rest) => weigh(*value) + total(rest, weigh),
    }
}

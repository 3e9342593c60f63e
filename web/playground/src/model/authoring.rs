//! Edits to how a scenario is presented: its notes, controls, lanes, charts and challenge.

pub mod forms;
pub mod items;
mod new_item;
pub mod slider;

use queuescope_core::Value;
use queuescope_format::{Error, lookup};

pub use new_item::NewItem;

use super::tree::set;
use super::wiring::set_aside;
use super::{Model, references};

/// Items are named by their paths, such as `note.2` or `control.work`.
#[derive(Clone, Debug, PartialEq)]
pub enum AuthorAction {
    /// It goes at the end of its list, and is valid at once.
    Add(NewItem),
    Remove(String),
    /// Two items of one list change places.
    Swap(String, String),
    /// Gives the value at this path a slider, or takes it off the one that it has.
    ToggleSlider(String),
    /// Deletes the values that connections have set aside.
    ForgetSetAside,
}

pub(super) fn apply(model: &mut Model, action: AuthorAction) -> Result<(), Error> {
    let draft = &mut model.draft;
    match action {
        AuthorAction::Add(item) => draft.edit(|tree, diagram| item.add(tree, diagram)),
        AuthorAction::Remove(path) => draft.edit(|tree, _| references::remove_table(tree, &path)),
        AuthorAction::Swap(one, other) => draft.edit(|tree, _| swap(tree, &one, &other)),
        AuthorAction::ToggleSlider(path) => draft.edit(|tree, diagram| slider::toggle(tree, diagram, &path)),
        AuthorAction::ForgetSetAside => draft.edit_text(&set_aside::write(&draft.text, &[])?),
    }
}

fn swap(tree: &mut Value, one: &str, other: &str) -> Result<(), Error> {
    let list = one.rsplit_once('.').map_or("", |(list, _)| list);
    let paths = items::paths(tree, list);
    let position = |path: &str| {
        paths
            .iter()
            .position(|known| known == path)
            .ok_or_else(|| Error::new(format!("there is no `{path}` now"), None))
    };
    let (first, second) = (position(one)?, position(other)?);
    match lookup(tree, list).cloned() {
        Some(Value::Table(mut entries)) => {
            entries.swap(first, second);
            set(tree, list, Value::Table(entries))
        }
        Some(Value::List(mut items)) => {
            items.swap(first, second);
            set(tree, list, Value::List(items))?;
            references::follow_swap(tree, one, other);
            Ok(())
        }
        _ => Ok(()),
    }
}

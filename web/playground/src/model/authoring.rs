//! Edits to how a scenario is presented: its notes, controls, lanes and charts.

use queuescope_format::Error;

use super::Model;

#[derive(Clone, Debug, PartialEq)]
pub enum AuthorAction {}

pub(super) fn apply(_model: &mut Model, action: AuthorAction) -> Result<(), Error> {
    match action {}
}

//! Infrastructure files become a scenario in which every value says where it came from.
//!
//! A front end for each format fills in the [`model`]. Nothing here touches a file system: the caller passes texts.

pub mod kafka;
pub mod model;
pub mod terraform;
pub mod tree;

pub use queuescope_format::Error;

/// One of the user's files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub name: String,
    pub text: String,
}

/// Values for parameters and variables, by name. Of two with one name, the later counts.
pub type Vars = [(String, String)];

/// Adds to the model what all the files of one format define. Their texts have no byte order mark and no `\r`.
pub type FrontEnd = fn(files: &[&File], vars: &Vars, model: &mut model::Model) -> Result<(), Error>;

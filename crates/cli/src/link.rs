//! `queuescope link`

use queuescope_format::Error;
use queuescope_format::link::{pack, with_base};

use crate::Outcome;
use crate::input::Input;
use crate::output::print;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The page that plays the link; the default is that of `cargo xtask serve`
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8080/embed.html")]
    base: String,
}

pub fn execute(arguments: &Arguments) -> Result<Outcome, Error> {
    let loaded = arguments.input.load()?;
    // Any error in the scenario should reach the sender now, and not the reader later.
    loaded.document.figure(&loaded.settings())?;
    print(&(with_base(&arguments.base, &pack(&loaded.shared)?)? + "\n"))?;
    Ok(Outcome::Success)
}

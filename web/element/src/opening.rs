//! From a figure's name, a file or a link to a [`Player`].

use std::ops::ControlFlow;

use queuescope_core::Time;
use queuescope_format::{
    Document, Edits, Error, Origin, Setting, Shared, apply, closest, decode, link, parse_duration,
};
use queuescope_scene::{Playhead, RunLoader};

use crate::boundary::{Attributes, ScenarioSource};
use crate::player::{Command, Original, Player, Transport};

/// What errors call a scenario that was given as text.
pub const TEXT_NAME: &str = "scenario";

/// A figure whose first run is under way.
pub struct Opening {
    original: Original,
    /// Where to open, if not at the start.
    playhead: Option<Playhead>,
    /// A figure that opens at a chosen moment stays there, unless the page asks for autoplay by name.
    paused: bool,
    view: link::View,
    loader: RunLoader,
}

impl Opening {
    /// Reads and checks the scenario, with the element's `set` on top.
    pub fn new(source: &ScenarioSource, attributes: &Attributes) -> Result<Self, Error> {
        let (mut original, mut playhead, view) = read(source)?;
        original.edits.settings.extend(Setting::parse_all(attributes.set.as_deref().unwrap_or_default())?);
        let loader = RunLoader::new(&original.document, &original.edits.flatten(&original.document.tree))?;
        if let Some(at) = &attributes.at {
            playhead = Some(parse_at(at)?);
        }
        let paused = playhead.is_some() && attributes.autoplay.is_none();
        Ok(Self { original, playhead, paused, view, loader })
    }

    /// Does a little of the run. Continues with its progress from 0 to 1, or breaks with the player.
    pub fn advance(&mut self) -> ControlFlow<Box<Player>, f32> {
        let Some(run) = self.loader.advance() else { return ControlFlow::Continue(self.loader.progress()) };
        let mut player = Player::new(self.original.clone(), run);
        if let Some(playhead) = self.playhead {
            player.seek(playhead);
        }
        if self.paused {
            player.apply(Command::Transport(Transport::Pause));
        }
        player.restore_view(&self.view);
        ControlFlow::Break(Box::new(player))
    }
}

/// The scenario, and the playhead and the view if the source is a link that has them.
fn read(source: &ScenarioSource) -> Result<(Original, Option<Playhead>, link::View), Error> {
    let original = match source {
        ScenarioSource::Link(address) => return read_link(address),
        ScenarioSource::Figure(name) => built_in(name)?,
        ScenarioSource::Text(text) => unedited(Document::parse(TEXT_NAME, text)?),
        ScenarioSource::File { name, bytes } => {
            let text = decode(bytes).map_err(|error| error.in_file(name))?;
            unedited(Document::parse(name, &text)?)
        }
    };
    Ok((original, None, link::View::default()))
}

fn read_link(address: &str) -> Result<(Original, Option<Playhead>, link::View), Error> {
    let (Shared { origin, edits, playhead }, options) = link::unpack_with_options(address)?;
    let original = match origin {
        Origin::Figure(name) => built_in(&name)?,
        Origin::Scenario(tree) => unedited(Document::from_tree("link", tree)),
    };
    Ok((Original { edits, ..original }, playhead.map(|(time, into)| Playhead { time, into }), options.view))
}

fn built_in(name: &str) -> Result<Original, Error> {
    let Some(toml) = queuescope_figures::toml(name) else {
        let hint = closest(name, queuescope_figures::names()).map(|known| format!("Did you mean `{known}`?"));
        return Err(Error::new(format!("there is no built-in figure called `{name}`"), hint));
    };
    let mut document = Document::parse(name, toml)?;
    // Its expectations are for the figures' own tests, and may name what a reader's change takes away.
    apply(&mut document.tree, &Setting::parse("expect=")?)?;
    Ok(Original { built_in: true, ..unedited(document) })
}

fn unedited(document: Document) -> Original {
    Original { document, built_in: false, edits: Edits::default() }
}

fn parse_at(at: &str) -> Result<Playhead, Error> {
    if at.trim() == "end" {
        return Ok(Playhead::END);
    }
    let since_start = parse_duration(at.trim()).ok_or_else(|| {
        let hint = "Write one such as `12s`, `1h30m` or `end`.";
        Error::new(format!("`at` is `{at}`, which is not a time"), Some(hint.into()))
    })?;
    Ok(Playhead::after(Time::START + since_start))
}

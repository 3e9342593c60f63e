//! What the loader calls. None of it is public: `queuescope.js` is the promised surface.

use std::cell::RefCell;
use std::rc::Rc;

use queuescope_core::Time;
use queuescope_format::{
    Document, Edits, Error, Origin, Setting, Shared, closest, decode, looks_like_json, parse_duration, to_json,
};
use queuescope_scene::{Loading, Playhead, PreparedRun};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};
use web_sys::Element;
use yew::{AppHandle, Renderer};

use crate::player::{Command, Player, Transport};
use crate::view::{FigureView, Host, Message, Props, Same};

fn message(error: Error) -> String {
    error.to_string()
}

/// A scenario that has been read, but not yet checked.
#[wasm_bindgen]
pub struct Source {
    document: Document,
    /// Whether the document's name is that of a built-in figure, and so all that a link needs.
    built_in: bool,
    edits: Edits,
    playhead: Option<(Time, u32)>,
}

impl Source {
    fn new(document: Document) -> Self {
        Self { document, built_in: false, edits: Edits::default(), playhead: None }
    }
}

#[wasm_bindgen]
impl Source {
    pub fn check_name(name: &str) -> Result<(), String> {
        if queuescope_figures::names().contains(&name) {
            return Ok(());
        }
        let hint = closest(name, queuescope_figures::names()).map(|known| format!("Did you mean `{known}`?"));
        Err(message(Error::new(format!("there is no built-in figure called `{name}`"), hint)))
    }

    /// Each figure is a file of its own, so that a page downloads only those that it shows.
    pub fn built_in(name: &str, json: &str) -> Result<Source, String> {
        Ok(Self { built_in: true, ..Self::new(Document::parse(name, json).map_err(message)?) })
    }

    /// `None` means that the text is TOML, which the reader bundle parses.
    pub fn from_json(name: &str, text: &str) -> Result<Option<Source>, String> {
        looks_like_json(text).then(|| Document::parse(name, text).map(Self::new).map_err(message)).transpose()
    }

    /// A file's text, whatever its encoding.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<String, String> {
        decode(bytes).map_err(|error| message(error.in_file(name)))
    }

    pub fn from_reader(answer: &str) -> Result<Source, String> {
        Document::from_json(answer).map(Self::new).map_err(message)
    }

    /// `json` is what the reader bundle unpacked, and `figure` the file of the built-in figure that it names, if any.
    pub fn from_link(json: &str, figure: &str) -> Result<Source, String> {
        let Shared { origin, edits, playhead } = Shared::from_json(json).map_err(message)?;
        let source = match origin {
            Origin::Figure(name) => Self::built_in(&name, figure)?,
            Origin::Scenario(tree) => Self::new(Document::from_tree("link", tree)),
        };
        Ok(Self { edits, playhead, ..source })
    }

    /// Checks it, with the element's `set` attribute on top.
    pub fn open(mut self, set: &str) -> Result<Opening, String> {
        self.edits.settings.append(&mut Setting::parse_all(set).map_err(message)?);
        let loading = Loading::new(&self.document, &self.edits.flatten(&self.document.tree)).map_err(message)?;
        Ok(Opening { source: self, loading, show: None })
    }
}

/// A figure's first run, under way.
#[wasm_bindgen]
pub struct Opening {
    source: Source,
    loading: Loading,
    show: Option<PreparedRun>,
}

#[wasm_bindgen]
impl Opening {
    /// Gives the progress, or `None` once the figure can be mounted.
    pub fn advance(&mut self) -> Option<f32> {
        self.show = self.loading.advance();
        self.show.is_none().then(|| self.loading.progress())
    }
}

#[wasm_bindgen]
extern "C" {
    /// An `Explainer` of the explainer bundle.
    pub type Remote;

    #[wasm_bindgen(method, catch)]
    fn answer(
        this: &Remote,
        run: &str,
        name: &str,
        message: Option<&str>,
        micros: u64,
        facts: usize,
    ) -> Result<String, JsValue>;
}

/// A mounted figure. Freeing it takes down its view and its timer.
#[wasm_bindgen]
pub struct Figure {
    player: Rc<RefCell<Player>>,
    view: Option<AppHandle<FigureView>>,
    built_in: bool,
    /// Whether it came from a link to one moment.
    #[wasm_bindgen(readonly)]
    pub has_playhead: bool,
}

#[wasm_bindgen]
impl Figure {
    pub fn mount(root: Element, opening: Opening, width: f32, host: Host) -> Result<Figure, String> {
        let Source { document, built_in, edits, playhead } = opening.source;
        let mut player = Player::new(document, edits, opening.show.ok_or("the run is not over")?, width);
        if let Some((time, into)) = playhead {
            player.seek(Playhead { time, into });
        }
        let player = Rc::new(RefCell::new(player));
        let view =
            Renderer::with_root_and_props(root, Props { player: Same(player.clone()), host: Same(Rc::new(host)) })
                .render();
        Ok(Self { player, view: Some(view), built_in, has_playhead: playhead.is_some() })
    }

    pub fn play(&self) {
        self.change(|player| player.obey(Command::Transport(Transport::Play)));
    }

    pub fn pause(&self) {
        self.change(|player| player.obey(Command::Transport(Transport::Pause)));
    }

    pub fn seek(&self, milliseconds: f64) {
        self.change(|player| player.seek(Playhead::after(Time((milliseconds * 1_000.0 + 0.5) as u64))));
    }

    /// `at` is a duration or "end".
    pub fn open_at(&self, at: &str) -> Result<(), String> {
        let refusal = || format!("`at` is `{at}`, which is not a time\nWrite one such as `12s`, `1h30m` or `end`.");
        let playhead = match at.trim() {
            "end" => Playhead::END,
            time => Playhead::after(Time::START + parse_duration(time).ok_or_else(refusal)?),
        };
        self.change(|player| player.seek(playhead));
        Ok(())
    }

    /// `value` is JSON.
    pub fn set(&self, path: &str, value: &str) -> Result<(), String> {
        let setting = Setting::parse(&format!("{path}={value}")).map_err(message)?;
        self.change(|player| player.set(&[setting])).map_err(message)
    }

    /// Makes the changes in what `shared` gave for another mounting of this figure.
    pub fn restore(&self, json: &str) -> Result<(), String> {
        let edits = Shared::from_json(json).map_err(message)?.edits;
        self.change(|player| player.restore(edits)).map_err(message)
    }

    /// Whether a change is waiting for its run, which `advance` moves on.
    pub fn busy(&self) -> bool {
        self.player.borrow().busy()
    }

    /// Gives the progress, or `None` once nothing is waiting.
    pub fn advance(&self) -> Option<f32> {
        let progress = self.player.borrow_mut().work();
        if progress.is_none() {
            self.tell(Message::Changed);
        }
        progress
    }

    pub fn cancel(&self) {
        self.change(Player::cancel);
    }

    /// As JSON.
    pub fn report(&self) -> String {
        let show = &self.player.borrow().show;
        to_json(&show.report.to_value(&show.figure.scenario), false)
    }

    pub fn explain_with(&self, explainer: Remote) {
        self.change(|player| {
            player.explain_with(Box::new(move |asked| {
                let answer = explainer.answer(asked.run, asked.name, asked.message, asked.micros, asked.facts);
                answer.map_err(|_| "This could not be explained, which is a bug in queuescope.".into())
            }));
        });
    }

    pub fn cannot_explain(&self, reason: String) {
        self.change(|player| player.explain_with(Box::new(move |_| Err(reason.clone()))));
    }

    /// The JSON that the reader bundle packs into a link, or, with the `whole` scenario, that the explainer draws.
    pub fn shared(&self, with_playhead: bool, whole: bool) -> String {
        let player = self.player.borrow();
        let origin = match self.built_in && !whole {
            true => Origin::Figure(player.document.name().into()),
            false => Origin::Scenario(player.document.tree.clone()),
        };
        let Playhead { time, into } = player.playhead();
        Shared { origin, edits: player.edits.clone(), playhead: with_playhead.then_some((time, into)) }.to_json()
    }

    pub fn resize(&self, width: f32) {
        self.change(|player| player.resize(width));
    }

    /// Tells the figure of its surroundings.
    pub fn situate(&self, visible: bool, reached: bool, calm: bool, autoplay: bool, in_use: bool) {
        self.change(|player| {
            (player.playback.visible, player.playback.reached, player.playback.calm) = (visible, reached, calm);
            player.playback.allow_autoplay(autoplay);
        });
        self.tell(Message::InUse(in_use));
    }
}

impl Figure {
    fn change<T>(&self, change: impl FnOnce(&mut Player) -> T) -> T {
        let outcome = change(&mut self.player.borrow_mut());
        self.tell(Message::Changed);
        outcome
    }

    fn tell(&self, message: Message) {
        if let Some(view) = &self.view {
            view.send_message(message);
        }
    }
}

impl Drop for Figure {
    fn drop(&mut self) {
        if let Some(view) = self.view.take() {
            view.destroy();
        }
    }
}

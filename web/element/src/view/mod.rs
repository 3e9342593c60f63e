//! The figure as a whole: it turns events into commands, and asks for frames while the player is running.

mod controls;
mod focus;
mod ledger;
mod memo;
mod narration;
mod notices;
mod panel;
mod picture;
mod scrubber;
mod stage;
mod transport;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use queuescope_scene::{self as scene, Action};
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::Element;
use yew::prelude::*;

use crate::player::{Command, Part, Player};
use crate::ticker::Ticker;
use memo::memo;

/// After a stall the figure carries on from where it was, and does not leap.
const LONGEST_FRAME_MS: f64 = 250.0;

/// A shared value that is equal only to itself, so that comparing props costs nothing.
pub struct Same<T>(pub Rc<T>);

impl<T> PartialEq for Same<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[wasm_bindgen]
extern "C" {
    /// The element that the figure is in. It must know enough to set the figure up again if the instance breaks.
    pub type Host;

    /// What runs next is this figure's code, so a trap is this figure's.
    #[wasm_bindgen(method)]
    fn enter(this: &Host);

    #[wasm_bindgen(method)]
    fn drawn(this: &Host, busy: bool, revision: u32, milliseconds: f64, playing: bool);
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub host: Same<Host>,
    pub player: Same<RefCell<Player>>,
}

pub enum Message {
    /// The player has obeyed it.
    Command(Command),
    Tick,
    /// The loader changed the player.
    Changed,
    /// Whether this is the figure that the reader last touched, and so the one that may speak.
    InUse(bool),
}

pub struct FigureView {
    send: Callback<Command>,
    /// The pending frame, and when it was asked for.
    ticker: Option<(Ticker, f64)>,
    last_tick: Option<f64>,
    in_use: bool,
    root: NodeRef,
    focus: focus::Keeper,
    picture: picture::Picture,
    picture_root: NodeRef,
    /// What the last view left to be painted.
    parts: Cell<Option<Vec<scene::Part>>>,
}

impl Component for FigureView {
    type Message = Message;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let (player, host) = (context.props().player.0.clone(), context.props().host.0.clone());
        // Not in `update`: after 16 ms there, Yew would leave the drawing until a frame later.
        let send = context.link().callback(move |command| {
            host.enter();
            player.borrow_mut().obey(command);
            Message::Command(command)
        });
        Self {
            send,
            ticker: None,
            last_tick: None,
            in_use: false,
            root: NodeRef::default(),
            focus: Default::default(),
            picture: Default::default(),
            picture_root: NodeRef::default(),
            parts: Cell::new(None),
        }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        context.props().host.0.enter();
        let mut player = context.props().player.0.borrow_mut();
        if let Some(root) = self.root.cast::<Element>() {
            self.focus.remember(&root);
        }
        match message {
            Message::Command(Command::Act(Action::Ask(..) | Action::Inspect(_))) => self.focus.enter_panel(),
            Message::Command(Command::Fix(_)) => self.focus.show_result(),
            Message::Command(Command::Close) => self.focus.leave_panel(),
            Message::Tick => {
                let now = js_sys::Date::now();
                self.last_tick = Some(now);
                if let Some((_, since)) = self.ticker.take().filter(|_| player.running()) {
                    player.advance((now - since).clamp(0.0, LONGEST_FRAME_MS));
                }
            }
            Message::Command(_) | Message::Changed => {}
            Message::InUse(in_use) => self.in_use = in_use,
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        context.props().host.0.enter();
        let player = &mut *context.props().player.0.borrow_mut();
        let (send, show, moment) = (&self.send, player.show.clone(), player.moment());
        let same = || Same(show.clone());
        let figure = &show.figure;
        let title = if figure.title.is_empty() { "Simulation" } else { &figure.title };
        let panel = player.answer().map(|answer| {
            memo((same(), Same(answer), self.in_use, send.clone()), |(show, answer, in_use, send)| {
                panel::view(&show.0, Part(&answer.0), *in_use, send)
            })
        });
        let rows = player.stage.ledger(moment, ledger::MOST_MESSAGES);
        let mut scene = player.stage.scene(player.playback.position, moment);
        self.parts.set(Some(std::mem::take(&mut scene.parts)));
        html! {
            <figure ref={&self.root} aria-label={title.to_owned()} aria-busy={player.busy().then_some("true")}>
                <figcaption>
                    <b class="title">{&figure.title}</b>
                    <span class="caption">{&figure.caption}</span>
                </figcaption>
                {stage::view(scene, &self.picture_root, send)}
                <div class="dock">
                    <div class="deck">
                        {narration::view(player, self.in_use, send)}
                        {transport::view(player, send)}
                    </div>
                    {memo((same(), Same(player.figure().clone()), send.clone()), |(show, figure, send)| {
                        controls::view(&figure.0, &show.0.topology, send)
                    })}
                </div>
                {memo(same(), |show| notices::view(&show.0))}
                <pre class="problem" role="alert">{player.problem.clone()}</pre>
                {memo((player.can_undo(), player.can_reset(), send.clone()), |(undo, reset, send)| {
                    controls::tools(*undo, *reset, send)
                })}
                // Yew pairs children from the last, so one that came and went would have the stage built anew.
                {panel.unwrap_or_default()}
                {memo((same(), rows), |(show, rows)| ledger::view(&show.0, rows))}
            </figure>
        }
    }

    fn rendered(&mut self, context: &Context<Self>, _first: bool) {
        let Props { host, player } = context.props();
        host.0.enter();
        if let Some((root, parts)) = self.picture_root.cast::<Element>().zip(self.parts.take()) {
            self.picture.paint(&root, parts);
        }
        let player = player.0.borrow();
        let (running, calm, playing) =
            (player.running(), player.playback.calm, player.playback.playing(&player.show.timeline));
        host.0.drawn(player.busy(), player.revision, player.playhead().time.0 as f64 / 1_000.0, playing);
        drop(player);
        let since = self.last_tick.take().unwrap_or_else(js_sys::Date::now);
        if !running {
            self.ticker = None;
        } else if self.ticker.is_none() {
            self.ticker =
                Ticker::start(calm, context.link().callback(|()| Message::Tick)).map(|ticker| (ticker, since));
        }
        if let Some(root) = self.root.cast::<Element>() {
            self.focus.restore(&root);
        }
    }
}

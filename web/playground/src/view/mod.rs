//! The page as a whole: it owns the model, hands actions to its reducer, and saves the draft.

mod analysis;
mod board;
mod compare;
mod connections;
mod dialog;
mod editor;
mod events;
mod field;
mod form;
mod gallery;
mod icons;
mod import;
mod inspector;
mod library;
mod notices;
mod palette;
mod prompt;
mod prose;
mod share;
mod stage;
mod toolbar;
mod window;

use std::rc::Rc;

use gloo_events::EventListener;
use yew::prelude::*;

use crate::browser;
use crate::model::{Action, Model, open};

#[derive(Clone, PartialEq, Properties)]
pub struct Props {
    pub model: Rc<Model>,
    pub send: Callback<Action>,
}

impl Props {
    /// A handler for any event that sends this action.
    fn on<Event: 'static>(&self, action: Action) -> Callback<Event> {
        self.send.reform(move |_| action.clone())
    }
}

pub enum Message {
    Act(Action),
    /// A file is, or is no longer, held over the page.
    Hover(bool),
    /// Where there is room for only one of them: the text, or the board.
    ShowText(bool),
}

pub struct App {
    shared: Props,
    unsaved: bool,
    hovering: bool,
    showing_text: bool,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let mut model = Model::new(&browser::store());
        if let Some(link) = browser::fragment() {
            model.reduce(Action::Open(open::link(&link)));
        }
        let send = context.link().callback(Message::Act);
        let _listeners = window::listen(&send, &context.link().callback(Message::Hover));
        let shared = Props { model: Rc::new(model), send };
        Self { shared, unsaved: false, hovering: false, showing_text: false, _listeners }
    }

    fn update(&mut self, _: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Act(action) => self.act(action),
            Message::Hover(hovering) => return std::mem::replace(&mut self.hovering, hovering) != hovering,
            Message::ShowText(showing) => self.showing_text = showing,
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let shared = || self.shared.clone();
        let switch = |label: &'static str, text: bool| {
            let onclick = context.link().callback(move |_| Message::ShowText(text));
            html! { <button aria-pressed={(self.showing_text == text).to_string()} {onclick}>{label}</button> }
        };
        let editing = html! {
            <>
                <notices::Notices shared={shared()} unsaved={self.unsaved} />
                <div class={classes!("switch", "segments", self.showing_text.then_some("to-text"))} role="group"
                    aria-label="Edit by">
                    {switch("Design", false)}
                    {switch("TOML", true)}
                </div>
                <section class="design" aria-label="Design">
                    <div class="canvas">
                        <palette::Palette ..shared() />
                        <board::Board ..shared() />
                        <prompt::Prompt ..shared() />
                    </div>
                    <inspector::Inspector ..shared() />
                    <events::Events ..shared() />
                </section>
                <editor::Editor ..shared() />
                <div class="drop" hidden={!self.hovering}>{"Drop a scenario, or your infrastructure files"}</div>
            </>
        };
        html! {
            <>
                <toolbar::Toolbar ..shared() />
                <import::ImportForm ..shared() />
                {place("#editing", editing)}
                {place("#above-stage", html! { <stage::Stage ..shared() /> })}
                {place("#below-stage", html! { <analysis::Analysis ..shared() /> })}
            </>
        }
    }
}

/// The view is drawn around the `<queue-scope>`, never over it. That element has a Yew of its own, which numbers its
/// listeners as this one does, so a click on it would also press whichever button here has the same number.
fn place(selector: &str, content: Html) -> Html {
    browser::find(selector).map(|host| create_portal(content, host)).unwrap_or_default()
}

impl App {
    fn act(&mut self, action: Action) {
        let model = Rc::make_mut(&mut self.shared.model);
        let leaves_link = match &action {
            Action::Open(Ok(opened)) => browser::fragment().is_none_or(|link| open::link(&link).as_ref() != Ok(opened)),
            other => matches!(other, Action::Back | Action::Resume(_) | Action::Imported(_, Ok(_))),
        };
        let attempt = model.import.attempt;
        model.reduce(action);
        if model.import.attempt != attempt {
            browser::import(&model.import, self.shared.send.clone());
        }
        let saves = model.needs_saving();
        if saves {
            self.unsaved = !browser::update_store(|store| store.save(&model.draft));
            if !self.unsaved {
                model.draft.saved_text = Some(model.draft.text.clone());
            }
        }
        if saves || leaves_link {
            browser::forget_fragment();
        }
    }
}

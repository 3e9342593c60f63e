//! One search at a time in a Web Worker, with its progress and a way to cancel it.

use std::rc::Rc;

use gloo_events::EventListener;
use queuescope_core::Value;
use queuescope_format::{from_json, to_json, words};
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, Worker, WorkerOptions, WorkerType};
use yew::prelude::*;

use crate::Parts;

const NO_WORKER: &str =
    "The search could not be started. Check the connection, and that the page may run a Web Worker.";

#[derive(Clone, PartialEq)]
pub enum Status {
    Idle,
    Running { stage: String, done: u64, total: u64 },
    Cancelled,
    Failed(String),
    Done(Rc<Value>),
}

/// Dropping it ends the worker, in the middle of a search too.
struct Connection {
    worker: Worker,
    _listeners: [EventListener; 2],
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

impl Connection {
    fn open(tell: Callback<Status>) -> Option<Self> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options("search-worker.js", &options).ok()?;
        let fail = tell.clone();
        let listeners = [
            EventListener::new(&worker, "error", move |_| fail.emit(Status::Failed(NO_WORKER.into()))),
            EventListener::new(&worker, "message", move |event| {
                let json = event.dyn_ref::<MessageEvent>().and_then(|event| event.data().as_string());
                tell.emit(
                    from_json(&json.unwrap_or_default()).map_or_else(|it| Status::Failed(it.to_string()), status),
                );
            }),
        ];
        Some(Self { worker, _listeners: listeners })
    }
}

fn status(answer: Value) -> Status {
    let count = |key| answer.part(key).as_whole().unwrap_or(0);
    match (answer.get("result"), answer.get("error")) {
        (Some(result), _) => Status::Done(Rc::new(result.clone())),
        (_, Some(error)) => Status::Failed(error.as_text().into()),
        _ => Status::Running { stage: answer.text("stage"), done: count("done"), total: count("total") },
    }
}

pub struct Search {
    pub status: Status,
    /// Whether the scenario has changed since the search began.
    pub stale: bool,
    /// Takes the request, apart from the scenario.
    pub start: Callback<Vec<(&'static str, String)>>,
    cancel: Callback<MouseEvent>,
}

#[hook]
pub fn use_search(text: &AttrValue) -> Search {
    let (status, searched, connection) =
        (use_state(|| Status::Idle), use_state(AttrValue::default), use_mut_ref(|| None));
    let cancel = {
        let (status, connection) = (status.clone(), connection.clone());
        Callback::from(move |_| {
            connection.take();
            status.set(Status::Cancelled);
        })
    };
    let (stale, text, now) = (*searched != *text, text.clone(), (*status).clone());
    let start = Callback::from(move |request: Vec<(&str, String)>| {
        let request = request.into_iter().chain([("text", text.to_string())]);
        let request = to_json(&Value::Table(request.map(|(key, value)| (key.into(), value.into())).collect()), false);
        // Only a worker that has just succeeded is known to be idle and sound.
        let kept = connection.take().filter(|_| matches!(*status, Status::Done(_)));
        let setter = status.setter();
        let open = kept.or_else(|| Connection::open(Callback::from(move |news| setter.set(news))));
        let posted = open.as_ref().is_some_and(|open| open.worker.post_message(&request.into()).is_ok());
        connection.replace(open);
        searched.set(text.clone());
        status.set(if posted {
            Status::Running { stage: "Starting".into(), done: 0, total: 1 }
        } else {
            Status::Failed(NO_WORKER.into())
        });
    });
    Search { status: now, stale, start, cancel }
}

impl Search {
    /// What goes between a panel's form and its result. `outcome` is a sentence on a result.
    pub fn report(&self, outcome: impl FnOnce(&Value) -> String) -> Html {
        let said = match &self.status {
            Status::Cancelled => "Cancelled.".into(),
            Status::Done(result) => outcome(result),
            _ => String::new(),
        };
        html! {
            <>
                if let Status::Running { stage, done, total } = &self.status {
                    <div class="search-progress">
                        <progress aria-label={stage.clone()} value={done.to_string()} max={total.max(&1).to_string()} />
                        <span>{format!("{stage}: {} of {}", words::count(*done), words::count(*total))}</span>
                        <button type="button" onclick={&self.cancel}>{"Cancel"}</button>
                    </div>
                }
                if let Status::Failed(error) = &self.status {
                    <p class="search-error" role="alert">{error}</p>
                }
                <p class="search-outcome" role="status">{said}</p>
                if self.stale && matches!(self.status, Status::Done(_)) {
                    <p class="search-stale">{"The system has changed since. Run it again."}</p>
                }
            </>
        }
    }
}

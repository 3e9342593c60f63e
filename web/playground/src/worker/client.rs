//! The page's end.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use queuescope_format::Error;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsCast;
use web_sys::{ErrorEvent, Event, MessageEvent, Worker, WorkerOptions, WorkerType};
use yew::{AttrValue, Callback};

use super::messages::{Progress, Request, Response, encode};
use super::tasks::Task;

/// Runs tasks of one type in a Web Worker, one at a time.
///
/// - No worker is fetched or started before the first [`start`](Self::start).
/// - A task's callback hears any number of [`Update::Progress`] and then one [`Update::Finished`], however it ends.
/// - Another `start`, [`cancel`](Self::cancel) or dropping the client ends a running task, and its callback hears
///   nothing more.
/// - A worker that finished its task serves the next one. One that was cancelled or broke is replaced.
pub struct Client<T: Task> {
    script_url: AttrValue,
    connection: Option<Connection<T::Output>>,
}

pub enum Update<Output> {
    Progress(Progress),
    Finished(Result<Output, Failure>),
}

/// Why a task has no output.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    /// The task's input is wrong.
    Refused(Error),
    /// The worker's script could not be fetched, or the page may not run it.
    NotStarted,
    /// The worker's wasm could not be loaded, or it panicked or trapped.
    Crashed(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(error) => error.fmt(out),
            Self::NotStarted => out
                .write_str("This could not be started. Check the connection, and that the page may run a Web Worker."),
            Self::Crashed(cause) => write!(out, "This could not be run: {cause}"),
        }
    }
}

impl<T: Task> Client<T> {
    /// `script_url` is of a module that starts the worker's wasm.
    pub fn new(script_url: AttrValue) -> Self {
        Self { script_url, connection: None }
    }

    pub fn start(&mut self, task: T, on_update: Callback<Update<T::Output>>) {
        let idle = self.connection.take().filter(|connection| connection.session.is_idle());
        self.connection = idle.or_else(|| Connection::open(&self.script_url));
        match &self.connection {
            Some(connection) => connection.session.submit(task.into_request(), on_update),
            None => on_update.emit(Update::Finished(Err(Failure::NotStarted))),
        }
    }

    pub fn cancel(&mut self) {
        self.connection.take_if(|connection| !connection.session.is_idle());
    }
}

/// Dropping it terminates the worker.
struct Connection<Output> {
    session: Rc<Session<Output>>,
    _listeners: [EventListener; 2],
}

impl<Output> Drop for Connection<Output> {
    fn drop(&mut self) {
        self.session.worker.terminate();
    }
}

impl<Output: DeserializeOwned + 'static> Connection<Output> {
    fn open(script_url: &str) -> Option<Self> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options(script_url, &options).ok()?;
        let session =
            Rc::new(Session { worker, phase: RefCell::new(Phase::Loading(None)), on_update: RefCell::default() });
        let listen = |name, handle: fn(&Session<Output>, &Event)| {
            let (handler, options) = (session.clone(), EventListenerOptions::enable_prevent_default());
            EventListener::new_with_options(&session.worker, name, options, move |event| handle(&handler, event))
        };
        let _listeners = [listen("message", Session::on_message), listen("error", Session::on_error)];
        Some(Self { session, _listeners })
    }
}

/// One worker, and what its listeners share.
struct Session<Output> {
    worker: Worker,
    phase: RefCell<Phase>,
    /// Of the task in hand, until that has finished.
    on_update: RefCell<Option<Callback<Update<Output>>>>,
}

enum Phase {
    /// With the request that waits for it.
    Loading(Option<Request>),
    Working,
    Idle,
    Broken,
}

impl<Output: DeserializeOwned> Session<Output> {
    fn is_idle(&self) -> bool {
        matches!(*self.phase.borrow(), Phase::Idle)
    }

    fn submit(&self, request: Request, on_update: Callback<Update<Output>>) {
        self.on_update.replace(Some(on_update));
        if self.is_idle() {
            self.post(&request);
        } else {
            self.phase.replace(Phase::Loading(Some(request)));
        }
    }

    fn post(&self, request: &Request) {
        self.phase.replace(Phase::Working);
        let message = encode(request).expect("a request is plain data");
        self.worker.post_message(&message).expect("plain data can be posted");
    }

    fn on_message(&self, event: &Event) {
        match serde_wasm_bindgen::from_value(event.unchecked_ref::<MessageEvent>().data()) {
            Ok(Response::Ready) => {
                if let Phase::Loading(Some(request)) = self.phase.replace(Phase::Idle) {
                    self.post(&request);
                }
            }
            Ok(Response::Progress(progress)) => {
                if let Some(on_update) = self.on_update.borrow().as_ref() {
                    on_update.emit(Update::Progress(progress));
                }
            }
            Ok(Response::Finished(outcome)) => {
                self.phase.replace(Phase::Idle);
                self.finish(outcome.map_err(Failure::Refused));
            }
            Ok(Response::Panicked(message)) => self.break_down(Failure::Crashed(message)),
            Err(error) => self.break_down(Failure::Crashed(error.to_string())),
        }
    }

    fn on_error(&self, event: &Event) {
        // The page shows the failure, so it is not an uncaught error too.
        event.prevent_default();
        // A script that cannot be fetched raises a plain event, and one that throws an `ErrorEvent`.
        self.break_down(match event.dyn_ref::<ErrorEvent>() {
            Some(thrown) => Failure::Crashed(thrown.message()),
            None => Failure::NotStarted,
        });
    }

    /// Only the first failure is heard: the trap that follows a panic says less than the panic did.
    fn break_down(&self, failure: Failure) {
        self.phase.replace(Phase::Broken);
        self.finish(Err(failure));
    }

    fn finish(&self, outcome: Result<Output, Failure>) {
        if let Some(on_update) = self.on_update.take() {
            on_update.emit(Update::Finished(outcome));
        }
    }
}

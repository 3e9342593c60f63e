//! A worker's task as the state of a component.

use std::cell::RefCell;
use std::rc::Rc;

use yew::prelude::*;

use crate::view::WorkerUrl;
use crate::worker::{Client, Failure, Progress, Task, Update};

#[derive(Clone, PartialEq)]
pub enum Status {
    Idle,
    Running(Progress),
    Cancelled,
    Failed(Failure),
    Done,
}

/// The worker lives no longer than the component.
pub struct TaskHandle<T: Task> {
    client: Rc<RefCell<Client<T>>>,
    status: UseStateHandle<Status>,
    output: UseStateHandle<Option<Rc<T::Output>>>,
}

impl<T: Task> Clone for TaskHandle<T> {
    fn clone(&self) -> Self {
        Self { client: self.client.clone(), status: self.status.clone(), output: self.output.clone() }
    }
}

#[hook]
pub fn use_task<T>() -> TaskHandle<T>
where
    T: Task,
{
    let WorkerUrl(url) = use_context().expect("`App` provides the worker's address");
    let client = use_mut_ref(|| Client::new(url));
    TaskHandle { client, status: use_state_eq(|| Status::Idle), output: use_state(|| None) }
}

impl<T: Task> TaskHandle<T> {
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// While the status is `Done`.
    pub fn output(&self) -> Option<&Rc<T::Output>> {
        self.output.as_ref().filter(|_| *self.status == Status::Done)
    }

    /// Ends any task that is running.
    pub fn start(&self, task: T) {
        self.status.set(Status::Running(Progress { stage: "Starting".into(), done: 0, total: 1 }));
        self.start_quietly(task);
    }

    /// Leaves the status and the output as they are until the new task reports.
    pub fn start_quietly(&self, task: T) {
        let (status, output) = (self.status.setter(), self.output.setter());
        let on_update = Callback::from(move |update| match update {
            Update::Progress(progress) => status.set(Status::Running(progress)),
            Update::Finished(Err(failure)) => status.set(Status::Failed(failure)),
            Update::Finished(Ok(finished)) => {
                output.set(Some(Rc::new(finished)));
                status.set(Status::Done);
            }
        });
        self.client.borrow_mut().start(task, on_update);
    }

    /// Ends any task, and forgets the last one.
    pub fn reset(&self) {
        self.client.borrow_mut().cancel();
        self.status.set(Status::Idle);
    }

    /// For a Cancel button.
    pub fn on_cancel(&self) -> Callback<MouseEvent> {
        let handle = self.clone();
        Callback::from(move |_| {
            handle.client.borrow_mut().cancel();
            handle.status.set(Status::Cancelled);
        })
    }
}

//! Connects one figure's player to its view and to its element.

mod announcer;
mod calls;

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::rc::Rc;

use queuescope_format::Error;
use web_sys::Element;
use yew::{AppHandle, Renderer};

use crate::boundary::{Attributes, Call, Host, MountOptions, Notice, ScenarioSource, Site};
use crate::browser::tasks;
use crate::components::{App, AppProps, Content};
use crate::opening::Opening;
use crate::player::{Player, PlayerView};
use crate::same::Same;
use crate::share::OnStage;
use crate::styles;
use announcer::Announcer;

/// Owns a figure's state, and gives the view new props after each change to it.
///
/// Every change goes through here, from the page's script, the reader or the clock, and is made at once. It is not
/// left to a Yew reducer, because the page's script expects `report()` to follow `set()` synchronously, and because
/// Yew puts drawing off until a later frame once its scheduler has run for 16 ms.
///
/// The view holds the controller in turn, so [`unmount`](Self::unmount) must be called to free them.
pub struct Controller {
    pub host: Host,
    pub site: Site,
    pub container: Element,
    /// The view keeps it up to date, for Share.
    pub on_stage: RefCell<OnStage>,
    /// Kept so that a cancelled first run can be begun again.
    source: ScenarioSource,
    attributes: RefCell<Same<Attributes>>,
    phase: RefCell<Phase>,
    announcer: RefCell<Announcer>,
    app: RefCell<Option<AppHandle<App>>>,
}

enum Phase {
    Opening(Box<Opening>),
    /// The reader gave up the first run.
    Cancelled,
    Open(Box<Player>),
    /// There is nothing to show: the figure has not begun, has failed, or has been taken down.
    Closed,
}

impl Controller {
    pub fn mount(container: Element, MountOptions { source, attributes, site }: MountOptions, host: Host) -> Rc<Self> {
        styles::adopt(&container);
        let controller = Rc::new(Self {
            host,
            site,
            container,
            on_stage: RefCell::default(),
            source,
            attributes: RefCell::new(Same::new(attributes)),
            phase: RefCell::new(Phase::Closed),
            announcer: RefCell::default(),
            app: RefCell::default(),
        });
        controller.open();
        controller
    }

    pub fn unmount(&self) {
        self.phase.replace(Phase::Closed);
        if let Some(app) = self.app.take() {
            app.destroy();
        }
    }

    /// Begins the first run. A small one is over when this returns.
    pub fn open(self: &Rc<Self>) {
        self.host.enter();
        self.announcer.borrow_mut().working(&self.host);
        let opening = Opening::new(&self.source, &self.attributes.borrow());
        match opening {
            Ok(opening) => {
                self.phase.replace(Phase::Opening(Box::new(opening)));
                self.step();
                self.redraw();
            }
            Err(error) => self.fail(&error),
        }
    }

    /// Works on a large run for a few milliseconds. Gives its progress from 0 to 1, or `None` once it is over.
    pub fn run_slice(self: &Rc<Self>) -> Option<f32> {
        self.host.enter();
        let progress = tasks::run_slice(|| self.step());
        if progress.is_none() {
            self.redraw();
        }
        progress
    }

    /// Gives up the large run that is under way. The run before it, if there is one, stays on show.
    pub fn cancel(self: &Rc<Self>) {
        self.host.enter();
        match &mut *self.phase.borrow_mut() {
            phase @ Phase::Opening(_) => {
                *phase = Phase::Cancelled;
                self.announcer.borrow_mut().cancelled(&self.host);
            }
            Phase::Open(player) if player.is_busy() => {
                player.cancel();
                let mut announcer = self.announcer.borrow_mut();
                announcer.cancelled(&self.host);
                announcer.working(&self.host);
            }
            Phase::Open(_) | Phase::Cancelled | Phase::Closed => return,
        }
        self.redraw();
    }

    /// Changes the player and draws the result. `None` if there is no player.
    pub fn update<T>(self: &Rc<Self>, change: impl FnOnce(&mut Player) -> T) -> Option<T> {
        self.host.enter();
        let outcome = match &mut *self.phase.borrow_mut() {
            Phase::Open(player) => change(player),
            Phase::Opening(_) | Phase::Cancelled | Phase::Closed => return None,
        };
        self.redraw();
        Some(outcome)
    }

    /// `None` if there is no player.
    pub fn read<T>(&self, read: impl FnOnce(&Player) -> T) -> Option<T> {
        self.host.enter();
        match &*self.phase.borrow() {
            Phase::Open(player) => Some(read(player)),
            Phase::Opening(_) | Phase::Cancelled | Phase::Closed => None,
        }
    }

    pub fn call(self: &Rc<Self>, call: Call) -> Result<(), Error> {
        self.update(|player| calls::apply(player, call)).unwrap_or(Ok(()))
    }

    pub fn set_attributes(self: &Rc<Self>, attributes: Attributes) {
        self.host.enter();
        if let Phase::Open(player) = &mut *self.phase.borrow_mut() {
            player.allow_autoplay(attributes.allows_autoplay());
        }
        self.attributes.replace(Same::new(attributes));
        self.redraw();
    }

    /// The view calls this once `view` is in the page.
    pub fn drawn(&self, view: &PlayerView) {
        self.read(|player| self.announcer.borrow_mut().drawn(&self.host, view, player));
    }

    /// Does a little of whichever run is under way, and gives its progress unless that was the last of it.
    fn step(&self) -> Option<f32> {
        let outcome = match &mut *self.phase.borrow_mut() {
            Phase::Opening(opening) => opening.advance(),
            Phase::Open(player) => return player.work(),
            Phase::Cancelled | Phase::Closed => return None,
        };
        match outcome {
            ControlFlow::Continue(progress) => Some(progress),
            ControlFlow::Break(player) => {
                self.finish_opening(player);
                None
            }
        }
    }

    fn finish_opening(&self, mut player: Box<Player>) {
        player.allow_autoplay(self.attributes.borrow().allows_autoplay());
        if let Err(refusal) = calls::apply_all(&mut player, self.host.opened()) {
            // The script that made the call has moved on, so nothing can be thrown to it.
            player.show_problem(&refusal);
            self.host.notify(Notice::Refused { message: refusal.to_string() });
        }
        self.phase.replace(Phase::Open(player));
    }

    fn fail(&self, error: &Error) {
        self.unmount();
        self.host.notify(Notice::Failed { message: error.to_string() });
    }

    fn redraw(self: &Rc<Self>) {
        let content = match &mut *self.phase.borrow_mut() {
            Phase::Opening(_) => Content::Opening,
            Phase::Cancelled => Content::Cancelled,
            Phase::Open(player) => {
                if player.is_busy() {
                    self.announcer.borrow_mut().working(&self.host);
                }
                Content::Open(Same::new(player.view()))
            }
            Phase::Closed => return,
        };
        let props = AppProps { controller: Same(self.clone()), attributes: self.attributes.borrow().clone(), content };
        match &mut *self.app.borrow_mut() {
            Some(app) => app.update(props),
            app @ None => *app = Some(Renderer::with_root_and_props(self.container.clone(), props).render()),
        }
    }
}

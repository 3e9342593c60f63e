//! Skips a part of the view while what it is drawn from stays the same.
//!
//! Each component type brings its own copy of Yew's machinery into the download, so all such parts share this one.

use std::any::Any;

use yew::prelude::*;

/// `view` runs again only when `inputs` change. It must draw from nothing else.
pub fn memo<I: PartialEq + 'static>(inputs: I, view: impl Fn(&I) -> Html + 'static) -> Html {
    mount(Box::new((inputs, view)))
}

fn mount(recipe: Box<dyn Recipe>) -> Html {
    html! { <Memo ..Props { recipe } /> }
}

trait Recipe: Any {
    fn view(&self) -> Html;
    fn same_as(&self, other: &dyn Any) -> bool;
}

impl<I: PartialEq + 'static, F: Fn(&I) -> Html + 'static> Recipe for (I, F) {
    fn view(&self) -> Html {
        self.1(&self.0)
    }

    fn same_as(&self, other: &dyn Any) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| self.0 == other.0)
    }
}

#[derive(Properties)]
struct Props {
    recipe: Box<dyn Recipe>,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        self.recipe.same_as(&*other.recipe)
    }
}

struct Memo;

impl Component for Memo {
    type Message = ();
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self
    }

    fn view(&self, context: &Context<Self>) -> Html {
        context.props().recipe.view()
    }
}

//! Draws the playground into `page/index.html`.

use queuescope_playground::browser;
use queuescope_playground::view::{App, AppProps};

fn main() {
    yew::set_custom_panic_hook(Box::new(|panic| browser::show_panic(&panic.to_string())));
    let root = browser::find("#playground").expect("the page has a #playground");
    let workspace = browser::find("#workspace").expect("the page has a #workspace");
    workspace.set_hidden(false);
    yew::Renderer::<App>::with_root_and_props(root.into(), AppProps { worker_url: "worker.js".into() }).render();
}

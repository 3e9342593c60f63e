//! The forms for how a scenario is presented: its notes, controls, lanes and charts.

use yew::prelude::*;

use super::ModelProps;

#[component]
pub fn Authoring(_props: &ModelProps) -> Html {
    Html::default()
}

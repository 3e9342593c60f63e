//! What figures show and say as they play. What holds for any scenario is tested in `queuescope-testkit`.

mod narration;
mod sampled;
mod timeline;

use std::rc::Rc;

use queuescope_core::JobReport;
use queuescope_format::Document;
use queuescope_scene::{Form, LedgerRow, PreparedRun, Scene};

fn built_in(name: &str) -> Rc<PreparedRun> {
    prepare(queuescope_figures::toml(name).unwrap())
}

fn all_built_in() -> impl Iterator<Item = (&'static str, Rc<PreparedRun>)> {
    queuescope_figures::names().iter().map(|name| (*name, built_in(name)))
}

fn prepare(text: &str) -> Rc<PreparedRun> {
    Rc::new(PreparedRun::load(&Document::parse("scenario", text).unwrap(), &[]).unwrap())
}

fn texts(scene: &Scene) -> Vec<&str> {
    let shapes = scene.parts.iter().flat_map(|part| &part.shapes);
    shapes
        .filter_map(|shape| if let Form::Text { text, .. } = &shape.form { Some(text.as_str()) } else { None })
        .collect()
}

#[track_caller]
fn assert_same_counts(row: &LedgerRow, job: &JobReport, context: &str) {
    assert_eq!(
        [row.owed, row.once, row.duplicated, row.missed, row.dead_lettered, row.pending],
        [job.owed, job.once, job.duplicated, job.missed, job.dead_lettered, job.pending],
        "{context}: {}",
        row.job
    );
}

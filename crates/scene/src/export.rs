//! One moment as a standalone SVG document: the heading, the stage, the narration, and the clock beside its track.

mod prose;
mod writer;

use self::prose::{Prose, Row, Style};
use self::writer::Writer;
use crate::geometry::{Rect, point, rect};
use crate::palette::{Paint, Theme};
use crate::run::PreparedRun;
use crate::shape::{Action, Anchor, Form, Layer, Scene, Shape};
use crate::stage::Stage;
use crate::text::{NAME, SMALL_BOLD, isolated};
use crate::timeline::{Moment, Position, Timeline, scale};
use queuescope_explain::sentence::{Sentence, Span, later, roughly};

/// A picture is its stage with this much around it.
pub const MARGIN: f32 = 20.0;

const TITLE_SIZE: f32 = 18.0;
const CAPTION_SIZE: f32 = 15.0;
const NARRATION_SIZE: f32 = 16.0;
const GAP: f32 = 10.0;
const TRANSPORT_HEIGHT: f32 = 20.0;
const CLOCK_WIDTH: f32 = 72.0;
/// The track fills in steps, so that a rest in the run is a rest in its GIF.
const NOTCHES: u64 = 200;

/// The document's height depends on the run and the stage's width, never on `position`.
pub fn svg_document(stage: &mut Stage, position: Position, theme: Theme) -> String {
    magnified(stage, position, theme == Theme::Dark, 1.0)
}

#[deprecated(note = "use svg_document")]
pub fn svg(stage: &mut Stage, position: Position, dark: bool) -> String {
    magnified(stage, position, dark, 1.0)
}

/// The same drawing, in a document `zoom` times as wide and high.
pub fn magnified(stage: &mut Stage, position: Position, dark: bool, zoom: f32) -> String {
    let moment = stage.run().timeline.moment(position);
    let mut scene = stage.scene(position, moment);
    remove_buttons(&mut scene);
    let (run, width) = (stage.run(), scene.width);
    let mut out = Writer::new(dark);

    let heading = |text: &str, size, style| {
        let mut prose = Prose::default();
        prose.add(text, style);
        prose.wrap(size, width)
    };
    let title = heading(&run.figure.title, TITLE_SIZE, Style::Strong(Paint::Ink));
    let caption = heading(&run.figure.caption, CAPTION_SIZE, Style::Plain(Paint::Dim));
    let mut top = out.rows(&title, TITLE_SIZE, 0.0);
    top = out.rows(&caption, CAPTION_SIZE, top);
    top += if top > 0.0 { GAP } else { 0.0 };

    scene.parts.iter().for_each(|part| out.group(top, &part.shapes));
    top += scene.height + GAP;

    if let Some(line) = run.timeline.narration_while_playing(position) {
        out.rows(&narration(run, &line.sentence, width), NARRATION_SIZE, top);
    }
    let mut most_rows = 0;
    for beat in &run.timeline.beats {
        if let Some(line) = beat.line.as_deref().filter(|line| line.spoken) {
            most_rows = narration(run, &line.sentence, width).len().max(most_rows);
        }
    }
    top += most_rows as f32 * prose::leading(NARRATION_SIZE) + GAP;

    out.group(top + TRANSPORT_HEIGHT / 2.0, &transport(&run.timeline, position, moment, width));
    let whole = rect(-MARGIN, -MARGIN, width + 2.0 * MARGIN, (top + TRANSPORT_HEIGHT + 2.0 * MARGIN - 4.0).ceil());
    out.finish(whole, zoom, &run.figure.title)
}

/// A picture cannot be pressed. Words that stood above a button move to the middle of their card.
fn remove_buttons(scene: &mut Scene) {
    for button in scene.targets.iter().filter(|target| matches!(target.action, Action::Press(_))) {
        let is_on = |area: Rect, shape: &Shape| shape.bounds().is_some_and(|bounds| area.inset(-0.5).contains(bounds));
        for part in scene.parts.iter_mut().filter(|part| part.layer == Layer::Solid && part.frame.contains(button.area))
        {
            part.shapes.retain(|shape| !is_on(button.area, shape));
            for shape in &mut part.shapes {
                if let Form::Text { at, anchor: Anchor::Middle, .. } = &mut shape.form {
                    at.y += button.area.h / 2.0 + 3.0;
                }
            }
        }
    }
}

fn narration(run: &PreparedRun, sentence: &Sentence, width: f32) -> Vec<Row> {
    let mut prose = Prose::default();
    for span in &sentence.0 {
        let style = match span {
            Span::Text(_) => Style::Plain(Paint::Ink),
            Span::Job(job) => Style::Strong(run.job_paint(*job)),
            Span::Message(_) => Style::Chip,
        };
        let text = span.plain(&run.figure.scenario);
        prose.add(&if matches!(span, Span::Text(_)) { text } else { isolated(&text, "") }, style);
    }
    prose.wrap(NARRATION_SIZE, width)
}

/// The track and the clock, centred on y = 0.
fn transport(timeline: &Timeline, position: Position, moment: Moment, width: f32) -> Vec<Shape> {
    let (length, rail) = (timeline.length(), width - CLOCK_WIDTH);
    let place =
        |position: Position| rail * scale(NOTCHES, position.min(length).into(), length.into()) as f32 / NOTCHES as f32;
    let bar = |to: f32, paint| Shape::pill(rect(0.0, -2.0, to, 4.0)).fill(paint);
    let mut shapes = vec![
        bar(rail, Paint::Tray),
        bar(place(position).max(4.0), Paint::Ink),
        Shape::text(roughly(moment.time.since_start()), point(width, 0.0), NAME, Anchor::End, Paint::Ink),
    ];
    if let Some(wait) = moment.skipping {
        let label = later(wait);
        let room = SMALL_BOLD.width(&label) + 20.0;
        let left = (place(position) - room / 2.0).min(rail - room).max(0.0);
        shapes.push(Shape::pill(rect(left, -10.0, room, 20.0)).fill(Paint::Ink));
        shapes.push(Shape::text(label, point(left + room / 2.0, 0.0), SMALL_BOLD, Anchor::Middle, Paint::Page));
    }
    shapes
}

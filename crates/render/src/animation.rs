//! A run as a looping GIF: which moments become frames, and drawing them in parallel.

use queuescope_format::Error;
use queuescope_scene::Position;
use rayon::prelude::*;
use resvg::tiny_skia::Pixmap;

use crate::Renderer;
use crate::colours::{ColourTable, Histogram};
use crate::gif_writer::{GifWriter, TICK_MS};
use crate::raster::{self, MOST_PIXELS};

const FRAME_MS: u32 = 40;
/// A longer run keeps its pace, so that its narration can be read, and gets fewer frames a second.
const MOST_FRAMES: u32 = 1_500;
/// Time to read the last sentence before the loop starts again.
const LAST_FRAME_MS: u32 = 4_000;
/// How many frames are looked at to choose the colours.
const COLOUR_SAMPLES: usize = 12;
const FRAMES_PER_THREAD: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
struct ScheduledFrame {
    position: Position,
    duration_ms: u32,
}

struct DrawnFrame {
    picture: Pixmap,
    duration_ms: u32,
}

pub fn render(renderer: &mut Renderer, progress: &mut dyn FnMut(usize, usize)) -> Result<Vec<u8>, Error> {
    let frames = schedule(renderer.stage.run().timeline.length());
    progress(0, frames.len());
    let first = raster::draw(&renderer.frame_of_animation(0), &renderer.missing_character)?;
    let fit_in_memory = MOST_PIXELS / first.pixels().len();
    let batch_size = fit_in_memory.clamp(1, FRAMES_PER_THREAD * rayon::current_num_threads());

    let colours = choose_colours(renderer, &frames, batch_size)?;
    let mut writer = GifWriter::new(first.width() as u16, first.height() as u16, colours)?;
    let mut done = 0;
    for batch in frames.chunks(batch_size) {
        for frame in draw_batch(renderer, batch)? {
            writer.add(frame.picture, frame.duration_ms)?;
        }
        done += batch.len();
        progress(done, frames.len());
    }
    writer.finish()
}

fn schedule(length: Position) -> Vec<ScheduledFrame> {
    let step = length.div_ceil(MOST_FRAMES - 1).max(FRAME_MS).next_multiple_of(TICK_MS);
    let playing = (0..length).step_by(step as usize).map(|position| ScheduledFrame { position, duration_ms: step });
    playing.chain([ScheduledFrame { position: length, duration_ms: LAST_FRAME_MS }]).collect()
}

fn choose_colours(renderer: &mut Renderer, frames: &[ScheduledFrame], batch_size: usize) -> Result<ColourTable, Error> {
    // Counted from the end, since the last frame is on screen longest and must be among them.
    let stride = frames.len().div_ceil(COLOUR_SAMPLES);
    let samples: Vec<_> = frames.iter().rev().step_by(stride).rev().copied().collect();
    let mut histogram = Histogram::default();
    for batch in samples.chunks(batch_size) {
        for frame in draw_batch(renderer, batch)? {
            histogram.add(&frame.picture);
        }
    }
    Ok(histogram.into_table(renderer.theme))
}

/// Draws the frames on all cores. Equal neighbours become one frame that lasts as long as both.
fn draw_batch(renderer: &mut Renderer, frames: &[ScheduledFrame]) -> Result<Vec<DrawnFrame>, Error> {
    let mut documents: Vec<(String, u32)> = Vec::new();
    for frame in frames {
        let svg = renderer.frame_of_animation(frame.position);
        match documents.last_mut() {
            Some((previous, duration_ms)) if *previous == svg => *duration_ms += frame.duration_ms,
            _ => documents.push((svg, frame.duration_ms)),
        }
    }
    let missing_character = &renderer.missing_character;
    documents
        .into_par_iter()
        .map(|(svg, duration_ms)| Ok(DrawnFrame { picture: raster::draw(&svg, missing_character)?, duration_ms }))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_any_length_keeps_its_pace_within_the_limit_on_frames() {
        for length in [0, 1, 8_000, 59_960, 59_961, 3_600_000] {
            let frames = schedule(length);
            assert!(frames.len() <= MOST_FRAMES as usize, "{length}");
            assert_eq!(frames.last(), Some(&ScheduledFrame { position: length, duration_ms: LAST_FRAME_MS }));
            let playing = frames.iter().map(|frame| frame.duration_ms).sum::<u32>() - LAST_FRAME_MS;
            assert!((length..length + frames[0].duration_ms).contains(&playing), "{length}");
        }
    }
}

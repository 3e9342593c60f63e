//! A run as a looping GIF, in which each frame holds only what changed.

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use queuescope_format::Error;
use queuescope_scene::Position;
use rayon::prelude::*;
use resvg::tiny_skia::Pixmap;

use crate::colours::{Colours, Histogram, UNCHANGED};
use crate::raster::{MOST_PIXELS, draw};
use crate::{Renderer, failure};

/// A GIF counts time in hundredths of a second.
const TICK_MS: u32 = 10;
const FRAME_MS: u32 = 40;
/// A longer run keeps its pace, so that its narration can be read, and gets fewer frames a second.
const MOST_FRAMES: u32 = 1_500;
/// Time to read the last sentence before the loop starts again.
const REST_MS: u32 = 4_000;
/// Frames looked at to choose the colours.
const SAMPLES: usize = 12;

pub fn film(renderer: &mut Renderer, progress: &mut dyn FnMut(usize, usize)) -> Result<Vec<u8>, Error> {
    let shots = schedule(renderer.stage.run().timeline.length());
    progress(0, shots.len());
    let first = draw(&renderer.svg(0), &renderer.missing)?;
    let at_once = (MOST_PIXELS / first.pixels().len()).clamp(1, 4 * rayon::current_num_threads());

    let mut histogram = Histogram::default();
    let samples: Vec<_> = shots.iter().rev().step_by(shots.len().div_ceil(SAMPLES)).rev().copied().collect();
    for batch in samples.chunks(at_once) {
        shoot(renderer, batch)?.iter().for_each(|(picture, _)| histogram.count(picture));
    }

    let mut film = GifWriter::new(&first, histogram.choose(renderer.dark))?;
    let mut done = 0;
    for batch in shots.chunks(at_once) {
        shoot(renderer, batch)?.into_iter().try_for_each(|(picture, ms)| film.add(picture, ms))?;
        done += batch.len();
        progress(done, shots.len());
    }
    film.finish()
}

/// Each frame's position, and its milliseconds on screen.
fn schedule(length: Position) -> Vec<(Position, u32)> {
    let step = length.div_ceil(MOST_FRAMES - 1).max(FRAME_MS).next_multiple_of(TICK_MS);
    (0..length).step_by(step as usize).map(|position| (position, step)).chain([(length, REST_MS)]).collect()
}

/// Draws the shots on all cores, and equal neighbours only once.
fn shoot(renderer: &mut Renderer, shots: &[(Position, u32)]) -> Result<Vec<(Pixmap, u32)>, Error> {
    let mut documents: Vec<(String, u32)> = Vec::new();
    for &(position, ms) in shots {
        let svg = renderer.svg(position);
        match documents.last_mut() {
            Some((last, held)) if *last == svg => *held += ms,
            _ => documents.push((svg, ms)),
        }
    }
    let missing = &renderer.missing;
    documents.par_iter().map(|(svg, ms)| Ok((draw(svg, missing)?, *ms))).collect()
}

struct GifWriter {
    encoder: Encoder<Vec<u8>>,
    colours: Colours,
    last: Option<Pixmap>,
    /// The index of every pixel as a viewer has it.
    screen: Vec<u8>,
    /// Held back until a different picture says how long it lasts.
    showing: Option<Frame<'static>>,
}

impl GifWriter {
    fn new(first: &Pixmap, colours: Colours) -> Result<Self, Error> {
        let (width, height) = (first.width() as u16, first.height() as u16);
        let mut encoder = Encoder::new(Vec::new(), width, height, &colours.bytes()).map_err(failure)?;
        encoder.set_repeat(Repeat::Infinite).map_err(failure)?;
        Ok(Self { encoder, colours, last: None, screen: vec![UNCHANGED; first.pixels().len()], showing: None })
    }

    fn add(&mut self, picture: Pixmap, ms: u32) -> Result<(), Error> {
        if let Some(frame) = self.change_to(&picture) {
            self.flush()?;
            self.showing = Some(frame);
        }
        if let Some(frame) = &mut self.showing {
            frame.delay = frame.delay.saturating_add((ms / TICK_MS).try_into().unwrap_or(u16::MAX));
        }
        self.last = Some(picture);
        Ok(())
    }

    /// The smallest frame that brings the screen to this picture; `None` if it is there already.
    fn change_to(&mut self, picture: &Pixmap) -> Option<Frame<'static>> {
        let width = picture.width() as usize;
        let mut changes = vec![UNCHANGED; self.screen.len()];
        let (mut left, mut right, mut top, mut bottom) = (width, 0, None, 0);
        for (y, row) in picture.pixels().chunks_exact(width).enumerate() {
            let start = y * width;
            let bytes = 4 * start..4 * (start + width);
            if self.last.as_ref().is_some_and(|last| last.data()[bytes.clone()] == picture.data()[bytes]) {
                continue;
            }
            for (x, pixel) in row.iter().enumerate() {
                if self.last.as_ref().is_some_and(|last| last.pixels()[start + x] == *pixel) {
                    continue;
                }
                let index = self.colours.index(*pixel);
                if std::mem::replace(&mut self.screen[start + x], index) != index {
                    changes[start + x] = index;
                    (left, right, top, bottom) = (left.min(x), right.max(x), top.or(Some(y)), y);
                }
            }
        }
        let top = top?;
        let rows: Vec<&[u8]> = (top..=bottom).map(|y| &changes[y * width..][left..=right]).collect();
        Some(Frame {
            left: left as u16,
            top: top as u16,
            width: (right - left + 1) as u16,
            height: rows.len() as u16,
            buffer: rows.concat().into(),
            transparent: Some(UNCHANGED),
            dispose: DisposalMethod::Keep,
            ..Frame::default()
        })
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.showing.take().map_or(Ok(()), |frame| self.encoder.write_frame(&frame).map_err(failure))
    }

    fn finish(mut self) -> Result<Vec<u8>, Error> {
        self.flush()?;
        self.encoder.into_inner().map_err(failure)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_any_length_keeps_its_pace_within_the_limit_on_frames() {
        for length in [0, 1, 8_000, 59_960, 59_961, 3_600_000] {
            let shots = schedule(length);
            assert!(shots.len() <= MOST_FRAMES as usize, "{length}");
            assert_eq!(shots.last(), Some(&(length, REST_MS)));
            let playing = shots.iter().map(|(_, ms)| ms).sum::<u32>() - REST_MS;
            assert!((length..length + shots[0].1).contains(&playing), "{length}");
        }
    }
}

//! Encodes pictures as a looping GIF, in which each frame holds only the pixels that changed.

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use queuescope_format::Error;
use resvg::tiny_skia::{BYTES_PER_PIXEL, Pixmap};

use crate::cannot_render;
use crate::colours::{ColourTable, UNCHANGED};

/// A GIF counts time in hundredths of a second.
pub const TICK_MS: u32 = 10;

pub struct GifWriter {
    encoder: Encoder<Vec<u8>>,
    colours: ColourTable,
    previous: Option<Pixmap>,
    /// The colour index of every pixel, as a viewer has it after the frames so far.
    screen: Vec<u8>,
    /// Not yet written, since it lasts until a different picture comes.
    pending: Option<Frame<'static>>,
}

/// A box of pixels, with all four edges included.
#[derive(Clone, Copy)]
struct Bounds {
    left: usize,
    right: usize,
    top: usize,
    bottom: usize,
}

impl Bounds {
    fn of_pixel(x: usize, y: usize) -> Self {
        Self { left: x, right: x, top: y, bottom: y }
    }

    fn including(self, x: usize, y: usize) -> Self {
        Self { left: self.left.min(x), right: self.right.max(x), top: self.top.min(y), bottom: self.bottom.max(y) }
    }
}

impl GifWriter {
    /// Every picture must be of this size.
    pub fn new(width: u16, height: u16, colours: ColourTable) -> Result<Self, Error> {
        let mut encoder = Encoder::new(Vec::new(), width, height, &colours.bytes()).map_err(cannot_render)?;
        encoder.set_repeat(Repeat::Infinite).map_err(cannot_render)?;
        let screen = vec![UNCHANGED; usize::from(width) * usize::from(height)];
        Ok(Self { encoder, colours, previous: None, screen, pending: None })
    }

    pub fn add(&mut self, picture: Pixmap, duration_ms: u32) -> Result<(), Error> {
        if let Some(frame) = self.update_screen(&picture) {
            self.write_pending()?;
            self.pending = Some(frame);
        }
        if let Some(frame) = &mut self.pending {
            let ticks = u16::try_from(duration_ms / TICK_MS).unwrap_or(u16::MAX);
            frame.delay = frame.delay.saturating_add(ticks);
        }
        self.previous = Some(picture);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<u8>, Error> {
        self.write_pending()?;
        self.encoder.into_inner().map_err(cannot_render)
    }

    /// Brings the screen to this picture, and returns the smallest frame that does so, unless nothing changed.
    fn update_screen(&mut self, picture: &Pixmap) -> Option<Frame<'static>> {
        let width = picture.width() as usize;
        let previous = self.previous.as_ref();
        let mut changes = vec![UNCHANGED; self.screen.len()];
        let mut changed: Option<Bounds> = None;
        for (y, row) in picture.pixels().chunks_exact(width).enumerate() {
            let start = y * width;
            let bytes = BYTES_PER_PIXEL * start..BYTES_PER_PIXEL * (start + width);
            if previous.is_some_and(|previous| previous.data()[bytes.clone()] == picture.data()[bytes]) {
                continue;
            }
            for (x, pixel) in row.iter().enumerate() {
                if previous.is_some_and(|previous| previous.pixels()[start + x] == *pixel) {
                    continue;
                }
                let index = self.colours.nearest_index(*pixel);
                if self.screen[start + x] != index {
                    self.screen[start + x] = index;
                    changes[start + x] = index;
                    changed = Some(changed.map_or(Bounds::of_pixel(x, y), |bounds| bounds.including(x, y)));
                }
            }
        }
        let Bounds { left, right, top, bottom } = changed?;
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

    fn write_pending(&mut self) -> Result<(), Error> {
        match self.pending.take() {
            Some(frame) => self.encoder.write_frame(&frame).map_err(cannot_render),
            None => Ok(()),
        }
    }
}

//! One table of colours for a whole GIF.
//!
//! A photograph's quantiser would shift the flat colours that fill most of these pictures. This one keeps the theme's
//! exactly, and spends the rest on the tints and edges that sample frames show.

use std::collections::HashMap;

use queuescope_scene::PALETTE;
use resvg::tiny_skia::{Pixmap, PremultipliedColorU8};

type Rgb = [u8; 3];

/// The index that stands for no colour: the pixel stays as the frame before left it.
pub const UNCHANGED: u8 = u8::MAX;

pub struct Colours {
    table: Vec<Rgb>,
    nearest: HashMap<Rgb, u8>,
}

/// How many pixels of each colour were seen.
#[derive(Default)]
pub struct Histogram(HashMap<Rgb, u64>);

impl Histogram {
    pub fn count(&mut self, picture: &Pixmap) {
        for run in picture.pixels().chunk_by(|one, next| one == next) {
            *self.0.entry(rgb(run[0])).or_default() += run.len() as u64;
        }
    }

    /// Starts from the theme, then takes in turn the colour that is commonest and furthest from those taken.
    pub fn choose(self, dark: bool) -> Colours {
        let mut table: Vec<Rgb> =
            PALETTE.iter().map(|swatch| parse(if dark { swatch.dark } else { swatch.light })).collect();
        let gap_to_theme = |colour| table.iter().map(|taken| distance(colour, *taken)).min().unwrap_or(0);
        // The root lets the thin edges of text compete with wide fills.
        let mut candidates: Vec<_> =
            self.0.into_iter().map(|(colour, count)| (colour, count.isqrt(), gap_to_theme(colour))).collect();
        while table.len() < usize::from(UNCHANGED) {
            let best = candidates.iter().map(|(colour, weight, gap)| (weight * gap, *colour)).max();
            let Some((1.., chosen)) = best else { break };
            table.push(chosen);
            candidates.iter_mut().for_each(|(colour, _, gap)| *gap = distance(*colour, chosen).min(*gap));
        }
        Colours { table, nearest: HashMap::new() }
    }
}

impl Colours {
    /// All 256 entries, so that [`UNCHANGED`] is among them.
    pub fn bytes(&self) -> Vec<u8> {
        let mut table = self.table.clone();
        table.resize(usize::from(UNCHANGED) + 1, table[0]);
        table.concat()
    }

    pub fn index(&mut self, pixel: PremultipliedColorU8) -> u8 {
        *self.nearest.entry(rgb(pixel)).or_insert_with_key(|colour| {
            self.table.iter().zip(0..).min_by_key(|(entry, _)| distance(**entry, *colour)).map_or(0, |(_, index)| index)
        })
    }
}

/// The page behind everything is opaque, so there is no alpha to divide out.
fn rgb(pixel: PremultipliedColorU8) -> Rgb {
    [pixel.red(), pixel.green(), pixel.blue()]
}

fn parse(hex: &str) -> Rgb {
    let [_, red, green, blue] = u32::from_str_radix(hex.trim_start_matches('#'), 16).unwrap_or(0).to_be_bytes();
    [red, green, blue]
}

/// Squared, and weighted as the eye weighs red, green and blue.
fn distance(one: Rgb, other: Rgb) -> u64 {
    (0..3).map(|channel| [3, 4, 2][channel] * u64::from(one[channel].abs_diff(other[channel])).pow(2)).sum()
}

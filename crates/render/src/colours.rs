//! One table of colours for a whole GIF.
//!
//! A photograph's quantiser would shift the flat colours that fill most of these pictures. This one keeps the theme's
//! exactly, and spends the rest on the tints and edges that sample frames show.

use std::collections::HashMap;

use queuescope_scene::{PALETTE, Theme};
use resvg::tiny_skia::{Pixmap, PremultipliedColorU8};

type Rgb = [u8; 3];

/// The index that stands for no colour: the pixel stays as the frame before left it.
pub const UNCHANGED: u8 = u8::MAX;
/// How much the eye weighs a difference in red, green and blue.
const CHANNEL_WEIGHTS: [u64; 3] = [3, 4, 2];

pub struct ColourTable {
    entries: Vec<Rgb>,
    /// The index of the nearest entry, for each colour met so far.
    nearest: HashMap<Rgb, u8>,
}

/// How many pixels of each colour were seen.
#[derive(Default)]
pub struct Histogram(HashMap<Rgb, u64>);

/// A colour that was seen, and could be given an entry.
struct Candidate {
    colour: Rgb,
    weight: u64,
    /// From the nearest entry so far.
    distance: u64,
}

impl Candidate {
    /// How much an entry of its own would improve the picture.
    fn gain(&self) -> u64 {
        self.weight * self.distance
    }
}

impl Histogram {
    pub fn add(&mut self, picture: &Pixmap) {
        for equal_pixels in picture.pixels().chunk_by(|one, next| one == next) {
            *self.0.entry(rgb(equal_pixels[0])).or_default() += equal_pixels.len() as u64;
        }
    }

    /// Starts from the theme, then takes in turn the colour that is commonest and furthest from those taken.
    pub fn into_table(self, theme: Theme) -> ColourTable {
        let mut entries: Vec<Rgb> = PALETTE.iter().map(|swatch| parse(swatch.colour(theme))).collect();
        let candidate = |(colour, pixels): (Rgb, u64)| Candidate {
            colour,
            // The root lets the thin edges of text compete with wide fills.
            weight: pixels.isqrt(),
            distance: entries.iter().map(|entry| distance(colour, *entry)).min().unwrap_or(0),
        };
        let mut candidates: Vec<Candidate> = self.0.into_iter().map(candidate).collect();
        while entries.len() < usize::from(UNCHANGED) {
            // Ties go by colour, so that the hash map's order cannot change the file.
            let best = candidates.iter().max_by_key(|candidate| (candidate.gain(), candidate.colour));
            let Some(chosen) = best.filter(|best| best.gain() > 0).map(|best| best.colour) else { break };
            entries.push(chosen);
            for candidate in &mut candidates {
                candidate.distance = candidate.distance.min(distance(candidate.colour, chosen));
            }
        }
        ColourTable { entries, nearest: HashMap::new() }
    }
}

impl ColourTable {
    /// Padded to 256 entries, so that [`UNCHANGED`] is among them.
    pub fn bytes(&self) -> Vec<u8> {
        let mut entries = self.entries.clone();
        entries.resize(usize::from(UNCHANGED) + 1, entries[0]);
        entries.concat()
    }

    pub fn nearest_index(&mut self, pixel: PremultipliedColorU8) -> u8 {
        *self.nearest.entry(rgb(pixel)).or_insert_with_key(|colour| {
            let nearest = self.entries.iter().zip(0..).min_by_key(|(entry, _)| distance(**entry, *colour));
            nearest.map_or(0, |(_, index)| index)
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

/// Squared, and weighted by channel.
fn distance(one: Rgb, other: Rgb) -> u64 {
    (0..3).map(|channel| CHANNEL_WEIGHTS[channel] * u64::from(one[channel].abs_diff(other[channel])).pow(2)).sum()
}

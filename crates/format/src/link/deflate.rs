//! Raw deflate with a preset dictionary: the stream may refer back to the dictionary as if it had come just before.

use miniz_oxide::deflate::core::{CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params};
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress};

use super::dictionary::DICTIONARY;
use super::{MOST_BYTES, damaged, too_large};
use crate::error::Result;

/// zlib's numbers for its strategies. On a short text a table of codes can cost more than it saves.
const DYNAMIC_CODES: i32 = 0;
const FIXED_CODES: i32 = 4;
const BEST_LEVEL: i32 = 10;
const RAW_WINDOW: i32 = -15;
/// No byte of deflate stands for more bytes than this.
const GREATEST_RATIO: usize = 1_032;

pub(super) fn compress(text: &[u8]) -> Vec<u8> {
    let [dynamic, fixed] = [DYNAMIC_CODES, FIXED_CODES].map(|strategy| {
        let flags = create_comp_flags_from_zip_params(BEST_LEVEL, RAW_WINDOW, strategy);
        let (mut compressor, mut stream) = (Box::new(CompressorOxide::new(flags)), Vec::new());
        // The flush ends the dictionary's part on a whole byte, so that part can be left out.
        compress_to_output(&mut compressor, DICTIONARY, TDEFLFlush::Sync, |_| true);
        compress_to_output(&mut compressor, text, TDEFLFlush::Finish, |bytes| {
            stream.extend_from_slice(bytes);
            true
        });
        stream
    });
    if dynamic.len() < fixed.len() { dynamic } else { fixed }
}

pub(super) fn inflate(stream: &[u8]) -> Result<Vec<u8>> {
    let mut text = DICTIONARY.to_vec();
    text.resize(DICTIONARY.len() + stream.len().saturating_mul(GREATEST_RATIO).min(MOST_BYTES), 0);
    let flags = TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
    match decompress(&mut DecompressorOxide::new(), stream, &mut text, DICTIONARY.len(), flags) {
        (TINFLStatus::Done, _, length) => Ok(text[DICTIONARY.len()..][..length].to_vec()),
        (TINFLStatus::HasMoreOutput, ..) => Err(too_large()),
        _ => Err(damaged()),
    }
}

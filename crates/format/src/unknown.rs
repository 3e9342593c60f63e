//! What to say of a key that its table does not have: it may be mistyped, misplaced, or a vendor's name for one of ours.

use queuescope_core::Value;

use crate::entry::entries;
use crate::error::{Error, quoted};
use crate::fields::{SECTIONS, Section, TOP, spaced};
use crate::path::{join, split};
use crate::suggest::{closest, fold, suggest};

/// `theirs:ours`, for the vendors' names that do not contain ours. A part of theirs is enough.
const VENDOR_WORDS: &str = "receivecount:max_receives redrivepolicy:dead_letter dlq:dead_letter numberofmessages:batch \
    policyscope:filter_scope messagegroupid:keys partitionkey:keys orderingkey:keys deduplicationid:dedup_ids \
    queueurl:to topicarn:to shardcount:shards eventsource:from startingposition:start_from batchingwindow:batch_window \
    responsetypes:partial_batch itemfailures:partial_batch retryattempts:max_retries recordage:max_record_age \
    bisectbatch:bisect destination:on_failure reservedconcurrent:reserved_concurrency maximumconcurrency:max_concurrency \
    scalingconfig:max_concurrency pollrecords:batch offsetreset:start_from enableautocommit:ack \
    instanceid:static_members assignment:assignor logroll:segment offsetsretention:offset_retention \
    metadatamax:metadata_refresh retrybackoff:retry_after deliverycount:max_attempts deliveryattempts:max_attempts \
    minimumbackoff:min_backoff maximumbackoff:max_backoff retrypolicy:min_backoff expiration:expiry \
    ackextension:max_extension consumer:job queue:sqs";
/// A shorter word within a key may be chance, so it is not worth sending anyone to another table for.
const TELLING: usize = 7;

/// `key` may have dots in it, as a setting's path has them.
pub(crate) fn unknown_key(section: &'static Section, path: &str, key: &str, value: &Value) -> Box<Error> {
    let mut known: Vec<_> = section.fields.iter().map(|field| field.name).collect();
    known.extend(section.can_be_disabled().then_some("enabled"));
    // In TOML, a vendor's `auto.offset.reset = …` is a table within a table.
    let (mut whole, mut inner) = (String::from(key), value);
    while let ([(key, value), ..], false) = (entries(inner), path.is_empty()) {
        (whole, inner) = (join(&whole, key), value);
    }
    let mistyped = closest(&whole, &known).filter(|word| word.len().abs_diff(whole.len()) <= 3);
    let has_it = |other: &&&Section| other.fields.iter().any(|field| field.name == whole);
    let home = SECTIONS.iter().find(has_it).map(|home| (whole.as_str(), *home));
    let mut hint = match (mistyped, home.or_else(|| ours_within(&whole, section))) {
        (Some(word), _) => suggest(word, &known),
        (None, Some((word, home))) if std::ptr::eq(home, section) => suggest(word, &known),
        (None, Some((word, home))) if home.can_be_disabled() => {
            format!("{} belongs to {}.", quoted(word), home.heading)
        }
        (None, Some((_, home))) if std::ptr::eq(home, &TOP) && key == whole && TOP.field(key).is_some() => {
            "It belongs at the top, before any table.".into()
        }
        (None, _) => suggest(split(key).0, &known),
    };
    if let (Some(_), Some((word, home))) = (mistyped, home) {
        hint += &format!(" {} belongs to {}.", quoted(word), home.heading);
    }
    if spaced(".ms _ms hours Hours minutes").any(|unit| whole.ends_with(unit)) {
        hint += " A bare number is seconds, so put the unit in the value, as in \"500ms\".";
    }
    let mut error = Error::at(&join(path, &whole), "is an unknown key").hint(&hint).on_key();
    error.path = join(path, key);
    error
}

/// The field whose name, or a vendor's word for it, makes up most of `key`. Of two alike, the one in `section`.
fn ours_within(key: &str, section: &'static Section) -> Option<(&'static str, &'static Section)> {
    let (key, mut longest, mut found) = (fold(key), 3, None);
    let mut consider = |word: &str, ours: &'static str, home: &'static Section| {
        let word = fold(word);
        let least = if std::ptr::eq(home, section) { 3 } else { TELLING };
        if word.len() >= least.max(longest) && key.windows(word.len()).any(|part| part == word) {
            (longest, found) = (word.len() + 1, Some((ours, home)));
        }
    };
    for home in [&section].into_iter().chain(SECTIONS) {
        for field in home.fields {
            consider(field.name, field.name, home);
            for (theirs, _) in
                spaced(VENDOR_WORDS).filter_map(|pair| pair.split_once(':')).filter(|it| it.1 == field.name)
            {
                consider(theirs, field.name, home);
            }
        }
    }
    found
}

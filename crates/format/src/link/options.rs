//! What may follow a link's data, as in `#v1.DATA&theme=dark`: how the run is shown, and changes written by hand.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use queuescope_core::Time;

use super::Shared;
use crate::error::{Error, Result, quoted};
use crate::{Setting, parse_duration};

const NAMES: &str = "set, at, theme, autoplay, controls, heading, tour, motion, tab, why, inspect";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b':');

/// How a link's run is to be shown. It is displayed as it follows the data, with an `&` before each option.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// As the element's attribute has it.
    pub theme: Option<String>,
    pub view: View,
}

/// What decides the picture and the sentence, besides the run and the playhead.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct View {
    /// The reader follows the run itself, and not the author's tour.
    pub off_tour: bool,
    /// The playhead is drawn as it is with reduced motion.
    pub without_motion: bool,
    pub tab: Option<Tab>,
    pub panel: Option<Subject>,
}

/// Lanes and charts are given by index. A link counts them from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    Lane(usize),
    AllCharts,
    Chart(usize),
}

/// What the panel is open on. By name, since a change to the scenario can renumber everything.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject {
    pub node: String,
    /// Given only if the node is a job.
    pub message: Option<String>,
}

impl Options {
    /// `set` and `at` are part of the run, so they go to `shared`.
    pub(super) fn read(&mut self, name: &str, value: &str, shared: &mut Shared) -> Result<()> {
        let wrong = |expected: &str| {
            let cause = format!("this link's `{name}` is {}", quoted(value));
            Error::new(cause, Some(format!("It should be {expected}.")))
        };
        let is_off = || (value == "off").then_some(true).ok_or_else(|| wrong("`off`"));
        match name {
            "set" => shared.edits.settings.extend(Setting::parse_all(value)?),
            "at" => {
                let time = time(value).ok_or_else(|| wrong("a time such as `12s`, or `end`"))?;
                shared.playhead = Some((time, u32::MAX));
            }
            "theme" if matches!(value, "light" | "dark" | "auto") => self.theme = Some(value.into()),
            "theme" => return Err(wrong("`light`, `dark` or `auto`")),
            // The element's script reads these, as it does the attributes that they stand in for.
            "autoplay" | "controls" | "heading" => {}
            "tour" => self.view.off_tour = is_off()?,
            "motion" => self.view.without_motion = is_off()?,
            "tab" => self.view.tab = Some(tab(value).ok_or_else(|| wrong("a lane's number, `charts` or `chart2`"))?),
            "why" => {
                let (job, message) = value.split_once(':').ok_or_else(|| wrong("a job and a message: `search:o1`"))?;
                self.view.panel = Some(Subject { node: job.into(), message: Some(message.into()) });
            }
            "inspect" => self.view.panel = Some(Subject { node: value.into(), message: None }),
            _ => {
                let cause = format!("this link has the unknown option {}", quoted(name));
                return Err(Error::new(cause, Some(format!("The options are {NAMES}."))));
            }
        }
        Ok(())
    }
}

fn time(text: &str) -> Option<Time> {
    if text == "end" { Some(Time(u64::MAX)) } else { parse_duration(text).map(|since| Time::START + since) }
}

fn tab(text: &str) -> Option<Tab> {
    let index = |number: &str| usize::from(number.parse::<u16>().ok()?).checked_sub(1);
    match text.strip_prefix("chart") {
        Some("s") => Some(Tab::AllCharts),
        Some(number) => index(number).map(Tab::Chart),
        None => index(text).map(Tab::Lane),
    }
}

impl fmt::Display for Options {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let View { off_tour, without_motion, tab, panel } = &self.view;
        let tab = tab.map(|tab| match tab {
            Tab::Lane(lane) => (lane + 1).to_string(),
            Tab::AllCharts => "charts".into(),
            Tab::Chart(chart) => format!("chart{}", chart + 1),
        });
        let (why, inspect) = match panel {
            Some(Subject { node, message: Some(message) }) => (Some(format!("{node}:{message}")), None),
            Some(Subject { node, message: None }) => (None, Some(node.as_str())),
            None => (None, None),
        };
        let options = [
            ("tour", off_tour.then_some("off")),
            ("motion", without_motion.then_some("off")),
            ("tab", tab.as_deref()),
            ("why", why.as_deref()),
            ("inspect", inspect),
            ("theme", self.theme.as_deref()),
        ];
        for (name, value) in options {
            if let Some(value) = value {
                write!(out, "&{name}={}", utf8_percent_encode(value, RESERVED))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::{is_link, unpack, unpack_with_options};
    use super::*;

    const LINK: &str = "https://example.org/embed.html?a=1&b=2#v1.V9wgwkNO9MgFt1ItAA";

    fn options(suffix: &str) -> Result<Options> {
        unpack_with_options(&format!("{LINK}{suffix}")).map(|(_, options)| options)
    }

    #[test]
    fn options_are_read_as_they_were_written() {
        let story = Subject { node: "search".into(), message: Some("é&#1: +".into()) };
        let node = Subject { node: "orders".into(), message: None };
        for (tab, panel) in [(Tab::Lane(2), Some(story)), (Tab::AllCharts, Some(node)), (Tab::Chart(0), None)] {
            let view = View { off_tour: true, without_motion: true, tab: Some(tab), panel };
            let written = Options { theme: Some("dark".into()), view };
            assert_eq!(options(&written.to_string()), Ok(written));
        }
        assert_eq!(Options::default().to_string(), "");
    }

    #[test]
    fn set_and_at_change_the_run_for_every_reader_of_links() {
        let shared = unpack(&format!("{LINK}&at=2s&heading=false&set=seed=3;+title=Why%20%26%20when?")).unwrap();
        assert_eq!(shared.edits.settings, Setting::parse_all("seed=3; title=Why & when?").unwrap());
        assert_eq!(shared.playhead, Some((Time(2_000_000), u32::MAX)));
    }

    #[test]
    fn what_clients_do_to_options_does_no_harm() {
        let link = format!("{LINK}&tab=2&theme=dark");
        let encoded: String = link.bytes().map(|byte| format!("%{byte:02X}")).collect();
        let fragment = link.split_once('#').unwrap().1;
        let broken = link.replace("theme", "th\r\n eme");
        for text in [format!("(<{link}>)."), link.replace('&', "&amp;"), broken, encoded, format!("{fragment}&")] {
            assert!(is_link(&text), "{text}");
            assert_eq!(unpack_with_options(&text), unpack_with_options(&link), "{text}");
        }
    }

    #[test]
    fn a_wrong_option_is_refused_by_name() {
        let cause = |suffix| options(suffix).unwrap_err().cause;
        assert_eq!(cause("&them=dark"), "this link has the unknown option `them`");
        assert_eq!(cause("&theme=da"), "this link's `theme` is `da`");
        for suffix in ["&tab=0", "&tab=chart", "&tab=99999999999", "&at=soon", "&why=search", "&tour=on"] {
            assert!(cause(suffix).starts_with("this link's `"), "{suffix}");
        }
    }
}

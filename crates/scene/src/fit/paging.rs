//! The ways to share a figure's lanes and charts out among tabs.

use super::Features;
use crate::layout::{Density, Shown};
use crate::run::PreparedRun;

/// Unless all are shown. It bounds the layouts that a figure of very many lanes costs.
const MOST_LANES_TOGETHER: usize = 6;

/// What a reader can bring into view. Lanes and charts are given by index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tab {
    /// This lane, with as many of its neighbours as fit.
    Lane(usize),
    AllCharts,
    Chart(usize),
}

impl Default for Tab {
    fn default() -> Self {
        Self::Lane(0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Paging {
    lanes: usize,
    lanes_together: usize,
    charts: usize,
    chart_place: ChartPlace,
    legend: bool,
    buttons: bool,
    density: Density,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum ChartPlace {
    UnderLanes,
    InOneTab,
    InATabEach,
}

impl Paging {
    pub fn in_order_of_preference(run: &PreparedRun, features: &Features) -> impl Iterator<Item = Self> + use<> {
        let all = Shown::all(run);
        let (lanes, charts) = (all.lanes.len(), if features.charts { all.charts.len() } else { 0 });
        let whole = Self {
            lanes,
            lanes_together: lanes.max(1),
            charts,
            chart_place: ChartPlace::UnderLanes,
            legend: features.legend,
            buttons: features.shows_stage_buttons(run),
            density: Density::Regular,
        };
        let tabbed_places: &[_] = match charts {
            0 => &[ChartPlace::UnderLanes],
            1 => &[ChartPlace::InOneTab],
            _ => &[ChartPlace::InOneTab, ChartPlace::InATabEach],
        };
        let fewer_lanes = (1..lanes.min(MOST_LANES_TOGETHER + 1)).rev();

        let mut pagings = vec![whole];
        for lanes_together in [whole.lanes_together].into_iter().chain(fewer_lanes) {
            for legend in [features.legend, false] {
                let with_place = |place: &ChartPlace| Self { lanes_together, legend, chart_place: *place, ..whole };
                pagings.extend(tabbed_places.iter().map(with_place));
            }
        }
        pagings.dedup();
        pagings.into_iter().flat_map(|paging| [paging, Self { density: Density::Compact, ..paging }])
    }

    pub fn tabs(self) -> Vec<Tab> {
        if self.lanes_together >= self.lanes && self.chart_place == ChartPlace::UnderLanes {
            return Vec::new();
        }
        (0..self.lanes).map(Tab::Lane).chain(self.chart_tabs()).collect()
    }

    fn chart_tabs(self) -> Vec<Tab> {
        match self.chart_place {
            ChartPlace::UnderLanes => Vec::new(),
            ChartPlace::InOneTab => vec![Tab::AllCharts],
            ChartPlace::InATabEach => (0..self.charts).map(Tab::Chart).collect(),
        }
    }

    /// Each different thing that the stage can show.
    pub fn pages(self) -> impl Iterator<Item = Shown> {
        let lane_tabs = (0..self.lanes.max(1)).step_by(self.lanes_together).map(Tab::Lane);
        lane_tabs.chain(self.chart_tabs()).map(move |tab| self.shown(tab))
    }

    pub fn empty_page(self) -> Shown {
        Shown { density: self.density, buttons: self.buttons, ..Shown::default() }
    }

    pub fn shown(self, tab: Tab) -> Shown {
        let nothing = self.empty_page();
        let all_charts = || (0..self.charts).collect();
        match tab {
            Tab::Lane(lane) => {
                // The last page overlaps the one before it, so that it is as full as the others.
                let end = (lane + 1).next_multiple_of(self.lanes_together).min(self.lanes);
                let lanes = (end.saturating_sub(self.lanes_together)..end).collect();
                let charts = if self.chart_place == ChartPlace::UnderLanes { all_charts() } else { Vec::new() };
                Shown { lanes, legend: self.legend, charts, ..nothing }
            }
            Tab::AllCharts => Shown { charts: all_charts(), ..nothing },
            Tab::Chart(chart) => Shown { charts: vec![chart], ..nothing },
        }
    }
}

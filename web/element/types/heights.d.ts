// What crates/site/src/figure_heights.rs writes as queuescope-heights.js. Lengths are in CSS pixels.

/** It holds up to the next step's width. The body has a height for each way to show it, tallest first. */
export type Step = [fromWidth: number, heading: number, ...bodies: number[]];

export interface FigureHeights {
  withControls: Step[];
  withoutControls: Step[];
}

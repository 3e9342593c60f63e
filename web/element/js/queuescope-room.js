// How tall a figure will be, as near as can be known before the wasm has laid it out.

import HEIGHTS from "./queuescope-heights.js";

/** @import { Attributes } from "../types/boundary.js" */
/** @import { FigureHeights } from "../types/heights.js" */

/** @typedef {{ width: number, height: number }} Room The space that a figure may take, inside its padding. */

/**
 * @param {string | undefined} name
 * @param {Attributes} attributes
 * @param {Room} room
 * @returns {number | undefined} Nothing, unless a built-in figure has that name.
 */
export function builtInHeight(name, attributes, room) {
  return name !== undefined && Object.hasOwn(HEIGHTS, name) ? heightOf(HEIGHTS[name], attributes, room) : undefined;
}

/**
 * The median of the built-in figures, for a scenario that cannot be read yet.
 * @param {Attributes} attributes
 * @param {Room} room
 */
export function typicalHeight(attributes, room) {
  const heights = Object.values(HEIGHTS).map((figure) => heightOf(figure, attributes, room));
  return heights.sort((a, b) => a - b)[Math.floor(heights.length / 2)];
}

/**
 * Chooses as the scene's `Fit::new` does: the tallest that fits, or else the shortest.
 * @param {FigureHeights} figure
 * @param {Attributes} attributes
 * @param {Room} room
 */
function heightOf(figure, { controls, heading }, room) {
  const steps = controls === false ? figure.withoutControls : figure.withControls;
  const [, headingHeight, ...bodyHeights] = steps.filter(([fromWidth]) => fromWidth <= room.width).pop() ?? steps[0];
  const heights = bodyHeights.map((body) => body + (heading === false ? 0 : headingHeight));
  return heights.find((height) => height <= room.height) ?? Math.min(...heights);
}

// Generated from Rust by `UPDATE_TYPES=1 cargo test -p queuescope-element typescript`.

/**
 * All that is needed to show a figure.
 */
export type MountOptions = { source: ScenarioSource, attributes: Attributes, site: Site, };

/**
 * Where a figure's scenario comes from.
 */
export type ScenarioSource = { "figure": string } | { "link": string } | { "text": string } | { "file": { name: string, bytes: Uint8Array, } };

/**
 * The element's attributes, as `queuescope-attributes.js` reads them. `None` is one that is absent.
 */
export type Attributes = { set: string | null, at: string | null, autoplay: boolean | null, controls: Controls | null, heading: boolean | null, theme: string | null, };

/**
 * All of a figure's controls, none of them, or those in a list.
 */
export type Controls = boolean | string;

/**
 * Where queuescope's own files are served.
 */
export type Site = {
/**
 * The address of the folder, with its last slash.
 */
folder: string,
/**
 * A bundler moves the scripts and leaves the pages behind, unless the site's author copies them.
 */
bundled: boolean, };

/**
 * What the element asks of its figure.
 */
export type Call = "play" | "pause" | { "seek": number } | { "set": { path: string, value: unknown, } } | { "restoreEdits": unknown } | { "restorePlayState": PlayState };

/**
 * How far a figure has played.
 */
export type PlayState = {
/**
 * Of simulated time.
 */
milliseconds: number, playing: boolean, };

/**
 * What a figure tells its element.
 */
export type Notice = { "type": "working" } | { "type": "appeared" } | { "type": "drawn" } | { "type": "cancelled" } | { "type": "refused", message: string, } | { "type": "failed", message: string, } | { "type": "event", name: FigureEvent, } | { "type": "edited", edits: unknown, } | { "type": "moved", state: PlayState, };

/**
 * The events that the element dispatches.
 */
export type FigureEvent = "play" | "pause" | "ended" | "change";

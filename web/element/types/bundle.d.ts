// What ../src/boundary exports to JavaScript, and what it expects of it. The methods are described there.

import type { Report } from "../../package/report.js";
import type { Attributes, Call, MountOptions, Notice } from "./boundary.js";

/** Calling it starts the instance. */
export interface Bundle {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  FigureHandle: new (container: Element, options: MountOptions, host: Host) => FigureHandle;
  Simulation: new (text: string) => Simulation;
  onPanic(listener: (message: string) => void): void;
}

export interface FigureHandle {
  apply(call: Call): void;
  setAttributes(attributes: Attributes): void;
  report(): Report | null;
  snapshot(): unknown;
  saveHtml(): Promise<string>;
  free(): void;
}

export interface Simulation {
  runSlice(): number | undefined;
  report(): Report;
}

export interface Host {
  readonly signal: AbortSignal;
  enter(): void;
  opened(): Call[];
  notify(notice: Notice): void;
}

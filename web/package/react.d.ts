// <queue-scope> in JSX, for React 19: `import type {} from "queuescope/react"`.

import type { DetailedHTMLProps, HTMLAttributes } from "react";
import type { QueueScopeElement } from "./queuescope.js";

type EventName = "play" | "pause" | "ended" | "change";

/** React hears a custom element's events only by their own spelling: `onchange`, and not `onChange`. */
export interface QueueScopeProps
  extends Omit<DetailedHTMLProps<HTMLAttributes<QueueScopeElement>, QueueScopeElement>, `on${Capitalize<EventName>}`>,
    Partial<Pick<QueueScopeElement, "scenario" | "figure" | "src" | "link" | "at" | "theme" | "controls">>,
    Partial<Record<`on${EventName}`, (event: Event) => void>> {
  set?: string | null;
  /** React leaves `false` out of HTML that it writes on a server, so give the text there. */
  autoplay?: boolean | "false" | null;
  heading?: boolean | "false" | null;
}

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "queue-scope": QueueScopeProps;
    }
  }
}

// The types of the npm package.

/** TOML text, JSON text, or the same tree as an object. */
export type Scenario = string | object;

/** What decided the fate of a message that was not handled exactly once. */
export type Cause =
  | "taken-by-other-job"
  | "filtered"
  | "expired"
  | "joined-late"
  | "skipped-by-reset"
  | "acked-before-work"
  | "skipped-after-error"
  | "write-rejected"
  | "deduplicated"
  | "lease-expired"
  | "crash-before-ack"
  | "never-acked"
  | "batch-retried"
  | "rebalance"
  | "producer-resent"
  | "broker-duplicate"
  | "replayed"
  | "multiple-paths"
  | "handler-failed"
  | "receives-used-up"
  | "backlog"
  | "blocked"
  | "job-down"
  | "retrying";

/** What a broker or function used, and its price in US dollars. */
export interface Bill {
  requests: number;
  bytes: number;
  shard_hours: number;
  usd: number;
}

export interface JobReport {
  /** The sum of the five fates that follow. */
  owed: number;
  once: number;
  duplicated: number;
  missed: number;
  dead_lettered: number;
  pending: number;
  deliveries: number;
  effects: number;
  out_of_order: number;
  /** Of a Lambda job. */
  invocations?: number;
  causes: Partial<Record<Cause, number>>;
  /** Of a Lambda job, or one with enhanced fan-out. */
  bill?: Bill;
}

export interface BrokerReport {
  accepted: number;
  rejected: number;
  stored: number;
  /** Of a log: the records that each partition or shard accepted. */
  partitions?: number[];
  bill: Bill;
}

/** The same as `queuescope run --json` prints. */
export interface Report {
  version: number;
  published: number;
  ended_at_ms: number;
  stopped: "idle" | "run_for" | "budget";
  /** A hash of the whole history, equal on every platform. */
  digest: string;
  /** The whole bill, and the date of the list prices. */
  cost_usd: number;
  prices_as_of: string;
  jobs: Record<string, JobReport>;
  brokers: Record<string, BrokerReport>;
}

export interface SimulateOptions {
  /** Gives the run up, and rejects with its reason. */
  signal?: AbortSignal;
  /** Hears an estimate from 0 to 1, while a large run goes on. */
  onProgress?: (share: number) => void;
}

/** Runs a scenario to its end. Rejects with the place and the cause if the scenario is wrong. */
export function simulate(scenario: Scenario, options?: SimulateOptions): Promise<Report>;

/** `<queue-scope>`, which importing this module defines in a browser. */
export interface QueueScopeElement extends HTMLElement {
  /** Resolves when the run that was last asked for is drawn. Rejects if it cannot be, or the reader cancels it. */
  readonly ready: Promise<void>;
  /** Takes the place of the `link`, `src` and `figure` attributes. */
  scenario: Scenario | undefined;
  play(): void;
  pause(): void;
  /** Moves the playhead to a simulated time. */
  seek(milliseconds: number): void;
  /** Changes one value and runs the figure again. `""` unsets it. A large run is not over until `ready` resolves. */
  set(path: string, value: string | number | boolean | object): void;
  /** Of the whole run. Throws until `ready` has resolved. */
  report(): Report;
}

declare global {
  interface HTMLElementTagNameMap {
    "queue-scope": QueueScopeElement;
  }
}

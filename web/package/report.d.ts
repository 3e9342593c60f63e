// Generated from Rust by `UPDATE_TYPES=1 cargo test -p queuescope-element typescript`.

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

/**
 * What a broker or function used, and its price in US dollars.
 */
export type Bill = { requests: number, bytes: number, shard_hours: number, usd: number, };

/**
 * What became of the messages that one job was owed.
 */
export type JobReport = {
/**
 * The sum of the five fates that follow.
 */
owed: number, once: number, duplicated: number, missed: number, dead_lettered: number, pending: number, deliveries: number, effects: number, out_of_order: number,
/**
 * Of a Lambda job.
 */
invocations?: number,
/**
 * Only those that occurred.
 */
causes: Partial<Record<Cause, number>>,
/**
 * Of a Lambda job, or one with enhanced fan-out.
 */
bill?: Bill, };

/**
 * The writes that one broker took or turned away, and what it held at the end.
 */
export type BrokerReport = { accepted: number, rejected: number, stored: number,
/**
 * Of a log: the records that each partition or shard accepted.
 */
partitions?: Array<number>, bill: Bill, };

/**
 * The same as `queuescope run --json` prints.
 */
export type Report = { version: number, published: number, ended_at_ms: number, stopped: "idle" | "run_for" | "budget",
/**
 * A hash of the whole history, equal on every platform.
 */
digest: string,
/**
 * The whole bill.
 */
cost_usd: number,
/**
 * The date of the list prices.
 */
prices_as_of: string, jobs: Record<string, JobReport>, brokers: Record<string, BrokerReport>, };

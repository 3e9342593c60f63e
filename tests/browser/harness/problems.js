// Collects what no journey may cause: console errors, uncaught exceptions and requests that leave loopback.

export class Problems {
  /** @type {string[]} */
  #errors = [];
  /** @type {string[]} */
  #strayRequests = [];
  /** @type {RegExp[]} */
  #allowed = [];

  /** @param {import("@playwright/test").BrowserContext} context */
  watch(context) {
    context.on("console", (message) => {
      if (message.type() === "error") this.#errors.push(`console error: ${message.text()} (${message.location().url})`);
    });
    context.on("weberror", (uncaught) => this.#errors.push(`uncaught: ${uncaught.error().message}`));
    context.on("request", (request) => {
      if (leavesLoopback(request.url())) this.#strayRequests.push(`request left loopback: ${request.url()}`);
    });
  }

  /**
   * Lets through the errors that a test causes on purpose. A stray request is never let through.
   * @param {RegExp} pattern
   */
  allow(pattern) {
    this.#allowed.push(pattern);
  }

  unexpected() {
    const errors = this.#errors.filter((error) => this.#allowed.every((pattern) => error.search(pattern) < 0));
    return [...errors, ...this.#strayRequests];
  }
}

/** @param {string} address */
function leavesLoopback(address) {
  const { protocol, hostname } = new URL(address);
  return /^(http|ws)s?:$/.test(protocol) && !["127.0.0.1", "localhost", "[::1]"].includes(hostname);
}

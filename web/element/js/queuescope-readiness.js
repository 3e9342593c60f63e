/** The promise behind an element's `ready`. A settled one is replaced when another run is asked for. */
export class Readiness {
  /** @type {{ resolve(): void, reject(error: Error): void } | undefined} */
  #pending;
  promise = this.#newPromise();

  /** @returns {Promise<void>} */
  #newPromise() {
    /** @type {Promise<void>} */
    const promise = new Promise((resolve, reject) => (this.#pending = { resolve, reject }));
    // The failure is on show in the page, so nobody has to catch it.
    promise.catch(() => {});
    return promise;
  }

  reset() {
    if (!this.#pending) this.promise = this.#newPromise();
  }

  resolve() {
    this.#pending?.resolve();
    this.#pending = undefined;
  }

  /** @param {Error} error */
  reject(error) {
    this.reset();
    this.#pending?.reject(error);
    this.#pending = undefined;
  }
}

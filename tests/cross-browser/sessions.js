// Starts Firefox or WebKitGTK behind its own WebDriver server, on loopback. Playwright cannot drive a stock WebKit.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { Capabilities, WebDriver } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { Executor, HttpClient } from "selenium-webdriver/http/index.js";

/**
 * @typedef {object} Session
 * @property {WebDriver} driver
 * @property {() => Promise<void>} close Ends the browser, and every program that was started for it.
 */

const LOOPBACK = "127.0.0.1";
const START_LIMIT_MS = 30_000;

/** `cargo xtask test` fills in the variables. */
export function startBrowser() {
  const name = process.env.QUEUESCOPE_BROWSER;
  if (name === "firefox") return startFirefox();
  if (name === "webkit") return startWebkit();
  throw new Error("set QUEUESCOPE_BROWSER to `firefox` or `webkit`, or run `cargo xtask test firefox webkit`");
}

function startFirefox() {
  const options = {
    binary: process.env.QUEUESCOPE_FIREFOX,
    args: ["--headless"],
    // With no name look-ups, a test cannot come to depend on the network.
    prefs: { "network.dns.disabled": true, "browser.chrome.guess_favicon": false },
  };
  return connect("geckodriver", { "moz:firefoxOptions": options });
}

async function startWebkit() {
  // Xvfb picks a free display, and writes its number to the descriptor that it is given.
  const xvfb = spawn(process.env.QUEUESCOPE_XVFB ?? "Xvfb", ["-displayfd", "1", "-screen", "0", "1440x1000x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  try {
    const [display] = await once(xvfb.stdout, "data", { signal: AbortSignal.timeout(START_LIMIT_MS) });
    const program = process.env.QUEUESCOPE_WEBKIT_DRIVER ?? "WebKitWebDriver";
    const { driver, close } = await connect(program, {}, { DISPLAY: `:${String(display).trim()}` });
    return { driver, close: () => close().finally(() => xvfb.kill()) };
  } catch (error) {
    xvfb.kill();
    throw error;
  }
}

/**
 * @param {string} program A WebDriver server.
 * @param {object} capabilities
 * @param {Record<string, string>} [environment]
 * @returns {Promise<Session>}
 */
async function connect(program, capabilities, environment = {}) {
  const port = await findFreePort(LOOPBACK);
  const address = `http://${LOOPBACK}:${port}`;
  const server = spawn(program, [`--host=${LOOPBACK}`, `--port=${port}`], {
    env: { ...process.env, ...environment },
    stdio: "ignore",
  });
  try {
    await once(server, "spawn");
    await waitForServer(address, START_LIMIT_MS);
    const driver = WebDriver.createSession(new Executor(new HttpClient(address)), new Capabilities(capabilities));
    await driver.manage().window().setRect({ width: 1440, height: 1000 });
    return { driver, close: () => driver.quit().finally(() => server.kill()) };
  } catch (error) {
    server.kill();
    throw error;
  }
}

// Starts Firefox or WebKitGTK behind its own WebDriver server, on loopback. Playwright cannot drive a stock WebKit.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { Builder } from "selenium-webdriver";
import { DriverService } from "selenium-webdriver/remote/index.js";

/** @import { WebDriver } from "selenium-webdriver" */

/**
 * @typedef {object} Session
 * @property {WebDriver} driver
 * @property {() => Promise<void>} close Ends the browser, and every program that was started for it.
 */

const LOOPBACK = "127.0.0.1";
const START_LIMIT_MS = 30_000;

/** @param {string} variable */
function setting(variable) {
  const value = process.env[variable];
  if (!value) throw new Error(`${variable} is not set: run \`cargo xtask test firefox webkit\`, which finds the programs`);
  return value;
}

export function startBrowser() {
  const name = setting("QUEUESCOPE_BROWSER");
  if (name === "firefox") return startFirefox();
  if (name === "webkit") return startWebkit();
  throw new Error(`QUEUESCOPE_BROWSER is "${name}", and must be "firefox" or "webkit"`);
}

function startFirefox() {
  const options = {
    binary: setting("QUEUESCOPE_FIREFOX"),
    args: ["--headless"],
    // With no name look-ups, a test cannot come to depend on the network.
    prefs: { "network.dns.disabled": true, "browser.chrome.guess_favicon": false },
  };
  return connect(setting("QUEUESCOPE_GECKODRIVER"), { browserName: "firefox", "moz:firefoxOptions": options });
}

async function startWebkit() {
  // Xvfb picks a free display, and writes its number to the descriptor that it is given.
  const xvfb = spawn(setting("QUEUESCOPE_XVFB"), ["-displayfd", "1", "-screen", "0", "1440x1000x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  try {
    const [display] = await once(xvfb.stdout, "data", { signal: AbortSignal.timeout(START_LIMIT_MS) });
    const program = setting("QUEUESCOPE_WEBKIT_DRIVER");
    const { driver, close } = await connect(program, { browserName: "MiniBrowser" }, { DISPLAY: `:${String(display).trim()}` });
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
  const variables = /** @type {Record<string, string>} */ ({ ...process.env, ...environment });
  const builder = new DriverService.Builder(program).addArguments(`--host=${LOOPBACK}`).setHostname(LOOPBACK);
  const server = builder.setEnvironment(variables).build();
  try {
    const address = await server.start(START_LIMIT_MS);
    const driver = await new Builder().disableEnvironmentOverrides().usingServer(address).withCapabilities(capabilities).build();
    await driver.manage().window().setRect({ width: 1440, height: 1000 });
    return { driver, close: () => driver.quit().finally(() => server.kill()) };
  } catch (error) {
    await server.kill();
    throw error;
  }
}

// A guard that no longer notices anything would let every journey pass, so the guards are tested too.

import { EventEmitter } from "node:events";
import { accessibilityViolations, expect, test } from "../fixtures.js";
import { Problems } from "./problems.js";

test("console errors and exceptions are problems until they are allowed", async ({ page, host, problems }) => {
  const blog = await host({ files: { "index.html": `<script>console.error("one"); throw new Error("two")</script>` } });
  await page.goto(blog.url());

  await expect
    .poll(() => problems.unexpected())
    .toEqual([expect.stringContaining("console error: one"), expect.stringMatching(/^uncaught: .*two/)]);
  problems.allow(/: one|two/);
});

test("breaking a security policy is a problem, but a screenshot is not", async ({ page, host, problems }) => {
  const headers = { "Content-Security-Policy": "default-src 'none'" };
  const blog = await host({ files: { "index.html": "<p>" }, headers });
  await page.goto(blog.url());

  await page.screenshot();
  await page.locator("p").evaluate((paragraph) => paragraph.setAttribute("style", "color: red"));

  await expect.poll(() => problems.unexpected().at(-1)).toMatch(/inline style violates/);
  expect(problems.unexpected()).toHaveLength(1);
  problems.allow(/inline style/);
});

test("a request that leaves loopback is a problem that cannot be allowed", () => {
  const context = new EventEmitter();
  const problems = new Problems();
  problems.watch(context);
  problems.allow(/./);

  for (const url of ["http://127.0.0.1:1/", "data:,", "https://localhost.invalid/"]) {
    context.emit("request", { url: () => url });
  }

  expect(problems.unexpected()).toEqual(["request left loopback: https://localhost.invalid/"]);
});

test("a second origin has its own sub-path, headers and types", async ({ page, context, host }) => {
  const headers = { "Access-Control-Allow-Origin": "*" };
  const cdn = await host({ base: "/v1/", files: { "a.wasm": "bytes" }, types: { ".wasm": "text/plain" }, headers });
  const blog = await host({ files: { "index.html": "<!doctype html>" } });
  await page.goto(blog.url());
  const reported = context.waitForEvent("request", (request) => request.url() === cdn.url("a.wasm"));

  const type = await page.evaluate(async (url) => (await fetch(url)).headers.get("Content-Type"), cdn.url("a.wasm"));

  await reported;
  expect(type).toBe("text/plain");
  expect(cdn.requests).toEqual(["/v1/a.wasm"]);
  expect((await fetch(`${cdn.origin}/a.wasm`)).status).toBe(404);
});

test("axe-core finds a button with no name", async ({ page, host }) => {
  const blog = await host({ files: { "index.html": "<!doctype html><button></button>" } });
  await page.goto(blog.url());

  expect(await accessibilityViolations(page)).toContainEqual(expect.stringMatching(/^button-name:/));
});

// Packs dist/ as an npm tarball and as a zip, into the directory that it is given. `cargo xtask package` runs it.

import { execSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { zipSync } from "fflate";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const DIST = join(ROOT, "dist");
const LICENCES = ["LICENSE-APACHE", "LICENSE-MIT"];

/** @param {string} field */
function fromCargo(field) {
  const value = readFileSync(join(ROOT, "Cargo.toml"), "utf8").match(new RegExp(`^${field} = "(.+)"`, "m"))?.[1];
  if (!value) throw new Error(`Cargo.toml has no ${field}`);
  return value;
}

const manifest = {
  name: "queuescope",
  version: fromCargo("version"),
  description: "A <queue-scope> element that simulates queues, topics and logs, and simulate() for Node",
  license: fromCargo("license"),
  type: "module",
  types: "./queuescope.d.ts",
  exports: {
    ".": { types: "./queuescope.d.ts", default: "./dist/queuescope.js" },
    "./package.json": "./package.json",
  },
  engines: { node: ">=20.16" },
};

/** @param {string} file */
function writeTarball(file) {
  const stage = mkdtempSync(join(tmpdir(), "queuescope-package-"));
  try {
    cpSync(DIST, join(stage, "dist"), { recursive: true });
    cpSync(join(ROOT, "web/package"), stage, { recursive: true });
    for (const licence of LICENCES) cpSync(join(ROOT, licence), join(stage, licence));
    writeFileSync(join(stage, "package.json"), JSON.stringify(manifest, null, 2) + "\n");
    const packed = execSync("npm pack --loglevel=error", { cwd: stage, encoding: "utf8" }).trim();
    cpSync(join(stage, packed), file);
  } finally {
    rmSync(stage, { recursive: true });
  }
}

/** Everything is under `queuescope/`, so that unzipping among a site's static files is all it takes. @param {string} file */
function writeZip(file) {
  const site = readdirSync(DIST, { recursive: true, encoding: "utf8" }).map((name) => [name, join(DIST, name)]);
  const entries = [...site.sort(), ...LICENCES.map((name) => [name, join(ROOT, name)])]
    .filter(([, path]) => statSync(path).isFile())
    .map(([name, path]) => [`queuescope/${name.replaceAll(sep, "/")}`, readFileSync(path)]);
  writeFileSync(file, zipSync(Object.fromEntries(entries), { level: 9 }));
}

if (process.argv.length !== 3) throw new Error("usage: node tests/package-site.js DIRECTORY");
mkdirSync(process.argv[2], { recursive: true });
const stem = resolve(process.argv[2], `${manifest.name}-${manifest.version}`);
writeTarball(`${stem}.tgz`);
writeZip(`${stem}.zip`);
console.log(`${stem}.tgz\n${stem}.zip`);

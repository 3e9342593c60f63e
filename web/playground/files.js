// Reads the person's files, and fetches the importer when one needs it. `src/browser.rs` calls these.

import { asError, launch, once } from "../queuescope-load.js";

const MOST_FILES = 200;

/**
 * Whether a file is taken from a folder. As in Terraform, the folders below it are no part of it.
 * @param {string} name
 * @param {string} extensions Separated by spaces.
 */
function isImportable(name, extensions) {
  return extensions.split(" ").some((extension) => name.endsWith(`.${extension}`));
}

/**
 * @param {File[]} files
 * @param {number} most Bytes of each.
 * @returns {Promise<[string, Uint8Array][]>}
 */
async function read(files, most) {
  if (files.length > MOST_FILES) throw `these are more than the ${MOST_FILES} files that can be opened at once`;
  const bytes = (/** @type {File} */ file) =>
    file
      .slice(0, most)
      .arrayBuffer()
      .catch(() => Promise.reject(`\`${file.name}\` could not be read`));
  const sorted = [...files].sort((a, b) => (a.name < b.name ? -1 : 1));
  return Promise.all(sorted.map(async (file) => [file.name, new Uint8Array(await bytes(file))]));
}

/**
 * @param {HTMLInputElement} field For files, or for a folder.
 * @param {number} most
 * @param {string} extensions
 */
export function chosen(field, most, extensions) {
  const isOwn = (/** @type {File} */ file) =>
    file.webkitRelativePath.split("/").length === 2 && isImportable(file.name, extensions);
  const files = [...(field.files ?? [])].filter((file) => !field.webkitdirectory || isOwn(file));
  // So that the same file can be chosen again once it has been mended.
  field.value = "";
  return read(files, most);
}

/**
 * @param {FileSystemDirectoryEntry} folder
 * @param {string} extensions
 */
async function filesIn(folder, extensions) {
  const [reader, files] = [folder.createReader(), /** @type {Promise<File>[]} */ ([])];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return Promise.all(files);
    for (const entry of entries.filter(({ isFile, name }) => isFile && isImportable(name, extensions))) {
      files.push(new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject)));
    }
  }
}

/**
 * @param {DataTransfer} transfer It can be read only while its event lasts.
 * @param {number} most
 * @param {string} extensions
 */
export async function dropped(transfer, most, extensions) {
  const found = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    if (!entry?.isDirectory) return item.getAsFile() ?? [];
    const files = filesIn(/** @type {FileSystemDirectoryEntry} */ (entry), extensions);
    return files.catch(() => Promise.reject(`\`${entry.name}\` could not be read`));
  });
  return read((await Promise.all(found)).flat(), most);
}

const importer = once(() =>
  launch(import("../queuescope-importer.js"), new URL("../queuescope-importer_bg.wasm", import.meta.url)),
);

/**
 * @param {string} request
 * @returns {Promise<string>} Rejects with a message.
 */
export async function convert(request) {
  try {
    return (await importer()).convert(request);
  } catch (thrown) {
    throw asError(thrown).message;
  }
}

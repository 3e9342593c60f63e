/** The little of Node that the loader uses, where it finds it. */
export interface Globals {
  process?: {
    getBuiltinModule?(name: "fs"): { promises: { readFile(url: URL): Promise<Uint8Array<ArrayBuffer>> } };
  };
}

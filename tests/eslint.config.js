import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist/", "target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["web/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
  {
    files: ["tests/browser/**", "tests/bench/**", "tests/cross-browser/**"],
    // Functions given to `page.evaluate` run in the page.
    languageOptions: { globals: globals.browser },
    // Playwright reads a fixture's needs from its first parameter, so one that needs nothing takes `{}`.
    rules: { "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] },
  },
];

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-shadow": "error" } },
  { ignores: ["viewer/**"], languageOptions: { globals: globals.node } },
  { files: ["viewer/**", "tests/browser/**"], languageOptions: { globals: globals.browser } },
];

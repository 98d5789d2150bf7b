import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "max-lines-per-function": ["error", 80],
      // Text from the input must stay text.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
  { files: ["web/app/{files,library}.js"], languageOptions: { globals: globals.worker } },
  { files: ["web/build.js", "bench/*.js", "tests/*/*.js"], languageOptions: { globals: globals.node } },
];

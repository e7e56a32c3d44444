import js from "@eslint/js";

export default [
  js.configs.recommended,
  { languageOptions: { globals: { console: "readonly" } } },
  // The type checker knows the browser's globals, and finds any name that is not defined.
  { files: ["stages/**", "crates/**"], rules: { "no-undef": "off" } },
];

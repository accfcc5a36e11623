// Jupyter from the outside: setting it up, and running notebooks without a browser.
export { typeErrors } from "./check.ts";
export { execute } from "./execute.ts";
export { install } from "./install.ts";

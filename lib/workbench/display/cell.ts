import { redactor } from "../../files/secrets.ts";
import { type Content, html } from "./html.ts";

/** One output of a cell, in each of the forms that a front end may choose from. */
export type Bundle = Record<"text/html" | "text/plain", string>;

/** Without these classes Jupyter sets whatever stands between two dollar signs as mathematics. */
const NO_MATHS = "tex2jax_ignore mathjax_ignore";

/** An output with no secret in it. `text` is for front ends that show no HTML. */
export function bundle(content: Content, text: string): Bundle {
  const redact = redactor();
  const page = html`<div class="${NO_MATHS}" style="max-width:820px;font-size:14px;line-height:1.5">${content}</div>`;
  return { "text/html": redact(page.markup), "text/plain": redact(text) };
}

/** Makes a value show as `view` when it is a cell's. It still compares, spreads and serialises as it did. */
export function showing<Value extends object>(value: Value, view: () => Bundle | Promise<Bundle>): Value {
  return Object.defineProperty(value, Symbol.for("Jupyter.display"), { value: view, configurable: true });
}

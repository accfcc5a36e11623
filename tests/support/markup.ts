import { parseHTML } from "linkedom";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";

export const bodyOf = (markup) => parseHTML(`<html><body>${markup}</body></html>`).document.body;

/** The element that a renderer of GitHub-flavoured Markdown makes of a text. Raw HTML goes through, as on GitHub. */
export function renderedMarkdown(markdown) {
  const markup = micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
  return bodyOf(markup);
}

/** Each line of text in a chart. */
export const textsOf = (chart) =>
  Array.from(
    chart.svg.matchAll(/>([^<]+)<\/(?:text|tspan)>/g),
    ([, text]) => text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code)),
  );

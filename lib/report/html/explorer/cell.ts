import { InputError } from "../../../util/errors.ts";
import { isRecord } from "../../../util/values.ts";
import { plural } from "../../../util/words.ts";
import { type Bundle, bundle } from "../cell.ts";
import { STYLES } from "../parts.ts";
import { listingOf, type Result, withoutSecrets } from "../result.ts";
import { Html, html } from "../template.ts";
import { explorerHtml } from "./markup.ts";
import { explorerPage } from "./page.ts";

/** The page is saved in the notebook, which Jupyter would be slow to open and save beyond this. */
const MOST_CHARACTERS = 25_000_000;
const FRAME = "width:100%;height:720px;border:1px solid rgba(128,128,128,0.25);border-radius:8px";

/** The explorer as a cell's output: a sandboxed frame that holds all its data, and so outlives the kernel. */
export function explorerCell(result: Result, folder: string): Bundle {
  if (!isRecord(result) || !("cases" in result || "contenders" in result) || !("suite" in result)) {
    const advice = result instanceof Promise ? ": await it first" : "";
    throw new InputError(`explore takes a run, a gate's result or a comparison of variants${advice}`);
  }
  const list = listingOf(withoutSecrets(result)), title = `${plural(list.cases.length, "case")} of ${list.suite}`;
  const page = explorerPage(title, html`<main class="in-cell">${explorerHtml(list, folder)}</main>`);
  if (page.length > MOST_CHARACTERS) {
    throw new InputError(`${title} are too much for a cell: \`errorbar report\` writes the same explorer as a file`);
  }
  // `html` would also replace control characters, and the script must stay as its hash says.
  const source = new Html(page.replaceAll("&", "&amp;").replaceAll('"', "&quot;"));
  const sandbox = "allow-scripts allow-popups allow-popups-to-escape-sandbox";
  const caption = `${title}. If no list shows above, run this cell.`;
  return bundle(
    [
      html`<iframe title="${title}" sandbox="${sandbox}" style="${FRAME}" srcdoc="${source}"></iframe>`,
      html`<div style="${STYLES.caption}">${caption}</div>`,
    ],
    title,
    { wide: true },
  );
}

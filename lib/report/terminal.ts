import type { Verdict } from "../gate/finding.ts";
import type { Block, Report } from "./blocks.ts";
import { inert, oneLine } from "./inert.ts";

export interface TerminalOptions {
  color?: boolean;
  /** Where to wrap sentences. Default: nowhere, which suits a log. */
  width?: number;
}

const BOLD = "1";
const DIM = "2";
const COLORS: Record<Verdict, string> = {
  stale: "1;35",
  infra: "1;35",
  regression: "1;31",
  review: "1;33",
  inconclusive: "1;33",
  pass: "1;32",
};

type Paint = (code: string, text: string) => string;

/** A report as text for a terminal or a log. */
export function toTerminal(report: Report, { color = false, width = Infinity }: TerminalOptions = {}): string {
  const paint: Paint = (code, text) => color ? `\x1b[${code}m${text}\x1b[0m` : text;
  const title = paint(report.verdict ? COLORS[report.verdict] : BOLD, line(report.title));
  const parts = [`${title}\n${wrap(report.lead, width, "")}`];
  for (const { title, blocks } of report.sections) {
    const body = blocks.map((block) => render(block, width, paint)).join("\n\n");
    parts.push(title ? `${paint(BOLD, line(title))}\n${body}` : body);
  }
  return `${parts.join("\n\n")}\n`;
}

function line(text: string): string {
  return inert(oneLine(text));
}

function render(block: Block, width: number, paint: Paint): string {
  switch (block.kind) {
    case "text":
      return wrap(block.text, width, "  ");
    case "list":
      return block.items.map((item) => `  - ${wrap(item, width, "    ").trimStart()}`).join("\n");
    case "table": {
      const rows = [block.head, ...block.rows].map((row) => row.map(line));
      const widths = block.head.map((_, column) =>
        rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0)
      );
      const [head, ...body] = rows.map((row) =>
        `  ${row.map((cell, column) => cell.padEnd(widths[column]!)).join("  ")}`.trimEnd()
      );
      return [paint(DIM, head!), ...body].join("\n");
    }
    case "case": {
      const fields = block.link ? [...block.fields, ["trace", block.link]] : block.fields;
      const indent = " ".repeat(15);
      return [
        `  ${paint(BOLD, line(block.title))}  ${line(block.summary)}`,
        ...fields.map(([label, text]) =>
          `    ${paint(DIM, label!.padEnd(10))} ${wrap(text!, width, indent).trimStart()}`
        ),
      ].join("\n");
    }
  }
}

/** Wraps between words, but never inside a `command`, which is there to be copied. */
function wrap(text: string, width: number, indent: string): string {
  const lines = [""];
  for (const word of oneLine(text).match(/(?:`[^`]*`|\S)+/g) ?? []) {
    const last = lines.at(-1)!;
    if (last !== "" && indent.length + last.length + word.length >= width) lines.push(word);
    else lines[lines.length - 1] = last === "" ? word : `${last} ${word}`;
  }
  return lines.map((text) => indent + inert(text)).join("\n");
}

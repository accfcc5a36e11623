import type { Verdict } from "../core/finding.ts";
import { grouped, listNames } from "../util/words.ts";
import { NONE } from "./figures.ts";

/** A report before it has a format. All text in it is plain: each renderer escapes it for its own medium. */
export interface Report {
  /** Colours the headline. */
  verdict?: Verdict;
  title: string;
  /** One sentence. */
  lead: string;
  sections: Section[];
}

export interface Section {
  title?: string;
  blocks: Block[];
  /** Detail that a hurried reader can skip, where the medium can fold it. */
  folded?: boolean;
}

export type Block =
  /** Our own sentences, in which `backticks` mark a command. */
  | { kind: "text"; text: string }
  | { kind: "list"; items: string[] }
  | { kind: "table"; head: string[]; rows: string[][] }
  | CaseBlock;

/** One case. Its fields are users' and models' text, shown as it is. */
export interface CaseBlock {
  kind: "case";
  title: string;
  summary: string;
  fields: [label: string, text: string][];
  link?: string;
}

/** A section, or none if there is nothing to put in it. */
export function section(title: string | undefined, blocks: (Block | false | undefined)[], folded = false): Section[] {
  const filled = blocks.filter((block) => !!block)
    .filter((block) =>
      (block.kind === "list" ? block.items : block.kind === "table" ? block.rows : [block]).length > 0
    );
  return filled.length === 0 ? [] : [{ title, blocks: filled, folded }];
}

/** A table without the rows and columns that hold no figure. */
export function table(head: string[], rows: string[][]): Block {
  const isFilled = (cell: string | undefined) => !!cell && cell !== NONE;
  const filled = rows.filter((row) => row.slice(1).some(isFilled));
  const kept = (_: string, column: number) => filled.some((row) => isFilled(row[column]));
  return { kind: "table", head: head.filter(kept), rows: filled.map((row) => row.filter(kept)) };
}

/** A list of those items that apply. */
export function list(items: readonly (string | false | 0 | null | undefined)[]): Block {
  return { kind: "list", items: items.filter((item): item is string => !!item) };
}

export function paragraph(text: string): Block {
  return { kind: "text", text };
}

/** Says what a list has left out: the names, or only how many. */
export function more(leftOut: readonly string[] | number): Block | false {
  const [count, names] = typeof leftOut === "number" ? [leftOut, ""] : [leftOut.length, `: ${listNames(leftOut)}`];
  return count > 0 && paragraph(`And ${grouped(count)} more${names}.`);
}

/// <reference lib="dom" />
import type { Diff } from "diff";
import type { Entry } from "./explorer.ts";

/** The report's script: it filters the list of cases, opens one, and marks what differs between its two sides. */
export function reportScript(Differ: typeof Diff): void {
  const ROWS_A_STEP = 100;
  const DIFF_MS = 300;

  async function unpack<Value>(template: HTMLTemplateElement): Promise<Value> {
    const bytes = Uint8Array.from(atob(template.content.textContent!), (character) => character.charCodeAt(0));
    return await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  }

  function markWords(before: Element, after: Element): void {
    const differ = new Differ<string, string>();
    // Scripts without spaces go by the character.
    differ.tokenize = (text) =>
      text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}_]+|\s+|[^]/gu) ?? [];
    const [was, now] = [before.textContent!, after.textContent!];
    const changes = differ.diff(was, now, { timeout: DIFF_MS }) ??
      [{ value: was, removed: true, added: false }, { value: now, removed: false, added: true }];
    const side = (tag: string, without: "added" | "removed") =>
      changes.flatMap((change, index) => {
        if (change[without]) return [];
        // A space that two changed phrases happen to share would only break the mark up.
        const isGap = change.value === " " && index > 0 && index < changes.length - 1;
        const isMarked = change.added || change.removed || isGap;
        return isMarked ? Object.assign(document.createElement(tag), { textContent: change.value }) : change.value;
      });
    before.replaceChildren(...side("del", "added"));
    after.replaceChildren(...side("ins", "removed"));
  }

  function markDifferences(pane: Element): void {
    for (const mark of pane.querySelectorAll("del, ins")) mark.replaceWith(mark.textContent!);
    for (const part of ["retrieved", "calls", "output"]) {
      const [before, after] = ["baseline", "candidate"]
        .map((side) => [...pane.querySelectorAll(`.${side} .sample:not([hidden]) [data-part=${part}] pre`)]);
      before!.forEach((text, index) => after![index] && markWords(text, after![index]));
    }
  }

  async function explore(root: HTMLElement): Promise<void> {
    const find = <Found extends HTMLElement>(selector: string) => root.querySelector<Found>(selector)!;
    const chosen = (name: string) => root.querySelector<HTMLInputElement>(`[name=${name}]`)?.value ?? "";
    const [rows, pane] = [find(".rows"), find(".case")];
    const packs = [...root.querySelectorAll<HTMLTemplateElement>("template.pack")];
    const entries = await unpack<Entry[]>(find("template.entries"));
    const address = (entry: Entry) => `#${encodeURIComponent(`${root.dataset.suite}/${entry.id}`.toWellFormed())}`;
    let searchable: Promise<string[][]> | undefined;
    let matching = entries;
    let current: Entry | undefined;

    async function texts(pack: HTMLTemplateElement): Promise<string[]> {
      const plain = (markup: string) =>
        markup.replace(/<[^>]*>/g, " ").replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code)).toLowerCase();
      return (await unpack<string[]>(pack)).map(plain);
    }

    async function filter(): Promise<void> {
      const all = chosen("search").trim() ? await (searchable ??= Promise.all(packs.map(texts))) : undefined;
      const [outcome, slice, search] = [chosen("outcome"), chosen("slice"), chosen("search").trim().toLowerCase()];
      matching = entries.filter(({ outcomes, tags, pack, place }) =>
        (!outcome || outcomes.includes(outcome)) && (!slice || tags.includes(slice)) &&
        (!all || all[pack]![place]!.includes(search))
      );
      find(".count").textContent = `${matching.length.toLocaleString("en")} of ${entries.length.toLocaleString("en")}`;
      rows.replaceChildren();
      extend();
      await open(current && matching.includes(current) ? current : matching[0]);
    }

    function extend(): void {
      const shown = rows.childElementCount;
      for (const entry of matching.slice(shown, shown + ROWS_A_STEP)) {
        const row = Object.assign(document.createElement("button"), { innerHTML: entry.row });
        row.addEventListener("click", () => open(entry).then(() => history.replaceState(null, "", address(entry))));
        rows.append(row);
      }
      find(".more").hidden = rows.childElementCount === matching.length;
    }

    async function open(entry: Entry | undefined): Promise<void> {
      current = entry;
      const markup = entry ? (await unpack<string[]>(packs[entry.pack]!))[entry.place]! : "No case matches.";
      if (current !== entry) return;
      [...rows.children].forEach((row, index) => row.ariaCurrent = String(matching[index] === entry));
      pane.innerHTML = markup;
      pane.scrollTop = 0;
      markDifferences(pane);
    }

    find(".filters").addEventListener("input", filter);
    find(".more").addEventListener("click", extend);
    rows.addEventListener("keydown", (event) => {
      if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
      event.preventDefault();
      const row = event.target as HTMLElement;
      if (row === rows.lastElementChild) extend();
      const next = (event.key === "ArrowDown" ? row.nextElementSibling : row.previousElementSibling) as
        | HTMLElement
        | null;
      next?.focus();
      next?.click();
    });
    pane.addEventListener("click", ({ target }) => {
      const tab = (target as Element).closest<HTMLElement>("[data-sample]");
      if (!tab) return;
      for (const other of pane.querySelectorAll("[data-sample]")) other.ariaPressed = String(other === tab);
      pane.querySelectorAll<HTMLElement>(".candidate .sample")
        .forEach((sample, index) => sample.hidden = index !== Number(tab.dataset.sample));
      markDifferences(pane);
    });

    current = location.hash ? entries.find((entry) => address(entry) === location.hash) : undefined;
    if (current) root.scrollIntoView();
    await filter();
  }

  document.querySelectorAll<HTMLElement>(".explorer").forEach(explore);
}

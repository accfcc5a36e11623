import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { install } from "../../lib/workbench/jupyter/install.ts";
import { errorbar, ownFile, project, REPOSITORY } from "./project.ts";

export const SHIPPED = globSync("notebooks/*.ipynb", { cwd: REPOSITORY }).sort();

export const shipped = (name) => JSON.parse(ownFile(SHIPPED.find((file) => file.includes(name))));
export const codeCells = (notebook) => notebook.cells.filter((cell) => cell.cell_type === "code");
export const joined = (text) => [text ?? ""].flat().join("");
export const sourcesOf = (notebook) => codeCells(notebook).map(({ source }) => joined(source));
export const textOf = (cell) =>
  cell.outputs.map((output) => joined(output.data?.["text/plain"] ?? output.text)).join("\n");

export function withFirstCell(name, constants) {
  const notebook = shipped(name);
  codeCells(notebook)[0].source = Object.entries(constants).map(([key, value]) =>
    `const ${key} = ${JSON.stringify(value)};\n`
  );
  return notebook;
}

/** A project with these notebooks, in which "errorbar" is this checkout. `texts` are a notebook's outputs by cell. */
export function workspace(notebooks) {
  const { imports } = JSON.parse(ownFile("deno.json"));
  const home = project({
    "deno.json": { lock: false, imports: { ...imports, errorbar: join(REPOSITORY, "lib/mod.ts") } },
  });
  const files = Object.keys(notebooks).map((name) => home.path(`notebooks/${name}.ipynb`));
  for (const [name, notebook] of Object.entries(notebooks)) home.write(`notebooks/${name}.ipynb`, notebook);
  return {
    ...home,
    execute: (...options) => errorbar(["notebooks", ...files, "--write", ...options]),
    texts: (name) => codeCells(JSON.parse(home.read(`notebooks/${name}.ipynb`))).map(textOf),
  };
}

/** A notebook of code cells for the Deno kernel. */
export const notebookOf = (...sources) => ({
  nbformat: 4,
  nbformat_minor: 5,
  metadata: { kernelspec: { name: "deno", display_name: "Deno", language: "typescript" } },
  cells: sources.map((source, id) => ({
    cell_type: "code",
    id: `c${id}`,
    metadata: {},
    execution_count: null,
    outputs: [],
    source,
  })),
});

/** A real kernel in a workspace. `runAll` sends its cells at once, as JupyterLab does, and gives `{ status, text }` of each. */
export async function kernelIn(home, env = {}) {
  const jupyter = await install(REPOSITORY, { use: "headless" });
  Deno.mkdirSync(home.path("notebooks"), { recursive: true });
  const child = new Deno.Command(jupyter.python, {
    args: [join(import.meta.dirname, "kernel.py")],
    cwd: home.path("notebooks"),
    env: { ...jupyter.env, ERRORBAR_HEADLESS: "1", OPENAI_BASE_URL: "http://127.0.0.1:9/v1", ...env },
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const input = child.stdin.getWriter(), lines = createInterface(Readable.from(child.stdout))[Symbol.asyncIterator]();
  return {
    async runAll(cells) {
      await input.write(new TextEncoder().encode(`${JSON.stringify(cells)}\n`));
      return JSON.parse((await lines.next()).value);
    },
    stop: () => child.kill("SIGUSR1"),
    /** Ends the front end with no chance to shut its kernel down. */
    async [Symbol.asyncDispose]() {
      child.kill("SIGKILL");
      await Promise.all([child.status, input.close(), lines.next()]);
    },
  };
}

/** All that some cells showed, none of which may have failed. */
export function shownBy(cells) {
  assert.deepEqual(cells.filter(({ status }) => status !== "ok"), []);
  return cells.map(({ text }) => text).join(" ").replace(/\s+/g, " ");
}

// The manual runs. A block with `title="FILE"` is written to that file, one with `append="FILE"` is added to it, and a
// `console` block is run and compared. Of the other blocks, the options, keys and types are checked.
import assert from "node:assert/strict";
import { cpSync, globSync, symlinkSync } from "node:fs";
import { dirname, join, matchesGlob, relative } from "node:path";
import { parse } from "yaml";
import { exists } from "../lib/util/files.ts";
import { caseSchema } from "../lib/core/case.ts";
import { suiteSchema } from "../lib/suite/schema.ts";
import { mockEndpoint } from "./support/endpoint.ts";
import { decoded, errorbar, ownFile, project, REPOSITORY } from "./support/project.ts";
import { labelled, scriptedReply } from "./support/tutorial.ts";

const pages = globSync(["README.md", "CHANGELOG.md", "docs/*.md"], { cwd: REPOSITORY }).sort().map((name) => {
  const text = ownFile(name);
  const blocks = [...text.matchAll(/^```(\w*)(?: (title|append)="(.*)")?\n([^]*?)^```$/gm)]
    .map(([, language, mode, file, code]) => ({ language, file, isAppended: mode === "append", code }));
  return { name, text, blocks };
});
const COMMAND = /(?:\berrorbar|deno task) (?!bench|test|schema|errorbar)([a-z]+)((?: +[^\s`#|&;]+)*)/g;
const GIT_USER = { GIT_AUTHOR_NAME: "test", GIT_COMMITTER_NAME: "test", EMAIL: "test@example.com" };

for (const { name, blocks } of pages.filter(({ blocks }) => blocks.some(({ language }) => language === "console"))) {
  Deno.test(`the transcripts in ${name} are true`, async () => {
    using files = project();
    await using model = mockEndpoint(scriptedReply);
    if (name === "docs/tutorial.md") await install(files);
    if (!blocks.some(({ file }) => file)) {
      for (const folder of ["suites", "baselines"]) {
        cpSync(join(REPOSITORY, folder), files.path(folder), { recursive: true });
      }
    }
    for (const { language, file, isAppended, code } of blocks) {
      if (file) files.write(file, isAppended ? files.read(file) + code : code);
      if (language !== "console") continue;
      for (const [command, ...shown] of code.split(/^\$ /m).slice(1).map((step) => step.trimEnd().split("\n"))) {
        const output = await runCommand(command, files, model);
        const squeezed = (text) => text.replace(/\s+/g, " ").trim();
        for (const part of shown.flatMap((line) => line.split("…"))) {
          assert(squeezed(output).includes(squeezed(part)), `${command} does not print "${part}":\n${output}`);
        }
        const [, sheet] = / --export (\S+)/.exec(command) ?? [];
        if (sheet) files.write(sheet, labelled(files.read(sheet)));
      }
    }
  });
}

/** Stands for the tutorial's first step. tests/install has the real installation. */
async function install(files) {
  files.write(".gitignore", "node_modules/\n");
  await shell("git init --quiet --initial-branch main && mkdir -p node_modules suites/replies", files);
  symlinkSync(REPOSITORY, files.path("node_modules/errorbar"));
}

async function runCommand(command, files, model) {
  const [, args] = /^(?:npx errorbar|errorbar|deno task) (.*)/.exec(command) ?? [];
  if (args) return (await files.run(args.split(" "), { OPENAI_BASE_URL: model.url })).output;
  const deno = `"${Deno.execPath()}" run --config "${join(REPOSITORY, "deno.json")}" `;
  return await shell(command.replace(/^deno run /, deno), files);
}

async function shell(command, { folder }) {
  const options = { args: ["-c", command], cwd: folder, env: { NO_COLOR: "1", ...GIT_USER } };
  const { code, output } = decoded(await new Deno.Command("sh", options).output());
  assert.equal(code, 0, `${command}:\n${output}`);
  return output;
}

Deno.test("every command and option in the manual exists", async () => {
  const helps = new Map();
  for (const { name, text, blocks } of pages) {
    const shell = blocks.filter(({ language }) => language === "sh").map(({ code }) => code.replace(/ #.*/g, ""));
    for (
      const [line, command, rest] of [...shell, ...text.match(/`(errorbar|deno task) [^`\n]+`/g) ?? []].join("\n")
        .matchAll(COMMAND)
    ) {
      const help = await helps.getOrInsertComputed(command, () => errorbar([command, "--help"]));
      assert.equal(help.code, 0, `${name}: ${line}`);
      for (const option of rest.match(/--[a-z-]+/g) ?? []) {
        assert(help.stdout.includes(option) || option === "--help", `${name}: ${line}`);
      }
    }
  }
});

Deno.test("every piece of a suite in the manual is valid", () => {
  let checked = 0;
  for (const { name, blocks } of pages) {
    for (const { code } of blocks.filter(({ language }) => language === "yaml")) {
      const value = parse(code) ?? {};
      const cases = [Array.isArray(value) ? value : value.cases ?? []].flat().filter((entry) => entry.id !== undefined);
      const isSuite = Object.keys(value).some((key) => key in suiteSchema.shape) &&
        !("jobs" in value || "extends" in value);
      const parsed = [
        ...isSuite ? [suiteSchema.partial().safeParse(value)] : [],
        ...cases.map((entry) => caseSchema.safeParse({ input: "", ...entry })),
      ];
      for (const { success, error } of parsed) assert(success, `${name}: ${error}\n${code}`);
      checked += parsed.length;
    }
  }
  assert(checked > 0);
});

Deno.test("every link in the manual leads somewhere, in the package too", () => {
  const { files } = JSON.parse(ownFile("package.json"));
  const isShipped = (path) => ["README.md", ...files].some((entry) => matchesGlob(path, entry.replace(/\/$/, "/**")));
  assert(isShipped("suites/orders/messages.csv"), "the tutorial copies this file");
  for (const { name, text } of pages) {
    for (
      const [link, path, anchor] of text.replace(/^```[^]*?^```$|`[^`\n]*`/gm, "").matchAll(
        /\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g,
      )
    ) {
      const target = join(REPOSITORY, path ? join(dirname(name), path) : name);
      assert(exists(target) && isShipped(relative(REPOSITORY, target)), `${name}: ${link}`);
      const slug = (heading) => heading.replace(/^#+ /, "").toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-");
      if (anchor) {
        assert(Deno.readTextFileSync(target).match(/^#+ .*/gm).map(slug).includes(anchor), `${name}: ${link}`);
      }
    }
  }
});

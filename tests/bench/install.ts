// Installs this working tree by every route of the manual, and uses it: `deno task bench install [ROUTE…]`.
// It needs npm, pnpm and Yarn 4 on the PATH, and takes some minutes.
import { copyTree, run, use } from "../install/support.ts";
import { serve } from "../support/endpoint.ts";
import { project } from "../support/project.ts";

using source = project(), packed = project();
await copyTree(source.folder);
await source.git("init", "--quiet");
await source.git("add", "--all");
await source.git("commit", "-qm", "errorbar");
const commit = await source.git("rev-parse", "HEAD");
const tarball = packed.path(await run(source.folder, ["npm", "pack", "--silent", "--pack-destination", packed.folder]));
const url = `git+file://${source.folder}`;
// Yarn takes no git URL without a host, so for it the repository is served on loopback, as static files.
await source.git("update-server-info");
await using server = serve((request) => {
  const file = source.path(new URL(request.url).pathname.replace("/errorbar.git", ".git"));
  return Deno.readFile(file).then((bytes) => new Response(bytes), () => new Response(null, { status: 404 }));
});
const urlWithHost = `${server.url}/errorbar.git`;

const ROUTES = {
  "npm-tarball": { add: ["npm", "install", "--save-dev", tarball], runner: ["npx", "--no"] },
  "npm-git": { add: ["npm", "install", "--save-dev", url], runner: ["npx", "--no"] },
  "pnpm-tarball": { add: ["pnpm", "add", "-D", tarball], runner: ["pnpm"] },
  "pnpm-git": {
    files: { "pnpm-workspace.yaml": { allowBuilds: { [`errorbar@${url}#${commit}`]: true } } },
    add: ["pnpm", "add", "-D", url],
    runner: ["pnpm"],
  },
  "yarn-tarball": { files: { "yarn.lock": "" }, add: ["yarn", "add", "-D", `errorbar@${tarball}`], runner: ["yarn"] },
  "yarn-git": {
    files: { "yarn.lock": "", ".yarnrc.yml": `approvedGitRepositories: ["${urlWithHost}"]\n` },
    add: ["yarn", "add", "-D", `errorbar@${urlWithHost}`],
    runner: ["yarn"],
  },
};

/** As the generated workflow installs, in a fresh clone. */
const IN_CI = {
  npm: ["npm", "ci"],
  pnpm: ["pnpm", "install", "--frozen-lockfile"],
  yarn: ["yarn", "install", "--immutable"],
};

const wanted = Deno.args.slice(1);
for (const [name, { files, add, runner }] of Object.entries(ROUTES)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  using app = project({ "package.json": {}, ...files });
  const started = performance.now();
  try {
    await run(app.folder, add);
    await run(app.folder, [...runner, "errorbar", "init"]);
    Deno.removeSync(app.path("node_modules"), { recursive: true });
    await run(app.folder, IN_CI[add[0]]);
    await use(app, [app.path("node_modules/.bin/errorbar")], [app.path("node_modules/.bin/deno")]);
    console.log(`${name.padEnd(14)} works, ${Math.round((performance.now() - started) / 1000)} s`);
  } catch (error) {
    console.log(`${name.padEnd(14)} FAILED: ${error.message}`);
    Deno.exitCode = 1;
  }
}

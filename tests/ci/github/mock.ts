// A loopback stand-in for the parts of GitHub's API that errorbar uses, and the environment of a job.
import { serve } from "../../support/endpoint.ts";

export const TOKEN = "ghs_0123456789abcdef";
export const BOT = { login: "github-actions[bot]", type: "Bot" };

/** Use it with `await using`. Its lists are there to be read and filled. */
export function mockGitHub() {
  const mock = {
    comments: [],
    events: [],
    pulls: [],
    writes: [],
    server: "https://github.com",
    pull: undefined,
    readOnly: false,
    longest: 65_536,
  };
  const refuse = (status, message) => Response.json({ message }, { status });
  const server = serve(async (request) => {
    const { pathname, searchParams } = new URL(request.url);
    const { method } = request, path = decodeURIComponent(pathname).replace("/repos/team/app", "");
    if (request.headers.get("authorization") !== `Bearer ${TOKEN}`) return refuse(401, "Bad credentials");
    if (path === "/user" || (method !== "GET" && mock.readOnly)) {
      return refuse(403, "Resource not accessible by integration");
    }
    if (path === "") return Response.json({ default_branch: "main" });
    if (method === "GET" && path === "/pulls/7") return Response.json(mock.pull);
    const list = mock[/comments|events|pulls/.exec(path)?.[0]] ?? [];
    if (method === "GET") {
      const size = Math.min(searchParams.get("per_page") ?? 30, 100), end = size * (searchParams.get("page") ?? 1);
      return Response.json(list.slice(end - size, end), {
        headers: end < list.length ? { link: '<next>; rel="next"' } : {},
      });
    }
    mock.writes.push(`${method} ${path}`);
    if (method === "DELETE") return Response.json([]);
    const sent = await request.json();
    if (new TextEncoder().encode(sent.body).length > mock.longest) return refuse(422, "Body is too long");
    if (method === "POST") {
      list.push({ id: list.length + 1, number: list.length + 1, user: BOT, html_url: "https://github.example/1" });
    }
    return Response.json(Object.assign(method === "POST" ? list.at(-1) : list[path.split("/").at(-1) - 1], sent));
  });
  return Object.assign(mock, server);
}

/** Writes a job's event in `files`, and gives its environment. */
export function jobEnv(github, files, event = pullEvent()) {
  files.write("event.json", event);
  for (const name of ["outputs", "summary"]) files.write(name, "");
  return {
    GITHUB_API_URL: github.url,
    GITHUB_SERVER_URL: github.server,
    GITHUB_REPOSITORY: "team/app",
    GITHUB_RUN_ID: "1",
    GITHUB_TOKEN: TOKEN,
    GITHUB_EVENT_NAME: event.pull_request ? "pull_request" : "push",
    GITHUB_EVENT_PATH: files.path("event.json"),
    GITHUB_OUTPUT: files.path("outputs"),
    GITHUB_STEP_SUMMARY: files.path("summary"),
  };
}

export function pullEvent({ action = "opened", label, labels = [], from = "team/app", sha = "abcdef0123" } = {}) {
  const head = { sha, repo: { full_name: from } };
  return {
    action,
    label: label && { name: label },
    pull_request: { number: 7, head, labels: labels.map((name) => ({ name })) },
  };
}

import { randomBytes } from "node:crypto";
import * as z from "zod";
import { labelKey, labelSchema } from "../../calibrate/labels.ts";
import { type Bundle, bundle, showing } from "../../report/html/cell.ts";
import { pageHtml } from "../../report/html/page.ts";
import { STYLES } from "../../report/html/parts.ts";
import { html } from "../../report/html/template.ts";
import { InputError, messageOf } from "../../util/errors.ts";
import { digest } from "../../util/hash.ts";
import { IS_DENO } from "../../util/runtime/deno.ts";
import { validate } from "../../util/validate.ts";
import type { Assignment } from "./assignment.ts";
import { labellingScript } from "./browser.ts";
import { progressText, screenHtml } from "./screen.ts";
import { type LabellingProgress, LabellingSession } from "./session.ts";
import { LABELLING_STYLE } from "./style.ts";

/** A page that is being served. */
export interface LabellingPage extends AsyncDisposable {
  /** It holds the token: whoever has it, on this machine, can read the outputs and add labels. */
  url: string;
  /** Where the labels go. */
  file: string;
  progress(): LabellingProgress;
  close(): Promise<void>;
}

const actionSchema = z.object({
  action: z.enum(["label", "note", "undo", "back", "skip"]),
  position: z.int().nonnegative(),
  label: labelSchema.shape.label.default(null),
  /** Present where the rater has edited it. */
  note: z.string().max(100_000).optional(),
});

/** What the page asks of the server. */
export type PageAction = z.input<typeof actionSchema>;

const HEADERS = { "content-type": "text/html; charset=utf-8", "cache-control": "no-store" };

/** Serves an assignment. A page that this process serves for the same one, as when a cell is run again, is closed. */
export async function serve(assignment: Assignment): Promise<LabellingPage> {
  if (!IS_DENO) throw new InputError("the labelling page needs Deno: open it with `errorbar label`, or in a notebook");
  const session = new LabellingSession(assignment);
  const { file, owner, tasks } = assignment;
  const opening = `errorbar labelling ${digest([file, labelKey(tasks[0]!.kind, owner)])}`;
  const closing: Promise<void>[] = [];
  dispatchEvent(new CustomEvent(opening, { detail: closing }));
  await Promise.all(closing);

  const path = `/${randomBytes(24).toString("base64url")}`;
  const server = listen(assignment.port, async (request) => {
    // Digests are compared, so that the time taken says nothing of the token.
    if (digest(new URL(request.url).pathname) !== digest(path)) {
      return new Response("Open the whole address that errorbar gave, with its token.", { status: 403 });
    }
    try {
      if (request.method !== "POST") return new Response(wholePage(session), { headers: HEADERS });
      const position = apply(session, validate(actionSchema, await request.json()));
      return new Response(screenHtml(session, position).markup, { headers: HEADERS });
    } catch (error) {
      return new Response(messageOf(error), { status: 400 });
    }
  });
  const giveWay = (event: Event) => void (event as CustomEvent<Promise<void>[]>).detail.push(close());
  const close = () => {
    removeEventListener(opening, giveWay);
    return server.shutdown();
  };
  addEventListener(opening, giveWay);
  const page: LabellingPage = {
    url: `http://127.0.0.1:${server.addr.port}${path}`,
    file,
    progress() {
      session.reread();
      return session.progress;
    },
    close,
    [Symbol.asyncDispose]: close,
  };
  return showing(page, () => inNotebook(page));
}

function listen(port = 0, handler: Deno.ServeHandler): Deno.HttpServer<Deno.NetAddr> {
  try {
    return Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, handler);
  } catch (error) {
    throw new InputError(`cannot listen on port ${port}: ${messageOf(error)}`);
  }
}

function wholePage(session: LabellingSession): string {
  session.reread();
  return pageHtml({
    title: `Labelling ${session.assignment.title}`,
    style: LABELLING_STYLE,
    body: html`<div id="problem" role="alert" hidden></div>${screenHtml(session, session.nextOpen())}`,
    script: labellingScript,
  });
}

/** Carries out an action, and gives the position to show next. */
function apply(session: LabellingSession, { action, position, label, note }: z.output<typeof actionSchema>): number {
  if (note !== undefined) session.annotate(position, note);
  switch (action) {
    case "label":
      session.give(position, label);
      return label === null ? position : session.nextOpen(position);
    case "undo":
      return session.undo() ?? position;
    case "back":
      return Math.max(position - 1, 0);
    case "skip":
      return position + 1 < session.assignment.tasks.length ? position + 1 : session.nextOpen();
    case "note":
      return position;
  }
}

function inNotebook(page: LabellingPage): Bundle {
  const progress = progressText(page.progress());
  const frame = "width:100%;height:640px;border:1px solid rgba(128,128,128,0.25);border-radius:8px";
  const link = html`<a href="${page.url}" target="_blank" rel="noopener noreferrer">open it in a tab of its own</a>`;
  const hint =
    html`${progress} when this cell ran. While the kernel runs, click on the page to use the keys, or ${link}.`;
  return bundle([
    html`<iframe src="${page.url}" title="Labelling" style="${frame}"></iframe>`,
    html`<div style="${STYLES.caption}">${hint}</div>`,
  ], `${progress}: ${page.url}`);
}

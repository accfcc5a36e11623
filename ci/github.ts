import { InputError, LABELS, messageOf } from "../lib/mod.ts";
import { labelsThatCount, withdrawAcceptance } from "./github/labels.ts";
import { publish } from "./github/publish.ts";
import { annotate, connect, pullRequest, setOutputs } from "./github/runner.ts";
import { type Command, defineCommand } from "./support/command.ts";

export const command: Command = defineCommand({
  usage: "github labels\n       errorbar github publish RESULTS.json [--comment ID]",
  about: "The steps of the GitHub action that hold its token, so that the gate, which runs your code, need not.\n" +
    "labels sets the output of that name to the pull request's labels that count; publish shows what gate --json wrote.",
  options: { comment: { value: "ID", help: "also keep a comment on the pull request, one for each ID" } },
}, async (values, [step, file, ...rest]) => {
  if (step === "labels" && file === undefined) await readLabels();
  else if (step === "publish" && file !== undefined && rest.length === 0) await publish(file, values.comment);
  else throw new InputError("give `labels`, or `publish` and the file that gate --json wrote");
  return 0;
});

async function readLabels(): Promise<void> {
  const pull = pullRequest();
  setOutputs({ labels: pull ? labelsThatCount(pull).join(",") : "" });
  if (pull?.action !== "synchronize" || !pull.labels.includes(LABELS.accept)) return;
  annotate("notice", "errorbar", `${LABELS.accept} was given to an earlier commit. Add it again to accept this one.`);
  const api = connect();
  if (!api || pull.isFork) return;
  // Another job of the same push may have been quicker.
  await withdrawAcceptance(api, pull).catch((error) =>
    error.status === 404 || annotate("warning", "errorbar", `Take ${LABELS.accept} off by hand: ${messageOf(error)}`)
  );
}

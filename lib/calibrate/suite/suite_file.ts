// The judge as it is written in a suite's files, and how to change it there.
import { judgeOf } from "../../scorers/judge/input.ts";
import type { JudgeConfig } from "../../suite/judge.ts";
import { readLayers } from "../../suite/layers.ts";
import { rubricAsWritten } from "../../suite/rubric.ts";
import type { Suite } from "../../suite/suite.ts";
import { isDocumentFile } from "../../util/document.ts";
import { type Edit, editedText } from "../../util/edit_document.ts";
import { InputError } from "../../util/errors.ts";
import { canonical } from "../../util/hash.ts";
import { fieldsOf } from "../../util/values.ts";

/** The file that this suite extends, if the suite gives it another judge and yet shares its calibration record. */
export function overriddenSuiteFile({ file }: Suite): string | undefined {
  const [own, base] = file && isDocumentFile(file) ? readLayers(file) : [];
  if (!own || !base) return undefined;
  const judge = fieldsOf(own.value.judge);
  const sharesRecord = !("name" in own.value || "calibration" in judge);
  return sharesRecord && ("rubric" in judge || "models" in judge) ? base.file : undefined;
}

/** The new text of each file that must change for a suite to have another judge. Nothing is written. */
export function editedSuiteFiles(suite: Suite, judge: JudgeConfig): Map<string, string> {
  if (!suite.file || !isDocumentFile(suite.file)) {
    throw new InputError(
      "a suite that is written in code cannot be edited for you: change its judge, then run `errorbar calibrate` and `errorbar baseline --update`",
      { file: suite.file },
    );
  }
  const layers = readLayers(suite.file), current = judgeOf(suite), edits = new Map<string, Edit[]>();
  for (const [key, value] of [["models", judge.models], ["rubric", rubricAsWritten(judge.rubric)]] as const) {
    if (canonical(judge[key]) === canonical(current[key])) continue;
    const { file } = layers.find((layer) => key in fieldsOf(layer.value.judge)) ?? layers[0]!;
    edits.getOrInsert(file, []).push([["judge", key], value]);
  }
  return new Map([...edits].map(([file, own]) => [file, editedText(file, own)]));
}

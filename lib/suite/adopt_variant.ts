import { isDocumentFile, readDocument } from "../util/document.ts";
import { type Edit, editedText } from "../util/edit_document.ts";
import { InputError, unknownName } from "../util/errors.ts";
import { writeWhole } from "../util/files.ts";
import { fieldsOf, isRecord } from "../util/values.ts";
import { changesBetween, overlay } from "./overlay.ts";
import type { Suite } from "./suite.ts";
import { variantDefinitions } from "./variants.ts";

/**
 * Writes a variant's keys into the suite's file, so that it becomes the suite's system, and gives the keys that
 * changed. Comments stay, and so do the variants, each with the meaning that it had. Load the suite again to see the
 * change.
 */
export function adoptVariant({ file, definition }: Suite, name: string): string[] {
  const variants = variantDefinitions(definition);
  const chosen = variants.get(name);
  if (!chosen) throw new InputError(unknownName("variant", name, [...variants.keys()]), { file });
  const { variants: listed, matrix: _, ...own } = definition;
  const changes = changesBetween(own, chosen), keys = changes.map(([path]) => path.join("."));
  if (!file || !isDocumentFile(file)) {
    throw new InputError(`a suite in code cannot be edited for you: copy the variant's ${keys.join(", ")} into it`, {
      file,
    });
  }

  const written = fieldsOf(readDocument(file).value);
  // Only a null takes away a key that the extended file has.
  const edits = changes.map(([path, value]): Edit => [path, "extends" in written ? value : value ?? undefined]);
  if (isRecord(listed)) {
    if (!("variants" in written)) edits.push([["variants"], listed]);
    for (const [other, before] of variants) {
      if (!isRecord(listed[other])) edits.push([["variants", other], {}]);
      // Each variant must now state what it used to inherit. A recording's name follows from the variant's.
      const after = overlay(chosen, { recording: before.recording, ...fieldsOf(listed[other]) });
      for (const [path, value] of changesBetween(after, before)) edits.push([["variants", other, ...path], value]);
    }
  }
  writeWhole(file, editedText(file, edits));
  return keys;
}

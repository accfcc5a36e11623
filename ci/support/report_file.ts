// What stands where a command is told to write its report.
import { exists, InputError } from "../../lib/mod.ts";

/** How a gate's JSON, JUnit and Markdown begin. */
const GATE_REPORT = /^(\{"verdict":"\w+","suites":|<\?xml[^>]*>\s*<testsuites name="errorbar"|## \S+ [A-Z]+: )/;
const INPUT_NAME = /\.(ya?ml|jsonl|csv|tsv|[cm]?[jt]s)$/i;

export function isGateReport(file: string): boolean {
  if (!exists(file) || !Deno.lstatSync(file).isFile) return false;
  using handle = Deno.openSync(file);
  const bytes = new Uint8Array(200);
  handle.readSync(bytes);
  return GATE_REPORT.test(new TextDecoder().decode(bytes));
}

/** `--json` is a switch in many tools, and `gate --json suite.yaml` must not cost anyone their suite. */
export function refuseInputAt(file: string, option: string): void {
  if (!exists(file) || !holdsInput(file)) return;
  throw new InputError(`${option} names the file to write, and would replace this one: give it another name`, { file });
}

function holdsInput(file: string): boolean {
  const { isFile, size } = Deno.statSync(file);
  if (!isFile || size === 0 || isGateReport(Deno.realPathSync(file))) return false;
  if (!/\.json$/i.test(file)) return INPUT_NAME.test(file);
  try {
    // Rows, a suite or a calibration record.
    const value = JSON.parse(Deno.readTextFileSync(file).trim());
    return Array.isArray(value) || "system" in value || "format" in value;
  } catch {
    return false;
  }
}

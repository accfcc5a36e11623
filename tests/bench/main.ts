// `deno task bench NAME [options]` runs tests/bench/NAME.ts, which reads its options from `Deno.args.slice(1)`.
const names = [...Deno.readDirSync(import.meta.dirname)]
  .filter((entry) => entry.isFile && entry.name !== "main.ts")
  .map((entry) => entry.name.replace(/\.ts$/, ""));

if (!names.includes(Deno.args[0])) {
  console.error(`Usage: deno task bench ${names.sort().join("|")}`);
  Deno.exit(2);
}
await import(`./${Deno.args[0]}.ts`);

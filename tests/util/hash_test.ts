import assert from "node:assert/strict";
import * as fc from "fast-check";
import { canonical, digest } from "../../lib/util/hash.ts";
import { plain } from "../support/values.ts";

Deno.test("canonical JSON keeps the value and ignores the order of keys", () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (value) => {
      assert.deepEqual(JSON.parse(canonical(value)), plain(value));
      assert.equal(digest(Object.fromEntries(Object.entries(value).reverse())), digest(value));
    }),
    { seed: 3 },
  );
  // From `printf '{"a":1,"b":[true]}' | sha256sum`.
  assert.equal(digest({ b: [true], a: 1 }), "90eddf64b875cb5fa184");
});

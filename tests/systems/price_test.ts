import assert from "node:assert/strict";
import { calcPrice } from "@pydantic/genai-prices";
import { pricer } from "../../lib/systems/price.ts";
import { assertClose } from "../support/close.ts";

Deno.test("a suite's own price counts cached tokens as a part of the input", async () => {
  const price = await pricer("gpt-4.1-mini", { input: 2, output: 10, cached_input: 0.5 });
  assertClose(price({ input_tokens: 1e6, cached_tokens: 4e5, output_tokens: 1e5 }), 1.2 + 0.2 + 1);
  assert.equal(price({ input_tokens: 5 }), undefined);
});

Deno.test("the table's prices are the library's own, also where they rise with the length", async () => {
  for (const model of ["gpt-4.1-mini", "gpt-4o-2024-08-06", "gemini-2.5-pro", "claude-sonnet-4-5"]) {
    const price = await pricer(model, undefined, "http://127.0.0.1:9/v1");
    for (const input_tokens of [1000, 300_000]) {
      const { total_price } = calcPrice({ input_tokens, cache_read_tokens: 200, output_tokens: 50 }, model);
      assertClose(price({ input_tokens, cached_tokens: 200, output_tokens: 50 }), total_price);
    }
  }
});

Deno.test("the cost of an unknown model is unknown, never zero", async () => {
  for (const model of ["our-own-model", undefined]) {
    assert.equal((await pricer(model))({ input_tokens: 1, output_tokens: 1 }), undefined);
  }
});

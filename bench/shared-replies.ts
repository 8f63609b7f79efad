import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Model } from "../src/runtime/model/model.ts";

/** Variants often send the same request. Sharing its reply saves hours on a slow model, and makes the times meaningless. */
export function sharingReplies(model: Model, folder: string): Model {
  mkdirSync(folder, { recursive: true });
  return {
    name: model.name,
    async generate(request) {
      const { messages, grammar, jsonSchema, maxTokens } = request;
      const key = JSON.stringify([model.name, messages, grammar, jsonSchema, maxTokens]);
      const file = join(folder, `${createHash("sha256").update(key).digest("hex")}.json`);
      if (!existsSync(file)) writeFileSync(file, JSON.stringify(await model.generate(request)));
      return JSON.parse(readFileSync(file, "utf8"));
    },
  };
}

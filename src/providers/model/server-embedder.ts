import { z } from "zod";
import type { Embedder } from "../../runtime/model/model.ts";
import { expectShape } from "../http.ts";
import { type ModelServer, ServerConnection } from "./model-server.ts";

const TEXTS_A_REQUEST = 128;
const vector = z.object({ index: z.number().optional(), embedding: z.array(z.number()) });

export function serverEmbedder(model: string, server: ModelServer): Embedder {
  const connection = new ServerConnection(model, server, "STEPLINE_EMBEDDING_MODEL");
  return {
    async embed(texts, signal) {
      const vectors: number[][] = [];
      for (let start = 0; start < texts.length; start += TEXTS_A_REQUEST) {
        const input = texts.slice(start, start + TEXTS_A_REQUEST);
        const { data } = await connection.call(signal, async (client, own) => {
          const reply = await client.embeddings.create({ model, input, encoding_format: "float" }, { signal: own });
          return expectShape(z.object({ data: z.array(vector).length(input.length) }), reply);
        });
        vectors.push(...data.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => embedding));
      }
      return vectors;
    },
  };
}

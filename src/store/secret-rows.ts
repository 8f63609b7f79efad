import { randomBytes } from "node:crypto";
import type { Store } from "./store.ts";

/** A random secret that is made at first use, and is the same for every process that shares the store. */
export async function sharedSecret(store: Store, name: string): Promise<string> {
  const database = await store.database();
  return database.transaction(async (query) => {
    const fresh = randomBytes(32).toString("hex");
    await query("INSERT INTO stepline_secrets (name, value) VALUES (?, ?) ON CONFLICT (name) DO NOTHING", [
      name,
      fresh,
    ]);
    const [row] = await query<{ value: string }>("SELECT value FROM stepline_secrets WHERE name = ?", [name]);
    return row?.value ?? fresh;
  });
}

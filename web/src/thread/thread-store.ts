import { clear, createStore, del, entries, set } from "idb-keyval";
import { type Entry, storable } from "./entry.ts";

/** A thread in the browser's database, one record a turn, so that two tabs add to it and overwrite nothing. */
export interface ThreadStore {
  load(): Promise<Entry[]>;
  save(entry: Entry): Promise<void>;
  remove(id: string): Promise<void>;
  clear(): Promise<void>;
}

interface Sealed {
  readonly iv: Uint8Array<ArrayBuffer>;
  readonly data: ArrayBuffer;
}

interface Cipher {
  /** Names the database, and does not give the key away. */
  readonly owner: string;
  seal(entry: Entry): Promise<Entry | Sealed>;
  open(record: Entry | Sealed): Promise<Entry>;
}

const IN_THE_CLEAR: Cipher = { owner: "", seal: async (entry) => entry, open: async (record) => record as Entry };

/** Only the holder of the API key can read its thread, also with the browser's own tools. */
async function cipherFor(apiKey: string, url: string): Promise<Cipher> {
  const [{ subtle }, utf8] = [crypto, new TextEncoder()];
  const secret = await subtle.importKey("raw", utf8.encode(apiKey), "PBKDF2", false, ["deriveBits"]);
  const stretching = { name: "PBKDF2", hash: "SHA-512", salt: utf8.encode(url), iterations: 100_000 };
  const bits = await subtle.deriveBits(stretching, secret, 384);
  const key = await subtle.importKey("raw", bits.slice(0, 32), "AES-GCM", false, ["encrypt", "decrypt"]);
  return {
    owner: new Uint32Array(bits.slice(32)).join("-"),
    async seal(entry) {
      const iv = crypto.getRandomValues(new Uint8Array(12));
      return { iv, data: await subtle.encrypt({ name: "AES-GCM", iv }, key, utf8.encode(JSON.stringify(entry))) };
    },
    async open(record) {
      const { iv, data } = record as Sealed;
      return JSON.parse(new TextDecoder().decode(await subtle.decrypt({ name: "AES-GCM", iv }, key, data)));
    },
  };
}

/** Rejects where the browser refuses storage, or has no cryptography for a key, as on plain HTTP. */
export async function openThreadStore(url: string, apiKey: string | undefined): Promise<ThreadStore> {
  const cipher = apiKey ? await cipherFor(apiKey, url) : IN_THE_CLEAR;
  const store = createStore(`stepline ${url} ${cipher.owner}`, "turns");
  // Sealing takes time, and a removal must not overtake the save before it.
  let last = Promise.resolve();
  const inTurn = (write: () => Promise<void>): Promise<void> => {
    last = last.then(write, write);
    return last;
  };
  return {
    load: async () =>
      Promise.all((await entries<string, Entry | Sealed>(store)).map(([, record]) => cipher.open(record))),
    save: (entry) => inTurn(async () => set(entry.id, await cipher.seal(storable(entry)), store)),
    remove: (id) => inTurn(() => del(id, store)),
    clear: () => inTurn(() => clear(store)),
  };
}

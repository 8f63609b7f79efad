export interface Message {
  readonly role: "system" | "user" | "assistant";
  readonly content: string;
  /** Pictures that go before the text of a user's message. */
  readonly images?: readonly { readonly mediaType: string; readonly bytes: Uint8Array }[];
  /** Marks the last message that stays the same between questions, so that a server can cache the prompt up to here. */
  readonly endsPrefix?: boolean;
}

/** One language in the two notations that model servers take. */
export interface Grammar {
  readonly gbnf: string;
  readonly lark: string;
}

export interface ModelRequest {
  readonly messages: readonly Message[];
  /** The longest reply wanted. */
  readonly maxTokens?: number;
  /** Constrains the reply where the model can. The caller still checks what comes back. */
  readonly grammar?: Grammar;
  /** The same, for a JSON reply. */
  readonly jsonSchema?: Readonly<Record<string, unknown>>;
  /** The step that is asking, which the engine fills in. A planner's request has none. */
  readonly step?: string;
  /** The run has an outcome already, which stands if this call fails. */
  readonly optional?: boolean;
  readonly signal?: AbortSignal;
  /** Called with the whole reply so far, which starts again from nothing if the request is retried. */
  readonly onText?: (textSoFar: string) => void;
}

export interface ModelReply {
  readonly text: string;
  /** True when the reply was cut off by a token limit, so that it must not be taken as complete. */
  readonly truncated?: boolean;
  readonly usage?: { readonly inputTokens: number; readonly outputTokens: number; readonly cachedTokens?: number };
  readonly warnings?: readonly { readonly code: string; readonly message: string }[];
}

/** A chat model. It fails by throwing `StepError`. */
export interface Model {
  readonly name: string;
  /** Whether it passes a message's `images` on. Otherwise a request with images is refused before it is sent. */
  readonly acceptsImages?: boolean;
  /** How many tokens a prompt and its reply may take together. With few, it is shown fewer rows and examples. */
  readonly contextTokens?: number;
  /**
   * Whether it obeys `grammar` exactly, and continues a last message that is the assistant's. If it also has under
   * 12,000 `contextTokens`, it writes its programs a line at a time.
   */
  readonly continuesReplies?: boolean;
  /** The bytes so far and in all, while its file is being fetched. */
  readonly download?: { readonly downloaded: number; readonly total: number };
  generate(request: ModelRequest): Promise<ModelReply>;
  close?(): Promise<void>;
}

/** Turns texts into vectors, one each, for retrieving examples by meaning. */
export interface Embedder {
  embed(texts: readonly string[], signal?: AbortSignal): Promise<number[][]>;
}

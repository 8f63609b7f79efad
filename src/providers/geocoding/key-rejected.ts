import { StepError } from "../../runtime/errors.ts";

/** A provider refused the key, so no other name is worth sending to it. */
export class KeyRejected extends StepError {
  constructor(message: string) {
    super(message, { code: "provider_failed" });
  }
}

/** One line of `stepline doctor`'s report. */
export interface Finding {
  readonly part: string;
  readonly status: "ok" | "off" | "failed";
  readonly detail: string;
  readonly advice?: string;
}

import { z } from "zod";
import { anyValue, type Step, StepError } from "../../kit/steps.ts";

export const ENDPOINT_SETUP = {
  "GET endpoints": "Name an endpoint with --endpoint NAME=URL, or in `endpoints`.",
  "writing endpoints": 'Name an endpoint with --endpoint "NAME=POST URL", or in `endpoints` with its `method`.',
};

/** Stands in until the operator names an endpoint, so that a call can say what is missing. No model sees its examples. */
function unnamed(declared: Pick<Step, "name" | "summary" | "examples" | "writes">): Step {
  const lack = declared.writes ? "writing endpoints" : "GET endpoints";
  return {
    ...declared,
    input: z.object({ endpoint: z.string().describe("Its name. The endpoint's own arguments follow.") }),
    output: anyValue(),
    needs: [lack],
    run() {
      throw new StepError(ENDPOINT_SETUP[lack], { code: "missing_setting" });
    },
  };
}

/** They are two steps because a step either writes or does not. */
export const outsideSteps: readonly Step[] = [
  unnamed({
    name: "HTTP_JSON",
    summary: "Reads from a GET endpoint that the operator named.",
    examples: [
      { question: "Fetch the inventory", program: 'A=HTTP_JSON(endpoint="inventory")' },
      { question: "在庫を取得して", program: 'A=HTTP_JSON(endpoint="inventory")' },
    ],
  }),
  unnamed({
    name: "HTTP_SEND",
    summary: "Calls a POST, PUT, PATCH or DELETE endpoint that the operator named.",
    writes: true,
    examples: [
      { question: "Trigger a backup", program: 'A=HTTP_SEND(endpoint="backup")' },
      { question: "バックアップを開始して", program: 'A=HTTP_SEND(endpoint="backup")' },
    ],
  }),
];

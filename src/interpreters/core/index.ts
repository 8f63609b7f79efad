import type { Step } from "../../kit/steps.ts";
import { answer } from "./answer.ts";
import { askUser } from "./ask-user.ts";
import { count } from "./count.ts";
import { decline } from "./decline.ts";
import { evalStep } from "./eval.ts";
import { list } from "./list.ts";
import { parseRequest } from "./parse-request.ts";
import { result } from "./result.ts";

export const coreSteps: readonly Step[] = [evalStep, count, list, answer, parseRequest, askUser, decline, result];

import type { Step } from "../../kit/steps.ts";
import { crawler } from "./crawler.ts";
import { searchGoogleWeb } from "./search-google-web.ts";

export const webSteps: readonly Step[] = [searchGoogleWeb, crawler];

// Reading numbers and dates in cells. Load it on first use.

export { findDate } from "../tables/cells/read-date.ts";

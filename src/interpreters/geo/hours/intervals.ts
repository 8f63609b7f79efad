export interface OpenInterval {
  readonly start: Date;
  readonly end: Date;
  /** The last admission or order, where the hours name one. */
  readonly lastEntry?: Date;
}

export interface Period {
  readonly from: Date;
  readonly to: Date;
  /** The place's own zone. */
  readonly timezone: string;
}

/** The intervals joined where they touch, and cut to the period. */
export function within(period: Period, intervals: readonly OpenInterval[]): OpenInterval[] {
  return intervals.reduce(join, []).flatMap((interval) => cut(interval, period));
}

function join(joined: OpenInterval[], next: OpenInterval): OpenInterval[] {
  const last = joined.at(-1);
  if (!last || last.end < next.start) joined.push(next);
  else if (last.end < next.end) joined[joined.length - 1] = { ...next, start: last.start };
  return joined;
}

function cut(interval: OpenInterval, { from, to }: Period): OpenInterval[] {
  const { start, end } = interval;
  if (end <= from || start > to || (start >= to && from < to)) return [];
  return [{ ...interval, start: start < from ? from : start, end: end > to ? to : end }];
}

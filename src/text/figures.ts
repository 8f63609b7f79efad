const FIGURE =
  /(?<about>(?:about|around|roughly|nearly|almost|over|under|approx\w*\.?|約|およそ|~)\s*[¥$€£]?)?(?<digits>\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.(?<decimals>\d+))?(?: ?(?<scale>thousand|million|billion|[kKM](?![a-zA-Z])|(?<=[¥$€£][\d.,]{1,12})(?:m|bn|B)\b|[千百]?[万億]|千))?/g;
const SCALES: Readonly<Record<string, number>> = {
  thousand: 1e3,
  k: 1e3,
  K: 1e3,
  千: 1e3,
  万: 1e4,
  million: 1e6,
  M: 1e6,
  m: 1e6,
  百万: 1e6,
  千万: 1e7,
  億: 1e8,
  billion: 1e9,
  bn: 1e9,
  B: 1e9,
  百億: 1e10,
  千億: 1e11,
};
/** Metres and kilometres, fractions and percentages, minutes and hours. */
const UNITS = [1, 1000, 1 / 1000, 100, 1 / 60, 60];
/** Counts, ranks and the hours of a clock, which no cell need hold. */
const SMALL = 12;
/** Among many numbers, some pair gives nearly any figure. */
const MOST_OPERANDS = 24;

const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\\b";
/** The number of a list's item, and the day of a month, which a writer works out from today's date. */
const NO_FIGURE = new RegExp(
  `^\\s*\\d+[.)]\\s|月\\d\\d?日|\\b\\d\\d? ${MONTH}|\\b${MONTH} \\d\\d?\\b(?![,.]\\d)`,
  "gm",
);

interface Figure {
  readonly text: string;
  readonly value: number;
  /** How far the true value may be from it. */
  readonly slack: number;
}

function figuresIn(text: string): Figure[] {
  const figures: (Figure & { end: number; scale: number })[] = [];
  for (const match of text.normalize("NFKC").matchAll(FIGURE)) {
    const { about = "", digits = "", decimals = "", scale: word = "" } = match.groups ?? {};
    const scale = SCALES[word] ?? 1;
    const value = Number(`${digits.replaceAll(",", "")}.${decimals}`) * scale;
    const slack = Math.max((scale / 10 ** decimals.length) * 0.5001, about ? value * 0.05 : 0);
    const [end, before] = [match.index + match[0].length, figures.at(-1)];
    // 1億8,240万 is one figure.
    const whole = before?.end === match.index && before.scale > scale ? figures.pop() : undefined;
    figures.push({
      text: (whole?.text ?? "") + match[0].slice(about.length),
      value: value + (whole?.value ?? 0),
      slack,
      end,
      scale,
    });
  }
  return figures;
}

/** The figures in a text that none of its sources holds, allowing for units, rounding and one step of arithmetic. */
export function unverifiedFigures(text: string, sources: readonly string[]): string[] {
  const known = [...new Set(sources.flatMap(figuresIn).map(({ value }) => value))];
  const fits = ({ value, slack }: Figure, candidate: number): boolean => Math.abs(Math.abs(candidate) - value) <= slack;
  const sourceOf = (figure: Figure): number | undefined =>
    known.find((each) => fits(figure, each)) ??
    known.find(
      (each) =>
        UNITS.some((unit) => fits(figure, each * unit)) || (each > 60 && figure.value === Math.round(each % 60)),
    );
  const figures = figuresIn(text.replace(NO_FIGURE, " "));
  const quoted = figures.flatMap((figure) => sourceOf(figure) ?? []);
  const operands = known.length <= MOST_OPERANDS ? known : quoted.slice(0, MOST_OPERANDS);
  const worked = operands.flatMap((a) =>
    operands.flatMap((b) =>
      a === b ? [] : [a + b, a - b, (a - b) / 1000, a * b, a / b, (a / b) * 100, (a / b - 1) * 100],
    ),
  );
  const unverified = figures.filter(
    (figure) =>
      !(Number.isInteger(figure.value) && figure.value <= SMALL) &&
      sourceOf(figure) === undefined &&
      !worked.some((each) => fits(figure, each)),
  );
  return [...new Set(unverified.map((figure) => figure.text))];
}

import type { Result } from "stepline/client";

/** A button, and the question that it asks. */
export interface Choice {
  readonly label: string;
  readonly question: string;
}

const MOST_CHOICES = 6;

/** The question again, with the chosen name in place of the one that missed. */
function respelled(question: string, subject: string | undefined, choice: string): string {
  const at = subject ? question.toLowerCase().indexOf(subject.toLowerCase()) : -1;
  if (!subject || at < 0) return `${question} (${choice})`;
  return question.slice(0, at) + choice + question.slice(at + subject.length);
}

/** The replies to a clarifying question, or else the near matches of a name. */
export function choicesOf({ choices, warnings, error }: Result, question: string): Choice[] {
  if (choices) return choices.map((label) => ({ label, question: label }));
  const offered = new Map<string, Choice>();
  // Without a subject, a warning's choices are for the model's second look, such as columns.
  const doubts = [
    ...warnings.filter(({ subject }) => subject),
    { subject: undefined, choices: error?.code === "place_not_found" ? error.choices : [] },
  ];
  for (const { subject, choices = [] } of doubts)
    for (const label of choices)
      if (!offered.has(label)) offered.set(label, { label, question: respelled(question, subject, label) });
  return [...offered.values()].slice(0, MOST_CHOICES);
}

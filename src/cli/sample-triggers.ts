import type { SavedProgram } from "../saved/definition.ts";
import type { Trigger } from "../saved/triggers.ts";

const WORDS = {
  en: {
    lunch: ["Lunch nearby", "It is lunchtime. Open now, and a short walk away:\\n{SPOTS}"],
    closing: "Closing soon",
    here: "{SOON[0].name_en or SOON[0].name}, where you are, closes at {SOON[0].closes}.",
    away: "{SOON[0].name_en or SOON[0].name}, {SOON[0].distance_m} from here, closes at {SOON[0].closes}.",
    story: ["About this place", "You are at {HERE[0].name_en}. {HERE[0].description_en}"],
    told: "description_en",
  },
  ja: {
    lunch: ["近くでランチ", "お昼どきです。歩いて行ける営業中のお店はこちらです。\\n{SPOTS}"],
    closing: "まもなく閉まります",
    here: "今いる{SOON[0].name}は、{SOON[0].closes}に閉まります。",
    away: "ここから{SOON[0].distance_m}の{SOON[0].name}は、{SOON[0].closes}に閉まります。",
    story: ["この場所について", "{HERE[0].name}に着きました。{HERE[0].description}"],
    told: "description",
  },
} as const;

/** Within this distance, the user is at a place. */
const AT_M = 150;

function published(name: string, summary: string, triggers: Trigger[], ...lines: string[]): SavedProgram {
  const versions = { version: 1, latestVersion: 1, publishedVersion: 1, savedAt: new Date(0).toISOString() };
  return { name, summary, triggers, program: lines.join("\n"), parameters: [], ...versions };
}

const HALF_HOURS = ["15:30-16:00", "16:00-16:30", "16:30-17:00", "17:00-17:30"];

/** The sample's triggered programs, which need no model. They are kept out of the user's store. */
export function sampleTriggered(language: string | undefined): SavedProgram[] {
  const { lunch, closing, here, away, story, told } = WORDS[/^ja\b/i.test(language ?? "") ? "ja" : "en"];
  return [
    published(
      "LUNCH_NEARBY",
      lunch[0],
      [{ hours: "11:30-13:30", movedM: 1_000 }],
      'SPOTS=RESTAURANTS(near=GPS, at="now", radius_m=1200, max=3)',
      `DONE=RESULT(var=SPOTS, say="${lunch[1]}")`,
    ),
    published(
      "CLOSING_SOON",
      closing,
      HALF_HOURS.map((hours) => ({ hours, movedM: 500 })),
      'AROUND=NEARBY(query="sights", near=GPS, radius_m=1000, open_at="now", max=20)',
      `SOON=SQL(query="SELECT * FROM AROUND WHERE closes::TIMESTAMPTZ BETWEEN now() + INTERVAL 20 MINUTE AND now() + INTERVAL 75 MINUTE ORDER BY distance_m LIMIT 1")`,
      `DONE=RESULT(var=SOON, say="${here}" if len(SOON) > 0 and SOON[0].distance_m <= ${AT_M} else "${away}")`,
    ),
    published(
      "PLACE_STORY",
      story[0],
      [{ movedM: 100 }],
      `TOLD=SELECT_ROW(table=PLACES, where="${told} IS NOT NULL")`,
      `HERE=NEARBY(among=TOLD, near=GPS, radius_m=${AT_M}, max=1)`,
      `DONE=RESULT(var=HERE, say="${story[1]}")`,
    ),
  ];
}

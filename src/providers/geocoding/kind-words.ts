import { foldWords } from "../../text/fold.ts";

/**
 * The words that say what a place is: those that come before its name, after it, and in Japanese. The last are
 * romanised endings, which may be joined to the name and so prove nothing alone: Tokyo is no lake, though it ends in -ko.
 */
const WORDS = {
  station: [
    "gare (?:de|du|d)|stazione(?: di)?|estacion(?: de)?|bahnhof",
    "(?:(?:railway|train|subway|metro|tube|jr) )?(?:station|stn|sta)|terminal",
    "駅",
    "eki",
  ],
  airport: [
    "aeroport(?: de)?|aeropuerto(?: de)?|flughafen",
    "(?:(?:international|intl) )?airport",
    "(?:国際)?空港|飛行場",
    "kuu?kou?",
  ],
  temple: ["temple of|wat|pura", "temple|monastery|pagoda", "寺院", "dera"],
  shrine: ["", "(?:grand )?shrine", "神社|大社|神宮", "jinja|jinguu?|taisha"],
  church: [
    "(?:basilica|cathedral|church|duomo|catedral|cathedrale|basilique)(?: (?:of|di|de|del))?",
    "cathedral|basilica|church|abbey|minster|duomo|dom",
    "大聖堂|教会|修道院|聖堂",
    "",
  ],
  mosque: ["mosque of|masjid", "(?:grand )?mosque|camii", "モスク", ""],
  castle: [
    "(?:castle|palace|chateau|schloss|castello|castillo|castelo|palazzo|palacio|palais|burg)(?: (?:of|de|di|da|del|du))?",
    "castle(?: ruins| park)?|palace|fortress|fort",
    "城(?:跡|址|公園)?|宮殿",
    "jou?",
  ],
  museum: [
    "(?:musee|museo|museu|galleria)(?: (?:du|de|del|degli))?",
    "(?:art )?(?:museum|gallery|galleries)|museums",
    "美術館|博物館",
    "",
  ],
  tower: ["tower of|torre(?: de| di)?|tour", "towers?", "タワー|塔", "tawaa?"],
  bridge: ["ponte(?: di)?", "bridge", "ブリッジ|橋", ""],
  square: ["(?:piazza|plaza|place|praca)(?: (?:di|de|del|della|do))?", "square", "広場", ""],
  market: ["mercado(?: de)?", "(?:night |fish |outer |weekend )?market", "市場|マーケット|夜市", "ichiba"],
  park: [
    "parc|parque(?: de)?|jardin(?: du| des)?",
    "(?:national )?(?:park|gardens?)",
    "(?:国立|国定)?公園|庭園",
    "kou?en",
  ],
  ruins: ["ruins of", "ruins?|archaeological (?:site|park)", "遺跡", ""],
  spa: ["", "hot springs?|spa|(?:thermal )?baths?", "温泉(?:郷|街)?", "onsen"],
  mountain: ["mount|mt|monte", "mountains?|volcano|peak", "山|岳", "san|zan|yama|[dt]ake"],
  lake: ["lake|lago(?: di)?|lac", "lake", "湖", "ko"],
  island: ["isle of", "islands?", "諸島|島", "[js]h?ima"],
  waterfall: ["", "(?:water)?falls?", "ノ?滝", "(?:no ?)?[td]aki"],
  gorge: ["", "gorge|valley|canyon|ravine", "渓谷|峡谷|渓流|峡|渓", "keikoku|kyou?"],
  cape: ["cape", "cape", "岬", "misaki"],
  beach: ["playa(?: de)?|praia(?: de| da)?", "beach", "ビーチ|海岸|海水浴場", ""],
  district: [
    "",
    "district|area|neighbou?rhood|quarter|old town|village|street|shopping street",
    "地区|エリア|商店街|周辺",
    "[js]h?uku",
  ],
} as const;

export type PlaceType = keyof typeof WORDS | "sight" | "nature" | "expanse";

const PATTERNS = Object.entries(WORDS).map(([type, [before, after, japanese, joined]]) => ({
  type: type as PlaceType,
  sure: new RegExp(`${before && `^(?:${before}) |`} (?:${after})$| ?(?:${japanese})$`),
  joined: joined ? new RegExp(` ?(?:${joined})$`) : undefined,
}));

/** A name without the words for its type. */
export interface Core {
  readonly text: string;
  readonly type: PlaceType;
}

function wordsOf(name: string): string {
  return foldWords(name).replace(/^the |^(?:jr|地下鉄) ?(?=.+(?:駅| station)$)/, "");
}

/** The type that a name states, as `Himeji Castle` and `姫路城` do. */
export function typeNamed(name: string): PlaceType | undefined {
  const words = wordsOf(name);
  return PATTERNS.find(({ sure }) => sure.test(words))?.type;
}

/** `Meiji Jingu Shrine` is the shrine `meiji jingu`, and the shrine `meiji`. */
export function coresOf(name: string): Core[] {
  const words = wordsOf(name);
  return PATTERNS.flatMap(({ type, sure, joined }) => {
    const stated = words.replace(sure, "");
    const texts = new Set([stated, joined ? stated.replace(joined, "") : stated]);
    return [...texts].filter((text) => text !== words && text.length >= 2).map((text) => ({ text, type }));
  });
}

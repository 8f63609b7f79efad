import type { Messages } from "./en.ts";

const GEOCODING_SETUP =
  "施設や番地を探すには、GOOGLE_MAPS_API_KEY を設定するか、--contact にメールアドレスを渡して Wikipedia と Photon を使うか、--places で地点ファイルを指定してください。";

const HOURS_WORDS: Readonly<Record<string, string>> = {
  Mo: "月",
  Tu: "火",
  We: "水",
  Th: "木",
  Fr: "金",
  Sa: "土",
  Su: "日",
  PH: "祝",
  off: "休み",
};

/** Japanese chooses its adjective by what is measured. */
function sizeWord(label: string, high: boolean): string {
  if (/(料金|価格|単価|運賃|値段)$/.test(label)) return high ? "高い" : "安い";
  if (/(率|比|評価|平均|割合)$/.test(label)) return high ? "高い" : "低い";
  if (/(数|売上|合計|額|量|人口)$/.test(label)) return high ? "多い" : "少ない";
  return high ? "大きい" : "小さい";
}

export const ja: Messages = {
  answer: {
    yes: "はい",
    no: "いいえ",
    here: "現在地",
    station: (name) => `${name}駅`,
    open: "営業中",
    closed: "営業時間外",
    compass: { N: "北", NE: "北東", E: "東", SE: "南東", S: "南", SW: "南西", W: "西", NW: "北西" },
    hours: (text) =>
      text
        .replace(/^24\/7$/, "24時間")
        .replace(/(?<=\w)-(?=\w)/g, "〜")
        .replace(/(?<=\w), ?(?=\w)/g, "・")
        .replace(/; */g, "、")
        .replace(/\b(Mo|Tu|We|Th|Fr|Sa|Su|PH|off)\b/g, (word) => HOURS_WORDS[word] ?? word),
    details: (parts) => parts.join("、"),
    noValue: "値がありません。",
    placeAt: (name, where, lat, lng) => `${name}${where ? `（${where}）` : ""}は緯度${lat}、経度${lng}にあります。`,
    nothingFound: "該当するものは見つかりませんでした。",
    placeIn: (name, where) => (where ? `${name}は${where}にあります。` : `${name}の場所を地図に示しました。`),
    degrees: (value, isLatitude) =>
      `${(isLatitude ? ["北緯", "南緯"] : ["東経", "西経"])[value < 0 ? 1 : 0]}${Math.abs(value).toFixed(2)}度`,
    results: (total) => `${total.toLocaleString("ja")}件あります。`,
    more: (count) => `ほか${count.toLocaleString("ja")}件。`,
    others: (count) => `ほか${count.toLocaleString("ja")}件`,
    series: (figure, key) => `${key}別の${figure}です。`,
    aggregate: (kind, of) => `${of}の${kind}`,
    row: (name, details) => `${name}：${details}`,
    one: (name, details) => (details.length > 0 ? `${name}（${details.join("、")}）です。` : `${name}です。`),
    labelled: (label, text) => `${label} ${text}`,
    figures: (pairs) => `${pairs.map(([label, text]) => `${label}は${text}`).join("、")}です。`,
    aside: (details) => `（${details.join("、")}）`,
    fullStop: "。",
    sentences: (parts) => parts.map((part) => part.replace(/(?<![。！？.])$/, "。")).join(""),
    openUntil: (clock) => `${clock}まで営業`,
    hoursUnknown: "営業時間不明",
    along: (distance) => `出発地から${distance}`,
    offTheWay: (distance) => `経路から${distance}`,
    knownPricesOnly: "合計は料金が分かるものだけの金額です。",
    free: "無料",
    openInMaps: "Googleマップで開く",
    website: "ウェブサイト",
    didYouMean: (choices) => `${choices}のことでしょうか？`,
    notFound: (names, more) =>
      `${names.map((name) => `「${name}」`).join("")}${more > 0 ? `ほか${more}件` : ""}は見つかりませんでした。`,
    tryAnotherName: "別の表記にするか、市区町村名を添えてお試しください。",
    unverified: (figures) => `${figures}という数値は、データでは確認できていません。`,
    filledFromMemory: (column) => `「${column}」はAIの一般知識によるもので、確認は取れていません。`,
    locationNeeded: "現在地が分かりません。位置情報を共有するか、場所の名前を教えてください。",
    incomplete: "一部を確認できなかったため、漏れがあるかもしれません。",
    fromModelKnowledge: "この一覧はAIの一般知識によるもので、確認は取れていません。",
    unread: (words) => `${words.map((word) => `「${word}」`).join("")}は条件に含めていません。`,
    notInData: "このデータからは答えられません。",
  },

  labels: {
    count: "件数",
    n: "件数",
    sum: "合計",
    total: "合計",
    avg: "平均",
    mean: "平均",
    average: "平均",
    min: "最小値",
    max: "最大値",
    median: "中央値",
    distance: "距離",
    minutes: "所要時間",
    nearest: "最寄りまで",
    nearest_minutes: "所要時間",
    nearby_count: "周辺の件数",
    stay_minutes: "滞在",
    lat: "緯度",
    lng: "経度",
    price: "料金",
    rating: "評価",
    phone: "電話",
    depart: "出発",
    arrive: "到着",
    fare: "運賃",
    sales: "売上",
    amount: "金額",
    quantity: "数量",
    profit: "利益",
    target: "目標",
    staff: "従業員数",
    revenue: "売上",
    share: "構成比",
    growth: "伸び率",
    year: "年",
    month: "月",
    date: "日付",
    category: "カテゴリ",
    prefecture: "都道府県",
  },

  ranking: {
    first: {
      amount: (name, label, high) => `${label}が最も${sizeWord(label, high)}のは${name}です`,
      date: (name, _label, high) => `最も${high ? "新しい" : "古い"}のは${name}です`,
      distance: (name, _label, high) => `一番${high ? "遠い" : "近い"}のは${name}です`,
      time: (name, _label, high) => `所要時間が最も${high ? "長い" : "短い"}のは${name}です`,
      latitude: (name, _label, high) => `一番${high ? "北" : "南"}にあるのは${name}です`,
      longitude: (name, _label, high) => `一番${high ? "東" : "西"}にあるのは${name}です`,
    },
    order: {
      amount: (label, high) => `${label}の${sizeWord(label, high)}順です。`,
      date: (_label, high) => `${high ? "新しい" : "古い"}順です。`,
      distance: (_label, high) => `${high ? "遠い" : "近い"}順です。`,
      time: (_label, high) => `所要時間の${high ? "長い" : "短い"}順です。`,
      latitude: (_label, high) => `${high ? "北" : "南"}から順に並べました。`,
      longitude: (_label, high) => `${high ? "東" : "西"}から順に並べました。`,
    },
  },

  caveats: {
    estimated: "所要時間は直線距離からの目安です。",
    no_transit: "この地域の時刻表データがないため、乗り換えは別途ご確認ください。",
    place_not_found: "見つからなかった場所は除いています。",
    no_coordinates: "位置が分からない場所は除いています。",
    unchecked_condition: "確認できていない条件があるため、事前にご確認ください。",
    more_places: "このほかにもある可能性があります。",
    not_in_places: "お調べできる場所のデータには、該当する種類がありません。",
    tie: "同じ順位のものがほかにもあります。",
    unmatched_rows: "もう一方の表に対応するものがない行があります。",
    rows_multiplied: "複数の行に対応した行があり、合計が重複している可能性があります。",
    possible_total_rows: "表に小計が含まれていると、二重に数えている可能性があります。",
    withheld_cells: "表には秘匿または不明の数値があり、集計には含まれていません。",
    ambiguous_number: "表に、2通りに読める数値があります。",
    data_cut: "データの最初の部分だけに基づく回答です。",
    previous_truncated: "前の結果のうち、最初の部分だけが対象です。",
    page_failed: "読み込めなかったページがあります。",
    unfinished_chain: "ご質問の一部が、この回答に反映されていない可能性があります。",
  },

  failures: {
    other: "すみません、お答えできませんでした。聞き方を変えてお試しください。",
    place_not_found: "その場所は見つかりませんでした。",
    planning_failed: "すみません、調べ方が分かりませんでした。聞き方を変えるか、1つずつお尋ねください。",
    invalid_program: "すみません、この処理は設定に誤りがあり、実行できませんでした。",
    invalid_argument:
      "すみません、条件の一部を読み取れませんでした。名前・日時・数値をご確認のうえ、もう一度お尋ねください。",
    unknown_column: "すみません、その項目はデータにないようです。聞き方を変えてお試しください。",
    sql_error: "すみません、データから計算できませんでした。聞き方を変えてお試しください。",
    provider_failed: "すみません、必要なサービスから回答を得られませんでした。少し待ってからもう一度お試しください。",
    missing_setting: "すみません、その機能はここではまだ使えません。別のご質問をお試しください。",
    step_crashed: "すみません、処理中に問題が起きました。もう一度お試しください。",
    budget_exceeded: "すみません、一度に調べるには多すぎます。件数や範囲を絞ってお試しください。",
    deadline_exceeded: "すみません、時間内に調べきれませんでした。もう一度試すか、範囲を絞ってください。",
  },

  units: {
    scales: [
      [1e8, "億"],
      [1e4, "万"],
    ],
    amount: (number, unit) => `${number}${unit}`,
    duration: (hours, minutes) =>
      (hours > 0 ? `${hours}時間` : "") + (minutes > 0 || hours === 0 ? `${minutes}分` : ""),
  },

  search: {
    onlyWikipedia: "検索したのはウィキペディアだけです。",
  },

  geocoding: {
    setup: GEOCODING_SETUP,
    takenAs: (name, match) => `「${name}」は${match}と解釈しました。`,
    nearMatches: (name, others) => `「${name}」に近い名前: ${others.join(" / ")}`,
    outsideArea: (place, area) => `${place}は${area ?? "対象エリア"}の外にあります。`,
    distant: (name, match, km) => `「${name}」は${km} km離れた${match}と解釈しました。`,
    rough: (name) => `${name}の位置は数kmずれている可能性があります。`,
    placedAtTown: (names) => `次の場所は市区町村までしか分かりません: ${names}`,
    onlyAreaKnown: (name, area) => `「${name}」は地域までしか分からないため、位置は${area}の中心です。`,
    nearestTown: (name, km) =>
      `${name}は分かる範囲で最も近い市町村です（中心まで${km} km）。この地点はその区域外の可能性があります。`,
    notFound: (names, more, within, searched) =>
      `${names.map((name) => `「${name}」`).join("")}${more > 0 ? `ほか${more}件` : ""}は${within ? `${within}の中に` : ""}見つかりませんでした（検索先: ${searched}）。${GEOCODING_SETUP}`,
    moreWarnings: (more, code) => `同様の警告（${code}）がほかに${more}件あります。`,
    inexact: (name, match) => `「${name}」の正確な位置は分からないため、${match}の位置で代用しています。`,
    areaUnchecked: (area) => `「${area}」の範囲を確認できなかったため、範囲外の場所が含まれる可能性があります。`,
    namesake: (name, match) => `「${name}」は${match}という地名と解釈しました。${GEOCODING_SETUP}`,
    ambiguous: (name, match, others) => `「${name}」は${match}と解釈しました。ほかの候補: ${others.join(" / ")}`,
    blankRows: (count, total) => `${total}行のうち${count}行には、検索する名前も住所もありません。`,
    pointIsAt: (lat, lng, where, exact) => `緯度${lat}、経度${lng}は${where}${exact ? "" : "付近"}です。`,
    youAreAt: (where, exact) => `現在地は${where}${exact ? "" : "付近"}です。`,
    nothingNear: (lat, lng, searched) => `${lat},${lng} の近くに地名は見つかりませんでした（検索先: ${searched}）。`,
  },

  places: {
    providerLimit: (provider, given) =>
      `${provider}が1回の検索で返したのは${given}件までで、ほかにもある可能性があります。範囲を狭めてください。`,
    radiusLimited: (provider, widestM, radiusM) =>
      `${provider}で検索できるのは${widestM} m以内です（指定は${radiusM} m）。`,
    searchReach: (provider, radiusM) => `${provider}で検索したのは${radiusM / 1000} km以内です。`,
    notInOwnPlaces: (query) => `地点ファイルに「${query}」に当たる場所はありません。ほかの情報源は検索していません。`,
    kindFromName: (source) => `${source}に種別の記載がない場所は、名前から種別を判断しました。`,
    onlyCentres: (names) => `地域の中心点で代用しているため、距離は目安です: ${names}`,
    notMeasured: (argument, names) => `\`${argument}\` に座標がないため、距離を測れませんでした: ${names}`,
    misplaced: (count) => `座標が正しくない${count}件は除きました。`,
    beside: (along, off) => `出発から${along}、道から${off}`,
    oneOnTheWay: (place) => `途中に${place}があります。`,
    noneAround: "登録されている場所は、どれもそこから遠く離れています。",
    alongStraightLine: "直線に沿って探したため、実際の道筋とは違うことがあります。",
    aroundRouteEnd: (name) => `経路の終点の${name}の周辺で探しました。`,
    detailsFailed: (name) => `${name}の詳しい情報は、いま取得できませんでした。`,
    lies: (name, distance, direction, origin) =>
      `${name}は${origin}から${direction && `${direction}へ`}直線で${distance}です。`,
    noNeighbour: (names) => `最寄りの場所が見つかりませんでした: ${names}`,
    nearest: (name, centre, distance, details) =>
      `${centre}から一番近いのは${name}で、${distance}先です${details.length > 0 ? `（${details.join("、")}）` : ""}。`,
    nearestFirst: (count, centre) => `${centre ? `${centre}から` : ""}近い順に${count}件です。`,
    onTheWay: (count) => `道沿いに${count}件あります（通る順）。`,
    openAndUnknown: (open, unknown) =>
      open === 0
        ? "営業しているかは事前にご確認ください。"
        : `${open}件は営業しており、${unknown}件は営業時間が不明です。`,
    nearestToEach: (count) => `${count}件それぞれの最寄りです。`,
    unknown: "不明",
    withinRadius: (count) => `範囲内に${count}件`,
    aside: (details) => `（${details.join("、")}）`,
  },

  placeInfo: {
    gap: "",
    fields: {
      address: "住所",
      kind: "種類",
      hours: "営業時間",
      price: "料金",
      phone: "電話番号",
      url: "ウェブサイト",
      description: "説明",
    },
    about: (name, facts) => `${name}：${facts}`,
    fact: (label, text) => `${label}は${text}です。`,
    unknown: (labels) => `${labels.join("と")}の情報はありません。`,
    listed: (hours) => `時間は「${hours}」です。`,
    unsure: (hours) => `時間は「${hours}」とされています。開いているかは確かでないため、事前にご確認ください。`,
    open: (isNow) => (isNow ? "いま開いています。" : "その日時は開いています。"),
    closed: (isNow) => (isNow ? "いまは閉まっています。" : "その日時は閉まっています。"),
    alwaysOpen: "終日開いています。",
    openUntil: (opens, closes, lastEntry) =>
      `いま開いていて、${closes}までです（${opens}〜${closes}${lastEntry && `、最終受付${lastEntry}`}）。`,
    openThen: (day, opens, closes, lastEntry) =>
      `${day}は${opens}〜${closes}に開いています${lastEntry && `（最終受付${lastEntry}）`}。`,
    opensNext: (opens, closes) => `次に開くのは${opens}${closes && `〜${closes}`}です。`,
    free: "無料です。",
    paid: "有料ですが、金額はわかりません。",
    price: (amount, isAdult) => `料金は${isAdult ? "大人" : ""}${amount}です。`,
  },

  conditions: {
    unchecked: (condition, reason) => `条件 ${condition} は確認できていません。${reason}`,
    queryDropped: "この語に当てはまる情報がないため、絞り込まずに示しています。",
    roomsUnknown: () => "空室の情報がありません。",
    roomsNeedDate: "空室の確認には `check_in` が必要です。",
    surelyOpen: (name) => `開いていることが確かなのは${name}です。`,
    askForTable: "空席はお店に確認してください。",
    needs: { hours: "営業時間", party: "受け入れ人数", price: "料金" },
    pleaseCheck: (what, names) => `${names || "一部"}の${what}は確認できていないため、事前にお確かめください。`,
    notNarrowed: (query) => `「${query}」に当てはまるかは確認できていません。`,
    unknownFor: (what, names) => `${what}が不明: ${names}`,
    onlyNearestChecked: (checked) => `条件を確認したのは近い${checked}件だけです（limits.fanOut）。`,
  },

  route: {
    departurePassed: "出発時刻が過去のため、現在の交通状況で計算しました。",
    pathsMayBeMissing: "Googleの徒歩・自転車ルートには、歩道や自転車道のない区間が含まれることがあります。",
    timesFailed: (provider, failed) => `${provider}は${failed}件の所要時間を計算できませんでした。`,
    noRoadNear: (metres, names) => `${names}から${metres} m以内の道路が経路データにありません。`,
    farFromRoad: (metres, names) =>
      `最寄りの道路から${metres} m以上離れており、その区間は所要時間に含まれていません: ${names}`,
    tooFar: (provider, names) => `${names}は離れすぎているため、この${provider}サーバーでは経路を求められません。`,
    noCycling: "この地域には自転車の経路データがないため、徒歩の経路をもとに所要時間を推定しました。",
    avoidIgnored: "指定された条件のうち、避けられない区間があります。",
    noTraffic: "その時間帯の交通状況は考慮していません。",
    noLastTrain: "この地域の時刻表がないため、最終便の時刻はわかりません。",
    noConnection: "その時刻に利用できる便は時刻表にありません。",
    noAlternative: "ほかの経路は見つかりませんでした。",
    roughly: (from, to, time) => `${from}から${to}まで、公共交通機関でおよそ${time}が目安です（距離だけからの推定）。`,
    options: (count, from, to, mode) => `${from}から${to}まで、${mode}での経路は${count}通りです。`,
    option: (figures, street) => (street ? `${figures}、${street}経由` : figures),
    noTimetable: "この地域の公共交通のデータがないため、路線や時刻表は確認していません。",
    estimatedWarning: "所要時間と距離は直線距離からの推定で、道路・川や海・坂は考慮していません。",
    noneFrom: (name) => `${name}からの経路は見つかりませんでした。`,
    none: (from, to, mode) => `${from}から${to}まで${mode}で行ける経路がありません。`,
    mode: { walk: "徒歩", bike: "自転車", drive: "車", transit: "公共交通機関" },
    noTransit: "この地域の公共交通のデータがありません。Googleマップでご確認ください:",
    figures: (time, distance) => `${time}（${distance}）`,
    summary: (from, to, figures, mode, estimated) =>
      `${from}から${to}まで、${mode}で${estimated ? "約" : ""}${figures}です。`,
    times: (depart, arrive) => `${depart}発、${arrive}着。`,
    couldNotAvoid: (kind) => `「${kind}」を避けられない区間があります。`,
    avoidUnchecked: (kind) => `「${kind}」を避ける条件は確認できていません。`,
    trafficUnchecked: (argument) => `\`${argument}\` で指定した時刻の交通状況は考慮していません。`,
    longDetour: (straight) => `直線距離は${straight}ですので、地図にない近道があるかもしれません。`,
    offRoute: (name, metres) => `${name}は経路から${metres} m離れており、その区間は含まれていません。`,
    assumedTime: (clock) => `時刻の指定がないため、${clock}として計算しました。`,
    noneTo: (names) => `${names}への経路は見つかりませんでした。`,
  },

  transit: {
    locale: "ja",
    outside: (operator, date, first, last) =>
      `${date}は${operator}の時刻表の期間外です。この時刻表は${first}から${last}までのものです。`,
    outsideServer: "その日付は、読み込まれている時刻表の期間外です。",
    credit: (operator) => `時刻表: ${operator}`,
    lastHasLeft: "最終便はすでに出発しています。",
    walksEstimated: "乗り場までと降りてからの徒歩は、直線距離からの目安です。",
  },

  directions: {
    compass: { N: "北", NE: "北東", E: "東", SE: "南東", S: "南", SW: "南西", W: "西", NW: "北西" },
    maneuver: {
      left: "左に曲がり",
      right: "右に曲がり",
      slight_left: "斜め左に入り",
      slight_right: "斜め右に入り",
      sharp_left: "左に大きく曲がり",
      sharp_right: "右に大きく曲がり",
      keep_left: "分岐を左に入り",
      keep_right: "分岐を右に入り",
      ramp_left: "左のランプに入り",
      ramp_right: "右のランプに入り",
      exit_left: "左の出口を出て",
      exit_right: "右の出口を出て",
      u_turn: "折り返して",
      merge: "合流して",
    },
    take: {
      ferry: "フェリーに乗ります。",
      stairs: "階段を通ります。",
      escalator: "エスカレーターに乗ります。",
      elevator: "エレベーターに乗ります。",
    },
    roundabout: (exit) => (exit ? `ロータリーの${exit}つ目の出口を出て` : "ロータリーを回り"),
    head: (compass, street, distance) => `${street ? `${street}を` : ""}${compass}へ${distance}進みます。`,
    straight: (street, distance) => `そのまま${street ? `${street}を` : ""}${distance}進みます。`,
    turn: (maneuver, street, distance) => `${maneuver}、${street ? `${street}を` : ""}${distance}進みます。`,
    told: (instruction, distance) => `${instruction}（${distance}）`,
    arrive: (place) => `${place ?? "目的地"}に到着です。`,
    walk: (place, time, distance, estimated) =>
      `${place ?? "目的地"}まで${estimated ? "約" : ""}${time}（${distance}）歩きます。`,
    vehicle: {
      bus: "バス",
      tram: "路面電車",
      subway: "地下鉄",
      train: "電車",
      ferry: "フェリー",
      cable_car: "ケーブルカー",
      monorail: "モノレール",
      other: "便",
    },
    line: (vehicle, line) =>
      /^\d+$/.test(line)
        ? `${line}系統の${vehicle}`
        : line.includes(vehicle)
          ? line
          : line
            ? `${line}の${vehicle}`
            : vehicle,
    platform: (stop, platform) => `${stop}（${platform}番のりば）`,
    ride: (line, headsign, from, depart, to, arrive, stops) =>
      `${from}から${depart}発の${line}${headsign ? `（${headsign.replace(/(?:行き?|ゆき)$/, "")}行き）` : ""}に乗り、${stops === 1 ? "次" : `${stops}${stops < 10 ? "つ" : "個"}目`}の${to}で降ります（${arrive}着）。`,
    atIntervals: (ride, interval) => `${ride}${interval}間隔の運行のため、時刻は目安です。`,
    inTurn: (rides) => rides.join(""),
    fare: (amount) => `運賃は${amount}です。`,
    walkInstead: "乗り物を使うより、歩いたほうが早く着きます。",
    inAll: (time, distance) => `所要時間は${time}（${distance}）です。`,
    bearing: (place, compass, distance) => `${place ?? "目的地"}は${compass}へ約${distance}です。`,
    unknownWay: (place) => `${place ?? "目的地"}までの行き方はわかりません。`,
    noTurns: "この地域の道路データがないため、曲がる場所は案内できません。",
    noRides: "この地域の時刻表がないため、乗る路線は案内できません。",
    routeChanged: "現在の経路で案内しています。先ほどの経路とは異なります。",
  },

  reach: {
    onlyNearestChecked: (checked) =>
      `近い${checked}件だけを調べました。ほかにも時間内に行ける場所があるかもしれません。`,
    area: (time, origin, mode) => `${origin}から${mode}で${time}以内の範囲を地図に示しました。`,
    about: (time) => `（約${time}）`,
    heading: (count) => `時間内に行ける場所は${count}件です。`,
    assumedMode: (mode) => `${mode}での所要時間です。`,
  },

  trip: {
    noRouteLine: "経路の線を取得できませんでした。",
    stayUnreadable: (name, cell) => `${name}の滞在時間「${cell}」を読み取れないため、既定の時間を使いました。`,
    day: (day, date) => `${day}日目 ${date}`,
    leave: (time, name) => `${time} ${name}を出発`,
    arrive: (time, name) => `${time} ${name}に到着`,
    checkHours: (hours) => (hours ? `（要確認：${hours}）` : "（営業時間は要確認）"),
    hoursUnknown: "（営業時間不明）",
    mode: { walk: "徒歩", bike: "自転車", drive: "車", transit: "公共交通" },
    travel: (time, mode, estimated) => `${mode}${estimated ? "約" : ""}${time}`,
    wait: (minutes) => `開くまで${minutes}分`,
    free: (time) => `自由時間${time}`,
    inTurn: (parts) => parts.join("、"),
    setOut: (time) => `${time} 出発`,
    back: (time) => `${time} 出発地に到着`,
    booked: "（時間指定）",
    lunchNear: (name) => `${name}周辺で昼食`,
    noLunch: "昼食の時間は取れませんでした。",
    noHours: "各所の営業時間は不明のため、事前に確認してください。",
    bookedWhileClosed: (names) => `指定の時刻は営業時間外の可能性があります：${names.join("、")}`,
    timeUnreadable: (name, cell) => `${name}の時刻「${cell}」を読み取れないため、考慮していません。`,
    checkBeforeGoing: (names) => `営業時間が不明のため、事前に確認してください：${names.join("、")}`,
    leftOutClosed: (names) => `休みか営業時間が短いため外しました：${names.join("、")}`,
    leftOutUnreached: (names) => `時間内に回れないため外しました：${names.join("、")}`,
    departurePassed: (when) => `出発時刻（${when}）はすでに過ぎています。`,
    noPlace: "訪れる場所がありません。",
  },

  why: {
    sentences: (parts) => parts.join(""),
    leastTravel: "営業時間に収まる範囲で、移動と待ち時間が短くなる順番にしています。",
    nothingToOrder: "立ち寄り先が2か所未満のため、順番の選択肢はありません。",
    allAsAsked: "ご指定の順番どおりです。",
    wellKnown: (name) => `${name}はよく知られた名所です。`,
    fixed: {
      time: (name) => `${name}はご指定の時刻に合わせています。`,
      first: (name) => `${name}はご希望どおり最初にしています。`,
      last: (name) => `${name}はご希望どおり最後にしています。`,
      order: (name) => `${name}はご指定の順番どおりです。`,
    },
    asAsked: (name, other, after) => `ご指定の順番を守るため、${name}を${other}の${after ? "後" : "前"}にしています。`,
    wouldNotFit: (name, other, after) =>
      `逆の順番では時間内に回れないため、${name}を${other}の${after ? "後" : "前"}にしています。`,
    savesTravel: (name, other, after, time) =>
      `${name}を${other}の${after ? "後" : "前"}にすると、移動が${time}短くなります。`,
    savesWaiting: (name, other, after, time) =>
      `${name}を${other}の${after ? "後" : "前"}にすると、待ち時間が${time}短くなります。`,
    eitherWay: (name, other) => `${name}と${other}は、入れ替えてもほとんど変わりません。`,
  },

  noPlan: {
    timeMissed: (name) => `${name}には指定の時刻に行けません。`,
    otherOrder: "指定の順番では回れませんが、順番を変えればすべて回れます。",
    noWay: (from, to, mode) => `${from}から${to}への経路がありません（${mode}）。`,
    wayTooLong: (from, to, minutes) => `${from}から${to}への移動だけで${minutes}分かかります。`,
    noWayBack: (name, mode) => `${name}へ往復する経路がありません（${mode}）。`,
    closed: (name, stay, hours, sure) =>
      `${name}は休みか、営業時間内に${stay}分の滞在が${sure ? "できません" : "できないようです"}（${hours}）。`,
    visitTooLong: (name, travel, stay) => `${name}だけで移動に${travel}分、滞在に${stay}分かかります。`,
    tooMany: (names, stays) =>
      `${names.join("、")}は個別には回れますが、滞在（計${stays}分）・移動・営業時間を合わせると収まりません。`,
    restDoNotFit: "ほかの場所も、すべては収まりません。",
    returnLater: (minutes, time, daily) => `帰着を${daily ? "毎日" : ""}${minutes}分遅らせて${time}にする`,
    leaveEarlier: (minutes, time, daily) => `出発を${daily ? "毎日" : ""}${minutes}分早めて${time}にする`,
    stayLess: (minutes) => `各地の滞在を${minutes}分までにする`,
    otherDate: (date) => `日付を${date}にする`,
    moreDays: (days) => `${days}日間にする`,
    leaveOut: (names) => `${names.join("、")}を外す`,
    noneFits: (when, days) => `${when}${days > 1 ? `（${days}日間）` : ""}に収まるプランはありません。`,
    noneFound: (when, days) => `${when}${days > 1 ? `（${days}日間）` : ""}に収まるプランは見つかりませんでした。`,
    smallestChange: (change) => `最小の変更：${change}。`,
    changeEnds: "出発地、到着地、移動手段のいずれかを変えてください。",
    otherChanges: (changes) => `ほかの方法：${changes.join("／")}。`,
  },

  tables: {
    keysMerged: (one, other) => `${one} と ${other} のように大文字・小文字だけが違う値は、同じものとして扱いました。`,
    datesLeftOut: (cell) => `${cell} のような日付は、どちらが月か分からないため除きました。`,
    unitsDiffer: (one, other) => `単位の違う数値（${one} と ${other}）を、換算せずにまとめています。`,
    plainNumbers: "単位なし",
    doubtfulPairs: (pairs) => `次の組は表記が似ているため対応づけました。ご確認ください：${pairs}。`,
  },
  chart: {
    description: (figures, key) => `${key}別の${figures}`,
    partOf: (shown, total) => `グラフには${total}行のうち${shown}行を表示しています。`,
  },
  exports: {
    title: "Stepline レポート",
    result: "結果",
    program: "プログラム",
    sources: "出典",
    input: "入力: ",
    output: "出力: ",
    line: (line) => `${line}行目`,
    fromLine: (line) => `（${line}行目の結果）`,
    incomplete: "この回答は一部のみです。",
    firstRows: (shown, all) => `全${all}行のうち最初の${shown}行です。`,
    reportCut: (shown, all) =>
      `レポートには全${all}行のうち最初の${shown}行を載せています。CSV と Excel には全行が入ります。`,
    showsInputs: "各行には、読み込んだ表の最初の数行が含まれています。",
    wayTo: (name) => `${name}までの経路`,
    formulas: "数式のように始まる文字列には、表計算ソフトで文字列のまま開けるよう、先頭にアポストロフィを付けました。",
    codes:
      "CSV を Excel で開くと 0042 のようなコードが変わります。その列を文字列として取り込むか、Excel 形式をお使いください。",
    credit: (credit) => `CSV には出典を書けません。ファイルを渡すときは次の表記を添えてください: ${credit}`,
    undrawn: (count, all) =>
      `座標がないため、全${all}行のうち${count}行を省きました。CSV と Excel には全行が入ります。`,
  },

  map: {
    rowsLeftOff: (maxRows, left) =>
      `地図には表の最初の${maxRows}行（limits.resultRows）を表示し、残りの${left}行は省いています。`,
    shown: "地図に表示しました。",
    manyClasses: (column, values, colours) =>
      `「${column}」には${values}種類の値があります。多い順に${colours}種類を色分けし、残りは灰色にしました。`,
    noCoordinates: (names, count) => `座標がないため${count}件は地図に表示していません: ${names}`,
    truncated: (shown, total) => `${total}行のうち、最初の${shown}行を地図に表示しています。`,
    sameRegion: (first, second, column) =>
      `「${first}」と「${second}」は同じ地域の別表記です。「${column}」の表記をそろえてから集計してください。`,
    builtInRegionsOnly: "名前は国、州、都道府県として読みました。それ以外の地域には `shapes` を指定してください。",
    sharedRegion: (column, names) => `「${column}」が同じ図形が複数あり、1つの地域として描きました: ${names}`,
    noBoundary: (missed, total, names, hint) =>
      `${total}件中${missed}件の地域は境界が見つかりませんでした: ${names}。${hint}`,
  },
};

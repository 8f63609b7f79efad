const GEOCODING_SETUP =
  "To find more places and street addresses, set GOOGLE_MAPS_API_KEY, pass --contact with your email address to use Wikipedia and Photon, or give your own places with --places FILE.";

const HOURS_WORDS: Readonly<Record<string, string>> = {
  Mo: "Mon",
  Tu: "Tue",
  We: "Wed",
  Th: "Thu",
  Fr: "Fri",
  Sa: "Sat",
  Su: "Sun",
  PH: "holidays",
  off: "closed",
};

const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The English catalogue, whose shape every other language has. Add an entry to the section of its area. */
export const en = {
  /** The wording of any result. */
  answer: {
    yes: "Yes",
    no: "No",
    here: "here",
    station: (name: string) => `${name} Station`,
    open: "open",
    closed: "closed",
    compass: {
      N: "north",
      NE: "north-east",
      E: "east",
      SE: "south-east",
      S: "south",
      SW: "south-west",
      W: "west",
      NW: "north-west",
    },
    /** OpenStreetMap's notation, as a sign on the door would have it. */
    hours: (text: string) =>
      text
        .replace(/^24\/7$/, "24 hours")
        .replace(/\b(Mo|Tu|We|Th|Fr|Sa|Su|PH|off)\b/g, (word) => HOURS_WORDS[word] ?? word)
        .replace(/(?<=\w)-(?=\w)/g, "–")
        .replace(/,(?=\w)/g, ", "),
    details: (parts: readonly string[]) => parts.join(", "),
    noValue: "There is no value.",
    placeAt: (name: string, where: string, lat: number, lng: number) =>
      `${name}${where ? ` (${where})` : ""} is at ${lat}, ${lng}.`,
    nothingFound: "Nothing was found.",
    placeIn: (name: string, where: string) =>
      where ? `${name} is ${/\d/.test(where) ? "at" : "in"} ${where}.` : `${name} is shown on the map.`,
    degrees: (value: number, isLatitude: boolean) =>
      `${Math.abs(value).toFixed(2)}°${(isLatitude ? "NS" : "EW")[value < 0 ? 1 : 0]}`,
    results: (total: number) => `${total.toLocaleString("en")} results:`,
    more: (count: number) => `…and ${count.toLocaleString("en")} more.`,
    others: (count: number) => `${count.toLocaleString("en")} more`,
    series: (figure: string, key: string) => `${capital(figure)} by ${key}:`,
    aggregate: (kind: string, of: string) => `${kind} ${of}`,
    row: (name: string, details: string) => `${name} — ${details}`,
    one: (name: string, details: readonly string[]) => (details.length > 0 ? `${name} — ${details.join(", ")}.` : name),
    labelled: (label: string, text: string) => `${label} ${text}`,
    figures: (pairs: readonly (readonly [label: string, text: string])[]) =>
      `${capital(
        pairs
          .map(([label, text]) => `the ${label} ${/[^su]s$/.test(label) ? "are" : "is"} ${text}`)
          .join(", ")
          .replace(/, (?=the (?!.*, the ))/, " and "),
      )}.`,
    aside: (details: readonly string[]) => ` (${details.join(", ")})`,
    fullStop: ".",
    sentences: (parts: readonly string[]) =>
      parts.map((part, at) => (at < parts.length - 1 ? part.replace(/(?<![.!?]):?$/, ".") : part)).join(" "),
    openUntil: (clock: string) => `open until ${clock}`,
    hoursUnknown: "hours unknown",
    along: (distance: string) => `${distance} from the start`,
    offTheWay: (distance: string) => `${distance} off the route`,
    knownPricesOnly: "The total covers only the prices that are known.",
    free: "free",
    openInMaps: "Open in Google Maps",
    website: "Website",
    didYouMean: (choices: string) => `Did you mean ${choices}?`,
    notFound: (names: readonly string[], more: number) =>
      `I could not find ${names.map((name) => `"${name}"`).join(", ")}${more > 0 ? ` and ${more} more` : ""}.`,
    tryAnotherName: "Try another spelling, or add the town.",
    unverified: (figures: string) => `I could not confirm ${figures} from the data.`,
    filledFromMemory: (column: string) => `"${column}" comes from the AI's general knowledge and has not been checked.`,
    locationNeeded: "Where are you? Share your location, or name a place.",
    incomplete: "Some of this could not be checked, so it may be incomplete.",
    fromModelKnowledge: "These names come from the AI's general knowledge and have not been checked.",
    unread: (words: readonly string[]) => `I did not take ${words.map((word) => `"${word}"`).join(", ")} into account.`,
    notInData: "The data cannot answer that.",
  },

  /** What to call the columns that steps and SQL make, and a few that many tables have. Others keep their header. */
  labels: {
    count: "count",
    n: "count",
    sum: "total",
    total: "total",
    avg: "average",
    mean: "average",
    average: "average",
    min: "lowest",
    max: "highest",
    median: "median",
    distance: "distance",
    minutes: "time",
    nearest: "nearest",
    nearest_minutes: "time",
    nearby_count: "nearby",
    stay_minutes: "stay",
    lat: "latitude",
    lng: "longitude",
    price: "price",
    rating: "rating",
    phone: "phone",
    depart: "leaves",
    arrive: "arrives",
    fare: "fare",
    sales: "sales",
    amount: "amount",
    quantity: "quantity",
    profit: "profit",
    target: "target",
    staff: "staff",
    revenue: "revenue",
    share: "share",
    growth: "growth",
    year: "year",
    month: "month",
    date: "date",
    category: "category",
    prefecture: "prefecture",
  },

  /** The first row of a sorted table, and the heading of several. `high` is for descending order. */
  ranking: {
    first: {
      amount: (name: string, label: string, high: boolean) => `${name} has the ${high ? "highest" : "lowest"} ${label}`,
      date: (name: string, _label: string, high: boolean) => `${name} is the ${high ? "most recent" : "earliest"}`,
      distance: (name: string, _label: string, high: boolean) => `${name} is the ${high ? "furthest" : "nearest"}`,
      time: (name: string, _label: string, high: boolean) => `${name} takes the ${high ? "longest" : "least time"}`,
      latitude: (name: string, _label: string, high: boolean) => `${name} is the furthest ${high ? "north" : "south"}`,
      longitude: (name: string, _label: string, high: boolean) => `${name} is the furthest ${high ? "east" : "west"}`,
    },
    order: {
      amount: (label: string, high: boolean) => `By ${label}, ${high ? "highest" : "lowest"} first:`,
      date: (_label: string, high: boolean): string => (high ? "Most recent first:" : "Earliest first:"),
      distance: (_label: string, high: boolean): string => (high ? "Furthest first:" : "Nearest first:"),
      time: (_label: string, high: boolean): string => (high ? "Longest first:" : "Quickest first:"),
      latitude: (_label: string, high: boolean): string => (high ? "From north to south:" : "From south to north:"),
      longitude: (_label: string, high: boolean): string => (high ? "From east to west:" : "From west to east:"),
    },
  },

  /** What the user is told of a warning whose step gives no words of its own, by code. */
  caveats: {
    estimated: "Travel times are estimates from straight-line distance.",
    no_transit: "There is no timetable for this area, so please check the connections.",
    place_not_found: "Some places could not be found and are left out.",
    no_coordinates: "Some places could not be located and are left out.",
    unchecked_condition: "Not every condition could be checked, so please confirm before you go.",
    more_places: "There may be more than these.",
    not_in_places: "The place data here has nothing of that kind.",
    tie: "Others tie for the last place shown.",
    unmatched_rows: "Some rows had no match in the other table.",
    rows_multiplied: "Some rows matched more than once, so totals may count them twice.",
    possible_total_rows: "The table may contain subtotals, which would be counted twice.",
    withheld_cells: "Some figures are withheld in the table, and are not counted.",
    ambiguous_number: "Some numbers in the table could be read in two ways.",
    data_cut: "This rests on only the first part of the data.",
    previous_truncated: "This covers only the first rows of the earlier result.",
    page_failed: "Some pages could not be read.",
    unfinished_chain: "This answer may leave out a part of your question.",
  },

  /** What the user is told of a failure, by code. */
  failures: {
    other: "Sorry, I could not work that out. Please try asking in another way.",
    place_not_found: "I could not find that place.",
    planning_failed:
      "Sorry, I could not work out how to answer that. Please try asking in another way, or one thing at a time.",
    invalid_program: "Sorry, this request is not set up correctly, so I could not run it.",
    invalid_argument:
      "Sorry, I could not use part of that request. Please check the names, dates and numbers, and ask again.",
    unknown_column: "Sorry, the data does not seem to have that information. Please try asking in another way.",
    sql_error: "Sorry, I could not calculate that from the data. Please try asking in another way.",
    provider_failed: "Sorry, I could not get an answer from a service that I rely on. Please try again in a moment.",
    missing_setting: "Sorry, I cannot do that here yet. Please try another question.",
    step_crashed: "Sorry, something went wrong on our side. Please try again.",
    budget_exceeded: "Sorry, that is too much to do at once. Please ask about fewer items or a smaller area.",
    deadline_exceeded: "Sorry, that took too long. Please try again, or ask for less at once.",
  },

  /** Quantities. */
  units: {
    /** What large amounts in a table are counted in, the largest first. */
    scales: [
      [1e9, "B"],
      [1e6, "M"],
      [1e3, "K"],
    ] as readonly (readonly [size: number, word: string])[],
    amount: (number: string, unit: string) => `${number} ${unit}`,
    duration: (hours: number, minutes: number) =>
      [hours > 0 && `${hours} h`, (minutes > 0 || hours === 0) && `${minutes} min`].filter(Boolean).join(" "),
  },

  /** Searching the web. */
  search: {
    onlyWikipedia: "Only Wikipedia was searched.",
  },

  /** Finding a place by its name, and a name for a point. */
  geocoding: {
    setup: GEOCODING_SETUP,
    takenAs: (name: string, match: string) => `"${name}" was taken to mean ${match}.`,
    nearMatches: (name: string, others: readonly string[]) => `Names like "${name}": ${others.join("; ")}.`,
    outsideArea: (place: string, area: string | undefined) => `${place} is outside ${area ?? "the service area"}.`,
    distant: (name: string, match: string, km: number) => `"${name}" was taken to mean ${match}, ${km} km away.`,
    rough: (name: string) => `The position of ${name} may be several kilometres off.`,
    placedAtTown: (names: string) => `Only the town is known for: ${names}.`,
    onlyAreaKnown: (name: string, area: string) =>
      `Only the area of "${name}" is known, so its point is the centre of ${area}.`,
    nearestTown: (name: string, km: string) =>
      `${name} is the nearest town that I know, with its centre ${km} km away. The spot may lie outside it.`,
    notFound: (names: readonly string[], more: number, within: string, searched: string) =>
      `${names.map((name) => `"${name}"`).join(", ")}${more > 0 ? ` and ${more} more` : ""} could not be found${within ? ` in ${within}` : ""} (searched: ${searched}). ${GEOCODING_SETUP}`,
    moreWarnings: (more: number, code: string) => `${more} more names have a warning like these (${code}).`,
    inexact: (name: string, match: string) => `"${name}" had no exact match, and was placed at ${match}.`,
    areaUnchecked: (area: string) => `The area "${area}" could not be checked, so a place may lie outside it.`,
    namesake: (name: string, match: string, precision: string) =>
      `"${name}" was taken to mean the ${precision} of ${match}. ${GEOCODING_SETUP}`,
    ambiguous: (name: string, match: string, others: readonly string[]) =>
      `"${name}" was taken to mean ${match}. It may also mean: ${others.join("; ")}.`,
    blankRows: (count: number, total: number) => `${count} of ${total} rows had no name or address to look up.`,
    pointIsAt: (lat: number, lng: number, where: string, exact: boolean) =>
      `${lat}, ${lng} is ${exact ? "at" : "in or near"} ${where}.`,
    youAreAt: (where: string, exact: boolean) => `You are ${exact ? "at" : "in or near"} ${where}.`,
    nothingNear: (lat: number, lng: number, searched: string) =>
      `No named place is known near ${lat},${lng} (searched: ${searched}).`,
  },

  /** Places near a point. */
  places: {
    providerLimit: (provider: string, given: number) =>
      `${provider} gave only ${given} places for one search, and there may be more. A smaller radius helps.`,
    radiusLimited: (provider: string, widestM: number, radiusM: number) =>
      `${provider} searches only within ${widestM} m, not ${radiusM} m.`,
    searchReach: (provider: string, radiusM: number) => `${provider} was searched only within ${radiusM / 1000} km.`,
    notInOwnPlaces: (query: string) => `Nothing in your places matches "${query}", and no other source was searched.`,
    kindFromName: (source: string) => `Where ${source} does not say what kind a place is, that was read from its name.`,
    onlyCentres: (names: string) => `I only know roughly where to find ${names}, so distances are approximate.`,
    notMeasured: (argument: string, names: string) =>
      `Not measured, for want of coordinates in \`${argument}\`: ${names}`,
    misplaced: (count: number) =>
      `${count === 1 ? "One place was" : `${count} places were`} left out for having impossible coordinates.`,
    beside: (along: string, off: string) => `${along} in, ${off} off the route`,
    oneOnTheWay: (place: string) => `On the way is ${place}.`,
    noneAround: "The places that I know of are all far from there.",
    alongStraightLine: "I searched along a straight line, which the real way may not follow.",
    aroundRouteEnd: (name: string) => `I searched around ${name}, where the route ends.`,
    detailsFailed: (name: string) => `The details of ${name} could not be fetched just now.`,
    lies: (name: string, distance: string, direction: string, origin: string) =>
      `${name} is ${distance} ${direction ? `${direction} of` : "from"} ${origin}, in a straight line.`,
    noNeighbour: (names: string) => `No other place was found for: ${names}`,
    nearest: (name: string, centre: string, distance: string, details: readonly string[]) =>
      `The nearest is ${name}, ${distance} from ${centre}${details.length > 0 ? ` (${details.join(", ")})` : ""}.`,
    nearestFirst: (count: number, centre: string) =>
      `${count} places${centre ? ` near ${centre}` : ""}, nearest first:`,
    onTheWay: (count: number) => `${count} places on the way, in the order you pass them:`,
    openAndUnknown: (open: number, unknown: number) =>
      open === 0
        ? "Please check that they are open:"
        : `${open} ${open === 1 ? "is" : "are"} open, and the hours of ${unknown} are unknown:`,
    nearestToEach: (count: number) => `The nearest to each of ${count}:`,
    unknown: "unknown",
    withinRadius: (count: string) => `${count} within the radius`,
    aside: (details: readonly string[]) => ` (${details.join(", ")})`,
  },

  /** What is known of one place. */
  placeInfo: {
    gap: " ",
    fields: {
      address: "address",
      kind: "kind",
      hours: "opening hours",
      price: "price",
      phone: "phone number",
      url: "website",
      description: "description",
    },
    about: (name: string, facts: string) => (facts.startsWith("It ") ? name + facts.slice(2) : `${name}: ${facts}`),
    fact: (label: string, text: string) => `Its ${label} is ${text}.`,
    unknown: (labels: readonly string[]) => `I have no record of its ${labels.join(" or ")}.`,
    listed: (hours: string) => `Its listed hours are ${hours}.`,
    unsure: (hours: string) =>
      `Its listed hours are ${hours}. Check before you go, as they do not say for sure whether it is open.`,
    open: (isNow: boolean): string => (isNow ? "It is open now." : "It is open then."),
    closed: (isNow: boolean): string => (isNow ? "It is closed now." : "It is closed then."),
    alwaysOpen: "It is open at all hours.",
    openUntil: (opens: string, closes: string, lastEntry: string) =>
      `It is open now and closes at ${closes} (today ${opens}–${closes}${lastEntry && `, last entry ${lastEntry}`}).`,
    openThen: (day: string, opens: string, closes: string, lastEntry: string) =>
      `It is open ${opens}–${closes} on ${day}${lastEntry && `, with last entry at ${lastEntry}`}.`,
    opensNext: (opens: string, closes: string) => `It next opens at ${opens}${closes && `, until ${closes}`}.`,
    free: "Entry is free.",
    paid: "There is a fee, but I do not know how much.",
    price: (amount: string, isAdult: boolean) => `It costs ${amount}${isAdult ? " for an adult" : ""}.`,
  },

  /** Conditions on places that could not be checked. */
  conditions: {
    unchecked: (condition: string, reason: string) => `Not checked: ${condition}. ${reason}`,
    queryDropped: "No place here is known by that word, so all are listed.",
    roomsUnknown: (provider: string) => `Free rooms are unknown to ${provider}.`,
    roomsNeedDate: "Rooms are checked only with `check_in`.",
    surelyOpen: (name: string) => `The first one known to be open is ${name}.`,
    askForTable: "Ask the restaurant whether a table is free.",
    needs: { hours: "opening hours", party: "largest party", price: "price" },
    pleaseCheck: (what: string, names: string) =>
      `I could not confirm the ${what} for ${names || "some of these"}, so please check before you go.`,
    notNarrowed: (query: string) => `I could not tell which of these match "${query}".`,
    unknownFor: (what: string, names: string) => `No usable ${what} for: ${names}`,
    onlyNearestChecked: (checked: number) =>
      `Only the nearest ${checked} places were checked against the conditions (limits.fanOut).`,
  },

  /** Routes and travel times. */
  route: {
    departurePassed: "The departure time has passed, so the traffic is that of now.",
    pathsMayBeMissing: "Google's walking and cycling routes may lack clear pavements or paths.",
    timesFailed: (provider: string, failed: number) => `${provider} failed to work out ${failed} of the travel times.`,
    noRoadNear: (metres: number, names: string) => `The router knows no road within ${metres} m of ${names}.`,
    farFromRoad: (metres: number, names: string) =>
      `The times leave out more than ${metres} m between the nearest road and ${names}.`,
    tooFar: (provider: string, names: string) => `These are too far apart for this ${provider} server: ${names}.`,
    noCycling: "There is no cycling data here, so this is the way on foot, with the time estimated for a bike.",
    avoidIgnored: "The route could not avoid everything that you asked it to.",
    noTraffic: "Traffic at that hour is not taken into account.",
    noLastTrain: "There is no timetable here, so the time of the last connection is unknown.",
    noConnection: "The timetable has no connection at that time.",
    noAlternative: "No other way was found.",
    roughly: (from: string, to: string, time: string) =>
      `From ${from} to ${to}, allow roughly ${time} by public transport. That is an estimate from the distance alone.`,
    options: (count: number, from: string, to: string, mode: string) => `${count} ways from ${from} to ${to} ${mode}:`,
    option: (figures: string, street: string) => (street ? `${figures}, via ${street}` : figures),
    noTimetable: "No transit data here, so no line or timetable was checked.",
    estimatedWarning:
      "Travel times and distances are estimated from straight lines, and take no account of roads, water or hills.",
    noneFrom: (name: string) => `No route was found from ${name}.`,
    none: (from: string, to: string, mode: string) => `There is no route from ${from} to ${to} ${mode}.`,
    mode: { walk: "on foot", bike: "by bike", drive: "by car", transit: "by public transport" },
    noTransit: "No transit data here. Google Maps may have the connections:",
    figures: (time: string, distance: string) => `${time} (${distance})`,
    summary: (from: string, to: string, figures: string, mode: string, estimated: boolean) =>
      `From ${from} to ${to}: ${estimated ? "about " : ""}${figures} ${mode}.`,
    times: (depart: string, arrive: string) => `Leave at ${depart}, arrive at ${arrive}.`,
    couldNotAvoid: (kind: string) => `The route could not avoid ${kind}.`,
    avoidUnchecked: (kind: string) => `The route was not checked for avoiding ${kind}.`,
    trafficUnchecked: (argument: string) => `Traffic at the time given in \`${argument}\` was not taken into account.`,
    longDetour: (straight: string) =>
      `It is only ${straight} in a straight line, so there may be a shorter way that the map lacks.`,
    offRoute: (name: string, metres: number) =>
      `${name} is ${metres} m from the route, and that stretch is not counted.`,
    assumedTime: (clock: string) => `No time of day was given, so ${clock} was used.`,
    noneTo: (names: string) => `No route was found to ${names}.`,
  },

  /** Journeys by a timetable. */
  transit: {
    /** How dates are written. */
    locale: "en-GB",
    outside: (operator: string, date: string, first: string, last: string) =>
      `${date} is outside the timetable of ${operator}, which covers ${first} to ${last}.`,
    outsideServer: "That date is outside the timetables that are loaded.",
    credit: (operator: string) => `Timetable: ${operator}`,
    lastHasLeft: "The last connection has already left.",
    walksEstimated: "Walks to and from stops are estimated from straight lines.",
  },

  /** Turn-by-turn directions, and rides. */
  directions: {
    compass: {
      N: "north",
      NE: "north-east",
      E: "east",
      SE: "south-east",
      S: "south",
      SW: "south-west",
      W: "west",
      NW: "north-west",
    },
    maneuver: {
      left: "Turn left",
      right: "Turn right",
      slight_left: "Bear left",
      slight_right: "Bear right",
      sharp_left: "Turn sharp left",
      sharp_right: "Turn sharp right",
      keep_left: "Keep left",
      keep_right: "Keep right",
      ramp_left: "Take the ramp on the left",
      ramp_right: "Take the ramp on the right",
      exit_left: "Take the exit on the left",
      exit_right: "Take the exit on the right",
      u_turn: "Turn back",
      merge: "Merge",
    },
    take: {
      ferry: "Take the ferry.",
      stairs: "Take the stairs.",
      escalator: "Take the escalator.",
      elevator: "Take the lift.",
    },
    roundabout: (exit: number | undefined): string =>
      exit
        ? `At the roundabout, take the ${["first", "second", "third", "fourth", "fifth"][exit - 1] ?? `${exit}th`} exit`
        : "Go round the roundabout",
    head: (compass: string, street: string | undefined, distance: string) =>
      `Head ${compass}${street ? ` on ${street}` : ""} for ${distance}.`,
    straight: (street: string | undefined, distance: string) =>
      `Continue ${street ? `on ${street}` : "straight on"} for ${distance}.`,
    turn: (maneuver: string, street: string | undefined, distance: string) =>
      `${maneuver}${street ? ` onto ${street}` : ""} and continue for ${distance}.`,
    told: (instruction: string, distance: string) => `${instruction} (${distance})`,
    arrive: (place: string | undefined) => `Arrive at ${place ?? "your destination"}.`,
    walk: (place: string | undefined, time: string, distance: string, estimated: boolean) =>
      `Walk to ${place ?? "your destination"}: ${estimated ? "about " : ""}${time} (${distance}).`,
    vehicle: {
      bus: "bus",
      tram: "tram",
      subway: "subway",
      train: "train",
      ferry: "ferry",
      cable_car: "cable car",
      monorail: "monorail",
      other: "service",
    },
    line: (vehicle: string, line: string) =>
      /^\w{1,4}$/.test(line) ? `${vehicle} ${line}` : `the ${line} ${vehicle}`.replace("  ", " "),
    platform: (stop: string, platform: string) => `${stop} (platform ${platform})`,
    ride: (
      line: string,
      headsign: string | undefined,
      from: string,
      depart: string,
      to: string,
      arrive: string,
      stops: number,
    ) =>
      `Take ${line}${headsign ? ` towards ${headsign}` : ""} from ${from} at ${depart}, and get off at ${to} at ${arrive} (${stops} ${stops === 1 ? "stop" : "stops"}).`,
    atIntervals: (ride: string, interval: string) => `${ride} It runs every ${interval}, so the times are approximate.`,
    inTurn: (rides: readonly string[]) => rides.join(" "),
    fare: (amount: string) => ` The fare is ${amount}.`,
    walkInstead: "Walking is quicker than any connection.",
    inAll: (time: string, distance: string) => `That is ${time} (${distance}) in all.`,
    bearing: (place: string | undefined, compass: string, distance: string) =>
      `Head ${compass} for about ${distance} to ${place ?? "your destination"}.`,
    unknownWay: (place: string | undefined) => `The way to ${place ?? "your destination"} is unknown.`,
    noTurns: "There is no street data here, so the turns are unknown.",
    noRides: "There is no timetable here, so the lines to take are unknown.",
    routeChanged: "These directions are for the way as it is now, which differs from the earlier route.",
  },

  /** What lies within a travel time. */
  reach: {
    onlyNearestChecked: (checked: number) =>
      `Only the nearest ${checked} places were checked, and more may be within reach.`,
    area: (time: string, origin: string, mode: string) => `The map shows the area within ${time} of ${origin} ${mode}.`,
    about: (time: string) => ` (about ${time})`,
    heading: (count: number) => `${count} within reach:`,
    assumedMode: (mode: string) => `Times are ${mode}.`,
  },

  /** A trip's timeline and warnings. */
  trip: {
    noRouteLine: "The way could not be drawn.",
    stayUnreadable: (name: string, cell: string) =>
      `The stay at ${name}, "${cell}", is not a number of minutes, so the default was used.`,
    day: (day: number, date: string) => `Day ${day}, ${date}`,
    leave: (time: string, name: string) => `${time} Leave ${name}`,
    arrive: (time: string, name: string) => `${time} Arrive at ${name}`,
    checkHours: (hours: string) => ` (check the hours${hours && `: ${hours}`})`,
    hoursUnknown: " (hours unknown)",
    mode: { walk: "on foot", bike: "by bike", drive: "by car", transit: "by transit" },
    travel: (time: string, mode: string, estimated: boolean) => `${estimated ? "about " : ""}${time} ${mode}`,
    wait: (minutes: number) => `${minutes} min until it opens`,
    free: (time: string) => `${time} free`,
    inTurn: (parts: readonly string[]) => parts.join(", then "),
    setOut: (time: string) => `${time} Set out`,
    back: (time: string) => `${time} Back where you started`,
    booked: " (fixed time)",
    lunchNear: (name: string) => `Lunch near ${name}`,
    noLunch: "There is no time for a lunch break.",
    noHours: "The opening hours of these places are unknown, so check before you go.",
    bookedWhileClosed: (names: readonly string[]) =>
      `The time that you fixed is outside the listed hours of ${names.join(", ")}.`,
    timeUnreadable: (name: string, cell: string) =>
      `The time for ${name}, "${cell}", could not be read, so it was not kept to.`,
    checkBeforeGoing: (names: readonly string[]) =>
      `Opening hours are unknown, so check before you go: ${names.join(", ")}.`,
    leftOutClosed: (names: readonly string[]) => `Left out, as closed or not open long enough: ${names.join(", ")}.`,
    leftOutUnreached: (names: readonly string[]) => `Left out, as out of reach in the time: ${names.join(", ")}.`,
    departurePassed: (when: string) => `The departure, ${when}, has already passed.`,
    noPlace: "There was no place to visit.",
  },

  /** Why a trip's order is what it is. `after` says that the place follows the other. */
  why: {
    sentences: (parts: readonly string[]) => parts.join(" "),
    leastTravel: "This order keeps travel and waiting short while fitting the opening hours.",
    nothingToOrder: "With fewer than two stops, there is no order to choose.",
    allAsAsked: "This is the order that you asked for.",
    wellKnown: (name: string) => `${name} is a well-known sight.`,
    fixed: {
      time: (name: string) => `${name} is at the time that you fixed.`,
      first: (name: string) => `${name} is first, as you asked.`,
      last: (name: string) => `${name} is last, as you asked.`,
      order: (name: string) => `${name} is in the order that you gave.`,
    },
    asAsked: (name: string, other: string, after: boolean) =>
      `${name} comes ${after ? "after" : "before"} ${other} to keep the order that you asked for.`,
    wouldNotFit: (name: string, other: string, after: boolean) =>
      `${name} comes ${after ? "after" : "before"} ${other} because the other way round would not fit the hours.`,
    savesTravel: (name: string, other: string, after: boolean, time: string) =>
      `Seeing ${name} ${after ? "after" : "before"} ${other} saves ${time} of travel.`,
    savesWaiting: (name: string, other: string, after: boolean, time: string) =>
      `Seeing ${name} ${after ? "after" : "before"} ${other} saves ${time} of waiting.`,
    eitherWay: (name: string, other: string) => `${name} and ${other} could be swapped with little difference.`,
  },

  /** Why no trip fits, and the changes with which one would. */
  noPlan: {
    timeMissed: (name: string) => `${name} cannot be visited at the time that was set for it.`,
    otherOrder: "The places do not fit in the order that you asked for, but they would in another.",
    noWay: (from: string, to: string, mode: string) => `There is no way from ${from} to ${to} (${mode}).`,
    wayTooLong: (from: string, to: string, minutes: number) =>
      `Going from ${from} to ${to} alone takes ${minutes} min.`,
    noWayBack: (name: string, mode: string) => `There is no way to ${name} and back (${mode}).`,
    closed: (name: string, stay: number, hours: string, sure: boolean) =>
      `${name} ${sure ? "is" : "seems to be"} closed, or not open for ${stay} min, when you could be there (${hours}).`,
    visitTooLong: (name: string, travel: number, stay: number) =>
      `${name} alone takes ${travel} min of travel and ${stay} min there.`,
    tooMany: (names: readonly string[], stays: number) =>
      `${names.join(", ")} can each be visited, but with ${stays} min of stays, travel and opening hours, not all of them.`,
    restDoNotFit: "The other places do not all fit either.",
    returnLater: (minutes: number, time: string, daily: boolean) =>
      `return ${minutes} min later${daily ? " each day" : ""}, by ${time}`,
    leaveEarlier: (minutes: number, time: string, daily: boolean) =>
      `leave ${minutes} min earlier${daily ? " each day" : ""}, at ${time}`,
    stayLess: (minutes: number) => `stay at most ${minutes} min at each place`,
    otherDate: (date: string) => `go on ${date}`,
    moreDays: (days: number) => `take ${days} days`,
    leaveOut: (names: readonly string[]) => `leave out ${names.join(", ")}`,
    noneFits: (when: string, days: number) => `No plan fits ${when}${days > 1 ? ` (${days} days)` : ""}.`,
    noneFound: (when: string, days: number) => `No plan was found for ${when}${days > 1 ? ` (${days} days)` : ""}.`,
    smallestChange: (change: string) => `The smallest change that works: ${change}.`,
    changeEnds: "Choose another start, end or way to travel.",
    otherChanges: (changes: readonly string[]) => `Or: ${changes.join("; or ")}.`,
  },

  /** A report's headings, and the notes that come with an exported file. */
  exports: {
    title: "Stepline report",
    result: "Result",
    program: "Program",
    sources: "Sources",
    input: "In: ",
    output: "Out: ",
    line: (line: number) => `Line ${line}`,
    fromLine: (line: number) => `, from line ${line}`,
    incomplete: "This answer is incomplete.",
    firstRows: (shown: number, all: number) => `The first ${shown} of ${all} rows.`,
    reportCut: (shown: number, all: number) =>
      `The report lists the first ${shown} of ${all} rows. csv and xlsx keep them all.`,
    showsInputs: "These lines show the first rows of the tables that they read.",
    wayTo: (name: string) => `To ${name}`,
    formulas: "Text that starts like a formula has an apostrophe before it, so that spreadsheets keep it as text.",
    codes: "Excel changes codes such as 0042 when it opens a CSV file. Import those columns as text, or export xlsx.",
    credit: (credit: string) => `CSV has no place for credits. Pass this on with the file: ${credit}`,
    undrawn: (count: number, all: number) =>
      `Left out for want of usable coordinates: ${count} of ${all} rows. csv and xlsx keep them.`,
  },

  /** Maps. */
  tables: {
    keysMerged: (one: string, other: string) =>
      `Values that differ only in case, such as ${one} and ${other}, were treated as the same.`,
    datesLeftOut: (cell: string) => `Dates such as ${cell} were left out, since it is unclear which part is the month.`,
    unitsDiffer: (one: string, other: string) =>
      `Figures in different units (${one} and ${other}) were put together without conversion.`,
    plainNumbers: "plain numbers",
    doubtfulPairs: (pairs: string) => `These were matched by their likeness, so please check them: ${pairs}.`,
  },
  chart: {
    description: (figures: string, key: string) => `${figures} by ${key}`,
    partOf: (shown: number, total: number) => `The chart shows ${shown} of the ${total} rows.`,
  },
  map: {
    rowsLeftOff: (maxRows: number, left: number) =>
      `The map shows the first ${maxRows} rows of a table (limits.resultRows), and leaves out ${left}.`,
    shown: "Shown on the map.",
    manyClasses: (column: string, values: number, colours: number) =>
      `\`${column}\` has ${values} values. The ${colours} commonest have a colour each, and the rest are grey.`,
    noCoordinates: (names: string, _count: number) => `Not on the map for want of coordinates: ${names}`,
    truncated: (shown: number, total: number) => `The map shows the first ${shown} of ${total} rows.`,
    sameRegion: (first: string, second: string, column: string) =>
      `"${first}" and "${second}" are two spellings of one region. Give them one spelling in \`${column}\`, and then add up their rows.`,
    builtInRegionsOnly:
      " Names were read as countries, states, provinces or prefectures. For other areas, give `shapes`.",
    sharedRegion: (column: string, names: string) =>
      `Several shapes have the same \`${column}\`, and are drawn as one region: ${names}`,
    noBoundary: (missed: number, total: number, names: string, hint: string) =>
      `No boundary was found for ${missed} of ${total} regions: ${names}.${hint}`,
  },
};

export type Messages = typeof en;

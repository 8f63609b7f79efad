/** A kind of place, as people, OpenStreetMap and Google name it. */
export interface Category {
  /** Its first English word. */
  readonly id: string;
  /** English first, then Japanese. */
  readonly words: readonly string[];
  /** Any one of these marks it; all the `key=value` tags within one must hold. */
  readonly osm: readonly (readonly string[])[];
  /** Google's place types. Without any, Google is searched by text. */
  readonly google: readonly string[];
  /** A wider category that includes this one. */
  readonly within?: string;
  /** Recognises it in a folded name, for rows that do not state their kind, or state only the wider one. */
  readonly named?: RegExp;
}

type Line = readonly [words: string, osm: string, google?: string, named?: RegExp];

function group(within: string | undefined, lines: readonly Line[]): Category[] {
  return lines.map(([words, osm, google, named]) => ({
    id: words.replace(/,.*/, ""),
    words: words.split(","),
    osm: osm.split(" ").map((tags) => tags.split("&")),
    google: google ? google.split(" ") : [],
    within,
    named,
  }));
}

// biome-ignore format: one category a line reads as a table
export const CATEGORIES: readonly Category[] = [
  ...group(undefined, [
    ["shop,store,shopping,買い物,ショッピング,お店,店舗", "shop=*", "store"],
    ["restaurant,eatery,diner,food,place to eat,lunch,dinner,レストラン,飲食店,食堂,食事,食事処,料理店,グルメ,ごはん,ご飯,ランチ,ディナー", "amenity=restaurant amenity=fast_food amenity=food_court", "restaurant", /レストラン|食堂|料理|食事処|ダイニング|\brestaurant\b/],
    ["cafe,coffee,coffee shop,coffeehouse,tea room,tea house,tea,カフェ,お茶,茶屋,甘味処,喫茶店,喫茶,コーヒー,珈琲,珈琲店,コーヒーショップ", "amenity=cafe", "cafe coffee_shop", /カフェ|喫茶|珈琲|コーヒー|茶房|茶寮|甘味処|\b(cafe|coffee)\b/],
    ["bar,cocktail bar,wine bar,バー", "amenity=bar", "bar"],
    ["pub,izakaya,居酒屋,パブ,飲み屋,酒場", "amenity=pub amenity=biergarten cuisine=izakaya", "pub bar japanese_izakaya_restaurant", /居酒屋|酒場/],
    ["hotel,lodging,accommodation,place to stay,ホテル,宿,宿泊,宿泊施設,宿泊先", "tourism=hotel tourism=motel tourism=hostel tourism=guest_house", "lodging", /ホテル|ノ宿|オ宿|\bhotel\b/],
    ["station,train station,railway station,rail station,駅,鉄道駅,電車の駅", "railway=station railway=halt", "train_station subway_station light_rail_station", /[^ノ]駅$|(?<!(gas|petrol|police|fire|bus|charging) )\bstation$/],
    ["bus stop,バス停,停留所,バス停留所,バス乗り場", "highway=bus_stop", "bus_stop", /バス停$/],
    ["bus station,bus terminal,バスターミナル", "amenity=bus_station", "bus_station", /バスターミナル$/],
    ["airport,空港", "aeroway=aerodrome", "airport", /空港$|\bairport$/],
    ["ferry terminal,フェリー乗り場", "amenity=ferry_terminal", "ferry_terminal"],
    ["taxi stand,taxi,タクシー乗り場", "amenity=taxi", "taxi_stand"],
    ["parking,car park,parking lot,駐車場,パーキング,コインパーキング", "amenity=parking", "parking", /駐車場$|パーキング$/],
    ["gas station,petrol station,fuel,ガソリンスタンド,給油所", "amenity=fuel", "gas_station"],
    ["charging station,ev charger,充電スタンド,充電スポット", "amenity=charging_station", "electric_vehicle_charging_station"],
    ["car rental,レンタカー", "amenity=car_rental", "car_rental", /レンタカー/],
    ["bicycle rental,bike rental,レンタサイクル,シェアサイクル", "amenity=bicycle_rental", "", /レンタサイクル/],
    ["roadside station,rest area,道の駅", "highway=services highway=rest_area", "rest_stop", /^道ノ駅/],
    ["convenience store,convenience,konbini,conbini,コンビニ,コンビニエンスストア", "shop=convenience", "convenience_store"],
    ["supermarket,grocery,grocery store,スーパー,スーパーマーケット", "shop=supermarket", "supermarket"],
    ["bakery,パン屋,ベーカリー", "shop=bakery", "bakery", /ベーカリー|\bbakery\b/],
    ["sweet shop,confectionery,sweets,cake shop,菓子店,和菓子,ケーキ屋,スイーツ", "shop=confectionery shop=pastry", "confectionery dessert_shop", /菓子|菓寮/],
    ["gift shop,souvenir,souvenir shop,gift,omiyage,土産,お土産,おみやげ,みやげ,土産物,土産物店", "shop=gift shop=souvenir", "gift_shop", /土産|ミヤゲ|物産(館|店|センター)|\bsouvenir/],
    ["bookstore,bookshop,本屋,書店", "shop=books", "book_store", /書店/],
    ["clothes shop,clothing store,服屋,洋服店,衣料品店", "shop=clothes", "clothing_store"],
    ["electronics store,家電量販店,電器店", "shop=electronics", "electronics_store"],
    ["department store,デパート,百貨店", "shop=department_store", "department_store", /百貨店/],
    ["mall,shopping mall,shopping centre,shopping center,ショッピングモール,ショッピングセンター", "shop=mall", "shopping_mall"],
    ["market,市場", "amenity=marketplace", "market", /市場$|\bmarket$/],
    ["record shop,record,music shop,vinyl,レコード,レコード店,CDショップ", "shop=music"],
    ["shoe shop,shoe,靴屋", "shop=shoes", "shoe_store"],
    ["toy shop,toy,おもちゃ,玩具店", "shop=toys"],
    ["variety store,100 yen shop,dollar store,100円ショップ,百均,100均,雑貨", "shop=variety_store"],
    ["cosmetics shop,cosmetics,化粧品,コスメ", "shop=cosmetics"],
    ["stationery shop,stationery,文房具,文具", "shop=stationery"],
    ["second-hand shop,second hand,thrift store,vintage,古着,リサイクルショップ", "shop=second_hand"],
    ["phone shop,mobile phone,携帯ショップ", "shop=mobile_phone", "cell_phone_store"],
    ["ice cream,gelato,アイス,アイスクリーム,ジェラート", "amenity=ice_cream cuisine=ice_cream", "ice_cream_shop"],
    ["internet cafe,manga cafe,ネットカフェ,ネカフェ,漫画喫茶", "amenity=internet_cafe", "internet_cafe"],
    ["nightclub,クラブ,ナイトクラブ", "amenity=nightclub", "night_club"],
    ["sauna,サウナ", "leisure=sauna", "sauna"],
    ["luggage locker,coin locker,locker,luggage storage,コインロッカー,ロッカー,荷物預かり", "amenity=luggage_locker amenity=locker"],
    ["currency exchange,money exchange,両替,両替所", "amenity=bureau_de_change"],
    ["smoking area,喫煙所", "amenity=smoking_area"],
    ["drinking water,水飲み場,給水所", "amenity=drinking_water"],
    ["defibrillator,aed", "emergency=defibrillator"],
    ["liquor store,酒屋", "shop=alcohol", "liquor_store"],
    ["florist,flower shop,花屋", "shop=florist", "florist"],
    ["hairdresser,hair salon,barber,美容院,美容室,理髪店,床屋", "shop=hairdresser", "hair_salon barber_shop"],
    ["laundry,laundromat,コインランドリー,クリーニング", "shop=laundry shop=dry_cleaning", "laundry"],
    ["pharmacy,drugstore,drug store,chemist,薬局,ドラッグストア,薬屋", "amenity=pharmacy shop=chemist", "pharmacy drugstore", /薬局/],
    ["hospital,病院", "amenity=hospital", "hospital", /病院$|\bhospital$/],
    ["clinic,doctor,診療所,クリニック,医院", "amenity=clinic amenity=doctors", "doctor", /(診療所|クリニック|医院)$/],
    ["dentist,歯医者,歯科", "amenity=dentist", "dentist", /歯科/],
    ["bank,銀行", "amenity=bank", "bank", /銀行/],
    ["atm,cash machine,cashpoint,現金自動預払機", "amenity=atm", "atm"],
    ["post office,郵便局", "amenity=post_office", "post_office", /郵便局$/],
    ["police,police station,交番,警察,警察署", "amenity=police", "police", /(交番|警察署)$/],
    ["fire station,消防署", "amenity=fire_station", "fire_station", /消防署$/],
    ["town hall,city hall,市役所,区役所,役所,役場", "amenity=townhall", "city_hall", /(役所|役場)$/],
    ["library,図書館", "amenity=library", "library", /図書館$|\blibrary$/],
    ["school,学校", "amenity=school", "school", /学校$|\bschool$/],
    ["university,college,大学", "amenity=university amenity=college", "university", /大学$|\buniversity$/],
    ["kindergarten,nursery,幼稚園,保育園,保育所", "amenity=kindergarten", "preschool", /(幼稚園|保育園|保育所)$/],
    ["toilet,restroom,bathroom,washroom,wc,public toilet,public restroom,トイレ,お手洗い,公衆トイレ,便所,公衆便所", "amenity=toilets", "public_bathroom", /トイレ$/],
    ["evacuation site,evacuation shelter,evacuation space,evacuation centre,evacuation center,shelter,避難所,避難場所,指定避難所,指定緊急避難場所,広域避難場所,避難施設", "emergency=assembly_point"],
    ["tourist information,観光案内所,案内所", "tourism=information&information=office", "tourist_information_center", /案内所$/],
    ["park,公園", "leisure=park", "park", /公園$|(?<!car )\bpark$/],
    ["playground,遊び場", "leisure=playground", "playground"],
    ["hot spring,onsen,public bath,sento,温泉,銭湯,日帰り温泉", "amenity=public_bath natural=hot_spring", "public_bath", /温泉$|ノ湯$|\bonsen$/],
    ["gym,fitness centre,fitness center,ジム,フィットネス", "leisure=fitness_centre", "gym"],
    ["stadium,スタジアム,競技場,球場", "leisure=stadium", "stadium", /(スタジアム|競技場|球場)$/],
    ["golf course,ゴルフ場", "leisure=golf_course", "golf_course", /ゴルフ(場|クラブ|倶楽部)$/],
    ["campsite,campground,キャンプ場", "tourism=camp_site", "campground", /キャンプ場$/],
    ["cinema,movie theater,movie theatre,映画館", "amenity=cinema", "movie_theater"],
    ["theatre,theater,劇場", "amenity=theatre", "performing_arts_theater", /劇場$/],
    ["karaoke,カラオケ", "amenity=karaoke_box", "karaoke", /カラオケ/],
    ["beach,海水浴場,ビーチ,砂浜", "natural=beach", "beach", /海水浴場$|\bbeach$/],
    ["mountain,peak,山", "natural=peak natural=volcano", "mountain_peak"],
    ["lake,湖", "water=lake", "lake", /湖$/],
    ["waterfall,滝", "waterway=waterfall", "", /滝$/],
    ["church,教会", "amenity=place_of_worship&religion=christian", "church", /教会$|\b(church|cathedral)$/],
    ["mosque,モスク", "amenity=place_of_worship&religion=muslim", "mosque"],
    ["sight,attraction,tourist attraction,sightseeing,sightseeing spot,tourist spot,landmark,tourism,things to do,things to see,place to visit,観光地,観光スポット,観光名所,名所,観光,観光施設,見どころ", "tourism=attraction tourism=museum tourism=gallery tourism=zoo tourism=aquarium tourism=theme_park tourism=viewpoint historic=castle", "tourist_attraction"],
  ]),
  ...group("sight", [
    ["temple,buddhist temple,寺,お寺,寺院", "amenity=place_of_worship&religion=buddhist", "buddhist_temple", /(寺|(?<![病医学容書])院|(観音|地蔵|薬師|不動|阿弥陀|釈迦|大師|毘沙門|三十三間|永観|六角)堂)$|\btemple$|[a-z] (ji|dera)$|[a-z]{5}(ji|dera)$/],
    ["shrine,shinto shrine,神社,神宮", "amenity=place_of_worship&religion=shinto", "shinto_shrine", /(神社|神宮|大社|天満宮|八幡宮|東照宮)$|\b(shrine|jinja|jingu|taisha)$/],
    ["castle,城,お城", "historic=castle", "castle", /(城|城跡)$|\bcastle$/],
    ["museum,博物館,ミュージアム,資料館", "tourism=museum", "museum", /(博物館|ミュージアム|資料館|記念館)$|\bmuseum\b/],
    ["zoo,動物園", "tourism=zoo", "zoo", /動物園$|\bzoo$/],
    ["aquarium,水族館", "tourism=aquarium", "aquarium", /水族館$|\baquarium$/],
    ["garden,botanical garden,japanese garden,庭園,庭,お庭,日本庭園,植物園", "leisure=garden", "garden botanical_garden", /(庭園|植物園|御苑|神苑)$|\bgardens?$/],
    ["theme park,amusement park,遊園地,テーマパーク", "tourism=theme_park", "amusement_park", /遊園地$/],
    ["viewpoint,lookout,observation deck,展望台", "tourism=viewpoint", "observation_deck", /展望台$/],
    ["historic site,monument,ruins,史跡,遺跡", "historic=monument historic=ruins historic=archaeological_site", "historical_landmark", /(遺跡|古墳|御所|離宮)$|\b(palace|pavilion)$/],
  ]),
  ...group("museum", [
    ["art museum,gallery,art gallery,art,美術館,ギャラリー,アート", "tourism=gallery tourism=museum&museum=art", "art_gallery art_museum", /美術館$|\bart museum\b|\bmuseum of (modern )?art\b/],
  ]),
  ...group("station", [
    ["subway station,metro station,subway stop,地下鉄,地下鉄駅,地下鉄の駅", "station=subway", "subway_station"],
  ]),
  ...group("hotel", [
    ["hostel,ホステル,ユースホステル", "tourism=hostel", "hostel", /ホステル|\bhostel\b/],
    ["guest house,bed and breakfast,ゲストハウス,民宿", "tourism=guest_house", "guest_house bed_and_breakfast", /ゲストハウス|民宿|\bguest ?house\b/],
    ["ryokan,japanese inn,旅館", "guest_house=ryokan hotel=ryokan", "japanese_inn", /旅館|\bryokan\b/],
  ]),
  ...group("restaurant", [
    ["noodles,noodle,麺類", "cuisine=noodle cuisine=ramen cuisine=udon cuisine=soba"],
    ["halal,ハラール,ハラル", "diet:halal=yes diet:halal=only", "", /ハラー?ル|\bhalal/],
    ["gyoza,dumpling,餃子", "cuisine=gyoza", "", /餃子|ギョ[ウー]ザ/],
    ["beef bowl,gyudon,牛丼", "cuisine=beef_bowl"],
    ["fast food,ファストフード,ファーストフード", "amenity=fast_food", "fast_food_restaurant"],
    ["ramen,ラーメン,拉麺,中華そば", "cuisine=ramen", "ramen_restaurant", /ラ[ーァア]メン|拉麺|中華ソバ|ツケ麺|^麺屋|天下一品|一蘭|一風堂|\bramen\b/],
    ["sushi,寿司,すし,鮨,お寿司,回転寿司", "cuisine=sushi", "sushi_restaurant", /寿司|寿シ|鮨|スシロー|\bsushi\b/],
    ["soba,そば,蕎麦", "cuisine=soba", "", /蕎麦|(?<!中華|焼キ?|油|マゼ)ソバ|\bsoba\b/],
    ["udon,うどん", "cuisine=udon", "", /ウドン|\budon\b/],
    ["tempura,天ぷら", "cuisine=tempura", "", /天プラ|\btempura\b/],
    ["tonkatsu,とんかつ", "cuisine=tonkatsu", "tonkatsu_restaurant", /トンカツ/],
    ["yakitori,焼き鳥,焼鳥,やきとり", "cuisine=yakitori", "yakitori_restaurant", /焼キ?鳥|ヤキトリ/],
    ["okonomiyaki,お好み焼き", "cuisine=okonomiyaki cuisine=savory_pancakes", "", /オ好ミ焼/],
    ["takoyaki,たこ焼き", "cuisine=takoyaki", "", /タコ焼/],
    ["eel,unagi,うなぎ,鰻", "cuisine=eel cuisine=unagi", "", /ウナギ|鰻/],
    ["barbecue,yakiniku,bbq,焼肉,焼き肉", "cuisine=barbecue cuisine=yakiniku", "barbecue_restaurant yakiniku_restaurant", /焼キ?肉/],
    ["curry,カレー", "cuisine=curry", "", /カレー|\bcurry\b/],
    ["burger,hamburger,ハンバーガー", "cuisine=burger", "hamburger_restaurant", /バーガー|\bburger/],
    ["pizza,pizzeria,ピザ", "cuisine=pizza", "pizza_restaurant", /ピザ|\bpizz/],
    ["steak,steak house,ステーキ", "cuisine=steak_house", "steak_house", /ステーキ/],
    ["seafood,海鮮,魚介", "cuisine=seafood", "seafood_restaurant", /海鮮/],
    ["japanese,washoku,和食,日本料理,日本食", "cuisine=japanese", "japanese_restaurant", /和食|(日本|京)料理|割烹|懐石|料亭/],
    ["chinese,中華,中華料理,中国料理", "cuisine=chinese", "chinese_restaurant", /(中華|中国)料理/],
    ["korean,韓国料理", "cuisine=korean", "korean_restaurant", /韓国料理/],
    ["italian,イタリアン,イタリア料理", "cuisine=italian", "italian_restaurant", /イタリア(ン|料理)/],
    ["french,フレンチ,フランス料理", "cuisine=french", "french_restaurant", /フレンチ|フランス料理/],
    ["indian,インド料理", "cuisine=indian", "indian_restaurant", /インド料理/],
    ["thai,タイ料理", "cuisine=thai", "thai_restaurant", /タイ料理/],
    ["mexican,メキシコ料理", "cuisine=mexican", "mexican_restaurant"],
    ["vegetarian,ベジタリアン", "diet:vegetarian=yes diet:vegetarian=only cuisine=vegetarian diet:vegan=yes diet:vegan=only cuisine=vegan", "vegetarian_restaurant", /ベジタリアン|[ヴビ]ィ?ーガン|精進料理|\bveg(an|etarian)/],
    ["vegan,ヴィーガン,ビーガン", "diet:vegan=yes diet:vegan=only cuisine=vegan", "vegan_restaurant", /[ヴビ]ィ?ーガン|\bvegan/],
  ]),
];

/** What a place offers, whatever kind it is. These narrow a query, as in `wheelchair cafe`, and are never a row's kind. */
// biome-ignore format: one facility a line reads as a table
export const FACILITIES: readonly Category[] = group(undefined, [
  ["wheelchair,wheelchair accessible,accessible,step-free,barrier-free,車椅子,車いす,車椅子可,車椅子対応,バリアフリー", "wheelchair=yes wheelchair=designated"],
  ["wifi,free wifi,wireless lan,無線LAN,公衆無線LAN", "internet_access=wlan internet_access=yes"],
  ["takeaway,takeout,テイクアウト,持ち帰り", "takeaway=yes takeaway=only"],
  ["outdoor seating,terrace,テラス,テラス席", "outdoor_seating=yes"],
  ["non-smoking,no smoking,禁煙", "smoking=no"],
  ["changing table,おむつ交換台,おむつ替え", "changing_table=yes"],
  ["free,free entry,free admission,無料,入場無料,拝観無料", "fee=no"],
]);

/** Tags by which a place of another kind serves as one of these, as a shop with a cash machine does. */
export const ALSO_SERVING: Readonly<Record<string, readonly string[]>> = { toilet: ["toilets=yes"], atm: ["atm=yes"] };

/** What people go to see, in the words that either language has for it. A bar of that name has none of it. */
export const SCENES: readonly (readonly string[])[] = [
  "autumn leaves,autumn foliage,fall foliage,fall colors,autumn colours,maple,紅葉,もみじ",
  "cherry blossom,cherry blossoms,sakura,桜,花見",
  "plum blossom,plum blossoms,梅林,梅苑,梅の名所",
  "hydrangea,あじさい,紫陽花",
  "bamboo,bamboo grove,bamboo forest,竹林",
  "moss,苔",
  "rock garden,zen garden,dry garden,枯山水,石庭",
  "meditation,zazen,坐禅,座禅",
  "tea ceremony,茶道,茶席",
  "world heritage,unesco,世界遺産,世界文化遺産",
  "national treasure,国宝",
  "night view,夜景",
  "illumination,light-up,ライトアップ",
  "pagoda,五重塔,三重塔",
  "waterfall,滝",
  "quiet,peaceful,tranquil,静か,静かな,静寂,閑静",
  "matchmaking,縁結び",
].map((line) => line.split(","));

/** Those, and what people go to buy. They are sought in names and descriptions. */
export const TOPICS: readonly (readonly string[])[] = [
  ...SCENES,
  ...["matcha,抹茶", "kimono,着物", "tofu,yudofu,豆腐,湯どうふ,ゆどうふ"].map((line) => line.split(",")),
];

/** Chains that go by several names, which a row seldom lists in full. What follows `|` is only said, never on a sign. */
export const CHAINS: readonly { readonly names: readonly string[]; readonly nicknames: readonly string[] }[] = [
  "Starbucks,スターバックス|Starbucks Coffee,スターバックスコーヒー,スタバ",
  "McDonald's,マクドナルド|マック,マクド",
  "7-Eleven,Seven Eleven,セブン-イレブン,セブンイレブン|7-11,セブン",
  "FamilyMart,ファミリーマート|ファミマ",
  "Lawson,ローソン",
  "Doutor,ドトール",
  "Tully's,タリーズ",
  "Komeda,コメダ",
  "MOS Burger,モスバーガー|モス",
  "KFC,ケンタッキー",
  "Mister Donut,ミスタードーナツ|ミスド",
  "Yoshinoya,吉野家",
  "Uniqlo,ユニクロ",
].map((line) => {
  const [names = [], nicknames = []] = line.split("|").map((part) => part.split(","));
  return { names, nicknames };
});

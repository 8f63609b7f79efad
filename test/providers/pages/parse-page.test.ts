import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { parsePage } from "../../../src/providers/pages/parse-page.ts";

const parse = (body, contentType = "text/html") =>
  parsePage({ url: "https://example.org/", contentType, body: Buffer.from(body) });
const linesOf = async (body) => (await parse(body)).text.split("\n");

describe("encodings", () => {
  const JAPANESE = "表参道の喫茶ソレイユは、朝の七時から開いている小さなお店です。駅から歩いて五分です。";

  test.each([
    ["Shift_JIS declared in <meta>", "shift_jis", '<meta charset="Shift_JIS">', "text/html"],
    [
      "Shift_JIS declared late",
      "shift_jis",
      `<!--${"-".repeat(3_000)}--><meta http-equiv="Content-Type" content="text/html; charset=x-sjis">`,
      "text/html",
    ],
    ["EUC-JP declared in the header", "euc-jp", "", "text/html; charset=EUC-JP"],
    ["UTF-8 declared nowhere", "utf-8", "", "text/html"],
  ])("%s", async (_, encoding, head, contentType) => {
    expect((await parse(iconv.encode(`${head}<p>${JAPANESE}</p>`, encoding), contentType)).text).toBe(JAPANESE);
  });

  test.each([
    ["Shift_JIS declared nowhere", "shift_jis", "text/html"],
    ["EUC-JP under a header that says UTF-8", "euc-jp", "text/html; charset=utf-8"],
    ["a label that cannot be decoded", "utf-8", "text/html; charset=iso-2022-kr"],
  ])("%s is a failure, not garbled text", async (_, encoding, contentType) => {
    await expect(parse(iconv.encode(JAPANESE, encoding), contentType)).rejects.toMatchObject({
      code: "provider_failed",
    });
  });

  test("Latin-1 is read as windows-1252", async () => {
    expect((await parse(iconv.encode("Léa’s Café, €4", "windows-1252"), "text/html; charset=iso-8859-1")).text).toBe(
      "Léa’s Café, €4",
    );
  });

  test("a stray byte spoils only itself", async () => {
    expect((await parse(Buffer.concat([Buffer.from("Café "), Buffer.of(0xff)]))).text).toBe("Café \ufffd");
  });

  test("bytes that are not text are a failure", async () => {
    await expect(parse(Buffer.from("89504e470d0a1a0a0000000d4948445200000001", "hex"), "")).rejects.toMatchObject({
      code: "provider_failed",
    });
  });
});

describe("main text", () => {
  test("leaves out the site's furniture, scripts, readings and footnote marks", async () => {
    const page = `<header><a>Log in</a></header><nav>Home</nav><script>var a = "<p>"</script><style>p {}</style>
      <h2>Tea &amp; cake</h2><p><ruby>茶屋<rt>ちゃや</rt></ruby> is <b>old</b><sup class="reference">[1]</sup>.</p>
      <ul><li>One<li>Two</ul><div class="sidebar">Adverts</div><footer>Terms</footer>`;
    expect(await linesOf(page)).toEqual(["# Tea & cake", "茶屋 is old.", "One", "Two"]);
  });

  test("is what <main> holds, unless that is a small part of the page", async () => {
    expect(await linesOf("<p>Sale</p><main>The old mill</main>")).toEqual(["The old mill"]);
    expect(await linesOf("<main>Hi</main><p>The old mill</p>")).toEqual(["Hi", "The old mill"]);
  });

  test("survives a <nav> that is never closed", async () => {
    expect(await linesOf("<nav>Home<p>The old mill")).toContain("The old mill");
  });

  test("keeps a name in an entry's own <header>", async () => {
    expect(await linesOf("<div><header><h2>Old Mill</h2></header><p>Good bread.</p></div>")).toEqual([
      "# Old Mill",
      "Good bread.",
    ]);
  });

  test("keeps each cell under its header, across row and column spans", async () => {
    const table = `<table><tr><th>Region<th>Lake<th>Area<th>Depth
      <tr><td rowspan=2><b>Far</b> <b>North</b><td>Ash<br>(upper)<td>12<td rowspan=2>30
      <tr><td>Birch<td>7
      <tr><td>South<td colspan=2>Cedar<td>9</table>`;
    expect(await linesOf(table)).toEqual([
      "Region | Lake | Area | Depth",
      "Far North | Ash; (upper) | 12 | 30",
      "Far North | Birch | 7 | 30",
      "South | Cedar | | 9",
    ]);
  });

  test("does not grow without bound through spans", async () => {
    const tall = `<td rowspan=99999 colspan=1>${"x".repeat(500)}`.repeat(39);
    const { text } = await parse(`<table><tr>${tall}${"<tr><td>a".repeat(5_000)}</table>`);
    expect(text.length).toBeLessThan(1_100_000);
  });

  test("loses nothing to deep nesting", async () => {
    expect(await linesOf(`Top${"<div>".repeat(20_000)}Deep${"</div>".repeat(20_000)}<p>End`)).toEqual([
      "Top",
      expect.stringMatching(/^Deep/),
      "End",
    ]);
  });
});

test("a broken JSON-LD block does not hide a good one", async () => {
  const script = (text) => `<script type="application/ld+json">${text}</script>`;
  expect((await parse(script("{broken") + script('{"name": "Old\nMill"}'))).jsonLd).toEqual([{ name: "Old Mill" }]);
});

import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openApp, PHONE, reach, TABLET } from "./browser.ts";
import { box, button, enter, field, look, openEditor, run, soon, textOf, valueFrom, write } from "./edit-actions.ts";

const RANKING = `# The best shops
BEST = SORT_BY(table=SHOPS, by='sales', order="desc", limit=10)  # by hand
PINS=MAP(table=BEST, color="prefecture", size="sales")`;

test("the text and the graph stay in step, and comments survive", async () => {
  const suggestions = [{ question: "How many shops?", program: "ALL=COUNT(items=SHOPS)" }];
  const { page } = await openEditor({ app: { page: { suggestions } } });
  await write(page, `${RANKING}\nN=`);
  await page.keyboard.type("COUN");
  await page.getByRole("option", { name: "COUNT" }).click();
  await page.getByRole("option", { name: "items" }).waitFor();
  await look(page, "completions");
  await page.getByRole("option", { name: "items" }).click();
  await page.keyboard.insertText("BESST");
  await soon(() => page.locator(".problems").innerText()).toMatch(/Line 4.*Did you mean BEST/s);
  expect(await page.locator(".cm-lintRange-error").innerText()).toBe("BESST");
  await box(page, "N").getByRole("img", { name: "has a problem" }).waitFor();

  const port = (variable, name) => box(page, variable).locator(`[data-handleid="${name}"]`);
  await box(page, "BEST").locator(".source").dragTo(port("N", "items"));
  await soon(textOf(page)).toBe(`${RANKING}\nN=COUNT(items=BEST)`);
  await box(page, "N").locator(".source").dragTo(port("BEST", "limit"));
  await page.getByText("depend on itself").waitFor();

  await box(page, "BEST").getByRole("button").click();
  await enter(page, "limit", "7");
  await enter(page, "Output name", "TOP");
  await enter(page, "only_if", "len(SHOPS) >");
  await page.getByText("That is not a formula").waitFor();
  await enter(page, "only_if", "len(SHOPS) > 7");
  const edited = `${RANKING}\nN=COUNT(items=BEST)`
    .replaceAll("BEST", "TOP")
    .replace("10)", "7, only_if=len(SHOPS) > 7)");
  await soon(textOf(page)).toBe(edited);
  await button(page, "Undo").click();
  await soon(() => field(page, "only_if").inputValue()).toBe("");
  await button(page, "Redo").click();
  expect(await run(page)).toMatch(/\b7\b/);
  expect(await page.locator('.box[data-status="ok"]').count()).toBe(3);
  await look(page, "desktop");

  // A question's program takes the draft's place, and the draft is not lost.
  await button(page, "Ask").click();
  await button(page, "New").click();
  await page.getByRole("button", { name: /How many shops/ }).click();
  await reach(page, "done");
  await button(page, "Edit").click();
  await soon(textOf(page)).toBe(suggestions[0].program);
  await button(page, "Bring it back").click();
  await soon(textOf(page)).toBe(edited);
});

test("a program is saved with a parameter, published, and called by the copied command", async () => {
  const { page } = await openEditor({
    viewport: TABLET,
    permissions: ["clipboard-read", "clipboard-write"],
    colorScheme: "dark",
  });
  const dialog = page.getByRole("dialog");
  const hostile = `<b>it's</b> $(echo a) \`echo b\` "京都"`;
  await write(page, 'OUT=RESULT(var="1 {WORD}")');
  await button(page, "Parameters").click();
  await button(page, "Add parameter").click();
  await field(page, "Name").fill("WORD");
  await button(page, "Run").click();
  await page.getByText("Give WORD a value").waitFor();
  await field(page, "Value to try").fill(hostile);
  expect(await run(page)).toContain(`1 ${hostile}`);

  await button(page, "Save").click();
  await field(dialog, "Name").fill("two words");
  await page.keyboard.press("Enter");
  await dialog.getByText("cannot name a program").waitFor();
  await look(page, "save");
  await field(dialog, "Name").fill("echo");
  await button(dialog, "Save version").click();
  await page.getByRole("heading", { name: "ECHO" }).first().waitFor();
  await write(page, 'OUT=RESULT(var="2 {WORD}")');
  await button(page, "Save").click();
  await button(dialog, "Save version").click();
  await page.getByText("v2", { exact: true }).waitFor();

  await button(page, "Programs").click();
  await button(dialog.getByRole("article", { name: "Version 1" }), "Open").click();
  await soon(textOf(page)).toContain('"1 {WORD}"');
  await field(page, "Value to try").fill(hostile);
  await look(page, "parameters");
  await button(page, "curl").click();
  await button(dialog, "Copy").click();
  await button(dialog, "Copied").waitFor();
  const command = await page.evaluate("navigator.clipboard.readText()");
  expect(await valueFrom(command)).toBe(`1 ${hostile}`);
  await page.keyboard.press("Escape");

  await button(page, "Programs").click();
  const second = dialog.getByRole("article", { name: "Version 2" });
  await button(second, "Publish").click();
  await button(second, "Unpublish").waitFor();
  await look(page, "versions");
  expect(await valueFrom(command)).toBe(`2 ${hostile}`);
  await page.keyboard.press("Escape");

  await button(page, "Add step").click();
  await dialog.getByRole("button", { name: /^ECHO/ }).waitFor();
  await look(page, "palette");
  await page.keyboard.press("Escape");
  await button(page, "Programs").click();
  await button(dialog, "Delete: ECHO").click();
  await button(dialog, "Delete it").click();
  await dialog.getByText("Nothing is saved yet").waitFor();
});

test("on a phone, in Japanese and by keyboard, a program is built and kept as an example", async () => {
  const { page, url, server } = await openEditor({ viewport: PHONE, locale: "ja-JP" }, "編集");
  const dialog = page.getByRole("dialog");
  const press = (scope, name) => button(scope, name).press("Enter");
  const stored = async () => (await (await fetch(`${url}/v1/examples`)).json()).examples;
  await soon(() => button(page, "ステップを追加").isEnabled()).toBe(true);
  for (const step of ["count", "eval"]) {
    await press(page, "ステップを追加");
    await enter(page, "ステップを検索", step);
  }
  await field(page, "expr").fill('["京都", "奈良"]');
  await field(page, "expr").dispatchEvent("keydown", { key: "Enter", isComposing: true });
  expect(await textOf(page)()).toBe("COUNT1=COUNT()\nEVAL1=EVAL()");
  await page.keyboard.press("Enter");
  await box(page, "COUNT1").getByRole("button").press("Enter");
  await page.getByLabel("itemsの指定方法").selectOption({ label: "EVAL1" });
  const program = 'EVAL1=EVAL(expr=["京都", "奈良"])\nCOUNT1=COUNT(items=EVAL1)';
  await soon(textOf(page)).toBe(program);
  await page.locator(".cm-content").press("ControlOrMeta+Enter");
  await reach(page, "done");
  await soon(async () => (await page.locator(".stage .answer").boundingBox()).y).toBeLessThan(PHONE.height);
  await page.keyboard.press("Tab");
  expect(await page.locator(".cm-content:focus").count()).toBe(0);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(PHONE.width);
  await look(page, "phone");

  const question = "<script>alert()</script>古都はいくつ？";
  await press(page, "例として残す");
  await field(dialog, "質問").fill(question);
  await page.keyboard.press("Enter");
  await soon(stored).toMatchObject([{ question, program }]);
  await soon(() => page.locator(":focus").innerText()).toBe("例として残す");
  await write(page, program.replace('"奈良"', '"奈良", "鎌倉"'));
  await press(page, "例として残す");
  expect(await button(dialog, "例を更新").isDisabled()).toBe(true);
  await page.keyboard.press("Escape");
  await run(page, "実行");
  await press(page, "例として残す");
  await press(dialog, "例を更新");
  await soon(stored).toMatchObject([{ program: expect.stringContaining("鎌倉") }]);

  await press(page, "例の一覧");
  await dialog.getByRole("heading", { name: question }).waitFor();
  await look(page, "examples");
  const [download] = await Promise.all([page.waitForEvent("download"), press(dialog, "書き出す")]);
  const buffer = await readFile(await download.path());
  await press(dialog, `削除: ${question}`);
  await press(dialog, "削除する");
  await dialog.getByText("ここに例はありません").waitFor();
  await dialog.locator("input[type=file]").setInputFiles({ name: "examples.txt", mimeType: "text/plain", buffer });
  await soon(stored).toMatchObject([{ question }]);
  await page.keyboard.press("Escape");

  await page.route("**/v1/run", () => {});
  await press(page, "実行");
  await press(page, "停止");
  await reach(page, "stopped");

  server.closeAllConnections();
  server.close();
  await write(page, "A=COUNT(items=[1])");
  await page.getByText("プログラムを検査できませんでした。 サーバーに接続できませんでした").waitFor();
});

test("a dropped file's columns complete, and the command uploads it whatever its name", async () => {
  const cwd = await mkdtemp(join(tmpdir(), "stepline-edit-"));
  onTestFinished(() => rm(cwd, { recursive: true }));
  const path = join(cwd, "it's;a,b.csv");
  await writeFile(path, "Unit price\n3\n4\n");
  const { page } = await openApp({ viewport: TABLET });
  await page.locator("input[type=file]").setInputFiles(path);
  await page.getByRole("dialog").getByText("Unit price").waitFor();
  const table = await page.getByRole("dialog").locator("code").first().innerText();
  await button(page, "Done").click();
  await button(page, "Edit").click();
  await write(page, `N=COUNT(items=${table}`);
  await page.keyboard.type(".");
  await page.getByRole("option", { name: "unit_price" }).click();
  await page.keyboard.insertText(")");
  await page.getByText("No problems").waitFor();
  await button(page, "curl").click();
  expect(await valueFrom(await page.locator(".command").innerText(), cwd)).toBe(2);
});

test("the editor asks for the key, and unsaved work outlives a reload", async () => {
  const suggestions = [{ question: "How many shops?", program: "ALL=COUNT(items=SHOPS)" }];
  const { page } = await openEditor({ viewport: PHONE, app: { apiKeys: ["open-sesame"], page: { suggestions } } });
  const unlock = async () => {
    await page.getByLabel("API key").fill("open-sesame");
    await page.keyboard.press("Enter");
  };
  await unlock();
  await write(page, "A=EVAL(expr=N + 1)");
  await button(page, "Parameters").click();
  await button(page, "Add parameter").click();
  await field(page, "Name").fill("N");
  await field(page, "Value to try").fill("41");

  await page.reload();
  await button(page, "Edit").click();
  await unlock();
  await page.getByText("No problems").waitFor();
  expect(await run(page)).toContain("42");

  await page.reload();
  await unlock();
  await button(page, "New").click();
  await page.getByRole("button", { name: /How many shops/ }).click();
  await reach(page, "done");
  await button(page, "Edit").click();
  await button(page, "Bring it back").click();
  await soon(textOf(page)).toBe("A=EVAL(expr=N + 1)");
});

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../support/cli.ts";
import { scriptedModel } from "../../support/scripted-model.ts";
import { ask, inBoth, openApp, PHONE, seriousFindings } from "./browser.ts";

const cells = (page) => expect.poll(() => page.locator("dialog td").allTextContents(), { timeout: 20_000 });
const add = (page, file) => page.locator("input[type=file]").setInputFiles(file);
const done = (page) => page.getByRole("button", { name: "Done" }).click();

test("the preview sets how each file is read, and questions read it the same way", async () => {
  const model = scriptedModel("A=EVAL(expr=[EU[0].day, US[0].day, EU[0].paid, len(EU)])");
  const { page } = await openApp({ engine: { model }, viewport: PHONE });
  const buffer = Buffer.from("day;paid\n01/02/2024;1.250\n03/04/2024;2.000\nTotal;3.250\n");
  await add(page, { name: "eu.csv", mimeType: "text/csv", buffer });
  await page.getByText(/Check .*“Date order”/).waitFor();
  expect(await page.getByRole("dialog").innerText()).not.toContain("--date-order");
  expect(await seriousFindings(page)).toEqual([]);
  await page.getByLabel("Date order").selectOption("dmy");
  await page.getByLabel("Decimal mark").selectOption(",");
  await cells(page).toEqual(["2024-02-01", "1250", "2024-04-03", "2000"]);
  await page.getByLabel("Total rows").selectOption("true");
  await cells(page).toContain("3250");
  await page.getByLabel("Total rows").selectOption("");
  await page.getByLabel("Header row").fill("0");
  await cells(page).toContain("paid");
  await page.getByLabel("Header row").fill("");
  await done(page);

  await add(page, {
    name: "us.csv",
    mimeType: "text/csv",
    buffer: Buffer.from("day,who\n01/02/2024,\xe0\n", "latin1"),
  });
  await page.getByLabel("Encoding").selectOption("windows-1251");
  await page.getByLabel("Date order").selectOption("mdy");
  await cells(page).toEqual(["2024-01-02", "а"]);
  await done(page);
  const [reply] = await Promise.all([page.waitForResponse("**/v1/ask"), ask(page, "Compare them")]);
  await page.locator(".answer .wording").first().waitFor();
  expect(reply.status()).toBe(200);
  expect(await page.locator(".answer").innerText()).toMatch(/1 Feb 2024.*2 Jan 2024.*1,250.*2/s);
});

inBoth("a file saved again on disk is still the one that was previewed, until it is added again", async (browser) => {
  const path = join(await scratchFolder(), "visits.csv");
  await writeFile(path, "name\nAnn\nBob\n");
  const model = scriptedModel("A=COUNT(items=VISITS)");
  const { page } = await openApp({ engine: { model }, viewport: PHONE, browser });
  await add(page, path);
  await cells(page).toEqual(["Ann", "Bob"]);
  await done(page);
  await writeFile(path, "name\nAnn\nBob\nCy\n");
  await ask(page, "How many came?");
  await page.locator(".figure", { hasText: "2" }).waitFor();

  await add(page, path);
  await cells(page).toEqual(["Ann", "Bob", "Cy"]);
  await done(page);
  await ask(page, "And now?");
  await page.locator(".figure", { hasText: "3" }).waitFor();
  expect(await page.getByRole("button", { name: /^VISITS/ }).count()).toBe(1);
});

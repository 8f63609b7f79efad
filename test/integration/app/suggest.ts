import { expect, test } from "vitest";
import { createClient } from "../../../src/client/index.ts";
import { scriptedModel } from "../../support/scripted-model.ts";
import { ask, openApp, PHONE, TABLET } from "./browser.ts";
import { button, field, look, openEditor, write } from "./edit-actions.ts";

const AT_NIJO = { permissions: ["geolocation"], geolocation: { latitude: 35.0142, longitude: 135.7482 } };
const agreement = (page) => page.getByLabel("Suggest things as I go");
const offer = (page, title) => page.locator(".offer", { hasText: title });

test("on a phone, suggestions start on agreeing, and can be opened, followed up and dismissed", async () => {
  const model = scriptedModel("A=COUNT(items=PREVIOUS)");
  const { page, url } = await openApp({ engine: { model }, viewport: PHONE, ...AT_NIJO });
  const { programs } = createClient({ url });
  for (const [name, summary, program] of [
    ["HERE", "Where you are", "A=NEARBY(among=PLACES, near=GPS, max=1)"],
    ["TEMPLES", "Temples nearby", 'A=NEARBY(query="temple", radius_m=5000, max=4)'],
    ["OURS", "Our shops", "A=RESULT(var=SHOPS)"],
  ])
    await programs.save(name, { program, summary, triggers: [{ movedM: 100 }], publish: true });
  const checks = [];
  page.on("request", (request) => request.url().endsWith("/v1/suggest") && checks.push(request.postDataJSON()));
  await page.reload();
  await agreement(page).waitFor();
  expect(checks).toEqual([]);
  await agreement(page).check();
  await button(offer(page, "Where you are"), "Open").click();
  await page.locator(".entry-card", { hasText: "Nijo Castle" }).waitFor();
  expect(checks[0].location).toEqual({ lat: 35.0142, lng: 135.7482 });
  expect(await page.locator(".offer").count()).toBe(2);
  expect((await page.locator(".thread").boundingBox()).height, "the answer has room").toBeGreaterThan(180);
  await look(page, "offers");

  await button(offer(page, "Temples nearby"), "Ask about this").click();
  expect(await page.locator("#question:focus").count()).toBe(1);
  await ask(page, "How many is that?");
  await page.locator(".figure", { hasText: "4" }).waitFor();
  await button(offer(page, "Our shops"), "Dismiss").click();
  expect(await page.locator(".offer").count()).toBe(0);
  expect(await page.locator(".asked").allTextContents()).toEqual([
    "Where you are",
    "Temples nearby",
    "How many is that?",
  ]);
});

test("a trigger is set in the editor, kept by the next version, and suggests with no reload", async () => {
  const { page, url } = await openEditor({ viewport: TABLET, ...AT_NIJO });
  const dialog = page.getByRole("dialog");
  await write(page, 'A=RESULT(var="Welcome")');
  await button(page, "Save").click();
  await field(dialog, "Name").fill("GREET");
  await button(dialog, "Add a trigger").click();
  await dialog.getByText("Fill in at least one").waitFor();
  expect(await button(dialog, "Save version").isDisabled()).toBe(true);
  await dialog.getByLabel("The user is near").fill("35.0142, 135.7482, 200");
  await look(page, "trigger");
  await button(dialog, "Save version").click();
  await page.getByText("v1", { exact: true }).waitFor();

  await write(page, 'A=RESULT(var="Welcome to the castle")');
  await button(page, "Save").click();
  await dialog.getByLabel("The user has moved").fill("50");
  await dialog.getByLabel("Publish it").check();
  await button(dialog, "Save version").click();
  await page.getByText("v2", { exact: true }).waitFor();
  expect((await createClient({ url }).programs.get("GREET")).triggers).toEqual([
    { near: { lat: 35.0142, lng: 135.7482, radiusM: 200 }, movedM: 50 },
  ]);
  await button(page, "Programs").click();
  await dialog.getByText("The user has moved (metres): 50").waitFor();
  await page.keyboard.press("Escape");

  await button(page, "Ask").click();
  await agreement(page).check();
  await offer(page, "Welcome to the castle").waitFor();
  await agreement(page).uncheck();
  await page.locator(".offer").waitFor({ state: "detached" });
});

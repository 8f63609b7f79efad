import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "vitest";
import { isChromium, openApp, reach, seriousFindings, type } from "./browser.ts";

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const field = (scope, name) => scope.getByRole("textbox", { name, exact: true });
export const soon = (read) => expect.poll(read, { timeout: 20_000 });
export const textOf = (page) => async () => (await page.locator(".cm-line").allTextContents()).join("\n");
export const box = (page, variable) =>
  page.locator(".box", { has: page.locator(`button code:text-is("${variable}")`) });

export async function openEditor(options, edit = "Edit") {
  const app = await openApp(options);
  await button(app.page, edit).click();
  return app;
}

export async function write(page, text) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+a");
  await (isChromium(page) ? page.keyboard.insertText(text) : page.keyboard.type(text));
}

export async function enter(page, name, value) {
  await type(page, value, field(page, name));
  await page.keyboard.press("Enter");
}

/** Runs the program, and gives the answer that the page then shows. */
export async function run(page, label = "Run") {
  await Promise.all([page.waitForResponse("**/v1/run"), button(page, label).click()]);
  await reach(page, "done");
  return page.locator(".stage .answer").innerText();
}

/** Runs a command as a reader who pasted it would, and gives the Result's value. */
export async function valueFrom(command, cwd) {
  const { stdout } = await promisify(execFile)("sh", ["-c", command], { cwd, env: { PATH: process.env.PATH } });
  return JSON.parse(stdout).value;
}

export async function look(page, name) {
  expect(await seriousFindings(page), name).toEqual([]);
}

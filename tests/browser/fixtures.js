// Fixtures and steps that let a test read like people at a table.
import { test as base, expect } from "@playwright/test";
import axe from "axe-core";
import { Server } from "./server.js";

export { expect };

export const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };
export const USUAL_PHONE = { viewport: { width: 390, height: 750 }, hasTouch: true, isMobile: true };
export const TABLET = { viewport: { width: 820, height: 1100 }, hasTouch: true, isMobile: true };
export const PROJECTOR = { viewport: { width: 1280, height: 720 } };
export const DARK = { colorScheme: "dark" };
export const ANIMATED = { reducedMotion: "no-preference" };

export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    const server = new Server();
    await server.start();
    await use(server);
    await server.remove();
  },

  /** Gives a new device. Any error in its console fails the test, unless it matches the page's `expectedErrors`. */
  device: async ({ browser, server }, use) => {
    const [contexts, errors] = [[], []];
    await use(async (options = {}) => {
      const context = await browser.newContext({ baseURL: server.url, reducedMotion: "reduce", ...options });
      contexts.push(context);
      await context.addInitScript(recordToasts);
      // Even silence keeps two audio threads busy, so only the animated devices have sound.
      if (!options.reducedMotion) await context.addInitScript(() => delete window.AudioContext);
      context.on("weberror", (error) => errors.push(error.error().stack));
      context.on("console", (message) => {
        if (message.type() === "error" && !page.expectedErrors?.test(message.text())) errors.push(message.text());
      });
      const page = await context.newPage();
      return page;
    });
    for (const context of contexts) await context.close();
    expect(errors).toEqual([]);
  },
});

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** The page takes no press in the first moment after it has changed, so this presses until `done` is there. */
export const pressUntil = (button, done) =>
  expect(async () => {
    await button.click({ force: true, timeout: 100 }).catch(() => {});
    await expect(done).toBeVisible({ timeout: 150 });
  }).toPass({ intervals: [0], timeout: 20_000 });

export async function fromMenu(page, name, { confirm = false, menu = "Room menu" } = {}) {
  await press(page, menu);
  for (let step = 0; step <= Number(confirm); step++) await press(page.locator("dialog[open]"), name);
}

/** Opens a room, and gives its invite link. */
export async function host(page, name, { at = "/", way = "Play with friends" } = {}) {
  await page.goto(at);
  await page.getByLabel("Your name").fill(name);
  await press(page, way);
  return page.locator(".url").textContent();
}

export async function join(page, invite, name, way = "Join the game") {
  await page.goto(invite);
  await page.getByLabel("Your name").fill(name);
  await press(page, way);
  await expect(page.locator(".room")).toBeVisible();
}

export async function say(page, text) {
  await page.getByLabel("Say something").fill(text);
  await press(page, "Send");
}

export async function inSettings(page, change) {
  await fromMenu(page, "Room settings");
  await change(page.locator("dialog[open]"));
  await press(page, "Close");
}

export async function pickBoard(page, name) {
  await press(page, "Change board");
  await page.getByRole("button", { name }).click();
  await expect(page.locator(".setup h2")).toContainText(name);
}

/** Toasts and reactions go away by themselves, so a check of the screen would race their timers. */
function recordToasts() {
  window.toasts = [];
  const seen = new WeakSet();
  new MutationObserver(() => {
    for (const toast of document.querySelectorAll(".toasts p, .floating .reaction")) {
      if (!seen.has(toast)) window.toasts.push(toast.textContent);
      seen.add(toast);
    }
  }).observe(document, { childList: true, subtree: true });
}

/** Every toast and reaction that the page has shown since it was loaded. */
export const toastsOf = (page) => page.evaluate(() => window.toasts);

export const expectToast = (page, text) =>
  expect.poll(() => toastsOf(page)).toContainEqual(expect.stringContaining(text));

export const isReady = (page) => page.locator('.throw[aria-disabled="false"]').isVisible();

/** Throws for whoever is next, and waits until they have seen the move. */
export async function throwOnce(pages) {
  let thrower;
  const findThrower = async () => {
    thrower = pages[(await Promise.all(pages.map(isReady))).indexOf(true)];
    return thrower !== undefined;
  };
  await expect.poll(findThrower, { intervals: [50] }).toBe(true);
  const before = await thrower.locator(".log p").first().elementHandles();
  await thrower.locator(".throw").click();
  await thrower.waitForFunction(([last]) => document.querySelector(".log p") !== (last ?? null), before);
}

/** Presses each player's button whenever it is ready, until the game is over. */
export async function playOut(pages) {
  const pressUntilOver = () => {
    document.querySelector('.throw[aria-disabled="false"], .pick:last-child')?.click();
    return document.querySelector(".result h1");
  };
  await Promise.all(pages.map((page) => page.waitForFunction(pressUntilOver, null, { polling: 50, timeout: 90_000 })));
}

export const cellsOn = (page) =>
  page.locator(".board-token").evaluateAll((tokens) => tokens.map((one) => Number(one.dataset.cell)));

/** No axe violation, and nothing wider than the screen. */
export async function expectAccessible(page) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"], preload: false }));
  expect(
    violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
  ).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
    page.viewportSize().width,
  );
}

/** Gives the path of the file that `action` downloads. */
export async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return download.path();
}

export async function drop(page, contents, name = "file.json") {
  const transfer = ([bytes, name]) => {
    const dropped = new DataTransfer();
    dropped.items.add(new File([Uint8Array.from(bytes)], name));
    return dropped;
  };
  const dataTransfer = await page.evaluateHandle(transfer, [[...Buffer.from(contents)], name]);
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

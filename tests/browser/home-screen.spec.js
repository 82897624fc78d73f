// The page on a home screen, and a notification from a hidden tab.
import { chromium } from "@playwright/test";
import { findProgram } from "./drivers.js";
import { test as base, expect, press, throwOnce } from "./fixtures.js";
import { fixedGame, startGame } from "./rooms.js";

const executablePath = findProgram("chromium", "chromium-browser", "google-chrome");

const test = base.extend({
  /** A whole Chromium with a profile. The headless shell and private windows can neither install nor notify. */
  ownBrowser: async ({ server, launchOptions }, use) => {
    const options = { executablePath, baseURL: server.url, reducedMotion: "reduce", permissions: ["notifications"] };
    const context = await chromium.launchPersistentContext("", { ...launchOptions, ...options });
    await use(await context.newPage());
    await context.close();
  },
});
test.skip(!executablePath, "it needs the whole of Chromium");

test("Chromium finds that the page can be installed", async ({ ownBrowser: page }) => {
  const tools = await page.context().newCDPSession(page);
  const errors = async () => (await tools.send("Page.getInstallabilityErrors")).installabilityErrors;
  await page.goto("/api/server");
  expect(await errors()).not.toEqual([]);
  await page.goto("/");
  await expect.poll(errors).toEqual([]);
});

test("a hidden tab tells of its turn once it has been asked to, and plain http does not offer that", async ({
  device,
  ownBrowser,
  server,
}) => {
  const [ana, bo] = [ownBrowser, await device()];
  const option = (page) => page.getByRole("switch", { name: "Tell me when it’s my turn" });
  await bo.goto(server.url.replace("127.0.0.1", "ladders.test"));
  await press(bo, "Look and sound");
  await expect(bo.getByRole("switch", { name: "Less motion" })).toBeVisible();
  await expect(option(bo)).toHaveCount(0);

  await startGame({ Ana: ana, Bo: bo }, fixedGame(20));
  const hide = (hidden) =>
    ana.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    }, hidden);
  const shown = () =>
    ana.evaluate(async () => {
      const [worker] = await navigator.serviceWorker.getRegistrations();
      return (await worker?.getNotifications())?.map(({ title, data }) => [title, data.url]);
    });
  const untilAnaIsNextAgain = async () => {
    if ((await ana.title()).includes("Your turn")) await throwOnce([ana]);
    await throwOnce([bo]);
    await expect(ana).toHaveTitle(/Your turn/);
  };
  await hide(true);
  await untilAnaIsNextAgain();
  expect(await shown()).toBeUndefined();

  await press(ana, "Look and sound");
  await option(ana).check();
  await ana.waitForFunction(() => JSON.parse(localStorage["ladders/preferences"]).notify);
  await press(ana, "Close");
  await untilAnaIsNextAgain();
  await expect.poll(shown).toEqual([["Your turn", ana.url()]]);
  await hide(false);
  await expect.poll(shown).toEqual([]);

  await ana.reload();
  expect(await ana.evaluate(() => navigator.serviceWorker.controller)).toBeNull();
});

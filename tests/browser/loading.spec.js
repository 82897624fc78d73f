// What the page loads, and what it does when something does not come.

import { expect, expectAccessible, fromMenu, host, join, PHONE, press, test } from "./fixtures.js";
import { proxyTo } from "./proxy.js";

const codeIn = (invite) => invite.split("/").at(-1);

test("an invite opens in at most 12 requests and 150 KB, without what a plain game does not use", async ({
  device,
  server,
}) => {
  const [ana, bo, proxy] = [await device(), await device(PHONE), await proxyTo(server)];
  const invite = await host(ana, "Ana");
  await join(bo, `${proxy.url}r/${codeIn(invite)}`, "Bo");
  await expect(bo.locator(".length")).toContainText("minutes");
  await press(ana, "Start the game");
  await expect(bo.locator(".board-layout")).toBeVisible();
  await bo.waitForLoadState("networkidle");

  // Some browsers go on to fetch what a home screen would need, once the page is up.
  const requests = proxy.requests.filter(({ url }) => !url.startsWith("/app/"));
  const [paths, bytes] = [requests.map(({ url }) => url), requests.reduce((sum, one) => sum + one.bytes, 0)];
  console.log(`${paths.length} requests, ${bytes} bytes`);
  for (const kind of [/\/main\.js$/, /text-en-main\.js$/, /\.css$/, /\.woff2$/, /icon\.svg$/, /^\/api\//, /^\/ws$/])
    expect(paths).toContainEqual(expect.stringMatching(kind));
  expect(paths.length, paths.join("\n")).toBeLessThanOrEqual(12);
  expect(bytes).toBeLessThan(150_000);
  expect(paths.filter((path) => /editor|replay|choices|chain|policy|tournament|questions|counting/.test(path))).toEqual(
    [],
  );
});

test("a file that is refused is asked for again, or the page says so with a button", async ({ device, server }) => {
  const [page, proxy] = [await device(PHONE), await proxyTo(server)];
  page.expectedErrors = /429|MIME type|text-en-main/;
  const invite = `${proxy.url}r/${codeIn(await host(await device(), "Ana"))}`;
  const refuseOnce = (...endings) => {
    const left = new Set(endings);
    proxy.refuses = ({ url }) => left.delete(endings.find((ending) => url.includes(ending)));
  };

  // Two devices, since each keeps in its cache the script that the other is refused.
  for (const [script, phone] of Object.entries({ "/text-en-main.js": await device(PHONE), "/main.js": page })) {
    phone.expectedErrors = page.expectedErrors;
    proxy.refuses = ({ url }) => url.endsWith(script) || url.endsWith("main.css");
    await phone.goto(invite, { waitUntil: "networkidle" });
    await expect(phone.getByRole("heading", { name: "Ladders has not loaded yet" })).toBeVisible();
  }
  refuseOnce("main.css", "api/rooms");
  await page.getByRole("link", { name: "Try again" }).click();
  await press(page, "Try again");
  await expect(page.getByRole("button", { name: "Join the game" })).toHaveCSS("font-family", /Nunito/);

  for (const ending of ["editor-screen.js", "editor.css", "text-en-editor.js"]) {
    const other = await device(PHONE);
    other.expectedErrors = page.expectedErrors;
    refuseOnce(ending);
    await other.goto(`${proxy.url}editor`);
    await expect(other.getByRole("heading", { name: "Part of the page did not load" })).toBeVisible();
    await expectAccessible(other);
    await press(other, "Try again");
    await expect(other.locator(".editor .board-surface")).toHaveCSS("cursor", "crosshair");
  }
});

test("a link opens its screen with a slash or punctuation after it, or in another case", async ({ device }) => {
  const [ana, page] = [await device(), await device(PHONE)];
  const welcome = ana.waitForEvent("websocket").then((socket) => socket.waitForEvent("framereceived"));
  const code = codeIn(await host(ana, "Ana"));
  const mangled = (kind, id) => [
    ...["/", ".", ")", "),", "%E2%80%9D", "/?fbclid=IwAR0x"].map((ending) => `/${kind}/${id}${ending}`),
    `/${kind.toUpperCase()}/${id.toUpperCase()}`,
    `/${kind}/${id.toLowerCase()}`,
  ];
  for (const path of mangled("r", code)) {
    await page.goto(path);
    await expect(page.getByRole("button", { name: "Join the game" }), path).toBeVisible();
  }
  const { watch_code } = JSON.parse((await welcome).payload);
  for (const path of mangled("w", watch_code)) {
    await page.goto(path);
    await expect(page.locator(".seats"), path).toContainText("Ana");
    await expect(page).toHaveURL(`/w/${watch_code}`);
  }
  await press(ana, "Add a bot");
  await press(ana, "Start the game");
  await expect(ana).toHaveTitle(/Your turn/);
  await fromMenu(ana, "End the game", { confirm: true });
  const game = codeIn(await ana.getByRole("link", { name: "Replay" }).getAttribute("href"));
  for (const path of mangled("g", game)) {
    await page.goto(path);
    await expect(page.locator(".replay .verdict"), path).toContainText("The moves add up");
  }

  page.expectedErrors = /404/;
  await page.goto("/room/of/ana");
  await expect(page.getByRole("heading", { name: "There is nothing at this address" })).toBeVisible();
  await page.getByRole("link", { name: "Back to the start" }).click();
  await expect(page).toHaveURL("/");
});

test("a network that blocks WebSockets is named, and the game begins once it lets them through", async ({
  device,
  server,
}) => {
  const [page, proxy] = [await device(PHONE), await proxyTo(server)];
  page.expectedErrors = /WebSocket connection|426/;
  proxy.refuses = ({ headers }) => headers.upgrade === "websocket";
  await page.goto(proxy.url);
  await press(page, "Play a bot");
  await expect(page.getByRole("heading", { name: "This network blocks the game" })).toBeVisible();
  await expectAccessible(page);
  proxy.refuses = () => false;
  await expect(page).toHaveTitle(/Your turn/);
});

test("through a long outage few sockets are tried, since Firefox would hold back the next, and no network is blamed", async ({
  device,
  server,
}) => {
  const page = await device();
  page.expectedErrors = /WebSocket connection|ERR_CONNECTION|426/;
  await page.clock.install();
  await host(page, "Ana");
  const tried = { sockets: 0, probes: 0 };
  page.on("websocket", () => tried.sockets++);
  page.on("requestfailed", () => tried.probes++);
  await server.kill();
  const skipAhead = async () => {
    await page.clock.runFor(2500);
    return tried.probes;
  };
  await expect.poll(skipAhead, { intervals: [20] }).toBeGreaterThan(8);
  expect(tried.sockets).toBe(5);
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await server.start();
  await expect(page.getByText("Reconnecting…")).toBeHidden();
});

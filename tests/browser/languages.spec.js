// People of several languages, and programs on the client packages, at one table.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect, expectAccessible, expectToast, PHONE, playOut, press, test, USUAL_PHONE } from "./fixtures.js";
import { command, exposeSocket } from "./rooms.js";

const PACKAGES = process.env.LADDERS_PACKAGES;
const NO_PACKAGES = "LADDERS_PACKAGES must name a folder that tests/install-packages has filled";

/** The left edge of `part` within the element's text. */
const leftOf = (locator, part) =>
  locator.evaluate((element, wanted) => {
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (!texts.nextNode().data.includes(wanted));
    const [range, start] = [document.createRange(), texts.currentNode.data.indexOf(wanted)];
    range.setStart(texts.currentNode, start);
    range.setEnd(texts.currentNode, start + wanted.length);
    return range.getBoundingClientRect().left;
  }, part);

test("an Arabic phone, a Hindi phone and a Python bot finish one verified game, and its link unfurls", async ({
  device,
  server,
}) => {
  test.skip(!PACKAGES, NO_PACKAGES);
  const [arabic, hindi] = [
    await device({ ...USUAL_PHONE, locale: "ar-EG" }),
    await device({ ...PHONE, locale: "hi-IN" }),
  ];
  await exposeSocket(arabic);
  await arabic.goto("/");
  await expect(arabic).toHaveTitle("السلم والثعبان");
  await arabic.getByLabel("اسمك").fill("ليلى");
  await press(arabic, "العب مع الأصدقاء");
  const invite = await arabic.locator(".url").textContent();
  await command(arabic, { type: "configure", board: "quick", rules: { finish: "reach" }, title: "عيد" });
  await hindi.goto(invite);
  await hindi.getByLabel("आपका नाम").fill("आरव");
  await press(hindi, "खेल में जुड़ें");
  await expect(arabic.locator(".seats li", { hasText: "आरव" })).toBeVisible();
  const bot = spawn(`${PACKAGES}/venv/bin/python`, [`${PACKAGES}/player.py`, invite, "Py 3!"], {
    cwd: server.folder,
    env: {},
    stdio: ["ignore", "ignore", "pipe"],
  });
  const ended = Promise.all([once(bot, "close"), bot.stderr.toArray()]);
  await expect(arabic.locator(".seats li", { hasText: "Py 3!" })).toBeVisible();
  await press(arabic, "ابدأ المباراة");

  await expect(arabic.locator("html")).toHaveAttribute("dir", "rtl");
  await expect(arabic.locator(".board")).toHaveCSS("direction", "ltr");
  for (const page of [arabic, hindi]) await expectAccessible(page);
  await playOut([arabic, hindi]);
  await expect(arabic.locator("button.verdict")).toContainText("تم التحقق على هذا الجهاز");
  await expect(hindi.locator("button.verdict")).toContainText("इस डिवाइस पर सत्यापित");
  const [[status], said] = await ended;
  expect([status, said.join("")]).toEqual([0, "Verified: the shuffle was fair.\n"]);

  // Without isolation, "!" would move to the name's other side, and the dice would change places with the name.
  await arabic.locator(".log").evaluate((log) => log.setAttribute("open", ""));
  await hindi.locator(".log").evaluate((log) => log.setAttribute("open", ""));
  const [inArabic, inHindi] = [
    arabic.locator(".log p", { hasText: "Py 3!" }),
    hindi.locator(".log p", { hasText: "ليلى" }),
  ];
  expect(await leftOf(inArabic.last(), "!")).toBeGreaterThan(await leftOf(inArabic.last(), "Py"));
  expect(await leftOf(inHindi.last(), "का")).toBeGreaterThan(await leftOf(inHindi.last(), "ليلى"));

  await hindi.getByRole("link", { name: "रीप्ले" }).click();
  await expect(hindi.locator(".caption")).toContainText("عيد");
  const html = await (await fetch(hindi.url(), { headers: { "accept-language": "hi" } })).text();
  const tag = (name) => html.match(new RegExp(`property="og:${name}" content="([^"]*)"`))[1];
  expect(tag("title")).toBe("عيد · साँप सीढ़ी");
  expect(html).not.toMatch(/ليلى|आरव|Py 3/);
  const sizeOf = async (src) => {
    const picture = Object.assign(new Image(), { src });
    await picture.decode();
    return [picture.width, picture.height];
  };
  expect(await hindi.evaluate(sizeOf, tag("image"))).toEqual([1200, 630]);
});

test("the language is the address's, else the chosen one, else the browser's, and only that one is loaded", async ({
  device,
}) => {
  const page = await device({ locale: "pt-BR" });
  let loaded = [];
  page.on("request", (request) => loaded.push(...(request.url().match(/text-\w+/) ?? [])));
  const expectLanguage = async (language, title) => {
    await expect(page.locator(".intro h1")).toHaveText(title);
    await expect(page.locator("html")).toHaveAttribute("lang", language);
    expect(loaded).toEqual([`text-${language}`]);
    loaded = [];
  };
  await page.goto("/");
  await expectLanguage("pt", "Cobras e Escadas");
  await press(page, "Aparência e som");
  await page.getByLabel("Idioma").selectOption({ label: "தமிழ்" });
  await expectLanguage("ta", "பரமபதம்");
  await page.goto("/?lang=ID");
  await expectLanguage("id", "Ular Tangga");
  await page.goto("/?lang=xx");
  await expectLanguage("ta", "பரமபதம்");
  const manifest = await page.request.get(await page.locator("link[rel=manifest]").getAttribute("href"));
  expect(await manifest.json()).toMatchObject({ name: "பரமபதம்", display: "standalone" });

  const other = await device({ locale: "fi" });
  await other.goto("/");
  await expect(other.locator(".intro h1")).toHaveText("Snakes and Ladders");
});

test("a refusal of rules names its cause in the reader's language, and a bot's name is theirs too", async ({
  device,
}) => {
  const page = await device({ locale: "de" });
  await exposeSocket(page);
  await page.goto("/");
  await press(page, "Mit Freunden spielen");
  await press(page, "Bot dazu");
  await expect(page.locator(".seats")).toContainText("Natter-Bot");
  await page.evaluate(() => window.socket.send(JSON.stringify({ type: "configure", rules: { miss_cells: [5000] } })));
  await expectToast(page, "Auf diesem Brett muss „Felder zum Aussetzen“ zwischen 1 und 99 liegen.");
});

test("the installed JavaScript package plays and verifies on another site, with no bundler", async ({
  device,
  server,
}) => {
  test.skip(!PACKAGES, NO_PACKAGES);
  const page = await device();
  const site = createServer(({ url }, response) => {
    const isScript = url.startsWith("/node_modules/");
    response.writeHead(200, { "content-type": isScript ? "text/javascript" : "text/html" });
    response.end(isScript ? readFileSync(PACKAGES + url) : "");
  });
  await once(site.listen(0, "127.0.0.1").unref(), "listening");
  const origin = `http://127.0.0.1:${site.address().port}`;
  await server.kill();
  server.flags.push("--allow-origins", origin);
  await server.start();
  await page.goto(origin);
  const play = async (url) => {
    const { connect, webStorage } = await import("/node_modules/ladders-client/src/index.js");
    const table = { board: "quick", rules: { choice: "direction", finish: "reach" } };
    const client = await connect(url, { type: "create", name: "Ana", ...table }, { storage: webStorage(localStorage) });
    for (const type of ["add_bot", "start"]) client.send({ type });
    for await (const result of client.games()) return result;
  };
  expect(await page.evaluate(play, server.url)).toMatchObject({ ending: "won", fairShuffle: true, signed: true });
  site.close();
});

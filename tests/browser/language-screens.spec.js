// Every screen in every language, on a phone of 360 px. LADDERS_SCREENSHOTS names a folder for a picture of each.
import { readdirSync } from "node:fs";
import { LANGUAGES } from "../../web/text/languages.js";
import { expect, playOut, pressUntil, test } from "./fixtures.js";
import { textsThatOverflow } from "./overflow.js";
import { command, exposeSocket, fixedGame } from "./rooms.js";

const NARROW = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
/** Names of formats and programs, codes and links, and what the test types. */
const STAYS_LATIN =
  /https?:\S+|[0-9a-f]{16}|`[^`]*`|\b[A-Z0-9]{2,}\b|Wi-Fi|Ladders|listen|ladders verify|receipt|Kahoot|Blooket|Gimkit|Quizlet|Anki|Aiken|question|right|wrong|https?/g;

async function textsOf(language) {
  const folder = new URL(`../../web/text/${language}/`, import.meta.url);
  const parts = await Promise.all(readdirSync(folder).map((file) => import(folder + file)));
  return Object.assign({}, ...parts.map((part) => part.default));
}

/** Runs in the page. It gives all that is shown or spoken, but for what people typed. */
function wordsOnPage() {
  const page = document.body.cloneNode(true);
  for (const typed of page.querySelectorAll('[translate="no"], code, textarea, option[lang]')) typed.remove();
  const spoken = [...page.querySelectorAll("[aria-label], [title], [alt]")].map(
    (one) => one.ariaLabel ?? (one.title || one.alt),
  );
  const texts = document.createTreeWalker(page, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) spoken.push(texts.currentNode.data);
  return [document.title, ...spoken].join(" ");
}

/** Steps for a page in one language. Buttons are named by their texts' keys. */
async function reader(device, language) {
  const [page, texts] = [await device({ ...NARROW, locale: language }), await textsOf(language)];
  await exposeSocket(page);
  const pattern = (key) => {
    const forms = typeof texts[key] === "string" ? [texts[key]] : Object.values(texts[key]);
    const escaped = forms.map((form) => form.replace(/[.*+?()[\]]/g, "\\$&").replace(/\{\w+\}/g, ".+"));
    return new RegExp(`^(${escaped.join("|").replaceAll("\u00a0", "\\s")})$`);
  };
  const tap = (key) =>
    page
      .getByRole("button", { name: pattern(key) })
      .last()
      .click();
  const check = async (screen, shown) => {
    await expect(page.locator(shown).filter({ visible: true }).first(), screen).toBeVisible();
    await page.evaluate(() => document.fonts.ready);
    const folder = process.env.LADDERS_SCREENSHOTS;
    if (folder) await page.screenshot({ path: `${folder}/${language}-${screen}.png` });
    expect.soft(await page.evaluate(textsThatOverflow), screen).toEqual([]);
    const words = await page.evaluate(wordsOnPage);
    expect.soft(words.match(/undefined|NaN|\{\w+\}|\[object/g), screen).toBeNull();
    if (["ar", "hi", "ta"].includes(language))
      expect.soft(words.replace(STAYS_LATIN, "").match(/[A-Za-z]{3,}/g), screen).toBeNull();
  };
  /** Opens a dialog by these buttons, unfolds it, checks it and closes it. */
  const dialog = async (keys, shown = "*") => {
    for (const key of keys) await tap(key);
    const open = page.locator("dialog[open]");
    await expect(open.locator(`.dialog-body ${shown}`).first()).toBeAttached();
    await open.locator("details").evaluateAll((all) => all.map((one) => one.setAttribute("open", "")));
    await check(keys.at(-1), "dialog[open]");
    await page.keyboard.press("Escape");
  };
  return { page, tap, check, dialog, pattern };
}

async function tourOfAFamily({ page, tap, check, dialog }) {
  await page.goto("/");
  await check("home", ".list-cards");
  await dialog(["prefer.title"]);
  await dialog(["home.here"]);
  await tap("home.friends");
  await check("lobby", ".seats");
  await command(page, { type: "add_bot" });
  await dialog(["board.pick"], ".option");
  await dialog(["rules.title"], "details");
  await dialog(["menu.title"]);
  await dialog(["menu.title", "settings.title"], "select");
  await dialog(["menu.title", "invite.title"], ".url");
  await dialog(["menu.title", "invite.title", "invite.embed"], "textarea");

  const jumps = { ladders: [[6, 8]], snakes: [[10, 9]], rules: { choice: "direction", start: 4, finish: "reach" } };
  await command(page, { type: "configure", ...fixedGame(14, 2, jumps), turn_seconds: 600 });
  await check("lobby-warning", ".rule-list");
  await tap("lobby.start");
  await check("game", '.throw[aria-disabled="false"]');
  await page.locator(".throw").click();
  await check("choice", ".pick");
  await dialog(["menu.title", "menu.resign"], ".danger");
  await playOut([page]);
  await check("result", "button.verdict");
  await page.locator("button.verdict").click();
  await check("verdict", "dialog[open] code");
  await page.keyboard.press("Escape");
  const replay = await page.locator('.result a[href*="/g/"]').getAttribute("href");
  await page.goto(replay);
  await page.getByRole("slider").fill("3");
  await check("replay", ".replay .verdict");
  await page.goto(replay.replace("/g/", "/embed/g/"));
  await check("embed", ".embed");
}

async function tourOfAStudent({ page, tap, check, dialog }) {
  await page.goto("/check");
  await check("check", "main h1");
  await page.goto("/editor");
  await check("editor", ".figures > *");
  await dialog(["editor.boards"]);
  await tap("puzzle.title");
  await page.locator("dialog textarea").fill("snakes: [[3, 9]]\nladders: [[4, 400], [5, 7], [5, 7]]");
  await tap("puzzle.solve");
  await check("remarks", "dialog .alarm");
  await page.locator("dialog textarea").fill("n = 3, lad[] = [2, 8], sn[] = [7, 3]");
  await tap("puzzle.solve");
  await check("puzzle", "dialog ol");
}

async function tourOfAClass(teacher, pupil) {
  const { page, tap, check, dialog } = teacher;
  await page.goto("/");
  await tap("home.tournament");
  await check("tournament-form", "dialog select");
  await tap("tournament.create");
  const invite = await page.locator(".url").textContent();
  await command(page, {
    type: "configure",
    ...fixedGame(2, 2),
    turn_seconds: 0,
    generated_names: true,
    bot_accuracy: 0,
  });
  await tap("lobby.questions");
  await check("questions", "dialog textarea");
  await page.locator("dialog textarea").fill("question,right,wrong\n2 + 2 = 4,true,\n1 + 1,,3");
  await tap("source.read");
  await check("question-set", ".understood");
  await tap("set.use");

  await pupil.page.goto(invite);
  await pupil.check("join", "main form");
  await pupil.tap("join.tournament");
  await pupil.check("entered", ".room");
  await command(page, { type: "add_bot" });
  await check("tournament-lobby", ".standings li:nth-child(2)");
  await tap("tournament.start_round");
  await check("round", ".small-board");
  await dialog(["tournament.menu"]);
  await pupil.page.locator('.throw[aria-disabled="false"]').click();
  await pupil.check("question", ".answer");
  await pressUntil(
    pupil.page.locator(".answer").getByText(pupil.pattern("question.True")),
    pupil.page.locator(".answer.right"),
  );
  await pupil.check("answer", ".answer.right");
  await dialog(["lobby.marks"], ".scores");
  await command(page, { type: "finish_tournament" });
  await check("podium", ".podium");
}

test.describe.configure({ mode: "parallel" });

for (const language of Object.keys(LANGUAGES)) {
  test(`every screen fits 360 px in ${language}`, async ({ device }) => {
    const [first, second] = [await reader(device, language), await reader(device, language)];
    await tourOfAFamily(first);
    await tourOfAStudent(first);
    await tourOfAClass(first, second);
  });
}

test("a text that is too long for its button is found", async ({ device }) => {
  const page = await device(NARROW);
  await page.goto("/");
  await page.getByRole("button", { name: "Quick match" }).evaluate((button) => {
    button.style.whiteSpace = "nowrap";
    button.append("Donaudampfschifffahrtsgesellschaftskapitänsmützenabzeichen");
  });
  expect(await page.evaluate(textsThatOverflow)).toContainEqual(expect.stringContaining("Donau"));
});

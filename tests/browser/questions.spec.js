// A teacher brings questions, pupils answer them, and the teacher gets the marks.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import {
  ANIMATED,
  cellsOn,
  DARK,
  downloaded,
  expect,
  expectAccessible,
  expectToast,
  isReady,
  join,
  PHONE,
  PROJECTOR,
  pickBoard,
  press,
  pressUntil,
  test,
} from "./fixtures.js";
import { command, expectInSight, expectWhole, exposeSocket, fixedGame, openRoom } from "./rooms.js";

const sample = (name) => fileURLToPath(new URL(`../boards/questions/${name}`, import.meta.url));
const upload = (page, file) => page.locator("dialog input[type=file]").setInputFiles(file);
const option = (page, text) => page.locator(".answer").filter({ has: page.getByText(text, { exact: true }) });

/** The rows of a CSV file, by its header. */
function readCsv(path) {
  const cellsOf = (line) =>
    [...`${line},`.matchAll(/("(?:[^"]|"")*"|[^,]*),/g)].map(([, cell]) =>
      cell.replace(/^"|"$/g, "").replaceAll('""', '"'),
    );
  const [header, ...rows] = readFileSync(path, "utf8").trim().split(/\r?\n/).map(cellsOf);
  return rows.map((cells) => Object.fromEntries(header.map((name, index) => [name, cells[index]])));
}

/** Gathers all that a page is sent, but for the page's own files. */
function recordTraffic(page) {
  const traffic = [];
  page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => traffic.push(String(payload))));
  page.on("requestfinished", async (request) => {
    if (request.url().includes("/api/")) traffic.push(await (await request.response()).text());
  });
  return traffic;
}

test("six pupils play a round with the teacher's sheet, are told no answer early, and the CSV has what they pressed", async ({
  device,
}) => {
  test.slow();
  const { questions } = JSON.parse(readFileSync(sample("sets.json"), "utf8"))["kahoot.xlsx"];
  const teacher = await device(PROJECTOR);
  await exposeSocket(teacher);
  await teacher.goto("/");
  await press(teacher, "A class or a tournament");
  await teacher.getByLabel("Players at a table").selectOption("3");
  await press(teacher, "Get the code");
  const invite = await teacher.locator(".url").textContent();
  await command(teacher, { type: "configure", ...fixedGame(2), turn_seconds: 0 });
  await press(teacher, "Questions");
  await upload(teacher, sample("kahoot.xlsx"));
  await expect(teacher.locator(".understood > p")).toHaveText(questions.map(({ text }) => text));
  await press(teacher, `Use ${questions.length} questions`);
  await expect(teacher.locator(".rule-list")).toContainText("Answer a question rightly to move.");

  const pupils = await Promise.all(
    ["Ana", "Bo", "Cy", "Di", "Ed", "Flo"].map(async (name) => {
      const page = await device(PHONE);
      const traffic = recordTraffic(page);
      await join(page, invite, name, "Join the tournament");
      return { name, page, traffic };
    }),
  );
  await press(teacher, "Start round 1");
  await press(teacher, "Marks");
  await expect(teacher.getByText("Nobody has answered yet.")).toBeVisible();
  for (const pupil of pupils) pupil.table = await pupil.page.locator(".table-name").textContent();

  const pressed = [];
  const answer = async ({ name, page }, rightly, done) => {
    const text = await page.locator("#question-text").textContent();
    const { right, wrong } = questions.find((one) => one.text === text);
    const picked = (rightly ? right : wrong).at(-1);
    await pressUntil(option(page, picked), page.locator(done).first());
    pressed.push([name, text, picked, rightly ? "yes" : "no"]);
  };
  const playTable = async (table) => {
    const seated = pupils.filter((pupil) => pupil.table === table);
    for (const rightly of [true, false, false, true]) {
      let thrower;
      await expect(async () => {
        thrower = seated[(await Promise.all(seated.map(({ page }) => isReady(page)))).indexOf(true)];
        expect(thrower).toBeDefined();
      }).toPass({ intervals: [50] });
      await thrower.page.locator(".throw").click();
      const others = seated.filter((pupil) => pupil !== thrower);
      await Promise.all(others.map((pupil, index) => answer(pupil, index === 0, ".picked")));
      await expect(thrower.page.locator(".question-status")).toContainText("2 of 2");
      await answer(thrower, rightly, ".answer.right");
      await Promise.all(
        seated.map(({ page }) => pressUntil(page.getByText("Continue"), page.locator(".last-question"))),
      );
    }
    await expect(seated[0].page.locator(".result .verdict")).toContainText(
      /(Verified|shuffle was fair).*answers were right/,
    );
  };
  await Promise.all(["Table 1", "Table 2"].map(playTable));

  const scores = pupils.map(({ name }) => {
    const right = pressed.filter((one) => one[0] === name && one[3] === "yes").length;
    return `${name}${right} of 4${25 * right}%`;
  });
  await expect(teacher.locator(".scores").first().locator("tbody tr")).toHaveText(scores);
  await expectAccessible(teacher);
  const rows = readCsv(await downloaded(teacher, () => press(teacher, "Download the answers (CSV)")));
  expect(rows.map((row) => [row.name, row.question, row.answer, row.right]).sort()).toEqual(pressed.sort());

  for (const { traffic } of pupils) {
    const messages = traffic.map((text) => JSON.parse(text));
    const about = messages.filter((_, index) =>
      questions.some(({ text }) => traffic[index].includes(JSON.stringify(text))),
    );
    expect(about.map((one) => Object.keys(one).sort().join())).toEqual(
      Array(4).fill("answerer,dice,options,seat,seq,text,turn,type"),
    );
    const telling = messages.filter((_, index) => /"(right_options|option|wrong)":/.test(traffic[index]));
    expect(telling.map(({ type }) => type)).toEqual(Array(4).fill("moved"));
  }
  const [{ page }, code] = [pupils[0], invite.split("/").at(-1)];
  const token = await page.evaluate((room) => JSON.parse(localStorage[`ladders/pass:${room}`]).token, code);
  const refused = await page.request.get(`/api/rooms/${code}/answers.csv`, {
    headers: { authorization: `Bearer ${token}` },
  });
  expect(refused.status()).toBe(403);
});

test("a pasted set is corrected in place, kept on the device, and reads back from its download", async ({ device }) => {
  const page = await device(PHONE);
  await openRoom(page, "Ana");
  await press(page, "Questions");
  await upload(page, { name: "old.xls", mimeType: "text/plain", buffer: Buffer.from([0xff, 0x00, 0xc3, 0x28]) });
  await expect(page.getByRole("alert").filter({ hasText: "not UTF-8" })).toBeVisible();
  const markup = "<img src=x onerror=alert(1)>";
  await page.getByLabel("Paste them here").fill(`question,right,wrong\n${markup},=1+1,-2\nCapital of Peru?,,Lima\n`);
  await expectAccessible(page);
  await press(page, "Read the text");
  await expect(page.locator(".set-rows > li").first()).toContainText("Row 3: No answer is marked as right.");
  await expect(page.getByText("One row is left out")).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Answer 1 is right").check();
  await press(page, "Add an answer");
  await page.getByLabel("Answer 2", { exact: true }).fill('"Quito", Ecuador');
  await press(page, "Done");
  await page.getByLabel("Name of the set").fill("Mixed");
  const file = await downloaded(page, () => press(page, "Download"));

  const expectBoth = async () => {
    await expect(page.locator(".understood > p")).toHaveText([markup, "Capital of Peru?"]);
    await expect(page.locator(".set-answers bdi")).toHaveText(["=1+1", "-2", "Lima", '"Quito", Ecuador']);
    await expect(page.locator(".set-answers .right bdi")).toHaveText(["=1+1", "Lima"]);
  };
  await page.reload();
  await press(page, "Questions");
  await press(page, "Mixed 2 questions");
  await expectBoth();
  await press(page, "Close");
  await press(page, "Questions");
  await upload(page, file);
  await expectBoth();
  await press(page, "Use 2 questions");
  await expect(page.locator(".rule-list")).toContainText("to climb a ladder");

  await press(page, "House rules");
  await page.getByRole("button", { name: "Pick a die" }).click();
  await press(page, "Use these rules");
  await expect(page.getByText("A game with questions has no choice of moves.")).toBeVisible();
  await page.getByRole("button", { name: "Little ones" }).click();
  await press(page, "Use these rules");
  await expect(page.locator(".rule-list")).toContainText(/to climb a ladder.*Reach or pass/);

  await press(page, "Questions");
  const minutes = async () => Number((await page.locator("dialog .length").textContent()).match(/\d+/));
  await expect.poll(minutes).toBeGreaterThan(2);
  const usual = await minutes();
  await page.getByLabel("How long will it take").selectOption("30%");
  await expect.poll(minutes).toBeGreaterThan(usual);
});

test("a set of the largest size is sent, and each of its options can be read on a phone", async ({ device }) => {
  const page = await device(PHONE);
  await openRoom(page, "Ana", { settings: fixedGame(5), seats: ["Bo"] });
  const cell = (row, column) => `${row}.${column} `.padEnd(499, "long words ").concat("?");
  const rows = Array.from({ length: 1000 }, (_, row) => Array.from({ length: 9 }, (_, column) => cell(row, column)));
  const buffer = Buffer.from([`question,right${",wrong".repeat(7)}`, ...rows].join("\n"));
  await press(page, "Questions");
  await upload(page, { name: "large.csv", mimeType: "text/csv", buffer });
  await press(page, "Use 1,000 questions");
  await expectToast(page, "1,000 questions are ready");
  await press(page, "Start the game");
  await press(page, "Throw");
  await expect(page.locator(".answer")).toHaveCount(8);
  await expectWhole(page, ".question");
  await pressUntil(page.locator(".answer").last(), page.locator(".answer.right"));
});

test("times tables at the snakes and ladders, on a shared device and on the projector", async ({ device }) => {
  const [tablet, projector] = [await device({ ...PHONE, ...DARK, ...ANIMATED }), await device(PROJECTOR)];
  const settings = fixedGame(6, 2, { ladders: [[2, 4]] });
  const invite = await openRoom(tablet, "Ana", { settings, seats: ["Bo"] });
  await press(tablet, "Questions");
  await tablet.getByLabel("Kind").selectOption("Times tables");
  await press(tablet, "Make the questions");
  await press(tablet, "Use 100 questions");
  await expect(tablet.locator(".rule-list")).toContainText("to climb a ladder");
  await join(projector, invite, "Wall", "Just watch");
  await press(tablet, "Start the game");
  await press(tablet, "Throw");

  const text = await projector.locator("#question-text").textContent();
  const product = String(text.split(" ")[0] * text.split(" ")[2]);
  await expect(projector.locator(".stake")).toContainText("climbs the ladder from 2 to 4");
  await expect(tablet.locator("#question-text")).toHaveText(text);
  const [thrower, other] = await tablet
    .locator('.who [aria-pressed="true"] bdi')
    .textContent()
    .then((name) => (name === "Ana" ? ["Ana", "Bo"] : ["Bo", "Ana"]));
  await tablet.locator(".who").getByText(other).click();
  const wrong = tablet.locator(".answer").filter({ hasNot: tablet.getByText(product, { exact: true }) });
  await pressUntil(wrong.first(), tablet.locator(".who :disabled"));
  await expect(projector.locator(".question-status")).toContainText("1 of 1");
  await expect(tablet.locator(".picked")).toHaveCount(0);

  await tablet.reload();
  await expect(tablet.locator(".who :disabled")).toHaveText(other);
  for (const page of [tablet, projector]) {
    await expectInSight(page.locator(".answer").last());
    await expectAccessible(page);
  }
  await tablet.keyboard.press(await option(tablet, product).getAttribute("aria-keyshortcuts"));
  await expect(projector.locator(".last-question")).toContainText(`${text}Right answer: ${product}`);
  await expect(tablet.locator(".last-move")).toHaveText(
    `${thrower} throws 2. Right answer! Up the ladder from 2 to 4!`,
  );
  expect((await cellsOn(tablet)).sort()).toEqual([0, 4]);

  await press(tablet, "Marks");
  await press(tablet.locator("dialog"), other);
  await expect(tablet.locator(".pupil-marks .wrong")).toHaveText(`${text}Wrong`);
  await tablet.getByLabel("Show the answers").check();
  await expect(tablet.locator(".pupil-marks .wrong")).toContainText(`Right answer: ${product}`);
  await expectAccessible(tablet);
});

test("a child counts their own way along the line of ten, and hears each number", async ({ device }) => {
  const page = await device(PHONE);
  await page.addInitScript(() => {
    window.spoken = [];
    speechSynthesis.speak = ({ text }) => window.spoken.push(Number(text));
  });
  await openRoom(page, "Ana");
  await press(page, "Look and sound");
  await page.getByLabel("Count the cells").check();
  await press(page, "Close");
  await pickBoard(page, "Count to ten");
  await expect(page.locator(".rule-list")).toContainText("One die with 2 sides.");
  await pickBoard(page, "Quick");
  await expect(page.locator(".rule-list")).toContainText("One die with 6 sides.");
  await pickBoard(page, "Count to ten");
  await press(page, "Add a bot");
  await press(page, "Start the game");
  const tops = await page
    .locator(".numbers text")
    .evaluateAll((numbers) => numbers.map((one) => one.getAttribute("y")));
  expect(tops).toEqual(Array(10).fill(tops[0]));

  let cell = 0;
  for (let turn = 0; turn < 2; turn++) {
    await press(page, "Throw");
    await expect(page.locator(".next-cell")).toBeVisible();
    for (let pips = await page.locator(".turn .die circle").count(); pips > 0; pips--) {
      expect((await cellsOn(page))[0]).toBe(cell);
      await expect(page.locator(".throw")).toHaveAttribute("aria-disabled", "true");
      await press(page, `Tap ${++cell}`);
      await expect(page.locator(".counted")).toHaveText(String(cell));
    }
    await expect(page.locator(".log")).toContainText(new RegExp(`Ana throws . and goes to ${cell}\\.`));
  }
  expect(await page.evaluate(() => window.spoken)).toEqual(Array.from({ length: cell }, (_, index) => index + 1));
});

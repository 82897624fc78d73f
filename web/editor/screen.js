import { BoardView } from "../board/view.js";
import { createRoom } from "../home/start.js";
import { fetchJson, fetchText } from "../page/api.js";
import { openMenu } from "../page/dialog.js";
import { button, card, fill, h, redraw } from "../page/dom.js";
import { field, form, submitButton } from "../page/fields.js";
import { download, fileButton } from "../page/files.js";
import { setTitle } from "../page/navigation.js";
import { toast } from "../page/toast.js";
import { t } from "../text/text.js";
import { boardOf, Draft, jumpsOf } from "./draft.js";
import { Insight } from "./insight.js";
import { openPuzzle } from "./puzzle.js";
import { enableSketching } from "./sketch.js";
import { orComplain, readBoardFile } from "./upload.js";

/** @param {Draft} draft */
function saveMenu({ now: { board, title } }) {
  const name = title.replace(/[^\p{L}\p{N}]+/gu, "-") || "board";
  const picture = async () => {
    const svg = await orComplain(fetchText("boards/render", { board, title: title || undefined }));
    if (svg) download(`${name}.svg`, svg, "image/svg+xml");
  };
  openMenu(t("editor.download"), [
    { label: t("editor.as_file"), action: () => download(`${name}.json`, `${JSON.stringify(board)}\n`) },
    { label: t("editor.as_picture"), action: picture },
  ]);
}

/** The way to edit without a pointer.
 * @param {Draft} draft */
function jumpForm(draft) {
  const [from, to] = [0, 1].map(() => h("input", { type: "number", inputmode: "numeric", min: 1, required: true }));
  const add = () => {
    const refusal = draft.connect(from.valueAsNumber, to.valueAsNumber);
    if (refusal) return toast(t(refusal));
    fields.reset();
    from.focus();
  };
  const fields = form(
    { class: "jump-form" },
    add,
    field(t("editor.from"), from),
    field(t("editor.to"), to),
    submitButton(t("lobby.add"), ""),
  );
  const list = h("div", { class: "jumps" });
  const update = () => {
    const { board } = draft.now;
    from.max = to.max = String(board.cells);
    redraw(list, board, () =>
      jumpsOf(board).map(([from, to]) => {
        const attributes = {
          class: `chip ${to > from ? "up" : "down"}`,
          "aria-label": t("editor.remove", { from, to }),
        };
        return button(t("editor.jump", { from, to }), () => draft.remove(from), { ...attributes, icon: "close" });
      }),
    );
  };
  return { element: card(t("editor.jumps"), fields, list), update };
}

/** @type {import("../page/navigation.js").Screen} */
export function editorScreen(main, signal) {
  const view = new BoardView(signal);
  const draft = new Draft(() => update());
  const [insight, jumps] = [new Insight(view, draft), jumpForm(draft)];
  const [hint, printedTitle] = [h("div", { class: "sketch-hint", role: "status" }), h("p", { class: "printed" })];
  const letGo = enableSketching(view, draft, (cell, jump) =>
    fill(
      hint,
      h("p", { class: "hint" }, cell ? t(jump ? "editor.hint_move" : "editor.hint_end", { cell }) : t("editor.hint")),
      jump && button(t("editor.delete"), () => draft.remove(jump[0]), { class: "risky" }),
    ),
  );

  const title = h("input", {
    maxlength: 60,
    placeholder: t("board.untitled"),
    onchange: () => draft.set({ title: title.value.trim() }),
  });
  const resize = () =>
    cells.reportValidity() && draft.set({ board: boardOf(cells.valueAsNumber, jumpsOf(draft.now.board)) });
  const cells = h("input", {
    type: "number",
    inputmode: "numeric",
    min: 2,
    max: 10_000,
    required: true,
    onchange: resize,
  });
  const undo = button(t("editor.undo"), () => draft.undo(), { icon: "undo" });
  const generate = async () => {
    const answer = await orComplain(fetchJson("boards/generate", { cells: draft.now.board.cells }));
    if (answer) draft.set({ board: answer.board });
  };
  const upload = async (/** @type {File[]} */ [file]) => {
    const drawing = await readBoardFile(file);
    if (drawing) draft.set(drawing);
  };
  const puzzle = () =>
    openPuzzle((board) => {
      draft.set({ board, title: "" });
      insight.showPuzzleRoute();
    });

  /** @type {unknown} */
  let drawn;
  const update = () => {
    const { board } = draft.now;
    title.value = printedTitle.textContent = draft.now.title;
    cells.valueAsNumber = board.cells;
    undo.disabled = draft.past.length === 0;
    if (board === drawn) return;
    drawn = board;
    view.setUp(board, {}, 0);
    letGo();
    jumps.update();
    insight.refresh();
  };

  const tools = h(
    "section",
    { class: "card" },
    h("h1", {}, t("editor.title")),
    hint,
    h("div", { class: "naming" }, field(t("editor.name"), title), field(t("editor.cells"), cells)),
    h(
      "div",
      { class: "tools" },
      button(t("editor.generate"), generate, { icon: "repeat" }),
      fileButton(t("editor.upload"), upload),
      undo,
      button(t("editor.clear"), () => draft.set({ board: boardOf(draft.now.board.cells, []) }), { icon: "close" }),
      button(t("editor.download"), () => saveMenu(draft), { icon: "download" }),
      button(t("editor.print"), () => print(), { icon: "print" }),
    ),
    h(
      "div",
      { class: "row" },
      button(t("editor.play"), () => createRoom(draft.now), { class: "primary", icon: "play" }),
      button(t("puzzle.title"), puzzle),
    ),
  );
  const side = h("div", { class: "side" }, tools, insight.element, jumps.element);
  fill(main, printedTitle, h("div", { class: "table editor" }, view.element, side));
  setTitle(t("editor.title"));
  update();

  /** @param {DragEvent} event */
  const onDrop = (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    upload([...event.dataTransfer.files]);
  };
  addEventListener("drop", onDrop, { signal, capture: true });
  addEventListener("preferences", () => insight.draw(), { signal });
}

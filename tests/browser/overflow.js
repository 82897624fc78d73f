// Finds text that does not fit its place, whatever the screen.

/** Runs in the page. It gives each text that leaves the screen, its button, or a box that would cut it off. */
export function textsThatOverflow() {
  const width = document.documentElement.clientWidth;
  const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const found = document.documentElement.scrollWidth > width ? ["the page scrolls sideways"] : [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement: parent } = texts.currentNode;
    const unseen = !parent.checkVisibility({ opacityProperty: true, visibilityProperty: true });
    // A name or a link may be cut short, and a board scrolls.
    if (unseen || parent.closest('.visually-hidden, [translate="no"], .board, textarea')) continue;
    const range = document.createRange();
    range.selectNode(texts.currentNode);
    const text = range.getBoundingClientRect();
    let fits = text.left >= 0 && text.right <= width;
    for (let box = parent; box !== document.body; box = box.parentElement) {
      const [style, { left, right, top, bottom }] = [getComputedStyle(box), box.getBoundingClientRect()];
      if (style.display === "contents" || !(style.overflowX !== "visible" || box.matches("button, .button, .card, li")))
        continue;
      fits &&= text.left >= left - 1 && text.right <= right + 1;
      // A line of text stands taller than its letters.
      if (style.overflowY === "hidden" || box.matches("button, .button"))
        fits &&= text.top >= top - 6 && text.bottom <= bottom + 6;
    }
    if (text.width > 0 && !fits) found.push(data);
  }
  const pen = document.createElement("canvas").getContext("2d");
  for (const select of root.querySelectorAll("select")) {
    const { fontWeight, fontSize, fontFamily, paddingLeft, paddingRight } = getComputedStyle(select);
    pen.font = `${fontWeight} ${fontSize} ${fontFamily}`;
    const room = select.clientWidth - Number.parseFloat(paddingLeft) - Number.parseFloat(paddingRight);
    for (const { text } of select.options)
      if (select.checkVisibility() && pen.measureText(text).width > room + 1) found.push(text);
  }
  return found;
}

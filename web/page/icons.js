const PATHS = {
  alert: "M12 4 2.5 20h19zM12 10v5M12 17.5v.1",
  back: "m15 5-7 7 7 7",
  bolt: "M13 3 5 14h6l-1 7 8-11h-6z",
  bot: "M7 8h10a3 3 0 0 1 3 3v6a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-6a3 3 0 0 1 3-3zM12 8V4h2M9 13v2M15 13v2",
  check: "m5 13 4 4L19 7",
  close: "m6 6 12 12M18 6 6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  device: "M7 3h10a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM11 17h2",
  download: "M12 4v11m-5-4 5 5 5-5M5 20h14",
  expand: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9.5a2.5 2.5 0 1 0 .01 0",
  friends: "M9 4a3.5 3.5 0 1 0 .01 0M2 20c1-7 13-7 14 0M16 4.5c4 1 4 5 0 6.5M19 15q2.5 1.5 3 5",
  info: "M12 3a9 9 0 1 0 .01 0M12 11v5M12 8v.1",
  more: "M5 11a1 1 0 1 0 .01 0M12 11a1 1 0 1 0 .01 0M19 11a1 1 0 1 0 .01 0",
  muted: "M4 9v6h4l5 4V5L8 9zm13 1 4 4m0-4-4 4",
  next: "m9 5 7 7-7 7",
  pause: "M8 5v14M16 5v14",
  pencil: "m4 20 1-5L16 4l4 4L9 19zM14 6l4 4",
  play: "M7 4v16l13-8z",
  plus: "M12 5v14M5 12h14",
  print: "M7 9V3h10v6M7 17H3V9h18v8h-4M7 14h10v7H7z",
  repeat: "M20 12a8 8 0 1 1-3-6.2L20 9M20 4v5h-5",
  send: "M21 3 3 10l7 4 4 7zM10 14l5-5",
  shield: "M12 3 4 6c0 8 2 12 8 15 6-3 8-7 8-15zm-3 9 2 2 4-5",
  sliders: "M4 7h8m5 0h3M4 17h3m5 0h8M14.5 4.5a2.5 2.5 0 1 0 .01 0M9.5 14.5a2.5 2.5 0 1 0 .01 0",
  sound: "M4 9v6h4l5 4V5L8 9zm12.5 0q2 3 0 6M19 6q4.5 6 0 12",
  trophy: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H4c0 4 1 5 3 5m10-5h3c0 4-1 5-3 5m-5 4v5m-4 0h8",
  undo: "M9 5 4 10l5 5M4 10h11a5 5 0 0 1 0 10h-3",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
};

/** @typedef {keyof typeof PATHS} IconName */

/** These point along the line of text, and so are mirrored with it. */
const DIRECTED = ["back", "next", "send", "undo"];

/** @param {IconName} name */
export function icon(name) {
  const [picture, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  picture.setAttribute("class", DIRECTED.includes(name) ? "icon directed" : "icon");
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  picture.append(path);
  return picture;
}

// The keys that `t` takes: those of every English part.
export type Key =
  | keyof typeof import("./en/admin.js").default
  | keyof typeof import("./en/choices.js").default
  | keyof typeof import("./en/counting.js").default
  | keyof typeof import("./en/editor.js").default
  | keyof typeof import("./en/embed.js").default
  | keyof typeof import("./en/main.js").default
  | keyof typeof import("./en/questions.js").default
  | keyof typeof import("./en/remarks.js").default
  | keyof typeof import("./en/replay.js").default
  | keyof typeof import("./en/tournament.js").default;

// Model-translated from ../en/server.js. docs/languages.md says how to correct it.
export default {
  "server.not_loaded": "Ular Tangga belum dimuat",
  "server.not_loaded_why": "Koneksinya mungkin lambat atau sibuk.",
  "server.no_script": "Ular Tangga perlu JavaScript. Di terminal, “ladders play” bisa berjalan tanpanya.",
  "server.play": "Main Ular Tangga bersama, tanpa memasang apa pun.",
  "server.join": "Ayo ikut main. Tidak perlu memasang apa pun.",
  "server.join_tournament": "Ayo ikut turnamen. Tidak perlu memasang apa pun.",
  "server.watch": "Tonton langsung.",
  "server.replay": "Tayangan ulang permainan tanggal {date}.",
  "server.picture": "Papan dengan ular dan tangganya",
  "server.start": "MULAI",
  "server.finish": "FINIS",
  "server.heat": "Kunjungan satu pion dalam satu permainan",
  "server.route": "Jalur tercepat:",
};

// Model-translated from ../en/embed.js. docs/languages.md says how to correct it.
export default {
  "embed.open": "Buka di Ular Tangga",
  "embed.waiting": "Menunggu permainan dimulai",
  "embed.unavailable": "Tidak ada yang ditampilkan",
  "embed.needs_watch_code": "Ini perlu kode menonton sebuah ruang, bukan kode untuk bergabung.",
  "embed.tournament": "Ini turnamen. Buka untuk mengikuti meja-mejanya.",
  "embed.bad_record": "Catatan permainan ini tidak lolos pemeriksaan.",
  "embed.about": "Pengunjung melihat papan dan nama pemain. Mereka tidak bisa bermain di sana.",
  "embed.snippet": "HTML untuk blog atau situs",
  "embed.copy_snippet": "Salin HTML",
  "embed.overlay": "Untuk siaran, pakai tautan ini sebagai sumber browser. Latarnya transparan.",
  "embed.copy_overlay": "Salin tautan siaran",
  "embed.needs_https": "Situs https tidak bisa menampilkan ini, karena alamat server ini http biasa.",
};

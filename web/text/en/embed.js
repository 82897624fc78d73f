// Embedded games and replays.
export default {
  "embed.open": "Open in Ladders",
  "embed.waiting": "Waiting for the game to start",
  "embed.unavailable": "Nothing to show here",
  "embed.needs_watch_code": "This needs the watch-only code of a room, and not its join code.",
  "embed.tournament": "This is a tournament. Open it to follow its tables.",
  "embed.bad_record": "This game’s record did not pass the check.",
  "embed.about": "Visitors see the board and the players’ names. They cannot play there.",
  "embed.snippet": "HTML for a blog or a site",
  "embed.copy_snippet": "Copy the HTML",
  "embed.overlay": "For a stream, use this link as a browser source. Its background is transparent.",
  "embed.copy_overlay": "Copy the overlay link",
  "embed.needs_https": "A site on https cannot show this, because this server’s address is plain http.",
};

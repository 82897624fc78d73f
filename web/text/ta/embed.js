// Model-translated from ../en/embed.js. docs/languages.md says how to correct it.
export default {
  "embed.open": "பரமபதத்தில் திற",
  "embed.waiting": "ஆட்டம் தொடங்கக் காத்திருப்பு",
  "embed.unavailable": "இங்கே காட்ட எதுவும் இல்லை",
  "embed.needs_watch_code": "இதற்கு அறையின் பார்வைக் குறியீடு தேவை; சேரும் குறியீடு அல்ல.",
  "embed.tournament": "இது ஒரு போட்டி. அதன் மேசைகளைப் பார்க்கத் திறங்கள்.",
  "embed.bad_record": "இந்த ஆட்டத்தின் பதிவு சோதனையில் தேறவில்லை.",
  "embed.about": "வருபவர்கள் பலகையையும் வீரர் பெயர்களையும் பார்ப்பர். அங்கே ஆட முடியாது.",
  "embed.snippet": "வலைப்பூ அல்லது தளத்துக்கான HTML",
  "embed.copy_snippet": "HTML-\u2060ஐ நகலெடு",
  "embed.overlay": "நேரலைக்கு, இந்த இணைப்பை உலாவி மூலமாகப் பயன்படுத்துங்கள். இதன் பின்னணி ஒளிபுகும்.",
  "embed.copy_overlay": "நேரலை இணைப்பை நகலெடு",
  "embed.needs_https": "இந்தச் சர்வரின் முகவரி வெறும் http என்பதால் https தளத்தால் இதைக் காட்ட முடியாது.",
};

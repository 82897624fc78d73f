// Model-translated from ../en/embed.js. docs/languages.md says how to correct it.
export default {
  "embed.open": "साँप सीढ़ी में खोलें",
  "embed.waiting": "खेल शुरू होने का इंतज़ार",
  "embed.unavailable": "यहाँ दिखाने को कुछ नहीं है",
  "embed.needs_watch_code": "इसके लिए कमरे का देखने वाला कोड चाहिए, जुड़ने वाला नहीं।",
  "embed.tournament": "यह टूर्नामेंट है। इसकी मेज़ें देखने के लिए इसे खोलें।",
  "embed.bad_record": "इस खेल का रिकॉर्ड जाँच में खरा नहीं उतरा।",
  "embed.about": "आने वालों को बोर्ड और खिलाड़ियों के नाम दिखते हैं। वे वहाँ खेल नहीं सकते।",
  "embed.snippet": "ब्लॉग या साइट के लिए HTML",
  "embed.copy_snippet": "HTML कॉपी करें",
  "embed.overlay": "स्ट्रीम के लिए इस लिंक को ब्राउज़र सोर्स बनाएँ। इसकी पृष्ठभूमि पारदर्शी है।",
  "embed.copy_overlay": "स्ट्रीम का लिंक कॉपी करें",
  "embed.needs_https": "https वाली साइट इसे नहीं दिखा सकती, क्योंकि इस सर्वर का पता सादा http है।",
};

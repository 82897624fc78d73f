// Model-translated from ../en/server.js. docs/languages.md says how to correct it.
export default {
  "server.not_loaded": "साँप सीढ़ी अभी लोड नहीं हुआ",
  "server.not_loaded_why": "कनेक्शन धीमा या व्यस्त हो सकता है।",
  "server.no_script": "खेल के लिए JavaScript चाहिए। टर्मिनल में “ladders play” इसके बिना चलता है।",
  "server.play": "साथ मिलकर साँप सीढ़ी खेलें, बिना कुछ इंस्टॉल किए।",
  "server.join": "खेल में जुड़ें। कुछ इंस्टॉल नहीं करना है।",
  "server.join_tournament": "टूर्नामेंट में जुड़ें। कुछ इंस्टॉल नहीं करना है।",
  "server.watch": "लाइव देखें।",
  "server.replay": "{date} को खेले गए खेल का रीप्ले।",
  "server.picture": "साँपों और सीढ़ियों वाला बोर्ड",
  "server.start": "शुरुआत",
  "server.finish": "मंज़िल",
  "server.heat": "एक खेल में एक गोटी कितनी बार पहुँचती है",
  "server.route": "सबसे तेज़ रास्ता:",
};

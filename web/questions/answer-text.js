import { t } from "../text/text.js";

/** A true-or-false question has its answers in English, whatever its own language. Each reader sees their own.
 * @param {string} answer */
export const answerText = (answer) => (answer === "True" || answer === "False" ? t(`question.${answer}`) : answer);

import{t}from"./main.js";const e=e=>e===`True`||e===`False`?t(`question.${e}`):e;export{e as answerText};
//# sourceMappingURL=shared-answer-text.js.map
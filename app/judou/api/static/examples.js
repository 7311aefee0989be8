// What each task offers to try. The first is shown when the task is picked.

const TALK = [
  {
    name: "Mandarin meeting",
    text:
      "大家好我们现在开始开会今年北京上海和深圳的收入比去年增长百分之十八但是成本也涨了不少" +
      "所以我们打算把广告费控制在两百五十万以内大家觉得这个数字合理吗" +
      "如果没有意见下次会议就定在十月十六号",
    english: "A meeting: revenue is up 18% in three cities, so are costs, and the next is on 16 October.",
  },
  {
    name: "Cantonese chat",
    text:
      "你食咗飯未呀我啱啱喺旺角試咗間新茶餐廳佢哋嘅奶茶真係好好飲" +
      "不過我排咗二十分鐘隊如果你聽日得閒我哋下晝三點半一齊去好唔好",
    english: "Have you eaten? A new café has very good milk tea. Shall we go tomorrow at 3:30?",
  },
  {
    name: "English talk",
    text:
      "last year i moved from london to hong kong and started working on an api for speech " +
      "and we have already cut the cost by forty percent do you want to know how we did it",
  },
];

const TURNS = [
  {
    name: "Correction",
    text: "导航去北京西站不对是北京南站不要走高速",
    english: "Navigate to Beijing West. No, Beijing South. Don't take the motorway.",
  },
  {
    name: "Cantonese route",
    text: "我想去機場不過中途要喺青衣停一停",
    english: "I want to go to the airport, but with a stop in Tsing Yi.",
  },
  { name: "Refusal", text: "先不要取消导航", english: "Don't cancel the navigation yet." },
  { name: "Choice", text: "我要倒数第二个", english: "I want the last but one." },
  { name: "Yes", text: "係呀冇錯", english: "Yes, that's right." },
  {
    name: "Out of domain",
    text: "空调调到二十六度",
    english: "Set the air conditioning to 26 degrees.",
  },
];

/** Each row is a speaker, a start in seconds, and words with spaces between them. */
function recording(rows) {
  const segments = rows.map(([speaker, from, speech]) => {
    const after = (before) => Math.round((from + before.length * 0.22) * 100) / 100;
    const words = speech.split(" ").map((word, index, all) => {
      const before = all.slice(0, index).join("");
      return { word, start: after(before), end: after(before + word) };
    });
    return { speaker, start: from, end: words.at(-1).end, text: speech.replaceAll(" ", ""), words };
  });
  return JSON.stringify({ segments });
}

const FILES = [
  {
    name: "A call, as Whisper writes it",
    fileName: "call.json",
    content: recording([
      ["顾客", 0.5, "你好 请问 我 的 订单 什么 时候 能 发货"],
      ["客服", 5.2, "您 的 订单 已经 打包 好 了 明天 上午 十点 之前 就 会 发出"],
      ["顾客", 11.5, "如果 我 不 在 家 可以 放 在 门口 吗"],
    ]),
    english: "A customer asks when an order will be sent, and whether it can be left at the door.",
  },
];

export const EXAMPLES = { punctuate: TALK, understand: TURNS, live: TALK, file: FILES };

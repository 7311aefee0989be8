// What each task offers to try. The first is shown when the task is picked.

const TALK = [
  {
    name: "Mandarin meeting",
    text:
      "好那我们开始吧今天主要讨论预算招聘和新产品的发布时间第三季度的收入比去年增长了百分之十八" +
      "但是成本也涨了不少所以我们打算把广告费控制在两百五十万以内大家觉得这个数字合理吗" +
      "如果没有意见的话下次会议就定在十月十六号下午三点半",
    english: "A meeting: revenue is up 18%, so are costs, and the next is on 16 October.",
  },
  {
    name: "Cantonese chat",
    text:
      "你食咗飯未呀我啱啱喺旺角試咗間新茶餐廳一個菠蘿包加杯奶茶先廿八蚊真係好抵" +
      "不過我排咗二十分鐘隊如果你聽日得閒我哋下晝三點半一齊去好唔好",
    english: "Have you eaten? A new café does a bun and tea for $28. Shall we go tomorrow at 3:30?",
  },
  {
    name: "English talk",
    text:
      "so last year i moved from london to hong kong and started working on an api for speech " +
      "it was slow at first but we cut the cost by forty percent do you want to know how we did it",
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
    text: "唔該帶我去機場中途喺青衣停一停",
    english: "Take me to the airport, please, with a stop in Tsing Yi.",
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

export const EXAMPLES = { punctuate: TALK, understand: TURNS, live: TALK };

// The page's words in Chinese, under their English. Each {} stands for a value, in the same order.

export const isChinese = navigator.language.startsWith("zh");

const CHINESE = new Map(Object.entries({
  "judou: punctuation and meaning for Chinese speech": "judou：中文语音的标点与语义",
  "Readable text and meaning from raw Cantonese and Mandarin transcripts.": "把粤语和普通话的识别结果变成易读的文字和语义。",
  "API reference": "API 文档",
  Task: "任务", Punctuate: "加标点", Understand: "语义理解", "Live captions": "实时字幕", Files: "文件",
  Examples: "示例", "Mandarin meeting": "普通话会议", "Cantonese chat": "粤语闲聊", "English talk": "英语演讲",
  Correction: "改口", "Cantonese route": "粤语路线", Refusal: "否定", Choice: "选择", Yes: "肯定",
  "Out of domain": "领域之外", "A call, as Whisper writes it": "Whisper 识别的通话",
  "What the recogniser heard": "识别出的文字",
  "Type without punctuation, or pick an example": "输入不带标点的文字，或选一个示例",
  "Drop a recogniser's JSON, subtitles or text here, or click to choose a file.": "把识别结果的 JSON、字幕或文本拖到这里，或点击选择文件。",
  Write: "输出", "SRT subtitles": "SRT 字幕", "WebVTT subtitles": "WebVTT 字幕", paragraphs: "段落",
  "a review list": "校对清单", "the same format": "原格式", "Read as": "编码",
  Options: "选项", Digits: "数字", Capitals: "大小写", "List commas": "顿号", Exclamations: "感叹号",
  "Misheard terms": "纠正术语", "Drop fillers": "去掉赘词", "Redo marks": "重排标点",
  Script: "字形", "as heard": "保持原样", Simplified: "简体", Traditional: "繁体", "Hong Kong": "香港繁体",
  Terms: "术语", Model: "模型", automatic: "自动", Domain: "领域", "API key": "API 密钥",
  Submit: "提交", "Try again": "重试", "End speech": "说完了",
  "The model has not learnt this": "该模型不支持此项",
  "The examples are easy ones, so expect mistakes in your own. On test sets, the F1 out of 100 is {}.": "示例都比较简单，你自己的文字可能会出错。测试集上的 F1（满分 100）：{}。",
  " to ": " 至 ", "{} for {}": "{}（{}）", ", and ": "，",
  Result: "结果", "Waiting for the service…": "正在等待服务…",
  "Type something above, or pick an example.": "请在上方输入文字，或选一个示例。",
  "Drop a file on this page, or pick an example.": "请把文件拖到本页，或选一个示例。",
  "Red marks were added.": "红色标点是新加的。",
  "Red marks were added, and shaded words rewritten.": "红色标点是新加的，带底色的词已改写。",
  "Keep typing. The dotted part may still change, and the rest is final.": "请继续输入。虚线部分还可能改变，其余已经确定。",
  "Chance that the speaker has finished: {}": "已经说完的概率：{}",
  "This is only the start. The download has all of it.": "这里只显示开头，完整内容请下载。",
  "Download {}": "下载 {}", "No triples in this text.": "这段话里没有三元组。",
  Intent: "意图", refused: "已否定", "{} sure": "置信度 {}", Triples: "三元组",
  Action: "动作", Slot: "槽位", Value: "值", Meaning: "含义", Confidence: "置信度",
  "heard as {}": "识别为 {}", "or {}": "或 {}", "to {}": "至 {}",
  "The same request": "同样的请求", Copy: "复制", Copied: "已复制", "Selected: copy it now": "已选中，请复制",
  "First put your key in the shell's": "请先把密钥存入 shell 变量", Response: "响应",
  "The latest messages on the WebSocket": "WebSocket 上最近的消息",
  "That is too large: {}.": "内容太大：{}。",
  "it has {} bytes, and the limit is {} bytes": "共 {} 字节，上限为 {} 字节", "a proxy refused it": "被代理拒绝",
  "The service did not answer. Check that it is running, and try again.": "服务没有响应。请确认它正在运行，然后重试。",
  "The service refused that key. Enter another in the API key box above.": "密钥不对，请在上方重新输入。",
  "This service needs a key. Enter it in the API key box above.": "此服务需要密钥，请在上方输入。",
  "{} has no speech in it.": "{} 里没有说话内容。", "{} is empty.": "{} 是空的。", "{} cannot be used: {}.": "无法使用 {}：{}。",
  "Nothing is in doubt.": "没有需要校对的地方。",
  "{} is not a transcript. judou does not listen to recordings: give it the JSON, subtitles or text that a recogniser wrote.": "{} 不是识别结果。judou 不处理录音，请提供识别器输出的 JSON、字幕或文本。",
  "{} cannot be read. If it is a folder, choose a file in it. If you have changed or moved it, choose it again.": "无法读取 {}。如果是文件夹，请选择其中的文件；如果改动或移动过，请重新选择。",
  "{} is in another encoding. Choose the right one under “Read as”.": "{} 的编码不同，请在“编码”中选择。",
  "{} looks like {}. Rename it to end in .{}.": "{} 像是 {} 格式，请把扩展名改为 .{}。",
}));

/** Give some words in the browser's language, with values in the place of each {}. */
export function say(english, ...values) {
  return ((isChinese && CHINESE.get(english)) || english).replaceAll("{}", () => values.shift());
}

/** Call this before any of the visitor's text is on the page, which must stay as it is. */
export function translatePage() {
  if (!isChinese) return;
  document.documentElement.lang = "zh-Hans";
  const texts = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replace(/\S.*\S/, (words) => say(words));
  for (const name of ["placeholder", "aria-label"]) {
    for (const node of document.querySelectorAll(`[${name}]`)) node.setAttribute(name, say(node.getAttribute(name)));
  }
}

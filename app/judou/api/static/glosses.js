// The navigation domain in English. A name that is not listed gets no gloss.

import { isChinese } from "./words.js";

const glossary = (entries) => new Map(isChinese ? [] : Object.entries(entries));

export const SLOTS = glossary({
  终点名称: "destination",
  终点修饰: "destination's area",
  终点目标: "kind of destination",
  起点名称: "origin",
  起点修饰: "origin's area",
  起点目标: "kind of origin",
  途经点名称: "waypoint",
  poi名称: "place",
  poi修饰: "place's area",
  poi目标: "kind of place",
  操作: "operation",
  对象: "object",
  请求类型: "search scope",
  路线偏好: "route preference",
  出行方式: "way of travel",
  序列号: "item in a list",
  页码: "page",
});

export const INTENTS = glossary({
  navigation: "about the route or the map",
  affirm: "yes",
  negate: "no",
  repeat: "say that again",
  out_of_domain: "about something else",
});

// Only those that do not read as English once their underscores are spaces.
const CANONICAL_VALUES = glossary({
  back: "go back",
  set: "set a value",
  announce: "read aloud",
  locate: "find my position",
  traffic: "traffic conditions",
  remaining_time: "time still to go",
  remaining_distance: "distance still to go",
  voice: "voice guidance",
  avoid_highway: "keep off motorways",
  less_highway: "use motorways less",
  prefer_highway: "prefer motorways",
  national_road: "take national roads",
  fastest: "the fastest route",
  shortest: "the shortest route",
});

export function glossCanonical(canonical) {
  if (typeof canonical === "number") {
    return canonical < 0 ? `number ${-canonical} from the end` : `number ${canonical}`;
  }
  return CANONICAL_VALUES.get(canonical) ?? canonical.replaceAll("_", " ");
}

const SPACE = /[ \t\n\r]*/y;
const NUMBER_OR_WORD = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null/y;
/** Up to and with the next escape, so that a string with millions of them needs no stack. */
const STRING_PART = /[ !#-[\]-\uffff]*(\\(?:["\\/bfnrt]|u[\da-fA-F]{4}))?/y;

/** The offset at which a text stops being JSON. `JSON.parse` tells that only for some mistakes, and in some engines. */
export function jsonMistakeIn(text: string): number {
  let at = 0;
  const take = (sticky: RegExp) => {
    sticky.lastIndex = at;
    const match = sticky.exec(text);
    at += match?.[0].length ?? 0;
    return match;
  };
  const takeMark = (mark: string) => take(SPACE) && text[at] === mark && ++at > 0;
  const takeString = () => {
    if (!takeMark('"')) return false;
    while (take(STRING_PART)?.[1]);
    return text[at] === '"' && ++at > 0;
  };

  const closers: string[] = [];
  for (;;) {
    if (closers.at(-1) === '}' && !(takeString() && takeMark(':'))) return at;
    const closer = takeMark('{') ? '}' : takeMark('[') ? ']' : undefined;
    if (closer !== undefined && !takeMark(closer)) {
      closers.push(closer);
      continue;
    }
    if (closer === undefined && !(text[at] === '"' ? takeString() : take(NUMBER_OR_WORD))) return at;
    while (closers.length > 0 && takeMark(closers.at(-1) as string)) closers.pop();
    take(SPACE);
    if (closers.length === 0 || !takeMark(',')) return at;
  }
}

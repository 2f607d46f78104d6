import { parse } from 'parse5';

export function errors(html) {
  const found = [];
  parse(html, { onParseError: (error) => found.push(error) });
  return found;
}

// One parameter of a request, wherever it stands: in a JSON body, in a form's body, or in the query.

import { formEscaped } from '../base/form-escape.ts';
import { parseJson } from '../base/json.ts';
import type { Request } from '../net/request.ts';
import { setField } from '../recipe/plan.ts';

type Members = Record<string, unknown>;

export interface Parameter {
  /** `undefined` if the request lacks it. */
  value: unknown;
  /** The request with this value, and all else as it was. */
  set(value: unknown): Request;
}

const asText = (value: unknown) => (typeof value === 'object' ? JSON.stringify(value) : String(value));
const isMembers = (value: unknown): value is Members => typeof value === 'object' && value !== null;

export function parameterOf({ url, method, headers, body, bodyEncoding }: Request, name: string): Parameter {
  const request = { url, method, headers, body, bodyEncoding };
  const type = Object.entries(headers ?? {}).find(([header]) => /^content-type$/i.test(header))?.[1] ?? '';
  const inBody = body && (/^\s*[{[]/.test(body) ? inJson : /^multipart/i.test(type) ? inParts : inPairs);
  const text = bodyEncoding ? atob(body ?? '') : (body ?? '');
  const found = inBody ? inBody(text, name) : undefined;
  if (found?.value !== undefined) {
    const set = (value: unknown) => ({ ...request, body: bodyEncoding ? btoa(found.with(value)) : found.with(value) });
    return { value: found.value, set };
  }
  const [, path, query = '', fragment] = /^([^?#]*)(?:\?([^#]*))?(.*)$/s.exec(url) as RegExpExecArray;
  const inQuery = inPairs(query, name);
  return { value: inQuery.value, set: (value) => ({ ...request, url: `${path}?${inQuery.with(value)}${fragment}` }) };
}

interface Place {
  value: unknown;
  with(value: unknown): string;
}

function inPairs(text: string, name: string): Place {
  const pairs = text ? text.split('&') : [];
  const at = pairs.findLastIndex((pair) => new URLSearchParams(pair).has(name));
  const start = at < 0 ? formEscaped(name) : pairs[at].split('=', 1)[0];
  return {
    value: at < 0 ? undefined : new URLSearchParams(pairs[at]).get(name),
    with: (value) => pairs.toSpliced(at < 0 ? pairs.length : at, 1, `${start}=${formEscaped(asText(value))}`).join('&'),
  };
}

function inParts(text: string, name: string): Place | undefined {
  const head = `; name="${name}"\r\n\r\n`;
  const start = text.indexOf(head) + head.length;
  if (start < head.length) return undefined;
  const end = text.indexOf('\r\n--', start);
  return { value: text.slice(start, end), with: (value) => text.slice(0, start) + asText(value) + text.slice(end) };
}

/** The outermost member of that name, or the one at a path such as `variables.after`. */
function inJson(text: string, name: string): Place | undefined {
  let data: unknown;
  try {
    data = parseJson(text);
  } catch {
    return undefined;
  }
  const place = (owner: Members, key: string): Place => ({
    value: owner[key] ?? null,
    with(value) {
      setField(owner, key, typeof owner[key] === 'string' && typeof value === 'number' ? String(value) : value);
      return JSON.stringify(data);
    },
  });
  const owners = [data as Members];
  for (const owner of owners) {
    if (Object.hasOwn(owner, name)) return place(owner, name);
    for (const inner of Object.values(owner)) if (isMembers(inner)) owners.push(inner);
  }
  const steps = name.split('.');
  const last = steps.pop() as string;
  const owner = steps.reduce(
    (outer, step) => (isMembers(outer) && Object.hasOwn(outer, step) ? outer[step] : null),
    data,
  );
  return steps.length > 0 && isMembers(owner) ? place(owner, last) : undefined;
}

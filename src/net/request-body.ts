import { checkArgument } from '../base/arguments.ts';
import { UsageError } from '../base/errors.ts';
import { checkedOptions } from '../base/options.ts';
import type { ClientRequest, HttpRequest } from './messages.ts';

/** With its body as text or bytes, and the method and `Content-Type` that go with that. */
export function encodedRequest(given: ClientRequest): HttpRequest {
  const { json, body, ...request } = checkedOptions(given);
  if (json === undefined && (body === undefined || body === null)) return request;
  if (json !== undefined && body !== undefined) throw new UsageError('give either `body` or `json`');
  const withBody = (body: string | Uint8Array, type?: string): HttpRequest => ({
    ...request,
    method: request.method ?? 'POST',
    headers: type ? { 'content-type': type, ...lowerCased(request.headers) } : request.headers,
    body,
  });
  if (typeof body === 'string' || body instanceof Uint8Array) return withBody(body);
  if (body instanceof URLSearchParams) return withBody(String(body), 'application/x-www-form-urlencoded');
  if (body !== undefined && !Array.isArray(body))
    checkArgument('a `body` that is sent as JSON', body, 'a plain object');
  return withBody(jsonText(body ?? json), 'application/json');
}

function jsonText(value: unknown): string {
  try {
    const text = JSON.stringify(value);
    if (text !== undefined) return text;
  } catch {
    // Its message may quote the value.
  }
  throw new UsageError('the body is not a value that JSON can hold');
}

function lowerCased(headers: Record<string, string> = {}): Record<string, string> {
  checkArgument('`headers`', headers, 'a plain object');
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

import type { AnswerOf, Calls, RequestOf } from '../../protocol.ts';

const token = new URLSearchParams(location.search).get('token');

export async function post(
  path: string,
  body: BodyInit,
  options: Pick<RequestInit, 'signal' | 'keepalive'> = {},
): Promise<Response> {
  const headers = { authorization: `Bearer ${token}` };
  // Without credentials a request has connections of its own, and does not wait behind a page's slow pictures.
  const response = await fetch(`/api/${path}`, {
    method: 'POST',
    headers,
    body,
    credentials: 'omit',
    ...options,
  }).catch(() => {
    throw new Error(
      options.signal?.aborted ? 'it was cancelled' : 'the workbench has ended; run "tagsift workbench" again',
    );
  });
  if (response.ok) return response;
  throw new Error(await response.text());
}

export async function call<Name extends keyof Calls>(
  name: Name,
  request: RequestOf<Name>,
  signal?: AbortSignal,
): Promise<AnswerOf<Name>> {
  return (await post(name, JSON.stringify(request), { signal })).json();
}

/** Runs one task at a time. Of those that arrive meanwhile, only the last is kept. */
export function latestOnly(): (task: () => Promise<void>) => void {
  let waiting: (() => Promise<void>) | undefined;
  let isBusy = false;
  return async (task) => {
    waiting = task;
    if (isBusy) return;
    isBusy = true;
    try {
      while (waiting) {
        const next = waiting;
        waiting = undefined;
        await next();
      }
    } finally {
      isBusy = false;
    }
  };
}

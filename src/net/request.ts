import { hash } from 'node:crypto';
import { urlIdentity } from '../base/url-identity.ts';

/** What is asked of a server. It is plain data, so that it can wait in the journal or travel to a worker. */
export interface Request<Body = string> {
  url: string;
  /** Default: GET. */
  method?: 'GET' | 'HEAD' | 'POST';
  /** For the origin of this URL only. */
  headers?: Record<string, string>;
  body?: Body;
  /** Set for a body of bytes that are not UTF-8, which a string cannot hold as they are. */
  bodyEncoding?: 'base64';
  /** Tells apart requests that are alike, where the server keeps the place in a list and so answers each differently. */
  stateKey?: string;
  /** The server is not asked to confirm a cached page, which may be the very one that failed. */
  skipsCache?: boolean;
  /** The page that led to it, of which `Referer` tells. */
  from?: string;
  /** For a redirect's target: the URL first asked for, the hops since, and how many of them went round in a circle. */
  redirect?: {
    start: string;
    hops: number;
    circling: number;
    /** The page whose script led here. */
    scriptOf?: string;
  };
}

/** Requests with the same fingerprint ask for the same thing. That of a GET is its URL's identity. */
export function fingerprint({ url, method = 'GET', body = '', stateKey }: Request<string | Uint8Array>): string {
  const identity =
    method === 'GET' ? urlIdentity(url) : `${urlIdentity(url)} ${method} ${hash('sha256', body, 'base64url')}`;
  return stateKey === undefined ? identity : `${identity} ${stateKey}`;
}

/** A server that keeps the place in a list would answer a second request with the next page. */
export const isRepeatable = ({ method, stateKey }: Pick<Request, 'method' | 'stateKey'>) =>
  method !== 'POST' && stateKey === undefined;

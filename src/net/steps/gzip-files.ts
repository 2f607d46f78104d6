import { Readable } from 'node:stream';
import { typeByName } from '../../base/page-type.ts';
import { Body } from '../body.ts';
import type { HttpClient } from '../client.ts';
import { decompress, GZIP_START } from '../decompress.ts';
import { withUrl } from '../failures.ts';
import type { Step } from '../fetcher.ts';
import { nonPageType } from '../not-a-page.ts';
import { pathOf } from '../urls.ts';

/** Reads a file such as `sitemap.xml.gz` as the page that it holds. Servers give these any type, with or without a coding. */
export function unpackGzipFiles(client: HttpClient): Step {
  return (next) => (request) => {
    const name = request.read === 'page' && request.url.includes('.gz') ? pathOf(request.url).split('?')[0] : '';
    return name.endsWith('.gz') && typeByName(name) && !request.destination ? unpacked() : next(request);

    async function unpacked() {
      const { allowStatus = client.allowStatus } = request;
      const response = await next({ ...request, read: 'anything', stopWhen: undefined, allowStatus });
      if (response.location !== undefined || response.body.length === 0) return response;
      const isPacked = response.body.subarray(0, GZIP_START.length).equals(GZIP_START);
      const contentType =
        isPacked || nonPageType(response.contentType)?.endsWith('gzip') ? undefined : response.contentType;
      const head = { ...response, contentType, headers: { ...response.headers, 'content-type': contentType } };
      const { maxBytes = client.maxPageBytes } = request;
      try {
        const body = new Body(head, request, maxBytes);
        await body.readFrom(decompress(Readable.from([response.body]), isPacked ? 'gzip' : '', maxBytes));
        return { ...head, body: body.bytes(), stopped: body.stopped };
      } catch (error) {
        throw withUrl(response.url, error);
      }
    }
  };
}

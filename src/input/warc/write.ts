import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { STATUS_CODES } from 'node:http';
import { gzipSync } from 'node:zlib';
import { toBase32 } from '@exodus/bytes/base32.js';
import { UsageError } from '../../base/errors.ts';
import { cannotWrite } from '../../export/write-stream.ts';
import { type HttpResponse, type ResponseHeaders, withoutSecrets } from '../../net/messages.ts';
import { NET_DEFAULTS } from '../../net/options.ts';
import { withoutCredentials } from '../../net/target.ts';

export type ArchivedResponse = Pick<HttpResponse, 'url' | 'status' | 'headers'> & { body: Uint8Array };

const LINE_END = '\r\n';
/** These describe the transfer. The body is stored decoded, so they are renamed, as Common Crawl does. */
const TRANSFER_HEADER = /^(content-encoding|content-length|transfer-encoding)$/i;

/** Writes responses to a WARC 1.1 archive, each in one write. A name that ends in `.gz` gets a gzip member for each. */
export class WarcWriter {
  /** The length of the file, which is always the end of a record. */
  size: number;
  private readonly file: string;
  private readonly fd: number;
  /** The system gives the number of a closed file to the next that is opened. */
  private isClosed = false;

  /**
   * Keeps the first `keep` bytes of the file, a `size` that an earlier writer reached, and drops the rest.
   * With `mode`, the file gets those permissions even if it exists.
   */
  constructor(file: string, keep = 0, mode?: number) {
    this.file = file;
    this.size = keep;
    if (keep > (fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0)) {
      throw new UsageError(
        `${file} is missing or shorter than it was left, so it cannot be continued; put it back, or add \`restart\``,
      );
    }
    try {
      // Not for appending, since Windows cannot shorten such a file.
      this.fd = fs.openSync(file, fs.constants.O_WRONLY | fs.constants.O_CREAT, mode);
      fs.ftruncateSync(this.fd, keep);
      if (mode !== undefined) fs.fchmodSync(this.fd, mode);
    } catch (cause) {
      throw cannotWrite(file, cause);
    }
    if (keep > 0) return;
    const about = lines([`software: ${NET_DEFAULTS.userAgent}`, 'format: WARC File Format 1.1']);
    this.append(['WARC-Type: warcinfo', 'Content-Type: application/warc-fields'], [Buffer.from(about)]);
  }

  /** Stores no request, no login and no cookie. */
  write(response: ArchivedResponse): void {
    if (this.isClosed) throw new UsageError(`the archive ${this.file} is closed`);
    if (!isResponse(response)) {
      throw new UsageError(
        "an archive takes a response as a client's fetch gives it: url, status, headers and bytes as body",
      );
    }
    const { url, status, headers, body } = response;
    const statusLine = `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}`;
    const head = lines([statusLine, ...headerLines(headers), `content-length: ${body.length}`, '']);
    const fields = [
      'WARC-Type: response',
      `WARC-Target-URI: ${new URL(withoutCredentials(url)).href.replace(/#.*/, '')}`,
      `WARC-Payload-Digest: ${digest([body])}`,
      'Content-Type: application/http; msgtype=response',
    ];
    this.append(fields, [Buffer.from(head, 'latin1'), body]);
  }

  close(): void {
    if (!this.isClosed) fs.closeSync(this.fd);
    this.isClosed = true;
  }

  private append(fields: string[], block: Uint8Array[]): void {
    const header = lines([
      'WARC/1.1',
      ...fields,
      `WARC-Record-ID: <urn:uuid:${randomUUID()}>`,
      `WARC-Date: ${new Date().toISOString()}`,
      `WARC-Block-Digest: ${digest(block)}`,
      `Content-Length: ${block.reduce((sum, part) => sum + part.length, 0)}`,
      '',
    ]);
    const record = Buffer.concat([Buffer.from(header), ...block, Buffer.from(lines(['', '']))]);
    const bytes = /\.gz$/i.test(this.file) ? gzipSync(record, { level: 3 }) : record;
    try {
      for (let at = 0; at < bytes.length; ) at += fs.writeSync(this.fd, bytes, at, bytes.length - at, this.size + at);
    } catch (cause) {
      // A full disk must not leave half a record.
      fs.ftruncateSync(this.fd, this.size);
      throw cannotWrite(this.file, cause);
    }
    this.size += bytes.length;
  }
}

/** A body of text would be stored with the wrong length. */
function isResponse(response: ArchivedResponse | undefined): boolean {
  const { url = '', status, headers, body } = response ?? {};
  return URL.canParse(url) && Number.isInteger(status) && Boolean(headers) && body instanceof Uint8Array;
}

function headerLines(headers: ResponseHeaders): string[] {
  return Object.entries(withoutSecrets(headers)).flatMap(([name, values]) =>
    [values].flat().map((value) => `${TRANSFER_HEADER.test(name) ? 'x-crawler-' : ''}${name}: ${value}`),
  );
}

function lines(texts: string[]): string {
  return texts.map((text) => text.replace(/[\r\n]/g, ' ') + LINE_END).join('');
}

function digest(parts: Uint8Array[]): string {
  const hash = createHash('sha1');
  for (const part of parts) hash.update(part);
  return `sha1:${toBase32(hash.digest())}`;
}

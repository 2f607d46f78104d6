// undici refuses replies that browsers accept, and has no lenient mode. So each reply is put into strict form on its way
// from the socket to undici: no request is sent twice, and the address rules and proxies apply as to any other.
import type { Socket } from 'node:net';
import { HEADERS_TOO_LARGE } from './failures.ts';
import { Refusal } from './fetch-error.ts';
import { NET_DEFAULTS } from './options.ts';

const LF = 0x0a;
const STATUS_LINE = /HTTP\/([\d.]+)[ \t]+(\d{3})/i;
const FIELD = /^([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)/s;
const FORBIDDEN_IN_VALUE = /[^\t -~\x80-\xff]/g;
const CHUNK_SIZE = /^[ \t]*([\da-f]+)\s*(?:;|$)/i;

export function repairReplies(socket: Socket): void {
  const push = socket.push.bind(socket);
  let hasRoom = true;
  const repair = new ReplyRepair((piece) => {
    hasRoom = push(piece, 'latin1');
  });
  socket.push = (chunk: Buffer | null) => {
    if (chunk === null) return push(null);
    hasRoom = true;
    if (!repair.read(chunk)) socket.destroy(new Refusal(HEADERS_TOO_LARGE));
    return hasRoom;
  };
}

/** Follows the replies of one connection. One to HEAD would mislead it, but undici closes the connection after that. */
class ReplyRepair {
  private readonly emit: (piece: Buffer | string) => void;
  private expected: 'status' | 'field' | 'chunk-size' | 'trailer' = 'status';
  /** How many of the next bytes pass unchanged. */
  private bodyBytes = 0;
  /** How many bytes of lines have come since the last head or chunk. */
  private lineBytes = 0;
  private line = '';
  /** What is to take the place of the lines that have been read. */
  private repaired = '';
  private status = 0;
  private version = '';
  private fields: string[] = [];

  constructor(emit: ReplyRepair['emit']) {
    this.emit = emit;
  }

  /** Gives false if the headers are too large. */
  read(chunk: Buffer): boolean {
    let emitted = 0;
    for (let at = 0, end = 0; at < chunk.length; at = end) {
      if (this.bodyBytes > 0) {
        end = Math.min(at + this.bodyBytes, chunk.length);
        this.bodyBytes -= end - at;
        // Where there is room, the lines go in front of the body. The socket would otherwise copy both, to join them.
        const start = at - this.repaired.length < emitted ? at : at - this.repaired.length;
        if (start < at) chunk.write(this.takeRepaired(), start, 'latin1');
        else if (this.repaired) this.emit(this.takeRepaired());
        this.emit(chunk.subarray(start, end));
        emitted = end;
        continue;
      }
      end = chunk.indexOf(LF, at) + 1 || chunk.length;
      this.lineBytes += end - at;
      if (this.lineBytes > NET_DEFAULTS.maxHeaderBytes) return false;
      this.line += chunk.toString('latin1', at, end);
      if (chunk[end - 1] !== LF) break;
      const line = this.line.slice(0, this.line.endsWith('\r\n') ? -2 : -1);
      this.line = '';
      this.readLine(line);
    }
    if (this.repaired) this.emit(this.takeRepaired());
    return true;
  }

  private takeRepaired(): string {
    const { repaired } = this;
    this.repaired = '';
    return repaired;
  }

  private readLine(line: string): void {
    if (this.expected === 'status') {
      const found = STATUS_LINE.exec(line);
      if (found) [this.version, this.status, this.fields, this.expected] = [found[1], Number(found[2]), [], 'field'];
      else if (line.trim()) this.giveUp(line);
    } else if (this.expected === 'field') {
      if (line === '') this.endHead();
      else if (/^[ \t]/.test(line)) this.fields.push(`${this.fields.pop() ?? ''} ${line.trim()}`.trimStart());
      else this.fields.push(line);
    } else if (line === '') {
      this.repaired += '\r\n';
      if (this.expected === 'trailer') this.expected = 'status';
    } else if (this.expected === 'chunk-size') {
      const size = Number.parseInt(CHUNK_SIZE.exec(line)?.[1] ?? '', 16);
      if (Number.isSafeInteger(size)) this.begin(`${size.toString(16)}\r\n`, size, size ? 'chunk-size' : 'trailer');
      else this.giveUp(line);
    }
  }

  private endHead(): void {
    const { status } = this;
    this.expected = 'status';
    if (status < 200 && status !== 101) return;
    let head = `HTTP/${this.version === '1.0' ? '1.0' : '1.1'} ${status} \r\n`;
    let isChunked = false;
    const lengths = new Set<number>();
    for (const field of this.fields) {
      const [, name, value] = FIELD.exec(field) ?? [];
      if (name === undefined) continue;
      if (/^transfer-encoding$/i.test(name)) isChunked ||= /chunked/i.test(value);
      else if (!/^content-length$/i.test(name)) head += `${name}:${value.replace(FORBIDDEN_IN_VALUE, ' ')}\r\n`;
      else for (const length of value.split(',')) if (/^\s*\d+\s*$/.test(length)) lengths.add(Number(length));
    }
    if (status === 204 || status === 304) this.begin(`${head}\r\n`, 0, 'status');
    else if (isChunked) this.begin(`${head}transfer-encoding: chunked\r\n\r\n`, 0, 'chunk-size');
    else {
      // undici refuses lengths that differ, as browsers do.
      for (const length of lengths) head += `content-length: ${length}\r\n`;
      const [length = Number.POSITIVE_INFINITY] = status === 101 ? [] : lengths;
      this.begin(`${head}\r\n`, length, 'status');
    }
  }

  /** Leaves the rest of the connection to undici, which names the fault. */
  private giveUp(line: string): void {
    this.begin(`${line}\r\n`, Number.POSITIVE_INFINITY, 'status');
  }

  private begin(text: string, bodyBytes: number, after: ReplyRepair['expected']): void {
    this.repaired += text;
    [this.bodyBytes, this.lineBytes, this.expected] = [bodyBytes, 0, after];
  }
}

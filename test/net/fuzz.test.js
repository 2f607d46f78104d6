import fc from 'fast-check';
import { expect } from 'vitest';
import { ByteReader } from '../../src/net/byte-reader.ts';
import { repairReplies } from '../../src/net/reply-repair.ts';
import { unzstd } from '../../src/net/zstd.ts';
import { damaged, fuzz } from '../support/fuzz.js';

const oneOf = (values) => fc.constantFrom(...values);
const REPLIES = [
  'HTTP/1.1 200 OK\r\nContent-Length: 5\r\nX-A: b\r\n c\r\n\r\nhello',
  'HTTP/1.1 100 Continue\n\nHTTP/1.1 200\nTransfer-Encoding: chunked\n\n5;x=1\nhello\n0\nTrailer: a\n\n',
  'HTTP/1.0 304 Not Modified\r\nContent-Length: 5, 5\r\nBad Name: 1\r\n\r\n',
];
const REPLY_PIECES = [
  ...'\r\n\t :;,05f\0\x7f\xe9',
  '\r\n',
  'HTTP/1.1 204\n',
  'content-length:',
  'transfer-encoding: chunked\n',
];

function chunksOf(text, size) {
  return Array.from({ length: Math.ceil(text.length / size) }, (_, index) =>
    Buffer.from(text.slice(index * size, (index + 1) * size), 'latin1'),
  );
}

/** What undici gets to read. The pieces are joined last, so that one that is overwritten later would show. */
function repaired(text, size = text.length) {
  const pieces = [];
  const socket = { push: (piece) => pieces.push(piece) };
  repairReplies(socket);
  for (const chunk of chunksOf(text, size)) socket.push(chunk);
  return pieces.map((piece) => piece.toString('latin1')).join('');
}

fuzz(
  'damaged replies are repaired alike wherever they are cut, and a repaired one needs no more repair',
  fc.property(
    damaged(
      fc.array(oneOf(REPLIES), { minLength: 1, maxLength: 3 }).map((replies) => replies.join('')),
      oneOf(REPLY_PIECES),
    ),
    fc.integer({ min: 1, max: 80 }),
    (text, size) => {
      const whole = repaired(text);
      expect(repaired(text, size)).toBe(whole);
      expect(repaired(whole)).toBe(whole);
    },
  ),
);

// Made by the zstd command.
const FRAMES = [
  'KLUv/QRYhAAAQDxwPnRpZGUgAQD1/8sLF0wAAAg8AQD8/zkQAk0AAAg8AQD8YR0IAVaFCLc=',
  'KLUv/SAIQQAAPHA+c2hvcnQ=',
  '502a4d1802000000abcd',
].map((frame) => Buffer.from(frame, 'base64').toString('latin1'));

async function decompressed(text, size) {
  const chunks = (async function* () {
    yield* chunksOf(text, size);
  })();
  let length = 0;
  try {
    for await (const block of unzstd(new ByteReader(chunks))) length += block.length;
    return length;
  } catch (error) {
    return error.message;
  }
}

fuzz(
  'damaged zstd ends, with the same length or error wherever it is cut',
  fc.asyncProperty(
    damaged(oneOf(FRAMES), fc.string({ unit: fc.nat(255).map((byte) => String.fromCharCode(byte)), maxLength: 3 })),
    fc.integer({ min: 1, max: 20 }),
    async (text, size) => {
      expect(await decompressed(text, size)).toBe(await decompressed(text, text.length));
    },
  ),
  100,
);

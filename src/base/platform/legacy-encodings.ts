// The tables of Shift_JIS, GBK and the like, which are larger than the parser, and the encoders.
import { TextDecoder } from '@exodus/bytes/encoding.js';

export { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js';
export { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js';
export { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
export { TextDecoder };

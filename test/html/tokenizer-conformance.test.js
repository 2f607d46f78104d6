import fs from 'node:fs';
import { expect } from 'vitest';
import { LineIndex } from '../../src/base/lines.ts';
import { checkInputStream, TokenInspector } from '../../src/html/errors/token-inspector.ts';
import { decodedAttributes } from '../../src/html/stream/event-sink.ts';
import { readDoctype } from '../../src/html/tokenizer/doctype.ts';
import { NO_END_TAG } from '../../src/html/tokenizer/text-content.ts';
import { Tokenizer } from '../../src/html/tokenizer/tokenizer.ts';
import { Content } from '../../src/html/tokenizer/tokens.ts';
import { Source } from '../../src/tree/source.ts';
import { sharedFiles, sharedTest } from '../support/shared.js';

const STATES = {
  'Data state': Content.Data,
  'PLAINTEXT state': Content.Plaintext,
  'RCDATA state': Content.EscapableText,
  'RAWTEXT state': Content.RawText,
  'Script data state': Content.Script,
  'CDATA section state': Content.Cdata,
};

/** Writes tokens as the suite does. */
class Recorder {
  tokens = [];

  text(start, stop, content) {
    const read = (from, to) =>
      content <= Content.EscapableText ? this.source.text(from, to) : this.source.rawText(from, to);
    // In these two states NUL is passed on, for tree construction to deal with.
    const keepsNul = content === Content.Data || content === Content.Cdata;
    const pieces = this.source.view.slice(start, stop).matchAll(keepsNul ? /\0|[^\0]+/g : /.+/gs);
    for (const { 0: piece, index } of pieces) {
      const text = keepsNul && piece === '\0' ? piece : read(start + index, start + index + piece.length);
      if (this.tokens.at(-1)?.[0] === 'Character') this.tokens.at(-1)[1] += text;
      else this.tokens.push(['Character', text]);
    }
  }
  startTag(token) {
    const attributes = decodedAttributes(token, this.source);
    this.tokens.push(['StartTag', token.name(this.source), attributes, ...(token.selfClosing ? [true] : [])]);
    token.selfClosing = false;
  }
  endTag(token) {
    this.tokens.push(['EndTag', token.name(this.source)]);
  }
  comment(_start, _stop, dataStart, dataStop) {
    this.tokens.push(['Comment', this.source.rawText(dataStart, dataStop)]);
  }
  instruction() {
    this.tokens.push(['Instruction']);
  }
  doctype(start, stop) {
    const { name, publicId, systemId, forceQuirks } = readDoctype(this.source, start, stop);
    this.tokens.push(['DOCTYPE', name, publicId, systemId, !forceQuirks]);
  }
  dropped() {}
  allowsCdata() {
    return false;
  }
}

function tokenize({ input, lastStartTag = NO_END_TAG }, state, chunks, report) {
  const recorder = new Recorder();
  const tokenizer = new Tokenizer(report ? new TokenInspector(Source.ofText(input), recorder, report) : recorder);
  tokenizer.expect(STATES[state], STATES[state] === Content.Cdata ? '' : lastStartTag);
  let rest = '';
  for (const [index, chunk] of chunks.entries()) {
    const next = Source.ofText(rest + chunk);
    recorder.source = next;
    rest = next.view.slice(tokenizer.write(next, index === chunks.length - 1));
  }
  if (report) checkInputStream(input, tokenizer.content, report);
  return recorder.tokens;
}

function readCases(file) {
  const decode = (value) => JSON.parse(JSON.stringify(value).replaceAll('\\\\u', '\\u'));
  // xmlViolation.test has its cases under another key: they are for parsers that coerce to XML.
  return (JSON.parse(fs.readFileSync(file, 'utf8')).tests ?? []).map((one) => (one.doubleEscaped ? decode(one) : one));
}

/** These were written before "<?" could open a processing instruction. */
const predatesInstructions = ({ errors = [] }) =>
  errors.some(({ code }) => code === 'unexpected-question-mark-instead-of-tag-name');

sharedTest('html5lib tokenizer: tokens and errors, whole and a character at a time', () => {
  const cases = sharedFiles('conformance/html5lib-tokenizer', '.test').flatMap(readCases);
  expect(cases).toHaveLength(6806);
  expect(cases.filter(predatesInstructions)).toHaveLength(38);
  const wrong = [];
  for (const one of cases.filter((one) => !predatesInstructions(one))) {
    for (const state of one.initialStates ?? ['Data state']) {
      const lines = new LineIndex(one.input);
      const errors = [];
      const report = (code, offset) => errors.push(`${code} ${Object.values(lines.locate(offset)).join(':')}`);
      const whole = tokenize(one, state, [one.input], report);
      const chunked = tokenize(one, state, [...one.input.split(''), '']);
      const actual = JSON.stringify([whole, chunked, errors.sort()]);
      const expectedErrors = (one.errors ?? []).map(({ code, line, col }) => `${code} ${line}:${col}`).sort();
      const expected = JSON.stringify([one.output, one.output, expectedErrors]);
      if (actual !== expected) wrong.push(`${JSON.stringify(one.input)} in ${state}: ${actual}, not ${expected}`);
    }
  }
  expect(wrong).toEqual([]);
});

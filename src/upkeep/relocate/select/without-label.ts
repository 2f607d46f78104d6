// A redesign may put a label into the element of a value: "Price: £4.50", "By Ann Lee". The value stays without it.
import { LONGEST_RUN } from '../../../base/limits.ts';
import { sample, shareOf } from '../../../base/sample.ts';
import { literal } from '../../../infer/fields/patterns.ts';
import { type Outline, outlineOf } from '../../../infer/selectors/outline.ts';
import { searchSelector } from '../../../infer/selectors/search.ts';
import { Kind } from '../../../tree/layout.ts';
import { type Part, reshapesText } from '../../parts.ts';
import type { Relocation } from '../index.ts';
import type { PagePair } from '../match/page-pair.ts';
import { VALUES } from '../weights.ts';

const LABEL = /^\p{L}[\p{L} ]{0,24}[:：](?!\/\/) ?(?=.)/u;
const BYLINE = /^(?:\p{L}{1,25}ed |written |words |recipe )?by (?=\p{L})/iu;
const NUMBER = '\\d+(?:[.,]\\d+)*';
const WORDED_NUMBER = new RegExp(`^(?=.*\\p{L}{2})\\D*${NUMBER}(?: \\D*)?$`, 'u');
/** The first and the last of several values in one line. */
const PARTS = ['^(.+?)(?: [·•|/–—-] |$)', '(?:^| [·•|/–—-] )((?:(?! [·•|/–—-] ).)+)$'];

/** The same relocation, reading only the value: from an element within, or else by a pattern. */
export function withoutLabel(found: Relocation, { before, after }: PagePair, old: Part, now: Part): Relocation {
  if (old.holdsRecords || reshapesText(old, outlineOf(before.tree))) return found;
  const outline = outlineOf(after.tree);
  const nodes = sample(found.nodes, 30);
  const oldTexts = new Set(old.readings.map(({ raw }) => String(raw)));
  const label = newLabel(outline, nodes, oldTexts);
  if (label === undefined)
    return {
      ...found,
      regex: patternFor(
        nodes.map((node) => outline.text(node)),
        oldTexts,
      ),
    };
  const inner = found.nodes.flatMap((node) => {
    const value = outline.text(node).slice(label.length);
    return outline.children(node).find((child) => outline.text(child) === value) ?? [];
  });
  const [include, match] = old.all ? [inner, 'exactly' as const] : [sample(inner, 30), 'first' as const];
  const wanted = { outline, include, match, records: now.parent && now.scopes, name: old.keys.at(-1) };
  const direct = inner.length === found.nodes.length && searchSelector(wanted);
  if (direct) return { ...found, selector: direct.text, nodes: inner };
  return { ...found, regex: `^${literal(label.trimEnd())}\\s*(.+)` };
}

/** Cuts a column out of longer texts: a bare number from its words, or the old values from between separators. */
function patternFor(texts: string[], oldTexts: Set<string>): string | undefined {
  if (new Set(texts).size < VALUES.shortestColumn) return undefined;
  if ([...texts, ...oldTexts].some(({ length }) => length > LONGEST_RUN)) return undefined;
  const partsOf = (pattern: string) => texts.map((text) => new RegExp(pattern, 'u').exec(text)?.[1] ?? '');
  if ([...oldTexts].every((text) => new RegExp(`^${NUMBER}$`).test(text)))
    return texts.every((text) => WORDED_NUMBER.test(text)) ? `(${NUMBER})` : undefined;
  const keptOf = (values: string[]) => shareOf(values, (value) => oldTexts.has(value));
  return PARTS.find((pattern) => keptOf(partsOf(pattern)) > keptOf(texts) + 0.5);
}

/** What all the new values start with, if that is a label and the old ones had none. */
function newLabel(outline: Outline, nodes: number[], oldTexts: Set<string>): string | undefined {
  const labelOf = (text: string) => (LABEL.exec(text) ?? BYLINE.exec(text))?.[0];
  const [first] = nodes;
  const texts = new Set(nodes.map((node) => outline.text(node)));
  const label = labelOf(outline.text(first));
  if (label === undefined || outline.tree.kind(first) !== Kind.Element) return undefined;
  if ([...oldTexts].some((text) => /[:：]|\bby /i.test(text))) return undefined;
  if (![...texts].every((text) => text.startsWith(label))) return undefined;
  // One value alone may be a title, such as "Dune: Part Two" or "By the Sea".
  if (texts.size >= VALUES.shortestColumn || oldTexts.has(outline.text(first).slice(label.length))) return label;
  const isSetApart = outline.children(first).some((child) => outline.text(child) === label.trimEnd());
  return !/^h[1-3]$/.test(outline.name(first)) && (!LABEL.test(outline.text(first)) || isSetApart) ? label : undefined;
}

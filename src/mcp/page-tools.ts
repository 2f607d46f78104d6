// The tools that read one page.
import { counted } from '../base/counted.ts';
import { TIMED_OUT, withDeadline } from '../base/deadline.ts';
import { LimitError } from '../base/errors.ts';
import { type Document, parse } from '../dom/document.ts';
import { contentReaders } from '../extractors/content/index.ts';
import { markdown } from '../extractors/markdown/index.ts';
import { isScriptShell, SHELL_HINT } from '../extractors/script-shell.ts';
import { prepare } from '../recipe/load.ts';
import { TAKE_NAMES, TAKES, type TakeName } from '../recipe/take.ts';
import { defaultTimeLimit } from '../recipe/time-limit.ts';
import { runRecipe } from '../run/run-recipe.ts';
import { finderFor } from '../run/selector-values.ts';
import { learn as learnRecipe } from '../upkeep/learn/index.ts';
import { type Call, recipeArgument, type Tool, textArgument } from './tool.ts';

const PREVIEWED_RECORDS = 3;
const url = textArgument("the page's http: or https: URL, or the path of a file in a folder that the user has allowed");

const RECIPE_HELP = `YAML or an object. "each" selects the repeating element, and without it a page gives one record:
each: li.item
fields:
  name: h2
  price: { css: .price, as: number }
  link: { css: "a::attr(href)", as: url }
  tags: { css: .tag, all: true }
  notes: { css: .notes, take: markdown }
Selectors are CSS or XPath, and on JSON they are JSONPath. These fields need no selector: { content: title }, likewise author, date, text and markdown; { product: price }, likewise name, currency, availability, sku, gtin and brand.`;

export const read: Tool<{ url: string; whole?: boolean }> = {
  description:
    'Read a page as Markdown: its main content, without navigation and banners. JSON and XML come as they are.',
  properties: {
    url,
    whole: { type: 'boolean', description: 'give all that the page shows, with its menus and links' },
  },
  required: ['url'],
  run: ({ url, whole }, call) =>
    withDocument(url, call, (document) => {
      const { result } = call;
      if (document.pageType !== 'html') return result.write(document.sourceText);
      const main = contentReaders(document);
      result.write(whole || main.text() === '' ? markdown(document) : main.markdown());
      const facts = Object.entries({ url: document.url, ...main.facts() }).filter(([, value]) => value !== null);
      result.note(JSON.stringify(Object.fromEntries(facts)));
      if (!result.text.includes('\n') && isScriptShell(document)) result.warn(SHELL_HINT);
    }),
};

export const query: Tool<{ url: string; selector: string; take?: TakeName }> = {
  description: 'Find values on a page with one selector. Gives each as a line of JSON.',
  properties: {
    url,
    selector: textArgument(
      'CSS such as "h2 a::attr(href)", XPath such as "//h2", or on JSON a JSONPath such as "$.items[*]"',
    ),
    take: { ...textArgument('what to give of each element'), enum: TAKE_NAMES, default: 'text' },
  },
  required: ['url', 'selector'],
  run({ url, selector, take = 'text' }, call) {
    const find = finderFor(selector, TAKES[take]);
    return withDocument(url, call, (document) => {
      const { result } = call;
      const { count, valueAt } = find(document);
      for (let at = 0; at < count && !result.isFull; at++) result.writeValue(valueAt(at));
      result.note(`${counted(count, 'value')}.`);
      if (count === 0 && isScriptShell(document)) result.warn(SHELL_HINT);
    });
  },
};

export const extract: Tool<{ url: string; recipe: string | object }> = {
  description: 'Turn one page into records with a recipe. Gives each as a line of JSON.',
  properties: { url, recipe: recipeArgument(RECIPE_HELP) },
  required: ['url', 'recipe'],
  sendsForms: true,
  async run({ url, recipe }, { access, result, rendering, signal }) {
    const prepared = await prepare(recipe);
    const page = await access.page(url, rendering, signal, result.warn, prepared);
    const { records, warnings } = runRecipe(prepared, page.bytes, page, { maxPageBytes: access.options.maxPageBytes });
    for (const record of records) result.writeValue(record);
    result.note(`${counted(records.length, 'record')}.`);
    for (const { message } of warnings) result.warn(message);
  },
};

export const learn: Tool<{ url: string; examples?: Record<string, string | string[]> }> = {
  description:
    "Write a recipe for extract and crawl from example values, or with none for the page's main list. Gives it as YAML.",
  properties: {
    url,
    examples: {
      type: 'object',
      description: 'for each field, a value exactly as the page shows it, or a list of them',
      additionalProperties: { anyOf: [{ type: 'string' }, { type: 'array', items: { type: 'string' } }] },
    },
  },
  required: ['url'],
  run: ({ url, examples }, call) =>
    withDocument(url, call, (document) => {
      const { text, records } = learnRecipe(document, examples);
      call.result.write(text);
      call.result.note(`It gives ${counted(records.length, 'record')} on this page, starting with:`);
      for (const record of records.slice(0, PREVIEWED_RECORDS)) call.result.note(JSON.stringify(record));
    }),
};

/** The work has a recipe's time limit, as the server answers nothing else meanwhile. */
async function withDocument(address: string, call: Call, work: (document: Document) => void): Promise<void> {
  const { access, rendering, signal, result } = call;
  const { bytes, url, contentType, encoding } = await access.page(address, rendering, signal, result.warn);
  const document = parse(bytes, { url, contentType, encoding, maxPageBytes: access.options.maxPageBytes });
  const limit = Math.round(defaultTimeLimit(bytes.length));
  if (withDeadline(limit, () => work(document)) === TIMED_OUT) {
    throw new LimitError(`the work on this page was stopped after ${limit} ms; ask for something simpler`);
  }
}

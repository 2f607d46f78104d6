import fs from 'node:fs';
import { type Command, InvalidArgumentError } from 'commander';
import { decode, type EncodingOptions, sniffEncoding } from '../../base/encoding.ts';
import { describeError } from '../../base/system-error.ts';
import { compileQuery } from '../../query/index.ts';
import type { Editor, InsertPosition } from '../../rewrite/editor.ts';
import { rewrite } from '../../rewrite/rewrite.ts';
import { absoluteUrls, swapPrefix } from '../../rewrite/url-mappers.ts';
import { NONE } from '../../tree/layout.ts';
import { examples } from '../help.ts';
import { warn } from '../report.ts';
import { addTimeLimitOption } from '../time-limit.ts';
import { addTransformOptions, pair, printTransformed, type TransformFlags } from '../transform.ts';

interface RewriteFlags extends TransformFlags {
  maskWith: string;
}

type Step = (editor: Editor, flags: RewriteFlags) => void;

const EXAMPLES = examples(
  'rewrite page.html --absolute-urls --url https://example.com/a/',
  'rewrite page.html --swap-prefix http://old.example=https://new.example',
  "rewrite page.html -s 'a[href^=http]' --set-attribute rel=nofollow",
  'rewrite page.html --remove script --unwrap font -o page.html',
  'rewrite comment.html --linkify --mask-file words.txt',
);

export function define(command: Command): void {
  // Each option adds a step as it is read, which keeps their order.
  const steps: Step[] = [];
  let selector: string | undefined;
  const edit = (flags: string, help: string, stepFor: (value: string) => Step) =>
    command.option(flags, help, (value: string) => steps.push(stepFor(value)));
  const editSelected = (flags: string, help: string, stepFor: (selected: string, value: string) => Step) =>
    edit(flags, help, (value) => {
      if (selector === undefined) throw new InvalidArgumentError('Put --select and a selector before it.');
      return stepFor(selector, value);
    });

  command
    .summary('edit a page and leave every other byte as it was')
    .description('Print a page with edits made, in its own encoding. Each edit may be repeated.')
    .addHelpText('after', EXAMPLES)
    .optionsGroup('Edits of what is selected:');
  edit('-s, --select <selector>', 'what the edits after it apply to, in CSS or XPath', (value) => {
    selector = value;
    return warnIfUnmatched(value);
  });
  editSelected('--set-attribute <name=value>', 'set an attribute', (selected, text) => {
    const [name, value] = pair(text);
    return (page) => page.setAttribute(selected, name, value);
  });
  editSelected(
    '--remove-attribute <name>',
    'remove an attribute',
    (selected, name) => (page) => page.removeAttribute(selected, name),
  );
  editSelected('--add-class <names>', 'add classes', (selected, names) => (page) => page.addClass(selected, names));
  editSelected(
    '--remove-class <names>',
    'remove classes',
    (selected, names) => (page) => page.removeClass(selected, names),
  );
  editSelected('--rename <name>', 'change the tag name', (selected, name) => (page) => page.rename(selected, name));
  editSelected('--wrap <name>', 'put each in a new element', (selected, name) => (page) => page.wrap(selected, name));
  editSelected(
    '--set-text <text>',
    'replace the content with text',
    (selected, text) => (page) => page.setText(selected, text),
  );
  editSelected(
    '--insert-text <where=text>',
    'add text; where is before, prepend, append or after',
    insertion('insertText'),
  );
  editSelected(
    '--set-raw-html <html>',
    'replace the content with unescaped markup',
    (selected, html) => (page) => page.setRawHtml(selected, html),
  );
  editSelected('--insert-raw-html <where=html>', 'add unescaped markup', insertion('insertRawHtml'));

  command.optionsGroup('Edits of the page:');
  edit('--remove <selector>', 'remove these, with their content', (target) => (page) => page.remove(target));
  edit(
    '--unwrap <selector>',
    'remove the tags of these and keep their content',
    (target) => (page) => page.unwrap(target),
  );
  edit('--absolute-urls', 'make every URL absolute', () => (page) => page.mapUrls(absoluteUrls));
  edit('--swap-prefix <old=new>', 'replace the start of the URLs that start so', (text) => {
    const mapper = swapPrefix(...pair(text));
    return (page) => page.mapUrls(mapper);
  });
  edit('--linkify', 'turn the URLs in text into links', () => (page) => page.linkify());
  edit('--mask <words>', 'mask these words, with commas between', (words) => masking(words.split(',')));
  edit('--mask-file <file>', 'mask the words in this file, one a line', (file) => masking(linesOf(file)));
  command.option('--mask-with <character>', 'what replaces each masked character', '*').optionsGroup('');

  addTimeLimitOption(command);
  addTransformOptions(
    command.action((input: string | undefined, flags: RewriteFlags) => printRewritten(input, flags, steps)),
  );
}

function printRewritten(input: string | undefined, flags: RewriteFlags, steps: Step[]): Promise<void> {
  const edit = (editor: Editor) => {
    for (const step of steps) step(editor, flags);
  };
  return printTransformed(input, flags, (bytes, options) => {
    const rewritten = rewrite(bytes, edit, options);
    // A terminal gets text, in which controls are escaped.
    return process.stdout.isTTY && (flags.output ?? '-') === '-' ? textOf(rewritten, options) : rewritten;
  });
}

function insertion(method: 'insertText' | 'insertRawHtml'): (selected: string, text: string) => Step {
  return (selected, text) => {
    const [position, value] = pair(text);
    return (page) => page[method](selected, position as InsertPosition, value);
  };
}

function warnIfUnmatched(selector: string): Step {
  return ({ document }) => {
    if (compileQuery(selector).first(document.tree, document.index) === NONE) warn(`nothing matches ${selector}`);
  };
}

function masking(words: string[]): Step {
  return (page, { maskWith }) => page.mask(words, maskWith);
}

function linesOf(file: string): string[] {
  try {
    return textOf(fs.readFileSync(file)).split(/[\r\n]+/);
  } catch (error) {
    throw new InvalidArgumentError(`It cannot be read: ${describeError(error)}.`);
  }
}

function textOf(bytes: Uint8Array, options?: EncodingOptions): string {
  return decode(bytes, sniffEncoding(bytes, options).encoding);
}

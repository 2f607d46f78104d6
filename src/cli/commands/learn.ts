import fs from 'node:fs';
import { type Command, InvalidArgumentError } from 'commander';
import { counted } from '../../base/counted.ts';
import { UsageError } from '../../base/errors.ts';
import type { Document } from '../../dom/document.ts';
import { whole } from '../../export/destination.ts';
import { quoted } from '../../recipe/problems.ts';
import { parsePage } from '../../upkeep/baseline.ts';
import { LearnError } from '../../upkeep/learn/error.ts';
import { learn } from '../../upkeep/learn/index.ts';
import { examples } from '../help.ts';
import { addInputOptions, addOutputFile, type FileFlags, INPUTS_HELP, type InputFlags } from '../options.ts';
import { printText } from '../output.ts';
import { mapPages, tally } from '../pages.ts';
import { protectInputs } from '../protect-inputs.ts';
import { ExitStatus, printMessage, raiseStatus } from '../report.ts';
import { shown } from '../upkeep-report.ts';

interface LearnFlags extends InputFlags, FileFlags {
  /** For each page in turn. */
  example?: Map<string, string[]>[];
}

const PREVIEWED = 5;
const MOST_PAGES = 25;

export function define(command: Command): void {
  command
    .summary('write a recipe from example values')
    .description(
      "Write a recipe that gives the examples on the first page. Further pages choose between selectors. With no example, it is for the page's main list. Exits with 1 if a value is not on the page.",
    )
    .argument('[input...]', INPUTS_HELP)
    .option(
      '-e, --example <field=value>',
      'a value as it is on the page; repeat a field for a list; 2:field=value is on the second page',
      addExample,
    )
    .addHelpText(
      'after',
      examples(
        "learn page.html --example name='Boston fern' --example price=£4.50 -o plants.yaml",
        'learn page.html other.html -e tag=shade -e tag=indoor',
        "learn one.html two.html -e director='Ann Lee' -e 2:director='Bo Chen'",
        'learn https://example.com/catalogue/',
      ),
    )
    .action(run);
  addOutputFile(addInputOptions(command));
}

function addExample(text: string, earlier: Map<string, string[]>[] = []): Map<string, string[]>[] {
  const [, page = '1', name, value] = /^\s*(?:(\d+):)?\s*([^=]*[^=\s])\s*=(.*\S.*)$/s.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Give a name and a value, such as price=4.50.');
  if (+page < 1 || +page > MOST_PAGES) throw new InvalidArgumentError(`Pages are numbered from 1 to ${MOST_PAGES}.`);
  while (earlier.length < +page) earlier.push(new Map());
  const own = earlier[+page - 1];
  own.set(name, [...(own.get(name) ?? []), value]);
  return earlier;
}

function refuseBareExamples(inputs: string[]): void {
  const bare = inputs.find((input) => /^[^=/\\:*]+=/.test(input) && !fs.existsSync(input));
  if (bare !== undefined)
    throw new UsageError(`${quoted(bare)} is no file; if it is an example, put --example before it`);
}

async function run(inputs: string[], flags: LearnFlags): Promise<void> {
  protectInputs(inputs, flags);
  refuseBareExamples(inputs);
  const pages: Document[] = [];
  for await (const page of mapPages(inputs, flags, (read) => parsePage(read, flags))) {
    if (tally.failed > 0) break;
    if (pages.push(page) === MOST_PAGES) break;
  }
  // A recipe from fewer pages than were named is not the one that was asked for.
  if (pages.length === 0 || tally.failed > 0) return;
  try {
    const { text, definition, records } = learn(
      pages,
      (flags.example ?? []).map((own) => Object.fromEntries(own)),
    );
    await printText(
      whole(/\.json$/i.test(flags.output ?? '') ? `${JSON.stringify(definition, null, 2)}\n` : text),
      flags,
    );
    const preview = records
      .slice(0, PREVIEWED)
      .flatMap((record) =>
        Object.entries(record).map(([name, value], index) => `${index === 0 ? '-' : ' '} ${name}: ${shown(value)}`),
      );
    const more = records.length > PREVIEWED ? [`and ${records.length - PREVIEWED} more`] : [];
    printMessage([`${counted(records.length, 'record')} on the first page:`, ...preview, ...more].join('\n'));
  } catch (error) {
    if (!(error instanceof LearnError)) throw error;
    printMessage(`error: ${error.message}`);
    raiseStatus(ExitStatus.problem);
  }
}

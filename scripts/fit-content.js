// Fits the weights by which `content` scores blocks, on ../shared/content without the sites that are set aside.
//   node scripts/fit-content.js           writes src/infer/content/weights.ts
//   node scripts/fit-content.js --trial   writes nothing; scores each of those sites by weights fitted without it
import fs from 'node:fs';
import { labelledPages, meansByType, wordF1 } from '../bench/support/labelled-pages.js';
import { fitNetwork } from './fit-content/network.js';
import source from './fit-content/source.js';
import { targetsOf } from './fit-content/targets.js';
import { collectWords, fitWords } from './fit-content/words.js';

const FOLDS = 4;

const isTrial = process.argv.includes('--trial');
const foldOf = ({ site }) => (site >>> 16) % FOLDS;

const pages = labelledPages('content')
  .filter(({ isSetAside }) => !isSetAside)
  .map(({ label, site, bytes }) => ({
    label,
    site,
    ...source.surveyOf(source.parse(bytes(), { url: label.url, encoding: 'utf-8' })),
  }));
for (const page of pages)
  Object.assign(page, targetsOf(page.outline, page.label.text), { clues: source.cluesOf(page) });

// The network learns from what the words make of sites that they have not seen, as it will in use.
const folds = Array.from({ length: FOLDS }, (_, fold) => ({
  inside: pages.filter((page) => foldOf(page) === fold),
  outside: pages.filter((page) => foldOf(page) !== fold),
}));
const words = collectWords(pages);
for (const fold of folds) {
  fold.words = fitWords(fold.outside, words);
  const english = new source.WordWeights(fold.words);
  // The labelled pages are in English. Some are read as if they were not, so that the network can do without its words.
  const foreign = new source.WordWeights(fold.words.filter(([word]) => word[0] !== '"'));
  for (const page of fold.inside)
    Object.assign(page, source.pageFeatures(page.outline, page.clues, (page.site >>> 4) % 5 ? english : foreign));
}

const asLines = (rows) => rows.map((row) => row.join(' ')).join('\n');
const asWeights = (words, network) => ({ words: asLines(words), network: asLines(network) });

function trialOf({ inside, outside, words }) {
  const model = new source.Model(asWeights(words, fitNetwork(outside)));
  return inside.map(({ label, outline, clues }) => {
    const { pruned, root } = source.mainContent(outline, clues, undefined, model);
    return { type: label.type, f1: wordF1(source.readableText(pruned.tree, root), label.text) };
  });
}

if (isTrial) {
  console.table(meansByType(folds.flatMap(trialOf)));
} else {
  const weights = asWeights(fitWords(pages, words), fitNetwork(pages));
  const members = Object.entries(weights).map(([name, text]) => `  ${name}: \`\n${text}\n\`,\n`);
  const credit = 'on the Web Content Extraction Benchmark, by Murrough Foley (CC BY 4.0)';
  fs.writeFileSync(
    'src/infer/content/weights.ts',
    `// Fitted by scripts/fit-content.js ${credit}.\nexport const WEIGHTS = {\n${members.join('')}};\n`,
  );
}
fs.rmSync('dist/fitting', { recursive: true });

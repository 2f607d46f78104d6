// Fits the weights by which `content` scores blocks, on ../shared/content without the sites that are set aside.
//   node scripts/fit-content.js           writes src/infer/content/weights.ts
//   node scripts/fit-content.js --trial   writes nothing; scores each of those sites by weights fitted without it
import fs from 'node:fs';
import { labelledPages, meansByType, wordF1 } from '../bench/support/labelled-pages.js';
import { fitForest } from './fit-content/boosting.js';
import source from './fit-content/source.js';
import { targetsOf } from './fit-content/targets.js';
import { collectWords, fitWords } from './fit-content/words.js';

const FOLDS = 4;
const FIRST_ROUND = {
  featureCount: source.FIRST_FEATURES,
  trees: 36,
  rate: 0.28,
  startsOf: (page) => source.startingOdds(page.rows),
};
const SECOND_ROUND = { featureCount: source.FEATURES, trees: 64, rate: 0.11, startsOf: (page) => page.starts };

const isTrial = process.argv.includes('--trial');
const foldOf = ({ site }) => (site >>> 16) % FOLDS;

const pages = labelledPages('content')
  .filter(({ isSetAside }) => !isSetAside)
  .map(({ label, site, bytes }) => ({
    label,
    site,
    ...source.surveyOf(source.parse(bytes(), { url: label.url, encoding: 'utf-8' })),
  }));
for (const page of pages) Object.assign(page, targetsOf(page.outline, page.label.text));

// Each step learns from what the one before makes of sites that it has not seen, as it will in use.
const folds = Array.from({ length: FOLDS }, (_, fold) => ({
  inside: pages.filter((page) => foldOf(page) === fold),
  outside: pages.filter((page) => foldOf(page) !== fold),
}));
const words = collectWords(pages);
for (const fold of folds) {
  fold.words = fitWords(fold.outside, words);
  const english = new source.WordWeights(fold.words);
  // The labelled pages are in English. Some are read as if they were not, so that the trees can do without its words.
  const foreign = new source.WordWeights(fold.words.filter(([word]) => word[0] !== '"'));
  for (const page of fold.inside)
    page.rows = source.pageFeatures(page.outline, page.headline, (page.site >>> 4) % 5 ? english : foreign);
}
for (const fold of folds) {
  fold.firstRound = fitForest(fold.outside, FIRST_ROUND);
  const forest = new source.Forest(fold.firstRound);
  for (const page of fold.inside) page.starts = source.runFirstRound(forest, page.outline, page.rows);
}

const asLines = (rows) => rows.map((row) => row.join(' ')).join('\n');
const asWeights = (words, firstRound, secondRound) => ({
  words: asLines(words),
  firstRound: asLines(firstRound),
  secondRound: asLines(secondRound),
});

function trialOf({ inside, outside, words, firstRound }) {
  const model = new source.Model(asWeights(words, firstRound, fitForest(outside, SECOND_ROUND)));
  return inside.map(({ label, outline, headline }) => {
    const { pruned, root } = source.mainContent(outline, headline, undefined, model);
    return { type: label.type, f1: wordF1(source.readableText(pruned.tree, root), label.text) };
  });
}

if (isTrial) {
  console.table(meansByType(folds.flatMap(trialOf)));
} else {
  const weights = asWeights(fitWords(pages, words), fitForest(pages, FIRST_ROUND), fitForest(pages, SECOND_ROUND));
  const members = Object.entries(weights).map(([name, text]) => `  ${name}: \`\n${text}\n\`,\n`);
  const credit = 'on the Web Content Extraction Benchmark, by Murrough Foley (CC BY 4.0)';
  fs.writeFileSync(
    'src/infer/content/weights.ts',
    `// Fitted by scripts/fit-content.js ${credit}.\nexport const WEIGHTS = {\n${members.join('')}};\n`,
  );
}
fs.rmSync('dist/fitting', { recursive: true });

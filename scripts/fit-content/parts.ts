// What the fitting needs of the source.
export { parse } from '../../src/dom/document.ts';
export { surveyOf } from '../../src/extractors/content/survey.ts';
export { FEATURES, FIRST_FEATURES, pageFeatures } from '../../src/infer/content/features.ts';
export { DEPTH, Forest } from '../../src/infer/content/forest.ts';
export { mainContent } from '../../src/infer/content/index.ts';
export { Model, runFirstRound, startingOdds } from '../../src/infer/content/model.ts';
export { Mark, WordScorer, WordWeights } from '../../src/infer/content/words.ts';
export { readableText } from '../../src/tree/readable-text.ts';
export { textValue } from '../../src/tree/text-content.ts';

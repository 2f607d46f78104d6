// What the fitting needs of the source.
export { parse } from '../../src/dom/document.ts';
export { cluesOf, surveyOf } from '../../src/extractors/content/survey.ts';
export { BLOCK_FEATURES, pageFeatures } from '../../src/infer/content/features.ts';
export { mainContent } from '../../src/infer/content/index.ts';
export { Model } from '../../src/infer/content/model.ts';
export { isNamed } from '../../src/infer/content/names.ts';
export { INPUTS, Network, squash, UNITS } from '../../src/infer/content/network.ts';
export { Mark, WordScorer, WordWeights } from '../../src/infer/content/words.ts';
export { readableText } from '../../src/tree/readable-text.ts';
export { textValue } from '../../src/tree/text-content.ts';

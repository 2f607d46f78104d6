// Fits the network by Adam, with logistic loss.
import source from './source.js';

const { BLOCK_FEATURES, INPUTS, UNITS, squash } = source;
const STEPS = 2400;
const BATCH = 256;
const RATE = 0.006;
const DECAY = 0.005;
/** The share of a block's features that each step hides, so that no unit leans on one alone. */
const DROPOUT = 0.2;
/** Log-odds taken off at the end. The doubtful blocks of a page tend to be wrong together, which costs more F1. */
const CAUTION = 0.25;
const SCALE_SAMPLE = 20_000;
/** Keeps a rare feature from getting huge inputs. */
const LEAST_DEVIATION = 0.02;
/** The places of the parameters, after the weights of the features. */
const BIASES = INPUTS * UNITS;
const OUTPUTS = BIASES + UNITS;
const OUTPUT_BIAS = OUTPUTS + UNITS;

let seed = 1;
function random() {
  seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
  return (seed >>> 0) / 2 ** 32;
}

/** Gives rows as `Network` takes them. Each page has what `pageFeatures` and `targetsOf` give. */
export function fitNetwork(pages) {
  const examples = examplesOf(pages);
  const draw = drawerOf(examples);
  const columns = columnsOf(Array.from({ length: SCALE_SAMPLE }, draw));
  for (const { features } of examples) standardize(features, columns);
  const parameters = Float64Array.from({ length: OUTPUT_BIAS + 1 }, (_, at) =>
    at < BIASES ? (random() - 0.5) * (2.4 / Math.sqrt(INPUTS)) : (random() - 0.5) * 0.3,
  );
  const [gradients, means, squares] = [0, 0, 0].map(() => new Float64Array(parameters.length));
  for (let step = 0; step < STEPS; step++) {
    gradients.fill(0);
    for (let count = 0; count < BATCH; count++) addGradients(draw(), parameters, gradients);
    const rate = RATE * (1 - step / STEPS) * Math.sqrt(1 - 0.99 ** (step + 1));
    for (let at = 0; at < parameters.length; at++) {
      const gradient = gradients[at] / BATCH + DECAY * parameters[at];
      means[at] += 0.1 * (gradient - means[at]);
      squares[at] += 0.01 * (gradient ** 2 - squares[at]);
      parameters[at] -= (rate * means[at]) / (Math.sqrt(squares[at]) + 1e-8);
    }
  }
  parameters[OUTPUT_BIAS] -= CAUTION;
  return rowsOf(parameters, columns);
}

function examplesOf(pages) {
  const pagesOfSites = new Map();
  for (const { site } of pages) pagesOfSites.set(site, (pagesOfSites.get(site) ?? 0) + 1);
  return pages.flatMap((page) =>
    page.candidates.map((block, row) => ({
      features: joined(page.rows.subarray(row * BLOCK_FEATURES, (row + 1) * BLOCK_FEATURES), page.pageRow),
      target: page.targets[block],
      // The pages of one site teach much the same.
      chance: page.weights[block] / Math.sqrt(pagesOfSites.get(page.site)),
    })),
  );
}

function joined(blockRow, pageRow) {
  const features = new Float32Array(INPUTS);
  features.set(blockRow);
  features.set(pageRow, BLOCK_FEATURES);
  return features;
}

/** Gives a function that draws an example by its chance. */
function drawerOf(examples) {
  let total = 0;
  const bounds = Float64Array.from(examples, ({ chance }) => (total += chance));
  return () => {
    const point = random() * total;
    let [low, high] = [0, bounds.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (bounds[middle] > point) high = middle;
      else low = middle + 1;
    }
    return examples[low];
  };
}

/** For each feature, its usual size, and its mean and deviation once it is squashed by that. */
function columnsOf(sample) {
  return Array.from({ length: INPUTS }, (_, feature) => {
    const values = Float64Array.from(sample, ({ features }) => features[feature]);
    const sizes = values.map(Math.abs).filter(Boolean).sort();
    const scale = Number((2 * (sizes[sizes.length >> 1] ?? 1)).toPrecision(2));
    const meanOf = (read) => values.reduce((sum, value) => sum + read(squash(value, scale)), 0) / values.length;
    const mean = meanOf((value) => value);
    return { scale, mean, deviation: Math.sqrt(meanOf((value) => (value - mean) ** 2)) + LEAST_DEVIATION };
  });
}

function standardize(features, columns) {
  for (let feature = 0; feature < INPUTS; feature++) {
    const { scale, mean, deviation } = columns[feature];
    features[feature] = (squash(features[feature], scale) - mean) / deviation;
  }
}

const units = new Float64Array(UNITS);
const shown = new Float32Array(INPUTS);

/** Leaves the values of the hidden layer in `units`. */
function scoreOf(inputs, parameters) {
  let odds = parameters[OUTPUT_BIAS];
  for (let unit = 0; unit < UNITS; unit++) {
    let sum = parameters[BIASES + unit];
    for (let feature = 0; feature < INPUTS; feature++) sum += inputs[feature] * parameters[unit * INPUTS + feature];
    units[unit] = Math.max(sum, 0);
    odds += units[unit] * parameters[OUTPUTS + unit];
  }
  return 1 / (1 + Math.exp(-odds));
}

function addGradients({ features, target }, parameters, gradients) {
  for (let feature = 0; feature < INPUTS; feature++)
    shown[feature] = random() < DROPOUT ? 0 : features[feature] / (1 - DROPOUT);
  const error = scoreOf(shown, parameters) - target;
  gradients[OUTPUT_BIAS] += error;
  for (let unit = 0; unit < UNITS; unit++) {
    if (units[unit] === 0) continue;
    const own = error * parameters[OUTPUTS + unit];
    gradients[OUTPUTS + unit] += error * units[unit];
    gradients[BIASES + unit] += own;
    for (let feature = 0; feature < INPUTS; feature++) gradients[unit * INPUTS + feature] += own * shown[feature];
  }
}

/** Takes the means and deviations into the weights. */
function rowsOf(parameters, columns) {
  const rounded = (value) => Number(value.toFixed(3));
  const perUnit = (read) => Array.from({ length: UNITS }, (_, unit) => rounded(read(unit)));
  const weightOf = (unit, feature) => parameters[unit * INPUTS + feature] / columns[feature].deviation;
  return [
    ...columns.map(({ scale }, feature) => [scale, ...perUnit((unit) => weightOf(unit, feature))]),
    perUnit((unit) =>
      columns.reduce((bias, { mean }, feature) => bias - mean * weightOf(unit, feature), parameters[BIASES + unit]),
    ),
    Array.from(parameters.subarray(OUTPUTS), rounded),
  ];
}

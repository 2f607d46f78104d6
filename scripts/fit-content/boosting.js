// Gradient boosting with logistic loss, on features that are sorted into bins.
import source from './source.js';

const { DEPTH, FEATURES } = source;
const BINS = 32;
/** A block that matters less than this is only sometimes in the sample, and then counts for more. */
const SURE_WEIGHT = 0.004;
const SMOOTHING = 2;
const FEATURE_SHARE = 0.2;
/** The threshold of a split that sends all rows left. */
const NEVER = 1e9;

let seed = 1;
function random() {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return seed / 2 ** 32;
}

/** Gives trees as `Forest` takes them, over the first `featureCount` features of each page's `rows`.
 * They add to the log-odds that `startsOf` gives for a page. */
export function fitForest(pages, { featureCount, trees, rate, startsOf }) {
  const sample = [];
  for (const page of pages) {
    const { rows, targets, weights } = page;
    for (const [index, start] of startsOf(page).entries()) {
      if (!Number.isFinite(start) || random() >= weights[index] / SURE_WEIGHT) continue;
      const weight = Math.max(weights[index], SURE_WEIGHT);
      sample.push({ rows, row: index * FEATURES, start, target: targets[index], weight });
    }
  }
  const values = Array.from({ length: featureCount }, () => new Float32Array(sample.length));
  for (const [at, { rows, row }] of sample.entries())
    for (let feature = 0; feature < featureCount; feature++) values[feature][at] = rows[row + feature];
  const columns = values.map(binned);
  const sums = Float64Array.from(sample, ({ start }) => start);
  const gradients = new Float64Array(sample.length);
  const curvatures = new Float64Array(sample.length);
  return Array.from({ length: trees }, () => {
    for (let at = 0; at < sample.length; at++) {
      const score = 1 / (1 + Math.exp(-sums[at]));
      gradients[at] = sample[at].weight * (sample[at].target - score);
      curvatures[at] = sample[at].weight * score * (1 - score);
    }
    const { tree, nodes } = fitTree(columns, gradients, curvatures, rate);
    for (let at = 0; at < sample.length; at++) sums[at] += tree[2 * DEPTH + nodes[at]];
    return tree;
  });
}

function binned(values) {
  const sorted = values.slice().sort();
  const quantiles = Array.from(
    { length: BINS - 1 },
    (_, bin) => sorted[Math.floor(((bin + 1) * sorted.length) / BINS)],
  );
  const thresholds = [...new Set([sorted[0], ...quantiles.slice(1)].map((value) => Number(value.toPrecision(3))))];
  const edges = Float32Array.from(thresholds);
  const bins = new Uint8Array(values.length);
  for (let at = 0; at < values.length; at++) while (values[at] > edges[bins[at]]) bins[at]++;
  return { thresholds, bins };
}

function fitTree(columns, gradients, curvatures, rate) {
  const features = [];
  const thresholds = [];
  /** Each row's node, counted within its level. */
  const nodes = new Uint8Array(gradients.length);
  for (let width = 1; width < 2 ** DEPTH; width *= 2) {
    let best = { gain: 0, feature: 0, bin: BINS };
    for (const [feature, { bins }] of columns.entries()) {
      if (random() > FEATURE_SHARE) continue;
      const gains = gainsOf(histogramOf(nodes, bins, width, gradients, curvatures));
      const gain = Math.max(...gains);
      if (gain > best.gain) best = { gain, feature, bin: gains.indexOf(gain) };
    }
    const column = columns[best.feature];
    features.push(best.feature);
    thresholds.push(column.thresholds[best.bin] ?? NEVER);
    descend(nodes, column.bins, best.bin);
  }
  const totals = histogramOf(nodes, new Uint8Array(nodes.length), 2 ** DEPTH, gradients, curvatures);
  const leaves = Array.from({ length: 2 ** DEPTH }, (_, leaf) =>
    Number(((rate * totals[leaf * 2 * BINS]) / (totals[leaf * 2 * BINS + 1] + SMOOTHING)).toFixed(3)),
  );
  return { tree: [...features, ...thresholds, ...leaves], nodes };
}

function descend(nodes, bins, lastLeftBin) {
  for (let at = 0; at < nodes.length; at++) nodes[at] = 2 * nodes[at] + Number(bins[at] > lastLeftBin);
}

/** For each node and bin, the sum of the gradients and that of the curvatures. */
function histogramOf(nodes, bins, width, gradients, curvatures) {
  const histogram = new Float64Array(width * 2 * BINS);
  for (let at = 0; at < nodes.length; at++) {
    const place = 2 * (nodes[at] * BINS + bins[at]);
    histogram[place] += gradients[at];
    histogram[place + 1] += curvatures[at];
  }
  return histogram;
}

/** For each bin, what all nodes together gain by a split after it. */
function gainsOf(histogram) {
  const likelihood = (gradient, curvature) => gradient ** 2 / (curvature + SMOOTHING);
  const gains = new Float64Array(BINS - 1);
  for (let node = 0; node < histogram.length; node += 2 * BINS) {
    let [gradient, curvature] = [0, 0];
    for (let bin = 0; bin < BINS; bin++) {
      gradient += histogram[node + 2 * bin];
      curvature += histogram[node + 2 * bin + 1];
    }
    for (let bin = 0, left = 0, leftCurvature = 0; bin < BINS - 1; bin++) {
      left += histogram[node + 2 * bin];
      leftCurvature += histogram[node + 2 * bin + 1];
      gains[bin] +=
        likelihood(left, leftCurvature) +
        likelihood(gradient - left, curvature - leftCurvature) -
        likelihood(gradient, curvature);
    }
  }
  return gains;
}

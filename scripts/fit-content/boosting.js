// Gradient boosting with logistic loss, on features that are sorted into bins.
import source from './source.js';

const { DEPTH, FEATURES, SPLITS } = source;
const BINS = 32;
/** A block that matters less than this is only sometimes in the sample, and then counts for more. */
const SURE_WEIGHT = 0.004;
const SMOOTHING = 2;
const LIGHTEST_LEAF = 0.5;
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
  const sample = pages
    .map((page) => ({ ...page, starts: startsOf(page) }))
    .flatMap(({ rows, targets, weights, starts }) =>
      weights.flatMap((weight, index) =>
        Number.isFinite(starts[index]) && random() < weight / SURE_WEIGHT
          ? {
              rows,
              row: index * FEATURES,
              start: starts[index],
              target: targets[index],
              weight: Math.max(weight, SURE_WEIGHT),
            }
          : [],
      ),
    );
  const columns = Array.from({ length: featureCount }, (_, feature) =>
    binned(Float32Array.from(sample, ({ rows, row }) => rows[row + feature])),
  );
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
    for (let at = 0; at < sample.length; at++) sums[at] += tree[2 * SPLITS + nodes[at]];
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
  const features = new Array(SPLITS).fill(0);
  const thresholds = new Array(SPLITS).fill(NEVER);
  /** Each row's node, counted within its level. */
  const nodes = new Uint8Array(gradients.length);
  for (let width = 1; width < 2 ** DEPTH; width *= 2) {
    const best = Array.from({ length: width }, () => ({ gain: 0, feature: 0, bin: BINS }));
    for (const [feature, { bins }] of columns.entries()) {
      if (random() > FEATURE_SHARE) continue;
      const histogram = histogramOf(nodes, bins, width, gradients, curvatures);
      for (let node = 0; node < width; node++) {
        const split = bestSplit(histogram.subarray(node * 2 * BINS, (node + 1) * 2 * BINS));
        if (split.gain > best[node].gain) best[node] = { ...split, feature };
      }
    }
    for (const [node, { feature, bin }] of best.entries()) {
      features[width - 1 + node] = feature;
      thresholds[width - 1 + node] = columns[feature].thresholds[bin] ?? NEVER;
    }
    for (let at = 0; at < nodes.length; at++) {
      const { feature, bin } = best[nodes[at]];
      nodes[at] = 2 * nodes[at] + Number(columns[feature].bins[at] > bin);
    }
  }
  const totals = histogramOf(nodes, new Uint8Array(nodes.length), 2 ** DEPTH, gradients, curvatures);
  const leaves = Array.from({ length: 2 ** DEPTH }, (_, leaf) =>
    Number(((rate * totals[leaf * 2 * BINS]) / (totals[leaf * 2 * BINS + 1] + SMOOTHING)).toFixed(3)),
  );
  return { tree: [...features, ...thresholds, ...leaves], nodes };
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

function bestSplit(histogram) {
  const likelihood = (gradient, curvature) => gradient ** 2 / (curvature + SMOOTHING);
  let [gradient, curvature] = [0, 0];
  for (let bin = 0; bin < BINS; bin++) {
    gradient += histogram[2 * bin];
    curvature += histogram[2 * bin + 1];
  }
  let best = { gain: 0, bin: BINS };
  for (let bin = 0, left = 0, leftCurvature = 0; bin < BINS - 1; bin++) {
    left += histogram[2 * bin];
    leftCurvature += histogram[2 * bin + 1];
    if (Math.min(leftCurvature, curvature - leftCurvature) < LIGHTEST_LEAF) continue;
    const gain =
      likelihood(left, leftCurvature) +
      likelihood(gradient - left, curvature - leftCurvature) -
      likelihood(gradient, curvature);
    if (gain > best.gain) best = { gain, bin };
  }
  return best;
}

// Logistic regression on words. A block's score is the sum over its first words and the names of all boxes above it.
import source from './source.js';

/** A word that fewer sites use could stand for a site, not for a kind of block. */
const FEWEST_SITES = { '<': 8, '.': 10, '"': 20 };
const EPOCHS = 6;
const RATE = 0.025;
const DECAY = 0.03;
const SMALLEST_WEIGHT = 0.015;

/** Where the weights start. The labelled pages have too few of each of these to teach what every author means by it. */
const PRIORS = new Map(
  [
    [-3, '.cookie .cookies .consent .gdpr'],
    [-1.5, '<nav <footer <dialog .breadcrumb .breadcrumbs .newsletter .related .popup .advertisement .pagination'],
    [
      -0.8,
      '<aside .ad .ads .advert .comments .copyright .footer .menu .modal .nav .navbar .navigation .promo .recommended',
    ],
    [-0.8, '.share .sharing .signup .social .sponsored .subscribe .toc .trending .popular .login .dialog'],
    [
      -0.8,
      `.reviews .review .testimonial .testimonials .recommendations .recommendation .upsell .upsells .recently .similar
      .drawer .minicart .cart .filter .filters .facet .facets .sort .pager .shipping .returns .delivery .signature .bio
      .tooltip .overlay .offcanvas .flyout .dropdown .lightbox .toast .notification .announcement .disclaimer .disclosure
      .legal .sidebar .toolbar .mega .megamenu .masthead .contentinfo .complementary .paywall .subscription .respond
      .teaser .caption .credit .cloned .duplicate .skip .sr .visually .invisible`,
    ],
    [
      -0.5,
      `"cookies "cookie "consent "privacy "newsletter "subscribe "unsubscribe "related "recommended "trending "viewed
      "advertisement "sponsored "affiliate "disclaimer "disclosure "copyright "shipping "returns "reviews "testimonials
      "javascript "browser "notify "wishlist "login`,
    ],
    [0.5, '.description .specs .specifications .specification .prose .markdown .rte .wysiwyg .richtext .transcript'],
    [0.5, '"description "specifications "ingredients'],
  ].flatMap(([weight, words]) => words.split(/\s+/).map((word) => [word, weight])),
);

/** Numbers the words of all pages, and notes on each page those of its boxes and blocks. */
export function collectWords(pages) {
  const known = new Map();
  for (const page of pages) {
    const { tree, boxes, blocks } = page.outline;
    let found = [];
    const scorer = new source.WordScorer(tree, {
      weightOf(hash, mark, start, stop) {
        if (!known.has(hash)) {
          const letters = mark === source.Mark.Tag ? tree.tagNames.nameOf(start) : tree.source.slice(start, stop);
          known.set(hash, {
            text: String.fromCharCode(mark) + letters.toLowerCase(),
            index: known.size,
            sites: new Set(),
          });
        }
        known.get(hash).sites.add(page.site);
        found.push(known.get(hash).index);
        return 0;
      },
    });
    const collect = (score) => {
      found = [];
      score();
      return found;
    };
    const indexes = new Map(boxes.map((box, index) => [box, index]));
    page.parents = boxes.map((box) => indexes.get(box.parent));
    page.boxOfBlock = blocks.map(({ box }) => indexes.get(box));
    page.boxWords = boxes.map((box) => collect(() => source.isNamed(box, page.headline) && scorer.ofElement(box.id)));
    page.blockWords = blocks.map(({ firstText }) => collect(() => scorer.ofText(firstText)));
  }
  return [...known.values()];
}

/** Gives pairs of a word and its weight. */
export function fitWords(pages, words) {
  const sites = new Set(pages.map(({ site }) => site));
  const isUsed = words.map(
    ({ text, sites: own }) => own.size >= FEWEST_SITES[text[0]] && [...own].some((site) => sites.has(site)),
  );
  // After the words come weights for a block's size and links, so that words learn only what those do not tell.
  const weights = new Float64Array(words.length + 64);
  for (const { text, index } of words) weights[index] = PRIORS.get(text) ?? 0;
  const priors = weights.slice();
  const squares = new Float64Array(weights.length).fill(0.01);
  const gradients = new Float64Array(weights.length);
  const sumOf = (list) => list.reduce((sum, word) => sum + weights[word], 0);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { outline, parents, boxOfBlock, boxWords, blockWords, targets, weights: importance } of pages) {
      const touched = [];
      const addGradient = (word, gradient) => {
        if (word < words.length && !isUsed[word]) return;
        if (gradients[word] === 0) touched.push(word);
        gradients[word] += gradient;
      };
      const paths = new Float64Array(parents.length);
      const errors = new Float64Array(parents.length);
      for (let box = 1; box < parents.length; box++) paths[box] = paths[parents[box]] + sumOf(boxWords[box]);
      for (const [index, { size, linkSize }] of outline.blocks.entries()) {
        const shape = words.length + 2 * Math.min(Math.floor(Math.log2(size)), 10) + Number(linkSize > size / 2);
        const score = paths[boxOfBlock[index]] + sumOf(blockWords[index]) + 4 * weights[shape];
        const error = importance[index] * (1 / (1 + Math.exp(-score)) - targets[index]);
        errors[boxOfBlock[index]] += error;
        addGradient(shape, error);
        for (const word of blockWords[index]) addGradient(word, error);
      }
      for (let box = parents.length - 1; box > 0; box--) {
        errors[parents[box]] += errors[box];
        for (const word of boxWords[box]) addGradient(word, errors[box]);
      }
      for (const word of touched) {
        const gradient =
          gradients[word] + DECAY * Math.min(Math.abs(gradients[word]) * 10, 1) * (weights[word] - priors[word]);
        squares[word] += gradient ** 2;
        weights[word] -= (RATE * gradient) / Math.sqrt(squares[word]);
        gradients[word] = 0;
      }
    }
  }
  const pairs = words.map(({ text, index }) => [text, Number(weights[index].toFixed(2))]);
  return pairs.filter(([, weight]) => Math.abs(weight) >= SMALLEST_WEIGHT).sort(([a], [b]) => (a < b ? -1 : 1));
}

// Generated pages of kinds that the saved ones lack. The same call always gives the same page.
import { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js';

const words = (text) => text.split(' ');
const ENGLISH = words(`the of and to in a is that for it as was with be by on not he this are or his from at which but \
have an they you were her she there would their we him been has when who will more no if out so said what up its about \
into than them can only other new some could time these two may then first any like now my such over our even most made \
after also many before must through years where much your way well down should because each just those people garden \
river morning council railway harvest library evening question village afternoon committee weather building painting`);
const FRENCH =
  words(`le de un être et à il avoir ne je son que se qui ce dans en du elle au pour pas vous par sur faire \
plus dire me on mon lui nous comme mais pouvoir avec tout aller voir bien où sans déjà été après très même première \
année rivière matinée bibliothèque marché fenêtre château journée société français général côté problème forêt time`);
const CHINESE =
  words(`我们 今天 花园 城市 已经 发展 经济 问题 可以 没有 一个 这个 工作 时间 社会 国家 学生 历史 文化 的 了 \
在 是 和 有 不 也 都 参观 开放 早上 图书馆 铁路 委员会 天气 建筑 河流 村庄 下午 收获 ， ， 的 的`);

/** Choices that look random, by a linear congruential generator. */
class Dice {
  constructor(seed) {
    this.state = seed;
  }

  below(count) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * count);
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  /** From `least` to twice as many pieces, joined. */
  some(least, piece, gap = '') {
    return Array.from({ length: least + this.below(least + 1) }, piece).join(gap);
  }
}

const path = (dice) => `/${dice.pick(ENGLISH)}/${dice.below(100_000)}`;
const href = (dice) => dice.pick(['', '', '', 'https://news.example', '..']) + path(dice);

/** Makes the blocks of running text in a language. */
function writer(vocabulary, gap, stop) {
  const phrase = (dice, least) => dice.some(least, () => dice.pick(vocabulary), gap);
  const flourishes = [
    (dice) => `<a href="${href(dice)}">${phrase(dice, 2)}</a>`,
    (dice) => `<a href="${path(dice)}?page=2&amp;sort=new" class="more">${phrase(dice, 1)}</a>`,
    (dice) => `<em>${phrase(dice, 1)}</em>`,
    (dice) => `<strong>${phrase(dice, 2)}</strong>`,
    (dice) => dice.pick(['&amp;', '&nbsp;', '&#8217;s', '«oui»', '1984', `https://example.org${path(dice)} `]),
  ];
  const flourish = (dice) => (dice.below(2) ? dice.pick(flourishes)(dice) + gap : '');
  const sentence = (dice) => phrase(dice, 4) + gap + flourish(dice) + phrase(dice, 3) + stop;
  const paragraph = (dice) => `<p>${dice.some(2, () => sentence(dice), gap)}</p>\n`;
  const others = [
    (dice) => `<h2 id="part-${dice.below(1e6)}">${phrase(dice, 3)}</h2>\n`,
    (dice) => `<ul class="points">\n${dice.some(2, () => `  <li>${sentence(dice)}</li>\n`)}</ul>\n`,
    (dice) => `<div class="quote wide">\n  <blockquote>${paragraph(dice)}  </blockquote>\n</div>\n`,
    (dice) => `<figure>\n  <img src="${path(dice)}.jpg" alt="${phrase(dice, 2)}" width="640">\n</figure>\n`,
  ];
  return { paragraph, block: (dice) => (dice.below(2) ? paragraph(dice) : dice.pick(others)(dice)) };
}

function denseLine(dice) {
  const word = () => dice.pick(ENGLISH);
  const pieces = [
    () => `<a href=${path(dice)}><b>${word()}</b></a>`,
    () => `<span class="k${dice.below(9)}">${word()}</span>`,
    () => `<i>${word()}</i> `,
    () => `<b>${dice.below(100)}</b> `,
    () => `${word()}<br>`,
  ];
  return `<div>${dice.some(3, () => dice.pick(pieces)())}</div>`;
}

function table(dice) {
  const row = () =>
    `<tr><td>${dice.pick(ENGLISH)} ${dice.pick(ENGLISH)}</td><td class="n">${dice.below(9000) / 10}</td>` +
    (dice.below(8) ? `<td>${dice.below(50)}</td><td>` : '<td colspan="2">') +
    `<a href="${path(dice)}">${dice.pick(ENGLISH)}</a></td></tr>\n`;
  return `<table>\n<tr><th>Name</th><th>Price</th><th>Stock</th><th>Link</th></tr>\n${dice.some(15, row)}</table>\n`;
}

const english = writer(ENGLISH, ' ', '.');
const chinese = writer(CHINESE, '', '。');

/** `encoding` is the label that peers are given, and none stands for a string. */
export const KINDS = {
  prose: { block: english.paragraph, encoding: 'utf-8' },
  article: { block: english.block, encoding: 'utf-8' },
  string: { block: english.block },
  dense: { block: denseLine, encoding: 'utf-8' },
  tables: { block: table, encoding: 'utf-8' },
  chinese: { block: chinese.block, encoding: 'utf-8' },
  latin1: { block: writer(FRENCH, ' ', '.').block, encoding: 'latin1' },
  gbk: { block: (dice) => chinese.block(dice).replaceAll('«oui»', '“是”'), encoding: 'gbk' },
};

const ENCODERS = {
  'utf-8': (html) => Buffer.from(html),
  latin1: (html) => Buffer.from(html, 'latin1'),
  gbk: (html) => Buffer.from(createMultibyteEncoder('gbk')(html)),
};

/** A flat string that takes about `size` bytes in UTF-8. */
export function markupOf(kind, size, seed) {
  const dice = new Dice(Math.imul(seed + 1, 0x9e3779b1));
  const blocks = [];
  for (let bytes = 0; bytes < size; bytes += Buffer.byteLength(blocks.at(-1))) blocks.push(KINDS[kind].block(dice));
  return blocks.join('');
}

export function pageOf(kind, size, seed) {
  const { encoding } = KINDS[kind];
  const markup = markupOf(kind, size, seed);
  return encoding === undefined ? markup : ENCODERS[encoding](`<meta charset="${encoding}">${markup}`);
}

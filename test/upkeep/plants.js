// Six plants, and the pieces from which tests build lists of them.
import { learn } from '../../dist/index.js';

export const NAMES = [
  'Boston fern for a bathroom',
  'Sheet moss by the metre',
  'English ivy on a trellis',
  'Peace lily in white',
  'Snake plant with stripes',
  'Jade tree grown from seed',
];
export const TEXTS = [
  'Mine lost every frond within a fortnight of moving upstairs.',
  'Rainwater made all the difference, since ours is terribly hard.',
  'Keep it away from radiators, and never let the compost dry out.',
  'Could somebody explain why the tips turn brown in January?',
  'Repot when roots show through the holes, but not before spring.',
  'A weak feed once a month has been quite enough for ten years.',
];
export const USERS = ['ann', 'bob', 'carla', 'ann', 'dmitri', 'eve'];
export const PRICES = NAMES.map((_, at) => at + 10.5);
export const each = (write) => NAMES.map(write).join('');
export const link = (name, at) => `<a href="/p/${at}">${name}</a>`;
export const column = (html, name) => learn(html).records.map((record) => record[name]);
export const card = (name, at) =>
  `<div class="card"><h3>${link(name, at)}</h3><p>${TEXTS[at]}</p><b class="stock">${at} left</b></div>`;
export const MENU = `<div><ul>${[...'abcdefghijkl'].map((letter) => `<li><a href="/${letter}">Plants with ${letter}</a>`).join('')}</ul></div>`;

export const PLANTS = [
  ['Boston fern', '£4.50', 'Fernhill'],
  ['Sheet moss', '£2.00', 'Bogside'],
  ['English ivy', '£3.10', 'Wallflower'],
  ['Peace lily', '£7.25', 'Fernhill'],
];
export const OTHER_PLANTS = [
  ['Snake plant', '£9.00', 'Drylands'],
  ['Jade tree', '£12.40', 'Stonecrop'],
  ['Aloe vera', '£5.15', 'Drylands'],
];

const frame = (main) =>
  `<title>Plants</title><nav><a href="/">Home</a> <a href="/about">About us</a></nav><main><h1>Plants for shade</h1>${main}</main><footer>Open every day</footer>`;

export const listing = (plants = PLANTS) =>
  frame(
    `<ul>${plants.map(([name, price, grower]) => `<li class="plant"><h3><a href="/p/${name.length}">${name}</a></h3><p class="price">${price}</p><p class="grower">${grower}</p></li>`).join('')}</ul>`,
  );

/** Other classes and tags, wrappers, and another order. A part that is `null` is left out. */
export const redesigned = (plants = PLANTS) =>
  frame(
    `<div><ul>${plants.map(([name, price, grower]) => `<li class="tile">${price === null ? '' : `<div><span class="cost">${price}</span></div>`}<h2><a href="/p/${name.length}">${name}</a></h2><p class="maker">${grower}</p></li>`).join('')}</ul></div>`,
  );

export const RECIPE = `# The shade plants
each: li.plant # one card
fields:
  name: h3
  price: { css: .price, as: number }
`;

/** The reference job as a recipe. */
export const REFERENCE_RECIPE = {
  fields: {
    title: { css: 'title', take: 'raw' },
    description: 'meta[name=description]::attr(content)',
    links: { css: 'a[href]', all: true, fields: { href: '@href', text: { xpath: '.', take: 'raw' } } },
    images: { css: 'img::attr(src)', all: true },
    headings: { css: 'h1, h2, h3', all: true, take: 'raw' },
    paragraphs: { css: 'p', all: true, take: 'raw' },
  },
};

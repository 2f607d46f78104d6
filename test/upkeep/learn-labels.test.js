import { describe, expect, test } from 'vitest';
import { learn } from '../../dist/index.js';

const each = (items, write) => items.map(write).join('');

/** Learns from the first page alone and then with the others, and expects each page's own values. */
function expectAll(page, things, fields = Object.keys(things[0])) {
  const wanted = (thing) => Object.fromEntries(fields.map((name) => [name, thing[name] ?? null]));
  for (const given of [things.slice(0, 1), things]) {
    const { recipe, text } = learn(given.map(page), wanted(things[0]));
    expect(
      things.map((thing) => recipe.extract(page(thing))),
      text,
    ).toEqual(things.map((thing) => [wanted(thing)]));
  }
}

describe('several values under one label', () => {
  const books = [
    { title: 'Salt Roads', authors: ['Ida Moss', 'Per Holm'], editors: ['Una Reed', 'Kit Vale'] },
    { title: 'Low Tide', authors: ['Eva Stone'], editors: ['Una Reed'], translators: ['Max Dunn'] },
    { title: 'Fieldwork', authors: ['Jon Ames', 'Liv Berg', 'Sol Park'] },
  ];
  const link = (name) => `<a href="/person/${name.length}">${name}</a>`;
  test.each([
    ['rows', (label, names) => `<div><span>${label}</span>${each(names, link)}</div>`],
    ['terms', (label, names) => `<dt>${label}</dt>${each(names, (name) => `<dd>${link(name)}</dd>`)}`],
    ['lines', (label, names) => `<b>${label}:</b> ${names.map(link).join(', ')}<br>`],
    ['paragraphs', (label, names) => `<p>${label}: ${names.map(link).join(' and ')}</p>`],
    ['blocks', (label, names) => `<div>${label}: ${names.map(link).join(', ')}</div>`],
    [
      'inner lists',
      (label, names) =>
        `<div><span>${label}</span><div><ul>${each(names, (name) => `<li>${link(name)}`)}</ul></div></div>`,
    ],
    ['headed lists', (label, names) => `<h4>${label}</h4><ul>${each(names, (name) => `<li>${link(name)}`)}</ul>`],
  ])('in %s', (_, row) => {
    const named = (label, names) => (names ? row(names.length > 1 ? `${label}s` : label, names) : '');
    const page = ({ title, translators, authors, editors }) =>
      `<h1>${title}</h1><section>${named('Translator', translators)}${named('Author', authors)}${named('Editor', editors)}</section>`;
    expectAll(page, books, ['title', 'authors']);
    expectAll(page, books, ['authors']);
  });

  test('a list in parts stays whole', () => {
    const page = `<h1>Pie</h1><p>For the dough:</p><ul><li>Flour<li>Butter</ul><p>For the filling:</p><ul><li>Plums<li>Sugar</ul>`;
    expect(learn(page, { title: 'Pie', parts: ['Flour', 'Butter'] }).records[0].parts).toHaveLength(4);
  });
});

describe('a label after its value', () => {
  const players = [
    { games: '31', goals: '12', assists: '4' },
    { games: '1', goals: '1', assists: '0', rank: '#2' },
    { games: '9', assists: '3' },
  ];
  test.each([
    ['as text', (value, label) => `<li><b>${value}</b> ${label}</li>`],
    [
      'in an element',
      (value, label) => `<div><div class="text-xl">${value}</div><div class="text-xs">${label}</div></div>`,
    ],
    ['in one line', (value, label) => `<strong>${value}</strong> ${label} · `],
    ['in turns', (value, label) => `<b>${value}</b><span>${label}</span>`],
  ])('%s', (_, stat) => {
    const count = (value, label) => (value ? stat(value, value === '1' ? label : `${label}s`) : '');
    const page = ({ rank, games, goals, assists }) =>
      `<h1>Player</h1><div>${count(rank, 'place')}${count(games, 'game')}${count(goals, 'goal')}${count(assists, 'assist')}</div>`;
    expectAll(page, players);
    const { recipe } = learn(page(players[0]), { played: '31', scored: '12' });
    expect(recipe.extract(page(players[1]))).toEqual([{ played: '1', scored: '1' }]);
    expect(recipe.extract(page(players[2]))).toEqual([{ played: '9', scored: null }]);
  });
});

describe('unmarked labels in a row of pairs', () => {
  const cars = [
    { mileage: '48.000 km', fuel: 'Diesel', registered: '03/2019', colour: 'Blau' },
    { fuel: 'Benzin', registered: '11/2024', colour: 'Rot' },
    { mileage: '9.500 km', registered: '01/2021', colour: 'Grau' },
  ];
  const labels = { mileage: 'Laufleistung', fuel: 'Kraftstoff', registered: 'Erstzulassung', colour: 'Farbe' };
  test.each([
    [
      'each in an element',
      (label, value) => `<div><p class="text-sm">${label}</p><p class="font-bold">${value}</p></div>`,
    ],
    ['without classes', (label, value) => `<li><span>${label}</span><span>${value}</span></li>`],
    ['side by side', (label, value) => `<div class="text-sm">${label}</div><div>${value}</div>`],
  ])('%s', (_, pair) => {
    const page = (car) =>
      `<h1>Kombi</h1><div>${each(Object.entries(car), ([key, value]) => pair(labels[key], value))}</div>`;
    expectAll(page, cars);
    expectAll(page, cars, ['registered']);
  });

  test('names beside prices are no labels', () => {
    const page =
      '<ul><li><span>Tea</span><span>£2</span><li><span>Scone</span><span>£3.50</span><li><span>Soup</span><span>£6</span></ul>';
    expect(learn(page, { price: '£3.50' }).records).toHaveLength(3);
  });
});

test('a number is known by its unit, wherever it stands in the line', () => {
  const page = ({ line }) => `<h1>Flat</h1><p class="facts">${line}</p>`;
  expectAll(
    page,
    [
      { line: 'New · 2 baths · Garden', baths: '2' },
      { line: '2.5 baths · Garden', baths: '2.5' },
      { line: 'Sold · 3 beds · 1 bath', baths: '1' },
      { line: 'Sold · Garden · Garage' },
    ],
    ['baths'],
  );
});

test.each(['When', 'Online', 'Gehalt', 'Weight', 'Status'])('"%s:" gets no other number', (label) => {
  const { text } = learn(`<table><tr><th>Id:<td>7<tr><th>${label}:<td>soon</table>`, { value: 'soon' });
  expect(text).toContain(`[.="${label}:"]`);
});

test('"By" is not taken off a name that starts with it', () => {
  const page = (bylines) =>
    each(
      bylines,
      (by, at) => `<article><h2><a href="/${at}">Notes from week ${at}</a></h2><p class="author">${by}</p></article>`,
    );
  const { recipe } = learn(page(['By Ida Moss', 'By Per Holm', 'By Una Reed']));
  expect(recipe.extract(page(['Byron Vale', 'By Kit Vale'])).map(({ author }) => author)).toEqual([
    'Byron Vale',
    'Kit Vale',
  ]);
});

test('a paragraph that some records have does not shift the labelled ones', () => {
  const walks = ['Moor', 'Coast', 'Forest', 'River'].map((name, at) => ({
    name,
    day: `${at + 3} June`,
    start: `Gate ${at}`,
    fee: `£${at + 4}`,
  }));
  const page = (full) =>
    each(
      walks,
      ({ name, day, start, fee }, at) =>
        `<h2>${name}</h2>${at === full ? '<p>Fully booked</p>' : ''}<p>Date: ${day}<br>Meet: ${start}</p><p>Costs ${fee} a head.</p>`,
    );
  for (const full of [1, -1]) {
    const { recipe } = learn(page(full), walks[0]);
    expect([recipe.extract(page(1)), recipe.extract(page(3))]).toEqual([walks, walks]);
  }
});

describe('a heading that several records share', () => {
  const days = [
    ['Mon 3 May', ['09:00', 'Opening words'], ['10:30', 'Soil life']],
    ['Tue 4 May', ['09:15', 'Seed saving']],
    ['Wed 5 May', ['09:00', 'Grafting'], ['11:00', 'Hedges'], ['14:00', 'Ponds']],
  ];
  const talks = days.flatMap(([day, ...rest]) => rest.map(([time, talk]) => ({ day, time, talk })));
  const item = ([time, talk]) => `<li><time>${time}</time> <span>${talk}</span></li>`;
  const row = ([time, talk]) => `<tr><td>${time}<td>${talk}`;
  test.each([
    ['among them', '<div>', (day, rest) => `<h3>${day}</h3>${each(rest, item).replaceAll('li>', 'div>')}`],
    ['above their list', '<div>', (day, rest) => `<h3>${day}</h3><ul>${each(rest, item)}</ul>`],
    [
      'in their section',
      '<div>',
      (day, rest) => `<section><header><h2>${day}</h2></header><ul>${each(rest, item)}</ul></section>`,
    ],
    ['in a row of the table', '<table>', (day, rest) => `<tr><th colspan="2">${day}${each(rest, row)}`],
    ['in a wide cell', '<table>', (day, rest) => `<tr><td colspan="2"><b>${day}</b>${each(rest, row)}`],
  ])('%s', (_, start, group) => {
    const page = start + each(days, ([day, ...rest]) => group(day, rest));
    for (const example of [talks[0], talks[2], talks[4]]) expect(learn(page, example).records).toEqual(talks);
    expect(learn(page, { talk: 'Soil life', day: 'Mon 3 May' }).records).toEqual(
      talks.map(({ day, talk }) => ({ day, talk })),
    );
  });

  test('the title of a card with rows of facts is none', () => {
    const card = (name, at) =>
      `<div class="card"><h3>${name}</h3><ul><li><span>Height</span><span>${at + 2} m</span><li><span>Spread</span><span>${at + 7} m</span></ul></div>`;
    const { records } = learn(each(['Hazel', 'Rowan', 'Alder'], card), { name: 'Hazel', height: '2 m' });
    expect(records.map(({ height }) => height)).toEqual(['2 m', '3 m', '4 m']);
  });
});

describe('facts that are told apart by', () => {
  const vans = [
    { seats: '3', gearbox: 'Manual', fuel: 'Diesel' },
    { gearbox: 'Automatic', fuel: 'Electric' },
    { seats: '1', fuel: 'Petrol' },
  ];
  const pageOf = (fact) => (van) =>
    `<h1>Van</h1><ul>${each(Object.entries(van), ([key, value]) => `<li>${fact(key, value)}`)}</ul>`;
  const LABELS = { seats: 'Room', gearbox: 'Shift', fuel: 'Runs on' };
  test.each([
    ['an icon', (key, value) => `<i class="fa fa-${key}"></i> ${value}`],
    ['an icon before them', (key, value) => `<i class="bi bi-${key}"></i><span>${value}</span>`],
    ['a sprite', (key, value) => `<svg><use href="/all.svg#${key}"/></svg>${value}`],
    ['bold words and a dash', (key, value) => `<b>${LABELS[key]}</b> – ${value}`],
    [
      'a colon between marks of direction',
      (key, value) => `<span>${LABELS[key]} 1 &rlm; : &lrm;</span> <span>${value}</span>`,
    ],
  ])('%s', (_, fact) => expectAll(pageOf(fact), vans));

  test('a unit, and not by a code that starts alike', () => {
    const page = (van) =>
      `${pageOf((key, value) => (key === 'seats' ? `${value} seat${value === '1' ? '' : 's'}` : value))(van)}<p id="vin">3FTB3K7</p>`;
    const { recipe } = learn(page(vans[0]), { room: '3', title: 'Van' });
    const others = [{ fuel: 'Petrol', seats: '1' }, vans[1]];
    expect(others.map((van) => recipe.extract(page(van))[0].room)).toEqual(['1', null]);
  });

  test('a unit that names the field, where the label changes', () => {
    const page = ({ binding, pages }) =>
      `<h1>Book</h1><p><b>${binding}:</b> <span>${pages} pages</span><p><b>Language:</b> <span>English</span>`;
    expectAll(
      page,
      [
        { binding: 'Paperback', pages: '320' },
        { binding: 'Hardcover', pages: '48' },
      ],
      ['pages'],
    );
  });

  test('the short labels of scores', () => {
    const labels = { wins: 'W', draws: 'D', losses: 'L' };
    const page = (team) =>
      `<div>${each(Object.entries(team), ([key, value]) => `<div><span>${labels[key]}</span><p>${value}</p></div>`)}</div>`;
    expectAll(page, [
      { wins: '21', draws: '6', losses: '11' },
      { draws: '4', losses: '30' },
    ]);
  });

  test('the heading of their list', () => {
    const list = (heading, items) =>
      items ? `<h3>${heading}</h3><ul>${each(items, (item) => `<li>${item}`)}</ul>` : '';
    const page = ({ title, perks, skills }) =>
      `<h1>${title}</h1>${list('Benefits', perks)}${list('What you bring', skills)}${list('Hours', ['Days', 'Nights'])}`;
    const jobs = [
      { title: 'Baker', skills: ['Sourdough', 'Pastry'] },
      { title: 'Driver', perks: ['Van'], skills: ['Licence'] },
    ];
    expectAll(page, jobs);
  });
});

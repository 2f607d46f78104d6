import { expect, test } from 'vitest';
import { InputError } from '../../src/base/errors.ts';
import { parse } from '../../src/dom/document.ts';
import { formRequest, formRequests } from '../../src/run/forms/index.ts';

const url = 'https://shop.example/list?old=1';
const sent = (html, options) => formRequest(parse(html, { url }), options);
const bodyOf = (html, options) => decodeURIComponent(sent(`<form method=post>${html}</form>`, options).body);
const errorOf = (html, options) => {
  try {
    sent(html, options);
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return error.message;
  }
};
const SEARCH = '<form action="/find?key=s3cret"><input name=q></form>';
const LOGIN =
  '<form id=in method=post><input type=hidden name=token value=s3cret><input name=user><input name=pass></form>';

test('the form that has all the named fields is sent, with its hidden ones', () => {
  expect(sent(SEARCH + LOGIN + LOGIN, { values: { user: 'ann', pass: 'p&ss wörd' } })).toEqual({
    url,
    method: 'POST',
    headers: { 'content-type': 'application/x-www-form-urlencoded', origin: 'https://shop.example' },
    body: 'token=s3cret&user=ann&pass=p%26ss+w%C3%B6rd',
    from: url,
  });
  expect(sent(SEARCH + LOGIN, { values: { q: 'a b' } }).url).toBe('https://shop.example/find?q=a+b');
});

test.each([
  ['<p>', { values: { q: 's3cret' } }, 'the page has no form'],
  [
    SEARCH + LOGIN,
    { values: { email: 's3cret' } },
    'no form has "email"; the page has form[action^="/find"] with "q"; form#in with "user", "pass", "token"',
  ],
  [LOGIN, { values: { usr: 's3cret' } }, 'the form has no field "usr" (did you mean "user"?)'],
  [SEARCH + LOGIN, {}, 'several forms fit, so pick one with `submit`'],
  [LOGIN, { submit: '#out' }, '`submit` "#out" selects nothing; the page has form#in'],
  [`${LOGIN}<a href=/x>`, { submit: 'a' }, 'selects <a>, which is disabled or sends no form'],
  ['<form><select name=s><option>a<option>b</select>', { values: { s: 's3cret' } }, 'no such choice; it has "a", "b"'],
  ['<form action="javascript:go()">', {}, 'is not sent to an http or https URL'],
  ['<form><input type=file name=f>', { values: { f: 's3cret' } }, 'takes a file'],
])('%s with %j says what is wrong, and shows no value', (html, options, message) => {
  expect(errorOf(html, options)).toContain(message);
  expect(errorOf(html, options)).not.toContain('s3cret');
});

test.each([
  ['<input type=hidden name=a value=0><input type=checkbox name=a value=1>', { a: true }, 'a=0&a=1'],
  ['<input type=checkbox name=a checked>', { a: false }, ''],
  ['<input type=checkbox name=a value=x checked><input type=checkbox name=a value=y>', { a: ['y'] }, 'a=y'],
  ['<input type=radio name=a value=true checked><input type=radio name=a value=false>', { a: false }, 'a=false'],
  ['<select name=a><option value=1>One<option value=2>Two</select>', { a: 'Two' }, 'a=2'],
  ['<select name=a></select>', { a: 7 }, 'a=7'],
  ['<input name=a><input name=a value=own>', { a: 1 }, 'a=1&a=own'],
  ['<input name=a>', { a: [1, 2] }, 'a=1&a=2'],
  ['<input name=a value=1><input name=b disabled>', { a: null, b: 2 }, 'b=2'],
  ['<button name=do value=save></button><button name=do value=find></button>', { do: 'find' }, 'do=find'],
])('%s is filled with %j', (html, values, body) => expect(bodyOf(html, { values })).toBe(body));

test.each([
  [`<a id=go href="javascript:__doPostBack('grid','Page$2')">`, 'grid', 'Page$2'],
  [`<li id=go><a href="javascript:__doPostBack(%27a$b%27,%27%27)">`, 'a$b', ''],
  [`<input id=go type=button name=n onclick="javascript:__doPostBack('n','it\\'s')">`, 'n', "it's"],
  [`<select id=go onchange="javascript:setTimeout('__doPostBack(\\'size\\',\\'\\')', 0)"></select>`, 'size', ''],
  [
    `<a id=go href='javascript:WebForm_DoPostBackWithOptions(new WebForm_PostBackOptions("x", "", true, "", "", false, true))'>`,
    'x',
    '',
  ],
])('%s posts back', (html, target, argument) => {
  const state = '<input type=hidden name=__VIEWSTATE value=v><input type=submit name=other>';
  expect(bodyOf(state + html, { submit: '#go' })).toBe(
    `__EVENTTARGET=${target}&__EVENTARGUMENT=${argument}&__VIEWSTATE=v`,
  );
});

test('a disabled button or link at the end of a list gives no request', () => {
  const page = parse('<form><input class=next type=submit disabled><a class=next>Next</a></form>', { url });
  expect(formRequests(page, '.next')).toEqual([]);
});

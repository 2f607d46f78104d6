const lines = (text) => text.trim().split(/\s*(?:\n| {2,})\s*/);

const TYPES = `text hidden search tel url email password date month week time datetime-local number range color checkbox
  radio file submit image reset button TEXT odd`.split(/\s+/);
const EXTRAS = [
  '',
  'required',
  'readonly required',
  'disabled',
  'checked',
  'placeholder',
  'placeholder=a value=x required',
];
const RANGES = lines(`
  number value=5 min=1 max=9  number value=0 min=1  number value=10 max=9  number min=1  number value=1.5 min=1
  number value=1.5  number value=0.3 min=0 step=0.1  number value=1.5 min=1 step=any  number value=x min=1  range value=500
  date value=2020-02-30 required  date value=2020-02-29 min=2020-03-01  date value=2020-01-02 min=2020-01-01 step=2
  time value=23:00 min=22:00 max=02:00  time value=12:00 min=22:00 max=02:00  time value=12:00:30 min=11:00
  week value=2021-W53 required  week value=2020-W53 max=2020-W52  month value=2020-13 required  month value=2020-03 min=2020-04
  datetime-local value=2020-01-01T10:00 max=2020-01-01T09:00  email value=a@b.c  email value=a@  email multiple value="a@b, c@d"
  url value=https://a.example  url value=/a  text value=a minlength=5  number value=0 min=1 disabled`);

export const STATE_PAGES = [
  ...EXTRAS.map((extra) => `<form>${TYPES.map((type) => `<input type=${type} ${extra}>`).join('')}</form>`),
  ...EXTRAS.map((extra) =>
    'textarea select button fieldset output object option optgroup progress div a'
      .split(' ')
      .map((name) => `<${name} ${extra}></${name}>`)
      .join(''),
  ),
  RANGES.map((range) => `<input type=${range}>`).join(''),
  `<fieldset disabled><legend><input></legend><legend><input></legend><fieldset><button></button></fieldset>
    <select><optgroup><option>a</select></fieldset><fieldset><input required></fieldset><datalist><input required><option selected>`,
  `<select><option disabled>a<option>b<option>c</select><select><option selected>a<option selected>b</select>
    <select multiple required><option selected>a<option selected>b</select><select size=2 required><option>a</select>
    <select required><option value="">a<option>b</select><select><optgroup disabled><option>a</optgroup><option>b</select>
    <select disabled><optgroup><option>a</select><select required><optgroup><option></select>`,
  `<form id=f><input type=radio name=a checked><input type=radio name=a checked><input type=radio name=b required>
    <input type=radio name=b><button type=button></button><button disabled></button><input type=submit></form>
    <form id=g></form><input required form=g><input type=image form=g><form><input type=radio name=a></form><button></button>
    <progress value=1></progress><textarea placeholder=a>b</textarea>`,
  `<div contenteditable><p></p><p contenteditable=false><b></b></p><input disabled><button></button><svg><g/></svg></div>
    <details open></details><details></details><dialog open></dialog><x-y></x-y><p is=x-y></p><font-face></font-face>
    <a></a><a href></a><area href=a><link href=a><img usemap><img usemap=#a><p> </p><p><!--a--></p><template><p></p></template>`,
  `<html lang=en-GB><p lang=DE><b></b></p><p lang=""></p><p xml:lang=de></p><svg xml:lang=de lang=en><g/></svg><svg lang=de></svg>
    <math lang=de></math><p dir=RTL><b></b><input type=tel><bdi>a</bdi></p><p dir=auto>1 <b dir=ltr>a</b>שלום<i></i></p>
    <input dir=auto value=שלום><p dir=odd></p>`,
  '<meta http-equiv=content-language content=de><p class="Aa 1 a:b é" id=Bb title="a&amp;b" data-É=1 type=Ä></p>',
  `<!doctype html><p class=Aa id=Bb></p><svg viewBox="0 0 1 1" type=A><foreignObject/><a xlink:href=a></a><a href=a></a></svg><o:p></o:p>`,
];

export const WRITTEN_SELECTORS = lines(String.raw`
  :lang(en)  :lang(de)  :lang(en-gb)  :lang(e)  :dir(rtl)  :dir(ltr)  :dir(odd)  .aa  .Aa  #bb  #Bb  [class=aa]  .\31  .a\:b  .\e9  .é
  [title="a&b"]  [title='a\26 b']  [data-É]  [data-é]  [type=ä]  [type=a]  [TYPE=text]  [viewBox]  [viewbox]  foreignObject
  foreignobject  A  *|a  |a  *|*  [*|href]  [|href]  [href]  o\:p  p/**/.Aa  p /**/ > b  p::before  p:after  :is()  :not()
  :nth-child( +2N - 1 )  :nth-child(+ 2)  :nth-child(2 n)  :nth-child(1.0)  :nth-child(-n)  :NOT(P)  :is(p):is(.Aa, b)  :scope>body
  :scope  :scope+*  html:scope p  [lang|=""]  [lang=""]  [class~=""]  [class~="Aa 1"]  p:first-child()  p*  :host  :-webkit-any(p, b)`);

export const WRITTEN_EXPRESSIONS = lines(`
  id("b a")  id(//@id)/b  id("")  lang("en")  lang("de")  //@*  //@n  //@N  //P  //@id/..  //@id/self::node()  //@id/self::*
  //@id/ancestor-or-self::node()  //@id/descendant-or-self::node()  //@id/following::node()  //@id/preceding::node()
  //@id/following-sibling::node()  //@id/node()  //attribute::node()  namespace::*  //processing-instruction()
  //processing-instruction("pi")  //processing-instruction("no")  name(//processing-instruction())  name()  local-name(//@n)
  namespace-uri()  name(//comment())  string-length(//p)  string()  normalize-space()  number(//@n)  number("1e3")  number("+1")
  number("-.5")  number("1.")  number("")  string(-0)  string(0.5)  string(1 div 0)  string(0 div 0)  1 div round(-0.2)  round(2.5)
  round(-2.5)  -5 mod 2  --1  - - "a"  1 - -1  2*3  * * *  div div div  1 or 0 and 0  1 < 2 < 3  1 = 1 = 1  "a" = true()  0 = ""
  substring("12345", 1.5, 2.6)  substring("12345", 0, 3)  substring("12345", 0 div 0)  substring("12345", -42, 1 div 0)
  substring("12345", -1 div 0, 1 div 0)  substring("12345", 2, -1)  substring-before("ab", "")  substring-after("ab", "")
  translate("abca", "aab", "xy")  concat(1, true(), //b)  starts-with("", "")  sum(//@n)  floor(-1.5)  ceiling(1.2)  /  /..  / | //b
  position()  last()  //b [ 1 ]  child :: *  (//p)[2]/@id  //p[@n = 2]  //p[@n = "2"]  //p[@no != "a"]  //p[  count()  foo()  1 +`);

// What the links of a pager say, in the languages of the web's larger sites.
import { wordsOf } from '../selectors/names.ts';

const anyOf = (list: string) => `(?:${list.trim().split(/\s+/).join('|')})`;
const wordIn = (list: string) => new RegExp(`^${anyOf(list)}$`, 'u');

const NEXT =
  wordIn(String.raw`next nxt nextpage older earlier forward onward continued weiter vor vorwärts nächste[rns]? naechste
  ältere[rn]? suivante?s? suiv ancien(?:ne)?s siguientes? sig antigu[ao]s successiv[aeio] succ avanti prossim[ao] vecchi
  pr[óo]xim[ao]s? seguintes? avançar antig[ao]s següent volgende verder oudere? nästa äldre neste eldre næste ældre seuraava\p{L}*
  vanhemmat następn[aey] dalej starsze další ďalš[iíe]a? následující nasledujúca starší staršie következő tovább régebbi
  urm[ăa]to(?:r|rul|are|area) înainte sljedeć[aei] sledeć[aei] slijedeća naslednj[ai] naprej dalje järgmine nākamā kitas sonraki
  ileri i̇leri berikutnya selanjutnya seterusnya lanjut tiếp sau далее дальше впер[её]д след следующ\p{L}+ наступн\p{L}+ далі
  следващ\p{L}* напред следећа επόμεν\p{L}+ הבאה? التالي التالية بعدی بعد अगला ถัดไป หน้าถัดไป ต่อไป
  次へ? 次の\p{L}{0,4} 次(?:ページ|頁)へ? [下后後]一?[页頁] 다음(?:페이지)?`);
const BACK =
  wordIn(String.raw`prev previous newer back first last zurück vorherige[rn]? neuere[rn]? erste letzte précédente?s? préc
  dernière première anterior(?:es)? [úu]ltim[ao] precedente indietro vorige laatste föregående forrige edellinen poprzedni[ae]?
  ostatnia předchozí poslední előző önceki sebelumnya trước назад пред предыдущ\p{L}+ последняя конец попередня
  前へ? 前のページへ? [上前]一?[页頁] [尾末]页 이전`);
/** Words that may stand beside one for "next" without changing what it means. */
const FILLER =
  wordIn(String.raw`\p{N}+ go to the of show see view load more set pages? posts? entries articles? stories results? items?
  products? listings? topics threads news reviews? photos? jobs? arrow button btn icon link image zur zu die eine seite blättern beiträge
  einträge artikel ergebnisse treffer laden anzeigen voir afficher ver cargar mostrar показать загрузить aller à a la le plus résultats billets messages ir para p[áa]g(?:ina)? entradas más mais
  resultados postagens vai alla più articoli naar de ga berichten sidan? side inlägg indlæg innlegg sivu strona wpisy stran[ak]? stránka
  příspěvky oldal sayfa halaman trang theo kế на страниц\p{L} записи сторінка σελίδα העמוד עמוד לעמוד الصفحة صفحه पृष्ठ 件へ? ページへ? 페이지`);
/** What a "load more" link says that it does, and to what. */
const LOADING =
  wordIn(`produkte[rnt]? produits? productos? produtos? prodott[io] producten produkt(?:y|ów|ů) artículos artigos artiklar
  artikler artikelen varor varer resulta(?:t|ter|ten) risultati wyników annonces offres angebote товар(?:ы|ов) tuotteita de d
  zeigen charger veja carregar mostra carica vedi visualizza toon bekijk laad tonen visa ladda vis se last hent indlæs näytä lataa
  pokaż załaduj zobacz wczytaj zobrazit načíst`);
export const PAGER_NAME = /pag(?:in|er|ing|enav|es\b|e[-_]?(?:num|link|list|nav|next))|next[-_]?page/i;
const MORE = wordIn(
  'more mehr weitere plus davantage más mais meer altr[ieo] fler flere mer mere lisää więcej další ещ[её] больше もっと見る 更多 加载更多 더보기',
);
const FORWARD_ARROW = /^(?:[›>→❯▶►▸⟩〉＞➔➜⇒]|-+>)$/;
const DOUBLE_ARROW = /^(?:»|>>|››|≫)$/;

/** "Next page" and "Older posts" do; "Next Level" is a title. */
export function saysNext(text: string): boolean {
  const words = wordsOf(text);
  const others = words.filter((word) => !isNextWord(word) && !FILLER.test(word));
  // "Next 25 properties" may count anything.
  const isCount = others.length === 1 && /^(?:\d+[05]|12|24|48)$/.test(words[words.indexOf(others[0]) - 1] ?? '');
  return words.some(isNextWord) && (others.length === 0 || isCount);
}

/** "Load more" and "More results" may lead anywhere. */
export function saysMore(text: string): boolean {
  const words = wordsOf(text);
  const isKnown = (word: string) => [MORE, LOADING, FILLER].some((list) => list.test(word));
  return words.some((word) => MORE.test(word)) && words.every(isKnown);
}

export function saysBack(text: string): boolean {
  return wordsOf(text).some((word) => BACK.test(word)) || /^(?:[‹<←❮◀◄«]+|[>›»]\|)$/.test(text);
}

export function isNextWord(word: string): boolean {
  return NEXT.test(word);
}

/** For a class, an id or a file's name, where other words are free: `pager__item--next`, `btnNext.gif`. */
export function namesNext(name: string): boolean {
  return /next|forward|older|weiter|suivant/i.test(name) && wordsOf(name).some(isNextWord) && !saysBack(name);
}

/** A double arrow often leads to the last page. */
export function arrowIn(text: string): 'single' | 'double' | undefined {
  return FORWARD_ARROW.test(text) ? 'single' : DOUBLE_ARROW.test(text) ? 'double' : undefined;
}

// The elements that default output may have. None holds raw text, so however a browser reads them, text stays text.
import { splitOnWhitespace } from '../../base/whitespace.ts';
import { Namespace } from '../../tree/layout.ts';
import { KNOWN_TAGS, Tag } from '../../tree/tags.ts';

export function nameSet(names: string): Set<string> {
  return new Set(splitOnWhitespace(names));
}

const INERT_ELEMENTS = {
  [Namespace.Html]: nameSet(`a abbr acronym address area article aside audio b bdi bdo big blockquote br caption center
    cite code col colgroup data dd del details dfn dir div dl dt em figcaption figure font footer h1 h2 h3 h4 h5 h6
    header hgroup hr i img ins kbd li main map mark menu meter nav ol p picture pre progress q rb rp rt rtc ruby s samp
    section small source span strike strong sub summary sup table tbody td tfoot th thead time tr track tt u ul var
    video wbr`),
  [Namespace.Svg]: nameSet(`a circle clipPath defs desc ellipse foreignObject g image line linearGradient marker mask
    path pattern polygon polyline radialGradient rect stop svg switch symbol text textPath title tspan use`),
  [Namespace.MathMl]: nameSet(`annotation math menclose merror mfenced mfrac mi mmultiscripts mn mo mover mpadded
    mphantom mprescripts mroot mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover
    none semantics`),
};

const INERT_TAGS = Uint8Array.from({ length: KNOWN_TAGS }, (_, tag) =>
  Number(INERT_ELEMENTS[Namespace.Html].has(Tag[tag])),
);

export function isInertElement(tag: Tag, name: string, namespace: Namespace): boolean {
  if (namespace === Namespace.Html && tag < KNOWN_TAGS) return INERT_TAGS[tag] !== 0;
  return INERT_ELEMENTS[namespace].has(name);
}

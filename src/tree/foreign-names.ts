// HTML lowers the case of names; these SVG and MathML ones get theirs back.
// https://html.spec.whatwg.org/multipage/parsing.html#adjust-svg-attributes
import { Namespace } from './layout.ts';

function byLowerCase(names: string): Map<string, string> {
  return new Map(names.split(/\s+/).map((name) => [name.toLowerCase(), name]));
}

const SVG_ELEMENTS = byLowerCase(`altGlyph altGlyphDef altGlyphItem animateColor animateMotion animateTransform
  clipPath feBlend feColorMatrix feComponentTransfer feComposite feConvolveMatrix feDiffuseLighting
  feDisplacementMap feDistantLight feDropShadow feFlood feFuncA feFuncB feFuncG feFuncR feGaussianBlur feImage
  feMerge feMergeNode feMorphology feOffset fePointLight feSpecularLighting feSpotLight feTile feTurbulence
  foreignObject glyphRef linearGradient radialGradient textPath`);

const SVG_ATTRIBUTES = byLowerCase(`attributeName attributeType baseFrequency baseProfile calcMode clipPathUnits
  diffuseConstant edgeMode filterUnits glyphRef gradientTransform gradientUnits kernelMatrix kernelUnitLength
  keyPoints keySplines keyTimes lengthAdjust limitingConeAngle markerHeight markerUnits markerWidth
  maskContentUnits maskUnits numOctaves pathLength patternContentUnits patternTransform patternUnits pointsAtX
  pointsAtY pointsAtZ preserveAlpha preserveAspectRatio primitiveUnits refX refY repeatCount repeatDur
  requiredExtensions requiredFeatures specularConstant specularExponent spreadMethod startOffset stdDeviation
  stitchTiles surfaceScale systemLanguage tableValues targetX targetY textLength viewBox viewTarget
  xChannelSelector yChannelSelector zoomAndPan`);

export const NAMESPACE_URIS = {
  [Namespace.Html]: 'http://www.w3.org/1999/xhtml',
  [Namespace.Svg]: 'http://www.w3.org/2000/svg',
  [Namespace.MathMl]: 'http://www.w3.org/1998/Math/MathML',
};

export const PREFIX_URIS = {
  xlink: 'http://www.w3.org/1999/xlink',
  xml: 'http://www.w3.org/XML/1998/namespace',
  xmlns: 'http://www.w3.org/2000/xmlns/',
};

const NAMESPACED_ATTRIBUTE =
  /^(?:xlink:(?:actuate|arcrole|href|role|show|title|type)|xml:(?:lang|space)|xmlns(?::xlink)?)$/;

export function adjustElementName(name: string, namespace: Namespace): string {
  return namespace === Namespace.Svg ? (SVG_ELEMENTS.get(name) ?? name) : name;
}

export function adjustAttributeName(name: string, owner: Namespace): string {
  if (owner === Namespace.Svg) return SVG_ATTRIBUTES.get(name) ?? name;
  return owner === Namespace.MathMl && name === 'definitionurl' ? 'definitionURL' : name;
}

/** The namespace URI of an attribute. Only a few on SVG and MathML elements have one. */
export function attributeNamespace(name: string, owner: Namespace): string | null {
  if (owner === Namespace.Html || !NAMESPACED_ATTRIBUTE.test(name)) return null;
  return PREFIX_URIS[name.split(':')[0] as keyof typeof PREFIX_URIS];
}

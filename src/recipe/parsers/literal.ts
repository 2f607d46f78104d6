import type { AnyNode } from 'acorn';
import { isInexactInteger, isTooDeep, parseJson } from '../../base/json.ts';

/** What stands for a part that could only be known by running it. */
export const CODE = Symbol('code');

/** The value that an expression spells out, or CODE. Inside an array or object, code becomes `null`. */
export function literalValue(node: AnyNode, onCode: () => void): unknown {
  const inner = (part: AnyNode | null): unknown => {
    const value = part && literalValue(part, onCode);
    if (value !== CODE) return value;
    onCode();
    return null;
  };
  switch (node.type) {
    case 'Literal':
      if (isInexactInteger(node.raw ?? '')) return node.raw;
      return node.regex ? CODE : (node.bigint ?? node.value);
    case 'TemplateLiteral':
      return node.expressions.length === 0 ? node.quasis[0].value.cooked : CODE;
    case 'Identifier':
      return node.name === 'undefined' || node.name === 'NaN' ? null : CODE;
    case 'ArrayExpression':
      return node.elements.map(inner);
    case 'ObjectExpression':
      return Object.fromEntries(
        node.properties.flatMap((property) => {
          if (property.type === 'Property' && !property.computed) {
            const { key, value } = property;
            return [[key.type === 'Identifier' ? key.name : inner(key), inner(value)]];
          }
          onCode();
          return [];
        }),
      );
    case 'UnaryExpression': {
      const written = node.argument.type === 'Literal' ? `${node.operator}${node.argument.raw}` : '';
      return isInexactInteger(written) ? written : unary(node.operator, literalValue(node.argument, onCode));
    }
    case 'BinaryExpression': {
      const parts = node.operator === '+' ? [node.left, node.right].map((part) => literalValue(part, onCode)) : [CODE];
      return parts.every((part) => typeof part === 'string') ? parts.join('') : CODE;
    }
    case 'SequenceExpression':
      return literalValue(node.expressions[0], onCode);
    case 'AssignmentExpression':
      return node.operator === '=' ? literalValue(node.right, onCode) : CODE;
    case 'CallExpression':
      if (node.arguments.length !== 1) return CODE;
      if (isMethod(node.callee, 'Object', 'freeze')) return literalValue(node.arguments[0], onCode);
      return isMethod(node.callee, 'JSON', 'parse') ? parsed(literalValue(node.arguments[0], onCode)) : CODE;
    default:
      return CODE;
  }
}

/** Minifiers write `true` as `!0` and `undefined` as `void 0`. */
function unary(operator: string, value: unknown): unknown {
  if (typeof value !== 'number') return CODE;
  if (operator === '-' || operator === '+') return operator === '-' ? -value : value;
  return operator === '!' ? !value : operator === 'void' ? null : CODE;
}

function isMethod(callee: AnyNode, object: string, method: string): boolean {
  const isNamed = (node: AnyNode, name: string) => node.type === 'Identifier' && node.name === name;
  return callee.type === 'MemberExpression' && isNamed(callee.object, object) && isNamed(callee.property, method);
}

function parsed(text: unknown): unknown {
  try {
    const value = typeof text === 'string' ? parseJson(text) : CODE;
    return isTooDeep(value) ? CODE : value;
  } catch {
    return CODE;
  }
}

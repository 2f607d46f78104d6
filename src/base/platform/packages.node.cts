// `#packages` in Node, where each loads with its first use. This is CommonJS because a `require` is synchronous, and
// bundlers can follow it.
let acorn: unknown, chardet: unknown, jsonPath: unknown, legacyEncodings: unknown, linkifyIt: unknown, yaml: unknown;

exports.acorn = () => (acorn ??= require('acorn'));
exports.chardet = () => (chardet ??= require('chardet'));
exports.jsonPath = () => (jsonPath ??= require('jsonpath-rfc9535'));
exports.legacyEncodings = () => (legacyEncodings ??= require('./legacy-encodings.cjs'));
exports.linkifyIt = () => (linkifyIt ??= require('linkify-it'));
exports.yaml = () => (yaml ??= require('./yaml.cjs'));

import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';
import { layerOrderRule } from './.ci/eslint-layers.mjs';

/** Forbids `files` to import `banned`, and to import anything but types from `typesOnly`. */
const restrictImports = (files, banned, typesOnly = []) => ({
  files,
  rules: {
    '@typescript-eslint/no-restricted-imports': [
      'error',
      {
        patterns: [
          { regex: banned.join('|'), message: 'See the import directions in docs/architecture.md.' },
          ...typesOnly.map((regex) => ({ regex, allowTypeImports: true, message: 'Only types may come from here.' })),
        ],
      },
    ],
  },
});
const matchDirectories = (...names) => `^(\\.\\./)+(${names.join('|')})/`;
const vscode = '^vscode$';

export default defineConfig(
  globalIgnores(['dist', '.vscode-test', 'test/fixtures']),
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.{ts,tsx}'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { dogear: { rules: { 'layer-order': layerOrderRule } } },
    rules: { 'dogear/layer-order': 'error', 'preserve-caught-error': 'error' },
  },
  // The event table stores its kinds in typed arrays, whose elements are plain numbers.
  { files: ['src/core/usage/**'], rules: { '@typescript-eslint/no-unsafe-enum-comparison': 'off' } },
  {
    files: ['test/**'],
    rules: {
      '@typescript-eslint/no-explicit-any': 'off',
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ExpressionStatement > CallExpression[callee.object.name="fc"][callee.property.name="assert"]',
          message: 'Await it, or the test ends before the property is checked.',
        },
        {
          selector:
            'CallExpression[callee.property.name=/^(toMatchObject|to(Strict|Contain)?Equal|(object|array)Containing)$/] :matches(Property, ArrayExpression) > Literal[regex]',
          message: 'Wrap it in expect.stringMatching(): a bare regex is compared as an object and can match anything.',
        },
        {
          selector:
            'ExpressionStatement > CallExpression > MemberExpression.callee :matches(MemberExpression[object.name="expect"][property.name="poll"], MemberExpression[property.name=/^(rejects|resolves)$/])',
          message: 'Await it, or the test ends before the assertion is checked.',
        },
        {
          selector: 'ExpressionStatement > CallExpression[callee.name="expect"]',
          message: 'Call a matcher: expect() alone asserts nothing.',
        },
      ],
    },
  },
  restrictImports(['src/{core,presentation,cli,mcp}/**'], [vscode, matchDirectories('webview')]),
  restrictImports(['src/extension/**'], [matchDirectories('cli', 'mcp')]),
  restrictImports(['src/webview/**'], [vscode, '^node:'], [matchDirectories('core/engine')]),
);

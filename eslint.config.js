import js from '@eslint/js';
import globals from 'globals';

const markupSinks = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
    property,
    message: 'What a driver says must stay text: use element() from dom.js.',
}));

export default [
    { ignores: ['build/', 'build-*/', 'generated/'] },
    js.configs.recommended,
    {
        rules: {
            eqeqeq: 'error',
            'no-shadow': 'error',
            'no-unused-vars': ['error', { argsIgnorePattern: '^_' }],
            'no-var': 'error',
            'prefer-const': 'error',
        },
    },
    { ignores: ['web/static/**'], languageOptions: { globals: globals.node } },
    {
        files: ['web/static/**/*.js'],
        languageOptions: { globals: globals.browser },
        rules: { 'no-restricted-properties': ['error', ...markupSinks] },
    },
];

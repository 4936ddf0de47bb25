// For scripts/lint. The page's scripts use one another's names, which the type checker verifies.
module.exports = [
    require("@eslint/js").configs.recommended,
    { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error", "max-len": ["error", 120] } },
    {
        files: ["src/**/*.js"],
        languageOptions: { sourceType: "script" },
        rules: {
            "no-unused-vars": ["error", { vars: "local" }],
            "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map(
                (property) => ({ property, message: "Names must stay text; use element()." }))],
        },
    },
];

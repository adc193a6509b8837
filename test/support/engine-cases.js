/** One request for each kind of state that a saved model can hold. */
export const SAVED_CASES = {
  exact: ["log(w) ~ poly(b, 2) * g + a", { anova: true, level: 0.9 }],
  descent: ["y ~ a + b", { alpha: 0.1, iterations: 5, scale: "range" }],
  robust: ["y ~ a + g", { weights: "w", se: "hc3", diagnostics: true }],
  clustered: ["y ~ 0 + g + a:b", { cluster: "id" }],
  penalized: ["y ~ a + b + g", { lasso: "cv", l1Ratio: 0.5, cv: 4 }],
  absorbed: ["y ~ a + b | g + id", { cluster: "g + id", weights: "w", test: "a = b", effects: true }],
  instrumented: ["y ~ g | a ~ b + w", { se: "newey-west", lags: 2 }],
};

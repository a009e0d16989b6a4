// The likelihoods of general.stan, each up to a constant. x and y are the home and away sides' values.

// fmax, in a form that keeps Stan's fast vector layout.
vector larger(vector a, vector b) {
  return 0.5 * (a + b + abs(a - b));
}

real poisson_counts(data vector count, vector log_rate) {
  return dot_product(count, log_rate) - sum(exp(log_rate));
}

// What Dixon-Coles adds to Poisson counts, for matches in which x and y are 0 or 1.
// Each match's rho is kept where all four such scores have a positive probability.
real dixon_coles_terms(data vector x, data vector y, vector rate1, vector rate2, real rho) {
  vector[rows(x)] one = rep_vector(1, rows(x));
  vector[rows(x)] bound;
  if (rho < 0) {
    bound = larger(rate1, rate2);
  } else {
    bound = larger(rate1 .* rate2, one);
  }
  vector[rows(x)] kept_rho = rho * inv(larger(abs(rho) / 0.99 * bound, one));
  return sum(log1p((2 * abs(x - y) - 1) .* (x + (1 - x) .* rate1) .* (y + (1 - y) .* rate2) .* kept_rho));
}

// The variance is rate + (noise * rate)^2. In this form it stays accurate as noise nears 0.
// sides_above holds how many counts exceed 0, 1, 2, ...
real negative_binomial_counts(data vector count, vector log_rate, real noise, data vector sides_above) {
  real excess = square(noise);
  vector[rows(sides_above)] ladder = cumulative_sum(rep_vector(1, rows(sides_above))) - 1;
  return dot_product(count, log_rate) - dot_product(count + inv(excess), log1p(excess * exp(log_rate)))
         + dot_product(sides_above, log1p(excess * ladder));
}

// The sd is noise * mean.
real gamma_amounts(data vector amount, vector log_mean, real noise) {
  real shape = inv_square(noise);
  return rows(amount) * (shape * log(shape) - lgamma(shape))
         + shape * (sum(log(amount)) - sum(log_mean) - dot_product(amount, exp(-log_mean)));
}

real normal_margins(data vector margin, vector expected, real noise) {
  return -rows(margin) * log(noise) - 0.5 * dot_self(margin - expected) / square(noise);
}

// result is 1 for a home win, 0 for a draw and -1 for an away win. A logistic variable around lead decides it, by
// falling above draw_band, below -draw_band, or between them.
real ordered_results(data vector result, vector lead, real draw_band) {
  vector[rows(result)] decided = abs(result);
  vector[rows(result)] of_draw = log_inv_logit(lead + draw_band) + log_inv_logit(draw_band - lead) + log1m_exp(-2 * draw_band);
  return dot_product(decided, log_inv_logit(result .* lead - draw_band)) + dot_product(1 - decided, of_draw);
}

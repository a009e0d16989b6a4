// Any model: a family, and terms that reach this program as the columns of one matrix.
//   predictors = columns * latent
//   effect[j] ~ normal(mean[j] + rho * effect[previous[j]], sd[j] * sigma * sqrt(1 - rho^2))
//   coefficient[j] ~ normal(mean[j], sd[j])
//   (home value, away value) ~ family(home predictor, away predictor), to the power 1 / dispersion
// The latent values are the effects, whose priors have hyperparameters, and then the coefficients.
// The sampler's coordinates are derived in docs/methods.md.
functions {
  #include include/shared_counts.stan
  #include include/families.stan
  #include include/hyperpriors.stan
}
data {
  int<lower=1> n_matches;
  vector[2 * n_matches] value; // every home side, then every away side
  int<lower=1> family;
  real<lower=0> dispersion;

  int<lower=1> n_effects;
  int<lower=1> n_coefficients;
  int<lower=1> n_entries; // of the columns, in compressed sparse rows
  vector[n_entries] entry;
  array[n_entries] int<lower=1, upper=n_effects + n_coefficients> entry_column;
  array[2 * n_matches + 1] int<lower=1> row_start;

  // The terms' hyperparameters, then the family's own parameters.
  int<lower=1> n_hyperparameters;
  int<lower=0> n_family_parameters;
  array[n_hyperparameters] int<lower=1, upper=4> prior_kind;
  vector[n_hyperparameters] prior_a;
  vector[n_hyperparameters] prior_b;

  vector[n_coefficients] coefficient_mean;
  vector<lower=0>[n_coefficients] coefficient_sd;
  vector[n_effects] effect_mean;
  vector<lower=0>[n_effects] effect_sd;
  // Positions among the hyperparameters. One past the last means none.
  array[n_effects] int<lower=1, upper=n_hyperparameters + 1> scale_of;
  array[n_effects] int<lower=1, upper=n_hyperparameters + 1> persistence_of;
  vector<lower=0, upper=1>[n_effects] carries_whole;
  // Effects are sorted into generations. Each one's previous effect is in the generation before.
  array[n_effects] int<lower=1, upper=n_effects> previous;
  int<lower=1> n_generations;
  array[n_generations + 1] int<lower=1> generation_start;

  // What some families need.
  int<lower=0> n_shared;
  int<lower=0> max_degree;
  array[max_degree + 1] int<lower=1> degree_start;
  matrix[n_shared, max_degree] polynomial;
  array[n_shared] int<lower=1, upper=n_matches> shared_match;
  int<lower=0> n_low;
  array[n_low] int<lower=1, upper=n_matches> low_match;
  int<lower=0> max_value;
  vector[max_value] sides_above;

  // The approximation's estimates, which centre and scale the coordinates. They affect speed, never the posterior.
  vector[n_hyperparameters] hyperparameter_guess;
  vector<lower=0>[n_hyperparameters] hyperparameter_spread;
  vector<lower=0>[n_effects] effect_information;
  vector[n_effects] effect_pull;
  vector[n_coefficients] coefficient_guess;
  matrix[n_coefficients, n_effects + n_hyperparameters + n_coefficients] coefficient_slopes;
}
transformed data {
  int POISSON = 1, BIVARIATE_POISSON = 2, DIXON_COLES = 3, NEGATIVE_BINOMIAL = 4, GAMMA = 5, NORMAL = 6,
      SHARED_RATE = 7, BRADLEY_TERRY = 8, ORDERED_LOGIT = 9;
  vector[n_matches] home_value = head(value, n_matches);
  vector[n_matches] away_value = tail(value, n_matches);
}
parameters {
  vector[n_hyperparameters] hyperparameter_raw;
  vector[n_effects] effect_raw;
  vector[n_coefficients] coefficient_raw;
}
transformed parameters {
  vector[n_hyperparameters] hyperparameter;
  vector[n_effects] effect;
  vector[n_coefficients] coefficient;
  for (h in 1 : n_hyperparameters) {
    hyperparameter[h] = hyperparameter_jacobian(hyperparameter_guess[h] + hyperparameter_spread[h] * hyperparameter_raw[h],
                                                prior_kind[h]);
  }
  {
    vector[n_effects] rho = append_row(hyperparameter, 0)[persistence_of];
    vector[n_effects] precision = inv(square(effect_sd .* append_row(hyperparameter, 1)[scale_of]) .* (1 - square(rho)));
    vector[n_effects] variance = inv(precision + effect_information);
    vector[n_effects] weight = variance .* precision .* (rho + carries_whole);
    effect = variance .* (precision .* effect_mean + effect_pull) + sqrt(variance) .* effect_raw;
    for (g in 2 : n_generations) {
      int first = generation_start[g], last = generation_start[g + 1] - 1;
      effect[first : last] += weight[first : last] .* effect[previous[first : last]];
    }
    jacobian += 0.5 * sum(log(variance));
  }
  coefficient = coefficient_guess + coefficient_slopes * append_row(effect, append_row(hyperparameter_raw, coefficient_raw));
}
model {
  for (h in 1 : n_hyperparameters) {
    hyperparameter[h] ~ hyperprior(prior_kind[h], prior_a[h], prior_b[h]);
  }
  vector[n_effects] rho = append_row(hyperparameter, 0)[persistence_of];
  vector[n_effects] sigma = effect_sd .* append_row(hyperparameter, 1)[scale_of];
  effect ~ normal(effect_mean + (rho + carries_whole) .* effect[previous], sigma .* sqrt(1 - square(rho)));
  coefficient ~ normal(coefficient_mean, coefficient_sd);

  vector[2 * n_matches] predictor = csr_matrix_times_vector(2 * n_matches, n_effects + n_coefficients, entry,
                                                            entry_column, row_start, append_row(effect, coefficient));
  vector[n_matches] home = head(predictor, n_matches);
  vector[n_matches] away = tail(predictor, n_matches);
  vector[n_family_parameters] own = tail(hyperparameter, n_family_parameters);
  real log_likelihood;
  if (family == POISSON) {
    log_likelihood = poisson_counts(value, predictor);
  } else if (family == BIVARIATE_POISSON) { // own[1] is gamma = log lambda3
    vector[n_shared] ratio = exp(own[1] - home[shared_match] - away[shared_match]);
    log_likelihood = poisson_counts(value, predictor) - n_matches * exp(own[1])
                     + shared_count_terms(ratio, polynomial, degree_start);
  } else if (family == DIXON_COLES) {
    vector[size(low_match)] home_rate = exp(home[low_match]);
    vector[size(low_match)] away_rate = exp(away[low_match]);
    log_likelihood = poisson_counts(value, predictor)
                     + dixon_coles_terms(home_value[low_match], away_value[low_match], home_rate, away_rate, own[1]);
  } else if (family == NEGATIVE_BINOMIAL) {
    log_likelihood = negative_binomial_counts(value, predictor, own[1], sides_above);
  } else if (family == GAMMA) {
    log_likelihood = gamma_amounts(value, predictor, own[1]);
  } else if (family == NORMAL) {
    log_likelihood = normal_margins(home_value - away_value, home - away, own[1]);
  } else if (family == SHARED_RATE) {
    log_likelihood = poisson_counts(value, log(exp(predictor) + exp(own[1])));
  } else if (family == BRADLEY_TERRY) {
    log_likelihood = sum(log_inv_logit((home_value - away_value) .* (home - away)));
  } else if (family == ORDERED_LOGIT) {
    log_likelihood = ordered_results(home_value - away_value, home - away, own[1]);
  }
  target += log_likelihood / dispersion;
}

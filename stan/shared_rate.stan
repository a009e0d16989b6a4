// The lambda3 > 0 models in the code released with Benz & Lopez (2021). Each count is independent:
//   count ~ Poisson(exp(intercept + home_advantage + attack + defence) + lambda3)
// The data fix each season's total rate but hardly its split between exp(intercept) and lambda3, so the
// sampler's coordinates follow that ridge. Derivations: docs/methods.md.
functions {
  #include include/team_effects.stan
}
data {
  #include include/league_data.stan

  // A cell gathers the counts that have the same rate. Cells are sorted by season.
  int<lower=1> n_cells;
  array[n_seasons + 1] int<lower=1> cell_start;
  array[n_cells] int<lower=1, upper=n_teams> cell_team;
  array[n_cells] int<lower=1, upper=n_teams> cell_opponent;
  array[n_cells] int<lower=1, upper=n_periods + 1> cell_side; // 1 is away, and 1 + p is at home in period p
  vector[n_cells] cell_matches;
  vector[n_cells] cell_total;

  vector<lower=0>[n_seasons] rate_guess;
  vector<lower=0>[n_seasons] rate_spread;
  vector[n_periods] home_advantage_guess;
  vector<lower=0>[n_periods] home_advantage_information;
}
transformed data {
  matrix[n_periods + 1, n_periods] side_at_home = append_row(zeros_row_vector(n_periods), identity_matrix(n_periods));
  vector[n_seasons] mean_cell_matches = season_means(cell_matches, cell_start);
  vector[n_periods] prior_precision = inv_square(home_advantage_sd);
  real overshoot = 0.5 * min(rate_spread ./ rate_guess);
}
parameters {
  real covariance_raw;
  vector[n_seasons] rate_raw;
  vector[n_periods] home_advantage_raw;
  vector[1 + has_defence] sigma_raw;
  vector[n_teams] attack_raw;
  vector[n_teams * has_defence] defence_raw;
}
transformed parameters {
  vector[n_seasons] intercept; // mu
  vector[n_periods] home_advantage; // T, T'
  vector[1] log_covariance; // gamma = log lambda3
  vector[1 + has_defence] sigma;
  vector[n_teams] attack; // alpha; tau for cards
  vector[n_teams * has_defence] defence; // delta
  {
    // lambda3 moves in small steps as it nears the lowest season's rate.
    log_covariance[1] = log(min(rate_guess)) + log_inv_logit(covariance_raw) + overshoot * covariance_raw;
    jacobian += log(inv_logit(-covariance_raw) + overshoot);

    // What lambda3 leaves of each season's mean rate, kept positive by a softplus.
    vector[n_seasons] gap = (rate_guess - exp(log_covariance[1])) ./ rate_spread + rate_raw;
    vector[n_seasons] excess = rate_spread .* log1p_exp(gap);
    jacobian += sum(log_inv_logit(gap) - log(excess));

    // Effects act on that share of the rate alone, so they grow as it shrinks.
    real share = sum(excess + rate_spread) / sum(rate_guess);
    vector[n_periods] variance = inv(prior_precision + square(share) * home_advantage_information);
    home_advantage = sqrt(variance) .* home_advantage_raw + variance
      .* (prior_precision .* home_advantage_mean + share * home_advantage_information .* home_advantage_guess);
    sigma = exp(log_sigma_guess + log_sigma_spread .* sigma_raw) / share;
    jacobian += 0.5 * sum(log(variance)) + sum(log(sigma));
    real information = square(share) * team_information;
    attack = team_effects_jacobian(attack_raw, sigma[1], team_guess[1], inv(share), information, team_season,
                                   season_start);
    vector[n_cells] relative_rate = exp(side_at_home * home_advantage)[cell_side] .* exp(attack)[cell_team];
    if (has_defence) {
      defence = team_effects_jacobian(defence_raw, sigma[2], team_guess[2], inv(share), information, team_season,
                                      season_start);
      relative_rate = relative_rate .* exp(defence)[cell_opponent];
    }
    vector[n_cells] relative_total = cell_matches .* relative_rate;
    intercept = log(excess .* mean_cell_matches ./ season_means(relative_total, cell_start));
  }
}
model {
  intercept ~ normal(intercept_mean, intercept_sd);
  home_advantage ~ normal(home_advantage_mean, home_advantage_sd);
  log_covariance ~ normal(0, log_covariance_sd);
  attack ~ team_prior(sigma[1], sigma_shape, sigma_scale);

  // Exponentiated per team and per side, of which there are fewer than cells.
  vector[n_cells] own_rate = exp(side_at_home * home_advantage)[cell_side]
                             .* exp(intercept[team_season] + attack)[cell_team];
  if (has_defence) {
    defence ~ team_prior(sigma[2], sigma_shape, sigma_scale);
    own_rate = own_rate .* exp(defence)[cell_opponent];
  }
  vector[n_cells] rate = own_rate + exp(log_covariance[1]);
  target += dot_product(cell_total, log(rate)) - dot_product(cell_matches, rate);
}

// Models (2) to (4) of Benz & Lopez (2021), computed from totals:
//   log lambda1 = intercept + period_level + home_advantage + attack[home] + defence[away]
//   log lambda2 = intercept + period_level                  + attack[away] + defence[home]
//   (home count, away count) ~ bivariate Poisson(lambda1, lambda2, lambda3)
// The period level, defence and lambda3 are each optional. Derivations: docs/methods.md.
functions {
  #include include/team_effects.stan
  #include include/shared_counts.stan
}
data {
  #include include/league_data.stan
  int<lower=0> n_levels;
  real<lower=0> period_level_sd;
  int<lower=0, upper=1> has_covariance;
  int<lower=1> n_matches;

  // A block is a season, a period and a side (at home or not).
  int<lower=1> n_blocks;
  array[n_blocks] int<lower=1, upper=n_seasons> block_season;
  matrix[n_blocks, n_periods] block_at_home;
  matrix[n_blocks, n_levels] block_level;
  vector[n_blocks] block_total;
  vector[n_teams] total_for;
  vector[n_teams] total_against;

  // A cell is a team in a block. Its fixtures are some full rounds of the season's teams, plus a sparse remainder.
  int<lower=1> n_cells;
  array[n_cells] int<lower=1, upper=n_blocks> cell_block;
  array[n_cells] int<lower=1, upper=n_teams> cell_team;
  vector[n_cells] cell_matches;
  vector[n_cells] cell_matches_in_rounds;
  int<lower=0> n_remainder;
  vector[n_remainder] remainder_matches;
  array[n_remainder] int<lower=1, upper=n_teams> remainder_opponent;
  array[n_cells + 1] int<lower=1> remainder_start;

  // With lambda3 > 0: the matches in which both sides' counts are positive.
  int<lower=0> n_shared;
  int<lower=0> max_degree;
  array[max_degree + 1] int<lower=1> degree_start;
  matrix[n_shared, max_degree] polynomial;
  array[n_shared] int<lower=1, upper=n_cells> shared_home_cell;
  array[n_shared] int<lower=1, upper=n_cells> shared_away_cell;

  int<lower=1> n_coefficients;
  vector[n_coefficients] coefficient_guess;
  matrix[n_coefficients, n_coefficients] coefficient_spread;
}
transformed data {
  array[n_cells] int cell_season = block_season[cell_block];
}
parameters {
  vector[n_coefficients] coefficient_raw;
  vector[1 + has_defence] sigma_raw;
  vector[n_teams] attack_raw;
  vector[n_teams * has_defence] defence_raw;
}
transformed parameters {
  vector[n_seasons] intercept; // mu
  vector[n_periods] home_advantage; // T, T'
  vector[n_levels] period_level;
  vector[has_covariance] log_covariance; // gamma = log lambda3
  vector[1 + has_defence] sigma = exp(log_sigma_guess + log_sigma_spread .* sigma_raw);
  vector[n_teams] attack // alpha; tau for cards
    = team_effects_jacobian(attack_raw, sigma[1], team_guess[1], 1, team_information, team_season, season_start);
  vector[n_teams * has_defence] defence; // delta
  jacobian += sum(log(sigma));
  {
    vector[n_coefficients] coefficients = coefficient_guess + coefficient_spread * coefficient_raw;
    home_advantage = segment(coefficients, n_seasons + 1, n_periods);
    period_level = coefficients[n_seasons + n_periods + 1 : n_seasons + n_periods + n_levels];
    log_covariance = tail(coefficients, has_covariance);
    vector[n_teams] effects = attack;
    if (has_defence) {
      defence = team_effects_jacobian(defence_raw, sigma[2], team_guess[2], 1, team_information, team_season,
                                      season_start);
      effects += defence;
    }
    // The data fix mu + mean(attack) + mean(defence), so that sum is what is sampled.
    intercept = head(coefficients, n_seasons) - season_means(effects, season_start);
  }
}
model {
  intercept ~ normal(intercept_mean, intercept_sd);
  home_advantage ~ normal(home_advantage_mean, home_advantage_sd);
  period_level ~ normal(0, period_level_sd);
  log_covariance ~ normal(0, log_covariance_sd);
  attack ~ team_prior(sigma[1], sigma_shape, sigma_scale);

  vector[n_blocks] block_log_rate = intercept[block_season] + block_at_home * home_advantage;
  if (n_levels > 0) {
    block_log_rate += block_level * period_level;
  }
  vector[n_cells] cell_rate = exp(block_log_rate)[cell_block] .* exp(attack)[cell_team];

  // Independent Poisson: sum(count * log lambda) - sum(lambda)
  target += dot_product(block_total, block_log_rate) + dot_product(total_for, attack);
  if (has_defence) {
    defence ~ team_prior(sigma[2], sigma_shape, sigma_scale);
    vector[n_teams] leakiness = exp(defence);
    vector[n_seasons] mean_leakiness = season_means(leakiness, season_start);
    vector[n_cells] opposition = cell_matches_in_rounds .* mean_leakiness[cell_season]
      + csr_matrix_times_vector(n_cells, n_teams, remainder_matches, remainder_opponent, remainder_start, leakiness);
    target += dot_product(total_against, defence) - dot_product(cell_rate, opposition);
    if (has_covariance) {
      cell_rate = cell_rate .* leakiness[cell_team];
    }
  } else {
    target += -dot_product(cell_rate, cell_matches);
  }

  // lambda1 * lambda2 is now the product of the two sides' cell rates.
  if (has_covariance) {
    vector[n_cells] root_ratio = exp(0.5 * log_covariance[1]) * inv(cell_rate);
    target += -n_matches * exp(log_covariance[1]);
    vector[n_shared] ratio = root_ratio[shared_home_cell] .* root_ratio[shared_away_cell];
    target += shared_count_terms(ratio, polynomial, degree_start);
  }
}

// The general model, match by match, for what totals cannot express:
//   home effect = home_advantage[period] + season_home_effect + covariates * home_slope, or 0 at a neutral ground
//   log rate1 = level + home effect + clubs / 4 + attack[home] + defence[away]
//   log rate2 = level               - clubs / 4 + attack[away] + defence[home]
//   clubs = club_home_effect[home] + club_home_effect[away], or 0 at a neutral ground
//   level = intercept + period_level + covariates * level_slope
// The normal likelihood takes the difference of the two as the mean margin, so it has no level.
functions {
  #include include/team_effects.stan
  #include include/shared_counts.stan

  // fmax, in a form that keeps Stan's fast vector layout.
  vector larger(vector a, vector b) {
    return 0.5 * (a + b + abs(a - b));
  }

  // For matches whose counts x and y are 0 or 1. Each match's rho is kept where all four have a positive probability.
  real dixon_coles_terms(vector rate1, vector rate2, real rho, data vector x, data vector y) {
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
}
data {
  #include include/league_data.stan
  // 1 Poisson, 2 bivariate Poisson, 3 Dixon-Coles, 4 negative binomial, 5 gamma, 6 normal margin
  int<lower=1, upper=6> likelihood;
  int<lower=1> n_matches;
  array[n_matches] int<lower=1, upper=n_teams> home;
  array[n_matches] int<lower=1, upper=n_teams> away;
  vector[n_matches] at_home;
  vector[n_matches] home_value;
  vector[n_matches] away_value;

  int<lower=0> n_levels;
  int<lower=0> n_covariates;
  int<lower=0, upper=1> has_level;
  // The columns of home_advantage and home_slope; and of period_level and level_slope.
  matrix[n_matches, n_periods + n_covariates] home_columns;
  matrix[n_matches, n_levels + n_covariates * has_level] level_columns;
  int<lower=0, upper=1> by_season;
  int<lower=0> n_clubs;
  array[n_clubs > 0 ? n_teams : 0] int<lower=1, upper=n_clubs> team_club;
  // Each team's mean covariates at home. Strength may depend on them, as it does on crowds.
  matrix[n_teams, n_covariates] team_covariates;

  real<lower=0> period_level_sd;
  real<lower=0> slope_sd;
  vector<lower=0>[by_season + (n_clubs > 0)] home_sigma_scale;
  real<lower=0> rho_sd;
  real<lower=0> noise_scale;

  int<lower=0> n_shared;
  int<lower=0> max_degree;
  array[max_degree + 1] int<lower=1> degree_start;
  matrix[n_shared, max_degree] polynomial;
  array[n_shared] int<lower=1, upper=n_matches> shared_match;
  int<lower=0> n_low;
  array[n_low] int<lower=1, upper=n_matches> low_match; // neither side has more than 1
  int<lower=0> max_value;
  vector[max_value] sides_above; // how many values exceed 0, 1, 2, ...

  int<lower=1> n_coefficients;
  vector[n_coefficients] coefficient_guess;
  matrix[n_coefficients, n_coefficients] coefficient_spread;
  real log_noise_guess;
  real<lower=0> log_noise_spread;
}
transformed data {
  array[n_matches] int season = team_season[home];
  int n_intercepts = n_seasons * has_level;
  int n_home = cols(home_columns);
  int n_level = cols(level_columns);
  vector[max_value] ladder = linspaced_vector(max_value, 0, max(max_value - 1, 0));
  real sum_log_value = likelihood == 5 ? sum(log(home_value .* away_value)) : 0;
}
parameters {
  vector[n_coefficients] coefficient_raw;
  vector[1 + has_defence] sigma_raw;
  vector[n_teams] attack_raw;
  vector[n_teams * has_defence] defence_raw;
  vector[size(home_sigma_scale)] home_sigma_raw;
  vector[n_seasons * by_season] season_step_raw;
  vector[n_clubs] club_raw;
  vector[n_covariates * (1 + has_defence)] strength_slope_raw;
  vector[likelihood == 3] rho_raw;
  vector[likelihood >= 4] noise_raw;
}
transformed parameters {
  vector[n_intercepts] intercept; // mu
  vector[n_periods] home_advantage; // T
  vector[n_covariates] home_slope;
  vector[n_levels] period_level;
  vector[n_level - n_levels] level_slope;
  vector[n_covariates * (1 + has_defence)] strength_slope
    = exp(log_sigma_guess[1]) / sqrt(n_teams) * strength_slope_raw;
  vector[likelihood == 2] log_covariance; // gamma = log lambda3
  vector[likelihood == 3] rho = rho_raw * fmin(rho_sd, 1.5 / sqrt(n_matches));
  vector[likelihood >= 4] noise = exp(log_noise_guess + log_noise_spread * noise_raw);
  vector[1 + has_defence] sigma = exp(log_sigma_guess + log_sigma_spread .* sigma_raw);
  vector[n_teams] attack
    = team_effects_jacobian(attack_raw, sigma[1], team_guess[1], 1, team_information, team_season, season_start);
  vector[n_teams * has_defence] defence;
  vector[size(home_sigma_scale)] home_sigma = 0.5 * home_sigma_scale .* exp(home_sigma_raw);
  vector[n_seasons * by_season] season_home_effect; // a random walk, centred
  vector[n_clubs] club_home_effect;
  jacobian += sum(log(sigma)) + sum(log(noise)) + sum(home_sigma_raw);
  // As sigma shrinks, the effects close in on their regression line.
  attack += team_covariates * head(strength_slope, n_covariates) / (1 + team_information * square(sigma[1]));
  if (has_defence) {
    defence = team_effects_jacobian(defence_raw, sigma[2], team_guess[2], 1, team_information, team_season,
                                    season_start)
              + team_covariates * tail(strength_slope, n_covariates) / (1 + team_information * square(sigma[2]));
  }
  if (by_season) {
    season_home_effect = home_sigma[1] * (cumulative_sum(season_step_raw) - mean(cumulative_sum(season_step_raw)));
  }
  if (n_clubs > 0) {
    club_home_effect = home_sigma[1 + by_season] * club_raw;
  }
  {
    vector[n_coefficients] coefficients = coefficient_guess + coefficient_spread * coefficient_raw;
    home_advantage = segment(coefficients, n_intercepts + 1, n_periods);
    home_slope = coefficients[n_intercepts + n_periods + 1 : n_intercepts + n_home];
    period_level = coefficients[n_intercepts + n_home + 1 : n_intercepts + n_home + n_levels];
    level_slope = coefficients[n_intercepts + n_home + n_levels + 1 : n_intercepts + n_home + n_level];
    log_covariance = tail(coefficients, likelihood == 2);
    if (has_level) {
      intercept = head(coefficients, n_seasons) - season_means(attack, season_start);
      if (has_defence) {
        intercept -= season_means(defence, season_start);
      }
    }
  }
}
model {
  intercept ~ normal(intercept_mean, intercept_sd);
  home_advantage ~ normal(home_advantage_mean, home_advantage_sd);
  period_level ~ normal(0, period_level_sd);
  home_slope ~ normal(0, slope_sd);
  level_slope ~ normal(0, slope_sd);
  log_covariance ~ normal(0, log_covariance_sd);
  rho ~ normal(0, rho_sd);
  noise ~ normal(0, noise_scale);
  home_sigma ~ normal(0, home_sigma_scale);
  season_step_raw ~ std_normal();
  club_raw ~ std_normal();
  strength_slope ~ normal(0, slope_sd);
  target += team_prior_lupdf(attack - team_covariates * head(strength_slope, n_covariates)
                             | sigma[1], sigma_shape, sigma_scale);

  vector[n_teams] own = attack;
  if (has_level) {
    own += intercept[team_season];
  }
  vector[n_matches] log_rate1 = own[home] + home_columns * append_row(home_advantage, home_slope);
  vector[n_matches] log_rate2 = own[away];
  if (has_defence) {
    target += team_prior_lupdf(defence - team_covariates * tail(strength_slope, n_covariates)
                               | sigma[2], sigma_shape, sigma_scale);
    log_rate1 += defence[away];
    log_rate2 += defence[home];
  }
  if (n_level > 0) {
    vector[n_matches] level = level_columns * append_row(period_level, level_slope);
    log_rate1 += level;
    log_rate2 += level;
  }
  if (by_season) {
    log_rate1 += at_home .* season_home_effect[season];
  }
  if (n_clubs > 0) {
    vector[n_teams] by_team = club_home_effect[team_club];
    vector[n_matches] quarter = (0.25 * at_home) .* (by_team[home] + by_team[away]);
    log_rate1 += quarter;
    log_rate2 -= quarter;
  }

  if (likelihood == 6) {
    target += -n_matches * log(noise[1])
              - 0.5 * dot_self(home_value - away_value - (log_rate1 - log_rate2)) / square(noise[1]);
  } else if (likelihood == 5) {
    real shape = inv_square(noise[1]);
    target += 2 * n_matches * (shape * log(shape) - lgamma(shape))
              + shape * (sum_log_value - sum(log_rate1 + log_rate2) - dot_product(home_value, exp(-log_rate1))
                         - dot_product(away_value, exp(-log_rate2)));
  } else {
    target += dot_product(home_value, log_rate1) + dot_product(away_value, log_rate2);
    if (likelihood == 4) {
      // The variance is rate + (noise * rate)^2. In this form it stays accurate as noise nears 0.
      real excess = square(noise[1]);
      target += dot_product(sides_above, log1p(excess * ladder))
                - dot_product(home_value + inv(excess), log1p(excess * exp(log_rate1)))
                - dot_product(away_value + inv(excess), log1p(excess * exp(log_rate2)));
    } else {
      target += -sum(exp(log_rate1)) - sum(exp(log_rate2));
    }
  }
  if (likelihood == 2) {
    target += -n_matches * exp(log_covariance[1]);
    target += shared_count_terms(exp(log_covariance[1] - log_rate1[shared_match] - log_rate2[shared_match]),
                                 polynomial, degree_start);
  }
  if (likelihood == 3) {
    target += dixon_coles_terms(exp(log_rate1[low_match]), exp(log_rate2[low_match]), rho[1], home_value[low_match],
                                away_value[low_match]);
  }
}

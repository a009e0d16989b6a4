// Kulenović and Demšar's models on sufficient statistics, with their flat priors. See docs/studies/factors.md.
// Several seasons and no factors: the hierarchical models (7) and (8). One "season" and K factors: regression (9).
data {
  int<lower=1> S;
  int<lower=0, upper=(S == 1 ? 3 : 0)> K;
  vector<lower=K + 3>[S] count;
  vector[S] mean_y;
  vector<lower=0>[S] yy;  // yy, xy and xx are sums of products about the means
  vector[K] mean_x;
  vector[K] xy;
  matrix[K, K] xx;
}
transformed data {
  // The sampler's coordinates are close to independent standard normals.
  vector[K] least_squares;
  matrix[K, K] slope_scale;
  if (K > 0) {
    least_squares = xx \ xy;
    slope_scale = cholesky_decompose(inverse_spd(xx));
  }
  vector[S] sigma_guess = sqrt((yy - sum(least_squares .* xy)) ./ (count - K - 1));
  real spread_guess = S > 1 ? sqrt(variance(mean_y) + mean(square(sigma_guess) ./ count)) / 3 : 0;
}
parameters {
  real level_raw;
  vector[K] slope_raw;
  vector[S] sigma_raw;
  vector[S > 1] spread_raw;
}
transformed parameters {
  vector[S] sigma = sigma_guess .* exp(sigma_raw ./ sqrt(2 * (count - K - 1)));  // σ_season
  vector[S > 1] spread = spread_guess * log1p_exp(spread_raw);  // σ_league
  vector[K] slope;  // β
  real level;  // μ_league, or the regression's value at the factors' means
  if (K > 0) {
    slope = least_squares + sigma[1] * (slope_scale * slope_raw);
  }
  {
    vector[S] weight = inv(sum(square(spread)) + square(sigma) ./ count);
    level = dot_product(weight, mean_y) / sum(weight) + level_raw / sqrt(sum(weight));
  }
}
model {
  // Each μ_season is integrated out here, and drawn below.
  vector[S] variance_of_mean = sum(square(spread)) + square(sigma) ./ count;
  real explained = K > 0 ? 2 * dot_product(slope, xy) - quad_form(xx, slope) : 0;
  mean_y ~ normal(level, sqrt(variance_of_mean));
  target += -dot_product(count - 1, log(sigma)) - 0.5 * sum((yy - explained) ./ square(sigma));

  // The Jacobian of the coordinates
  target += sum(log(sigma)) + sum(log_inv_logit(spread_raw)) + K * log(sigma[1]) - 0.5 * log(sum(inv(variance_of_mean)));
}
generated quantities {
  real intercept = level - sum(slope .* mean_x);  // α
  vector[S > 1 ? S : 0] season_mean;  // μ_season
  for (s in 1 : size(season_mean)) {
    real noise = square(sigma[s]) / count[s];
    real share = square(spread[1]) / (square(spread[1]) + noise);
    season_mean[s] = level + share * (mean_y[s] - level) + sqrt(share * noise) * std_normal_rng();
  }
}

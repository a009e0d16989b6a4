// Team effects and their scales, shared by every program. Derivations: docs/methods.md.

// The mean of each season's run of `values`, as one sparse product.
vector season_means(vector values, data array[] int season_start) {
  return csr_matrix_times_vector(size(season_start) - 1, rows(values), rep_vector(1, rows(values)),
                                 linspaced_int_array(rows(values), 1, rows(values)), season_start, values)
         ./ (to_vector(season_start[2 : ]) - to_vector(season_start[ : size(season_start) - 1]));
}

// An exact change of variables that leaves `raw` close to standard normal whatever sigma is.
// `guess` and `information` describe the likelihood roughly; they affect speed, never the posterior.
vector team_effects_jacobian(vector raw, real sigma, data vector guess, real guess_scale, real information,
                             data array[] int team_season, data array[] int season_start) {
  int n_seasons = size(season_start) - 1;
  real spread = inv_sqrt(inv_square(sigma) + information);
  vector[n_seasons] common = (sigma - spread) * season_means(raw, season_start);
  jacobian += (rows(raw) - n_seasons) * log(spread) + n_seasons * log(sigma);
  return information * square(spread) * guess_scale * guess + spread * raw + common[team_season];
}

// effects ~ normal(0, sigma), with sigma ~ inverse gamma(shape, scale), or half-normal(scale) if shape is 0.
real team_prior_lpdf(vector effects, real sigma, data real shape, data real scale) {
  real scale_prior = shape > 0 ? inv_gamma_lupdf(sigma | shape, scale) : normal_lupdf(sigma | 0, scale);
  return scale_prior - rows(effects) * log(sigma) - 0.5 * dot_self(effects) / square(sigma);
}

// The paper's models written match by match, with no reduction and no change of variables:
// goals with lambda3 = 0 (has_defence), or the released yellow-card models (otherwise).
data {
  int<lower=0, upper=1> has_defence;
  int<lower=0, upper=1> has_covariance;
  int<lower=1> n_matches;
  int<lower=1> n_teams;
  int<lower=1> n_seasons;
  int<lower=1> n_periods;
  array[n_matches] int<lower=1, upper=n_teams> home;
  array[n_matches] int<lower=1, upper=n_teams> away;
  array[n_matches] int<lower=1, upper=n_seasons> season;
  array[n_matches] int<lower=1, upper=n_periods> period;
  array[n_matches] int<lower=0> home_count;
  array[n_matches] int<lower=0> away_count;
  vector[n_periods] home_advantage_mean;
  vector<lower=0>[n_periods] home_advantage_sd;
}
parameters {
  vector[n_seasons] intercept;
  vector[n_periods] home_advantage;
  vector[n_teams] attack;
  vector[n_teams * has_defence] defence;
  vector<lower=0>[1 + has_defence] sigma;
  vector[has_covariance] log_covariance;
}
model {
  intercept ~ normal(0, 5);
  home_advantage ~ normal(home_advantage_mean, home_advantage_sd);
  attack ~ normal(0, sigma[1]);
  defence ~ normal(0, sigma[1 + has_defence]);
  sigma ~ inv_gamma(1, 1);
  if (has_covariance) {
    sigma ~ inv_gamma(1, 1);
    log_covariance ~ normal(0, sqrt(2));
  }
  real lambda3 = has_covariance ? exp(log_covariance[1]) : 0;
  vector[n_matches] lambda1;
  vector[n_matches] lambda2;
  for (m in 1 : n_matches) {
    real level = intercept[season[m]];
    if (has_defence) {
      lambda1[m] = exp(level + home_advantage[period[m]] + attack[home[m]] + defence[away[m]]);
      lambda2[m] = exp(level + attack[away[m]] + defence[home[m]]);
    } else {
      lambda1[m] = exp(level + home_advantage[period[m]] + attack[home[m]]) + lambda3;
      lambda2[m] = exp(level + attack[home[m]]) + lambda3;
    }
  }
  home_count ~ poisson(lambda1);
  away_count ~ poisson(lambda2);
}

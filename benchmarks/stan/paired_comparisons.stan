// Model (6) of Benz & Lopez (2021), match by match. The paper gives no prior for the residual scale.
data {
  int<lower=1> n_matches;
  int<lower=1> n_teams;
  array[n_matches] int<lower=1, upper=n_teams> home;
  array[n_matches] int<lower=1, upper=n_teams> away;
  vector[n_matches] margin;
}
parameters {
  real home_advantage; // alpha
  vector[n_teams] strength; // theta
  real<lower=0> sigma_team;
  real<lower=0> sigma;
}
model {
  home_advantage ~ normal(0, 10);
  strength ~ normal(0, sigma_team);
  sigma_team ~ inv_gamma(1, 1);
  sigma ~ inv_gamma(1, 1);
  margin ~ normal(home_advantage + strength[home] - strength[away], sigma);
}

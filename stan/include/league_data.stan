// Data that every program takes. A "team" is one team in one season, and teams are sorted by season.
int<lower=1> n_seasons;
int<lower=1> n_periods;
int<lower=1> n_teams;
array[n_teams] int<lower=1, upper=n_seasons> team_season;
array[n_seasons + 1] int<lower=1> season_start;
int<lower=0, upper=1> has_defence;

// Priors
real intercept_mean;
real<lower=0> intercept_sd;
vector[n_periods] home_advantage_mean;
vector<lower=0>[n_periods] home_advantage_sd;
real<lower=0> log_covariance_sd;
real<lower=0> sigma_shape;
real<lower=0> sigma_scale;

// Rough estimates that centre and scale the sampler's coordinates: attack first, then defence.
array[1 + has_defence] vector[n_teams] team_guess;
real<lower=0> team_information;
vector[1 + has_defence] log_sigma_guess;
vector<lower=0>[1 + has_defence] log_sigma_spread;

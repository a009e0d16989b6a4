// Priors of hyperparameters, by kind: 1 normal(a, b), 2 half-normal(a), 3 inverse gamma(a, b), 4 beta(a, b).

real hyperparameter_jacobian(real free, data int kind) {
  if (kind == 1) {
    return free;
  }
  if (kind == 4) {
    jacobian += log_inv_logit(free) + log1m_inv_logit(free);
    return inv_logit(free);
  }
  jacobian += free;
  return exp(free);
}

real hyperprior_lpdf(real value, data int kind, data real a, data real b) {
  if (kind == 1) {
    return normal_lupdf(value | a, b);
  }
  if (kind == 2) {
    return normal_lupdf(value | 0, a);
  }
  if (kind == 3) {
    return inv_gamma_lupdf(value | a, b);
  }
  return beta_lupdf(value | a, b);
}

// What the bivariate Poisson adds to two independent Poisson terms and -lambda3, summed over matches:
// log sum_k choose(x, k) choose(y, k) k! ratio^k, with ratio = lambda3 / (lambda1 lambda2).
// Matches are sorted by min(x, y), the polynomial's degree. See docs/methods.md.
// Pass `ratio` as a variable: stanc inlines this function, and would compute an expression again for every degree.
real shared_count_terms(vector ratio, data matrix polynomial, data array[] int degree_start) {
  real total = 0;
  for (degree in 1 : size(degree_start) - 1) {
    int first = degree_start[degree];
    int last = degree_start[degree + 1] - 1;
    if (last >= first) {
      vector[last - first + 1] r = ratio[first : last];
      vector[last - first + 1] horner = polynomial[first : last, degree] .* r;
      for (step in 1 : degree - 1) {
        horner = (horner + polynomial[first : last, degree - step]) .* r;
      }
      total += sum(log(horner + 1));
    }
  }
  if (is_inf(total)) {
    reject("the shared-count sum overflowed");
  }
  return total;
}

"""Evaluate a compiled program at chosen points of its own coordinates."""

import cmdstanpy
import numpy as np

from soccer_ha.inference.stan.problems import stan_problem
from soccer_ha.inference.stan.programs import executable, program_source


class Probe:
    def __init__(self, design):
        self.problem = stan_problem(design)
        name = self.problem.program
        self.program = cmdstanpy.CmdStanModel(exe_file=executable(name, program_source(name)))
        self.data = self.problem.data
        start = self._run(0, 1).stan_variables()
        self.sizes = {name: values.shape[1:] for name, values in start.items() if name.endswith("_raw")}
        self.dimension = sum(int(np.prod(shape)) for shape in self.sizes.values())

    def _run(self, inits, chains):
        with cmdstanpy.disable_logging():
            return self.program.sample(
                self.data,
                inits=inits,
                chains=chains,
                fixed_param=True,
                adapt_engaged=False,
                iter_warmup=0,
                iter_sampling=1,
                sig_figs=17,
                show_progress=False,
            )

    def _named(self, point):
        ends = np.cumsum([int(np.prod(shape)) for shape in self.sizes.values()])
        parts = np.split(point, ends[:-1])
        return {name: part.reshape(shape) for (name, shape), part in zip(self.sizes.items(), parts, strict=True)}

    def parameters(self, points):
        """Every variable at each point."""
        values = self._run([self._named(point) for point in points], len(points)).stan_variables()
        return [{name: np.atleast_1d(draws[index]) for name, draws in values.items()} for index in range(len(points))]

    def with_variables(self, output):
        """The program's output at one point, and the model's own variables."""
        draws = self.problem.variables({name: values[None, None] for name, values in output.items()})
        return output | {name: values[0, 0].astype(float) for name, values in draws.items()}

    def log_density(self, point):
        """The value, and the gradient."""
        row = self.program.log_prob(self._named(point), self.data, jacobian=True, sig_figs=17).to_numpy()[0]
        return row[0], row[1:]

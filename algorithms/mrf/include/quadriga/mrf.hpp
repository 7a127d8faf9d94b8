// Markov random fields: exact samples, marginals, and labellings of low energy. See docs/mrf.md.
#pragma once

#include <quadriga/mrf/images.hpp>
#include <quadriga/mrf/neighbours.hpp>
#include <quadriga/mrf/solvers.hpp>

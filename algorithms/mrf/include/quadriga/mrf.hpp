// Markov random fields: exact samples, marginals, and labellings of low energy. See docs/mrf.md.
#pragma once

#include <quadriga/error.hpp>
#include <quadriga/mrf/graph_model.hpp>
#include <quadriga/mrf/grid_model.hpp>
#include <quadriga/mrf/images.hpp>
#include <quadriga/mrf/solvers.hpp>

// Connected components of detector cells, images and volumes, with a measurement for each.
#pragma once

#include <quadriga/clustering/cells.hpp>
#include <quadriga/clustering/dense.hpp>
#include <quadriga/clustering/products.hpp>
#include <quadriga/clustering/stream.hpp>

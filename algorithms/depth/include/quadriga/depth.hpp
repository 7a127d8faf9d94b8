// Depth images of point clouds, and the points' places in images.
#pragma once

#include <quadriga/depth/images.hpp>
#include <quadriga/depth/projection.hpp>
#include <quadriga/depth/scans.hpp>

#pragma once

#include <quadriga/io/triangle_files.hpp>

namespace quadriga::io::detail {

/// Makes `domain` the one that the triangles, three indices each, cover. They have an attribute
/// each, or none. Its segments stay; its holes and regions are replaced.
void add_outline(PlanarDomain& domain, const std::vector<std::int32_t>& triangles,
                 const std::vector<double>& attributes);

}  // namespace quadriga::io::detail

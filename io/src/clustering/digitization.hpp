#pragma once

#include <quadriga/io/cells.hpp>

namespace quadriga::io::detail {

/// The bins and the readout of the modules of `cells`, from ACTS' digitization JSON.
GeometryTable parse_digitization(std::string_view text, const std::string& name,
                                 const CellTable& cells);

}  // namespace quadriga::io::detail

#pragma once

namespace quadriga {

struct Rectangle {
  double min_x = 0, min_y = 0, max_x = 0, max_y = 0;
};

/// Entry (row, column) of a raster stands at (x + column * step_x, y + row * step_y).
struct RasterGrid {
  double x = 0, y = 0;
  double step_x = 1, step_y = 1;
};

/// A box whose opposite sides are joined. Along an axis that is not periodic it means nothing.
struct PeriodicBox {
  Rectangle box;
  bool in_x = true, in_y = true;
};

}  // namespace quadriga

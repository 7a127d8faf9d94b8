// Points in the plane, and their triangulations.
#pragma once

#include <cstdint>
#include <quadriga/io/array.hpp>
#include <quadriga/io/columns.hpp>
#include <string>
#include <string_view>

namespace quadriga::io {

enum class Heights { drop, keep };

/// An (n, 2) array from a text table or an npy file; (n, 3) if it has heights and they are kept.
Array<double> read_planar_points(const std::string& path, Heights heights = Heights::drop,
                                 Columns* columns = nullptr);
Array<double> parse_planar_points(std::string_view bytes, const std::string& file_name,
                                  Heights heights = Heights::drop, Columns* columns = nullptr);

/// Writes (t, 3) `triangles` of (n, 2) or (n, 3) `points` as npy, csv, ply, obj, vtk or png, by the
/// extension.
void write_mesh(const std::string& path, const Array<double>& points,
                const Array<std::int32_t>& triangles);

}  // namespace quadriga::io

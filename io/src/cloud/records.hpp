// What the formats of point clouds share: numbers at fixed places in binary records or in lines.
#pragma once

#include <array>
#include <optional>
#include <quadriga/error.hpp>

#include "collect.hpp"

namespace quadriga::io::detail {

using quadriga::detail::fail;

struct NumberType {
  char kind = 'F';  ///< 'F'loat, signed 'I'nteger or 'U'nsigned integer.
  std::size_t size = 4;
  bool is_big_endian = false;

  bool exists() const;
  double read(const char* bytes) const;
};

/// Point i's value is at start + i * stride: in bytes, or for a line of text its field `start`.
struct Field {
  std::string name;
  NumberType type;
  std::size_t start = 0;
  std::size_t stride = 0;
};

/// A line of text has `width` fields, and may have lists among them: a length and so many values.
struct LineFormat {
  std::size_t width = 0;
  std::vector<std::size_t> lists;  ///< For each, the number of fields before it.
};

/// Picks x, y, z, intensity, colour and time among the fields of a file, by their names.
class Layout {
 public:
  Layout(const std::vector<Field>& fields, const CloudFile& file);

  Attributes attributes() const;

  Point binary_point(std::string_view bytes, std::size_t row) const;

  /// `bytes` must hold all `count` points.
  PointCloud read_binary(std::string_view bytes, std::size_t count) const;

  /// Reads and removes `count` lines; `line` is the number of the one before.
  PointCloud read_text(std::string_view& text, std::size_t count, const LineFormat& format,
                       std::int64_t line) const;

 private:
  template <class Read>
  Point point_of(Read read) const;
  Point text_point(const std::vector<std::string_view>& words, std::int64_t line) const;

  const CloudFile& file_;
  std::array<Field, 3> position_;
  std::optional<Field> intensity_, time_;
  std::vector<Field> channels_;
  std::optional<Field> packed_colour_;
};

/// Refuses a header that promises more than the file holds.
void require_records(const std::string& file_name, std::size_t count, std::size_t record_size,
                     std::size_t bytes);

/// Refuses rows of text beyond the `count` that the header promised.
void require_no_more_rows(const std::string& file_name, std::size_t count, std::string_view rest);

/// A whole number from a header.
std::size_t parse_count(std::string_view word, const std::string& place);

PointCloud parse_pcd(const CloudFile& file);
PointCloud parse_ply(const CloudFile& file);
PointCloud parse_las(const CloudFile& file);
PointCloud parse_raw_scan(const CloudFile& file);

}  // namespace quadriga::io::detail

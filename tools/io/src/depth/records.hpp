// What the formats of point clouds share: numbers at fixed places in binary records or in lines.
#pragma once

#include <array>
#include <optional>
#include <quadriga/error.hpp>
#include <quadriga/io/cloud.hpp>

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

/// A cloud before its origin is chosen.
struct RawCloud {
  std::vector<double> points;
  std::vector<float> intensity;
  std::vector<float> colour;  ///< In any scale.
  float brightest = 255;      ///< The value of white; 0 to guess it from the colours.
};

PointCloud finish_cloud(RawCloud raw);

/// Picks x, y, z, intensity and colour among the fields of a file, by their names.
class Layout {
 public:
  Layout(const std::vector<Field>& fields, std::string file_name);

  /// `bytes` must hold all `count` points.
  RawCloud read_binary(std::string_view bytes, std::size_t count) const;

  /// Reads and removes `count` lines of `width` fields; `line` is the number of the one before.
  RawCloud read_text(std::string_view& text, std::size_t count, std::size_t width,
                     std::int64_t line) const;

 private:
  template <class Read>
  void add_point(RawCloud& cloud, Read read) const;

  std::string file_name_;
  std::array<Field, 3> position_;
  std::optional<Field> intensity_;
  std::vector<Field> colour_;  // three channels, or one field that packs them
};

/// Refuses a header that promises more than the file holds.
void require_records(const std::string& file_name, std::size_t count, std::size_t record_size,
                     std::size_t bytes);

/// A whole number from a header.
std::size_t parse_count(std::string_view word, const std::string& place);

RawCloud parse_pcd(std::string_view bytes, const std::string& name);
RawCloud parse_ply(std::string_view bytes, const std::string& name);
RawCloud parse_las(std::string_view bytes, const std::string& name);

}  // namespace quadriga::io::detail

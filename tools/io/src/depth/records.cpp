#include "records.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "text.hpp"

namespace quadriga::io::detail {
namespace {

template <class To, class From>
To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

std::optional<Field> find_field(const std::vector<Field>& fields,
                                std::initializer_list<std::string_view> names) {
  for (const Field& field : fields) {
    std::string name = field.name;
    for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    if (std::find(names.begin(), names.end(), name) != names.end()) return field;
  }
  return std::nullopt;
}

/// The whole point nearest to the median, which outliers cannot pull away; or zero, if that is
/// close or the coordinates are floats anyway.
Position choose_origin(const std::vector<double>& points) {
  const auto is_float = [](double value) {
    return std::isnan(value) || static_cast<float>(value) == value;
  };
  Position origin{};
  if (std::all_of(points.begin(), points.end(), is_float)) return origin;
  const std::size_t step = 3 * (1 + points.size() / 3000);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::vector<double> sample;
    for (std::size_t i = axis; i < points.size(); i += step) {
      if (std::isfinite(points[i])) sample.push_back(points[i]);
    }
    std::sort(sample.begin(), sample.end());
    if (!sample.empty() && std::fabs(sample[sample.size() / 2]) > 256)
      origin[axis] = std::round(sample[sample.size() / 2]);
  }
  return origin;
}

}  // namespace

bool NumberType::exists() const {
  const bool is_integer = kind == 'I' || kind == 'U';
  return (is_integer && (size == 1 || size == 2)) ||
         ((is_integer || kind == 'F') && (size == 4 || size == 8));
}

double NumberType::read(const char* bytes) const {
  std::uint64_t bits = 0;
  for (std::size_t k = 0; k < size; ++k)
    bits = bits << 8 | static_cast<unsigned char>(bytes[is_big_endian ? k : size - 1 - k]);
  if (kind == 'F')
    return size == 4 ? same_bits<float>(static_cast<std::uint32_t>(bits)) : same_bits<double>(bits);
  if (kind == 'U') return static_cast<double>(bits);
  const std::uint64_t sign = std::uint64_t{1} << (8 * size - 1);
  return static_cast<double>(static_cast<std::int64_t>((bits ^ sign) - sign));
}

PointCloud finish_cloud(RawCloud raw) {
  PointCloud cloud{choose_origin(raw.points),
                   std::vector<float>(raw.points.size()),
                   std::move(raw.intensity),
                   {}};
  for (std::size_t i = 0; i < raw.points.size(); ++i)
    cloud.points[i] = static_cast<float>(raw.points[i] - cloud.origin[i % 3]);
  if (raw.brightest == 0 && !raw.colour.empty()) {
    const float largest = *std::max_element(raw.colour.begin(), raw.colour.end());
    raw.brightest = largest > 255 ? 65535 : largest > 1 ? 255 : 1;
  }
  cloud.colour.reserve(raw.colour.size());
  for (const float channel : raw.colour) {
    const float scaled = channel > 0 ? std::min(channel * 255 / raw.brightest, 255.0F) : 0;
    cloud.colour.push_back(static_cast<std::uint8_t>(std::lround(scaled)));
  }
  return cloud;
}

Layout::Layout(const std::vector<Field>& fields, std::string file_name)
    : file_name_(std::move(file_name)),
      intensity_(find_field(
          fields, {"intensity", "scalar_intensity", "reflectance", "reflectivity", "i"})) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name(1, static_cast<char>('x' + axis));
    const auto field = find_field(fields, {name});
    if (!field) fail(file_name_, ": the header has no field '", name, "'");
    position_[axis] = *field;
  }
  const auto red = find_field(fields, {"red", "r", "diffuse_red"});
  const auto green = find_field(fields, {"green", "g", "diffuse_green"});
  const auto blue = find_field(fields, {"blue", "b", "diffuse_blue"});
  if (red && green && blue) {
    colour_ = {*red, *green, *blue};
  } else if (const auto packed = find_field(fields, {"rgb", "rgba"});
             packed && packed->type.size == 4) {
    colour_ = {*packed};
    colour_[0].type.kind = 'U';  // PCL calls these bits a float
  }
}

template <class Read>
void Layout::add_point(RawCloud& cloud, Read read) const {
  for (const Field& field : position_) cloud.points.push_back(read(field));
  if (intensity_) cloud.intensity.push_back(static_cast<float>(read(*intensity_)));
  if (colour_.size() == 1) {
    // In a text file, too, the bits may be spelled as a float.
    const double value = read(colour_[0]);
    const bool is_whole = value >= 0 && value < 0x1p32 && value == std::floor(value);
    const auto bits = is_whole ? static_cast<std::uint32_t>(value)
                               : same_bits<std::uint32_t>(static_cast<float>(value));
    for (const int shift : {16, 8, 0})
      cloud.colour.push_back(static_cast<float>(bits >> shift & 255));
  } else if (!colour_.empty()) {
    for (const Field& field : colour_) cloud.colour.push_back(static_cast<float>(read(field)));
    if (colour_[0].type.size > 1) cloud.brightest = 0;
  }
}

RawCloud Layout::read_binary(std::string_view bytes, std::size_t count) const {
  RawCloud cloud;
  cloud.points.reserve(3 * count);
  for (std::size_t i = 0; i < count; ++i)
    add_point(cloud, [&](const Field& field) {
      return field.type.read(&bytes[field.start + i * field.stride]);
    });
  return cloud;
}

RawCloud Layout::read_text(std::string_view& text, std::size_t count, std::size_t width,
                           std::int64_t line) const {
  require_records(file_name_, count, 2 * width - 1, text.size());
  RawCloud cloud;
  std::vector<std::string_view> words;
  while (cloud.points.size() < 3 * count) {
    if (text.empty())
      fail(file_name_, ": line ", line, ": the file ends after ", cloud.points.size() / 3, " of ",
           count, " points");
    ++line;
    const std::string_view row = trim(take_line(text));
    if (row.empty()) continue;
    split_fields(row, ' ', words);
    if (words.size() != width)
      fail(file_name_, ": line ", line, ": found ", words.size(), " fields, but the header has ",
           width);
    add_point(cloud, [&](const Field& field) {
      const std::string_view word = words[field.start];
      const char* const end = word.data() + word.size();
      double value = 0;
      const auto parsed = std::from_chars(word.data() + (word.substr(0, 1) == "+"), end, value);
      if (parsed.ec != std::errc() || parsed.ptr != end)
        fail(file_name_, ": line ", line, ": ", quote(word), " is not a number");
      return value;
    });
  }
  return cloud;
}

void require_records(const std::string& file_name, std::size_t count, std::size_t record_size,
                     std::size_t bytes) {
  if (record_size > 0 && count > bytes / record_size) {
    fail(file_name, ": truncated: the header promises ", count, " records of at least ",
         record_size, " bytes, but ", bytes, " bytes follow it");
  }
}

std::size_t parse_count(std::string_view word, const std::string& place) {
  std::uint32_t count = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), count);
  if (error != std::errc() || end != word.data() + word.size())
    fail(place, ": ", quote(word), " is not a whole number from 0 to 2^32");
  return count;
}

}  // namespace quadriga::io::detail

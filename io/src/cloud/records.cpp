#include "records.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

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

std::array<float, 3> unpack_colour(std::uint32_t bits) {
  return {static_cast<float>(bits >> 16 & 255), static_cast<float>(bits >> 8 & 255),
          static_cast<float>(bits & 255)};
}

/// False if the lists do not fit in the line.
bool remove_lists(std::vector<std::string_view>& words, const LineFormat& format) {
  for (const std::size_t place : format.lists) {
    if (place >= words.size()) return false;
    const char* const end = words[place].data() + words[place].size();
    std::uint32_t length = 0;
    const auto parsed = std::from_chars(words[place].data(), end, length);
    if (parsed.ec != std::errc() || parsed.ptr != end || length >= words.size() - place)
      return false;
    const auto list = words.begin() + static_cast<std::ptrdiff_t>(place);
    words.erase(list, list + 1 + length);
  }
  return true;
}

}  // namespace

bool NumberType::exists() const {
  const bool is_integer = kind == 'I' || kind == 'U';
  return (is_integer && (size == 1 || size == 2)) ||
         ((is_integer || kind == 'F') && (size == 4 || size == 8));
}

double NumberType::read(const char* bytes) const {
  if (kind == 'F' && size == 4 && is_big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)) {
    float value = 0;  // nearly every number of a cloud
    std::memcpy(&value, bytes, sizeof value);
    return value;
  }
  std::uint64_t bits = 0;
  for (std::size_t k = 0; k < size; ++k)
    bits = bits << 8 | static_cast<unsigned char>(bytes[is_big_endian ? k : size - 1 - k]);
  if (kind == 'F')
    return size == 4 ? same_bits<float>(static_cast<std::uint32_t>(bits)) : same_bits<double>(bits);
  if (kind == 'U') return static_cast<double>(bits);
  const std::uint64_t sign = std::uint64_t{1} << (8 * size - 1);
  return static_cast<double>(static_cast<std::int64_t>((bits ^ sign) - sign));
}

Layout::Layout(const std::vector<Field>& fields, const CloudFile& file)
    : file_(file),
      intensity_(find_field(
          fields, {"intensity", "scalar_intensity", "reflectance", "reflectivity", "i"})) {
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name(1, static_cast<char>('x' + axis));
    const auto field = find_field(fields, {name});
    if (!field) fail(file.name, ": the header has no field '", name, "'");
    position_[axis] = *field;
  }
  if (file.options.with_times)
    time_ = find_field(fields, {"time", "t", "timestamp", "time_stamp", "stamp", "offset_time",
                                "time_offset", "scalar_time"});
  const auto red = find_field(fields, {"red", "r", "diffuse_red"});
  const auto green = find_field(fields, {"green", "g", "diffuse_green"});
  const auto blue = find_field(fields, {"blue", "b", "diffuse_blue"});
  const auto packed = find_field(fields, {"rgb", "rgba"});
  if (red && green && blue) {
    channels_ = {*red, *green, *blue};
  } else if (packed && packed->type.size == 4) {
    packed_colour_ = packed;
  }
}

Attributes Layout::attributes() const {
  return {intensity_.has_value(), packed_colour_ || !channels_.empty(),
          channels_.empty() || channels_[0].type.size == 1, time_.has_value()};
}

template <class Read>
Point Layout::point_of(Read read) const {
  Point point{{read(position_[0]), read(position_[1]), read(position_[2])}};
  if (intensity_) point.intensity = static_cast<float>(read(*intensity_));
  if (time_) point.time = read(*time_);
  for (std::size_t k = 0; k < channels_.size(); ++k)
    point.colour[k] = static_cast<float>(read(channels_[k]));
  return point;
}

Point Layout::binary_point(std::string_view bytes, std::size_t row) const {
  const auto place = [&](const Field& field) { return &bytes[field.start + row * field.stride]; };
  Point point = point_of([&](const Field& field) { return field.type.read(place(field)); });
  if (packed_colour_) {
    const NumberType bits{'U', 4, packed_colour_->type.is_big_endian};  // PCL calls them a float
    point.colour = unpack_colour(static_cast<std::uint32_t>(bits.read(place(*packed_colour_))));
  }
  return point;
}

Point Layout::text_point(const std::vector<std::string_view>& words, std::int64_t line) const {
  const auto read = [&](const Field& field) {
    const std::string_view word = words[field.start];
    const char* const end = word.data() + word.size();
    double value = 0;
    const auto parsed = std::from_chars(word.data() + (word.substr(0, 1) == "+"), end, value);
    if (parsed.ec != std::errc() || parsed.ptr != end)
      fail(file_.name, ": line ", line, ": ", quote(word), " is not a number");
    return value;
  };
  Point point = point_of(read);
  if (packed_colour_) {
    // Under TYPE F, some writers spell the bits as an integer and others as the float they make.
    const double value = read(*packed_colour_);
    const bool is_integer =
        packed_colour_->type.kind != 'F' ||
        words[packed_colour_->start].find_first_not_of("0123456789") == std::string_view::npos;
    point.colour = unpack_colour(is_integer && std::fabs(value) < 0x1p32
                                     ? static_cast<std::uint32_t>(static_cast<std::int64_t>(value))
                                     : same_bits<std::uint32_t>(static_cast<float>(value)));
  }
  return point;
}

PointCloud Layout::read_binary(std::string_view bytes, std::size_t count) const {
  return collect(file_, count, attributes(), [&](const PointVisitor& visit) {
    for (std::size_t row = 0; row < count; ++row) visit(binary_point(bytes, row));
  });
}

PointCloud Layout::read_text(std::string_view& text, std::size_t count, const LineFormat& format,
                             std::int64_t line) const {
  require_records(file_.name, count, 2 * format.width - 1, text.size());
  const std::string_view all_rows = text;
  std::vector<std::string_view> words;
  return collect(file_, count, attributes(), [&](const PointVisitor& visit) {
    text = all_rows;
    for (std::size_t row = 0; row < count;) {
      if (text.empty())
        fail(file_.name, ": line ", line, ": the file ends after ", row, " of ", count, " points");
      ++line;
      split_fields(take_line(text), ' ', words);
      if (words.empty()) continue;
      if (!remove_lists(words, format))
        fail(file_.name, ": line ", line, ": a list does not have the length that it states");
      if (words.size() != format.width)
        fail(file_.name, ": line ", line, ": found ", words.size(), " fields, but the header has ",
             format.width);
      visit(text_point(words, line));
      ++row;
    }
  });
}

void require_no_more_rows(const std::string& file_name, std::size_t count, std::string_view rest) {
  if (rest.find_first_not_of(" \t\r\n\x1A") != std::string_view::npos)
    fail(file_name, ": has more rows than the header's ", count, " points");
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

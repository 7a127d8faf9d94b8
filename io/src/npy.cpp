#include <quadriga/error.hpp>
#include <quadriga/io/file.hpp>
#include <quadriga/io/npy.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

namespace quadriga::io {
namespace {

constexpr std::string_view signature = "\x93NUMPY";
constexpr bool host_is_big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;

[[noreturn]] void refuse(const std::string& name, const std::string& cause) {
  throw Error(name + ": " + cause);
}

struct Header {
  std::string type;  // without its byte order: "f4", "u1"
  std::size_t item_bytes = 0;
  bool swapped = false;
  bool fortran_order = false;
  std::vector<std::int64_t> shape;
  std::string_view data;
};

std::string_view skip_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

// The header is a Python dictionary; this gives the text from the value of `key` onwards.
std::string_view value_of(std::string_view dictionary, const std::string& key,
                          const std::string& name) {
  auto at = dictionary.find('\'' + key + '\'');
  if (at == std::string_view::npos) at = dictionary.find('"' + key + '"');
  if (at != std::string_view::npos) {
    const auto rest = skip_blanks(dictionary.substr(at + key.size() + 2));
    if (rest.size() > 1 && rest.front() == ':') return skip_blanks(rest.substr(1));
  }
  refuse(name, "the npy header has no '" + key + "'");
}

void parse_type(std::string_view text, Header& header, const std::string& name) {
  const bool quoted = !text.empty() && (text.front() == '\'' || text.front() == '"');
  const auto end = quoted ? text.find(text.front(), 1) : std::string_view::npos;
  if (end == std::string_view::npos) refuse(name, "holds records; save a plain array of numbers");
  text = text.substr(1, end - 1);
  if (text.find_first_of("<>|=") == 0) {
    header.swapped = text.front() == (host_is_big_endian ? '<' : '>');
    text.remove_prefix(1);
  }
  constexpr std::array<std::string_view, 12> known = {"b1", "i1", "i2", "i4", "i8", "u1",
                                                      "u2", "u4", "u8", "f2", "f4", "f8"};
  if (std::find(known.begin(), known.end(), text) == known.end()) {
    std::string shown(text.substr(0, 16));
    std::replace_if(
        shown.begin(), shown.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
    refuse(name, "has dtype '" + shown +
                     "'; save booleans, integers or floats of up to 64 bits, with astype");
  }
  header.type = text;
  header.item_bytes = static_cast<std::size_t>(text[1] - '0');
}

std::vector<std::int64_t> parse_shape(std::string_view text, const std::string& name) {
  if (text.empty() || text.front() != '(') refuse(name, "the npy header's shape is not a tuple");
  std::vector<std::int64_t> shape;
  for (text = skip_blanks(text.substr(1)); text.empty() || text.front() != ')';) {
    std::int64_t extent = -1;
    const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), extent);
    if (status != std::errc{} || extent < 0 || shape.size() == 64) {
      refuse(name, "the npy header's shape is not a tuple of sizes");
    }
    shape.push_back(extent);
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    text.remove_prefix(std::min(text.find_first_not_of("L, "), text.size()));  // Python 2 wrote 3L
  }
  return shape;
}

Header parse_header(std::string_view bytes, const std::string& name) {
  if (!is_npy(bytes)) refuse(name, "is not an npy file");
  if (bytes.size() < 12) refuse(name, "ends inside the npy header");
  const int version = static_cast<unsigned char>(bytes[6]);
  if (version < 1 || version > 3) {
    refuse(name, "has npy version " + std::to_string(version) + "; expected 1, 2 or 3");
  }
  const std::size_t start = version == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t i = start; i-- > 8;) length = length << 8 | static_cast<unsigned char>(bytes[i]);
  if (length > bytes.size() - start) refuse(name, "ends inside the npy header");

  const auto dictionary = bytes.substr(start, length);
  Header header;
  parse_type(value_of(dictionary, "descr", name), header, name);
  const auto order = value_of(dictionary, "fortran_order", name);
  header.fortran_order = order.substr(0, 4) == "True";
  if (!header.fortran_order && order.substr(0, 5) != "False") {
    refuse(name, "the npy header's fortran_order is neither True nor False");
  }
  header.shape = parse_shape(value_of(dictionary, "shape", name), name);
  header.data = bytes.substr(start + length);
  return header;
}

std::size_t checked_count(const Header& header, const std::string& name) {
  // Empty axes are left out so that the others stay small enough for callers to multiply.
  std::size_t promised = header.item_bytes;
  bool empty = false;
  for (const auto extent : header.shape) {
    empty |= extent == 0;
    if (extent != 0 && (__builtin_mul_overflow(promised, extent, &promised) || promised >> 62)) {
      refuse(name, "the npy header promises more values than any file holds");
    }
  }
  if (empty) promised = 0;
  if (promised != header.data.size()) {
    refuse(name, "the npy header promises " + std::to_string(promised) +
                     " bytes of data, but the file holds " + std::to_string(header.data.size()));
  }
  return promised / header.item_bytes;
}

struct Half {
  std::uint16_t bits;
};

float widen(Half half) {
  const int exponent = half.bits >> 10 & 31;
  const auto fraction = static_cast<float>(half.bits & 1023);
  float magnitude =
      std::ldexp(exponent == 0 ? fraction : 1024 + fraction, std::max(exponent, 1) - 25);
  if (exponent == 31) magnitude = fraction == 0 ? HUGE_VALF : std::nanf("");
  return half.bits >> 15 != 0 ? -magnitude : magnitude;
}

template <class Stored>
Stored widen(Stored value) {
  return value;
}

template <class T, class From>
bool fits(From value) {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_floating_point_v<T>) {
    const auto wide = static_cast<double>(value);
    return std::isinf(wide) || !(std::abs(wide) > static_cast<double>(Limits::max()));
  } else if constexpr (std::is_floating_point_v<From>) {
    return value >= static_cast<From>(Limits::min()) &&
           value < std::ldexp(From{1}, Limits::digits) && value == std::trunc(value);
  } else {
    const auto converted = static_cast<T>(value);
    return static_cast<From>(converted) == value && (converted > 0) == (value > 0);
  }
}

/// Calls visit(Stored()) with the type that the file holds.
template <class Visit>
void visit_type(const std::string& type, const Visit& visit) {
  if (type == "f8") visit(double());
  if (type == "f4") visit(float());
  if (type == "f2") visit(Half());
  if (type == "i8") visit(std::int64_t());
  if (type == "i4") visit(std::int32_t());
  if (type == "i2") visit(std::int16_t());
  if (type == "i1") visit(std::int8_t());
  if (type == "u8") visit(std::uint64_t());
  if (type == "u4") visit(std::uint32_t());
  if (type == "u2") visit(std::uint16_t());
  if (type == "u1" || type == "b1") visit(std::uint8_t());
}

template <class Stored>
auto load(const Header& header, std::size_t i) {
  std::array<char, sizeof(Stored)> raw{};
  std::memcpy(raw.data(), header.data.data() + i * sizeof(Stored), sizeof(Stored));
  if (header.swapped) std::reverse(raw.begin(), raw.end());
  Stored stored{};
  std::memcpy(&stored, raw.data(), sizeof(Stored));
  return +widen(stored);
}

template <class Stored, class T>
void convert(const Header& header, std::vector<T>& values, const std::string& name) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto value = load<Stored>(header, i);
    if (!fits<T>(value)) {
      refuse(name, "value " + std::to_string(i) + " is " + std::to_string(value) + ", which is " +
                       (std::is_integral_v<T> ? "not an integer in range" : "out of range"));
    }
    values[i] = static_cast<T>(value);
  }
}

template <class T>
std::vector<T> to_row_major(const std::vector<T>& column_major,
                            const std::vector<std::int64_t>& shape) {
  std::vector<std::int64_t> stride(shape.size(), 1);
  for (std::size_t axis = 1; axis < shape.size(); ++axis) {
    stride[axis] = stride[axis - 1] * shape[axis - 1];
  }
  std::vector<std::int64_t> index(shape.size(), 0);
  std::vector<T> row_major(column_major.size());
  std::int64_t source = 0;
  for (auto& value : row_major) {
    value = column_major[static_cast<std::size_t>(source)];
    for (auto axis = shape.size(); axis-- > 0;) {
      source += stride[axis];
      if (++index[axis] < shape[axis]) break;
      source -= stride[axis] * shape[axis];
      index[axis] = 0;
    }
  }
  return row_major;
}

}  // namespace

bool is_npy(std::string_view bytes) { return bytes.substr(0, signature.size()) == signature; }

template <class T>
Array<T> parse_npy(std::string_view bytes, const std::string& name) {
  const Header header = parse_header(bytes, name);
  std::vector<T> values(checked_count(header, name));
  visit_type(header.type, [&](auto stored) { convert<decltype(stored)>(header, values, name); });
  if (header.fortran_order) values = to_row_major(values, header.shape);
  return {header.shape, std::move(values)};
}

detail::NpyView detail::view_npy(std::string_view bytes, const std::string& name) {
  const Header header = parse_header(bytes, name);
  checked_count(header, name);
  NpyView view{header.shape, header.fortran_order, header.type, {}};
  visit_type(header.type, [&](auto stored) {
    using Stored = decltype(stored);
    view.value = [header](std::size_t i) { return static_cast<double>(load<Stored>(header, i)); };
  });
  return view;
}

template <class T>
Array<T> read_npy(const std::string& path) {
  return parse_npy<T>(read_file(path), path);
}

template <class T>
void write_npy(const std::string& path, const Array<T>& array) {
  std::string dictionary = "{'descr': '";
  dictionary += sizeof(T) == 1 ? '|' : (host_is_big_endian ? '>' : '<');
  dictionary += std::is_floating_point_v<T> ? 'f' : (std::is_signed_v<T> ? 'i' : 'u');
  dictionary += std::to_string(sizeof(T)) + "', 'fortran_order': False, 'shape': (";
  std::size_t count = 1;
  for (const auto extent : array.shape) {
    dictionary += std::to_string(extent) + ", ";
    count *= static_cast<std::size_t>(extent);
  }
  if (count != array.values.size()) refuse(path, "the array's shape does not match its values");
  dictionary += "), }";
  // The format pads the header so that the data start on a multiple of 64 bytes.
  dictionary.append(63 - (10 + dictionary.size()) % 64, ' ').push_back('\n');

  std::string bytes(signature);
  bytes +=
      {1, 0, static_cast<char>(dictionary.size() & 255), static_cast<char>(dictionary.size() >> 8)};
  bytes += dictionary;
  bytes.append(reinterpret_cast<const char*>(array.values.data()), count * sizeof(T));
  write_file(path, bytes);
}

#define QUADRIGA_INSTANTIATE(T)                                      \
  template Array<T> parse_npy(std::string_view, const std::string&); \
  template Array<T> read_npy(const std::string&);                    \
  template void write_npy(const std::string&, const Array<T>&);
QUADRIGA_INSTANTIATE(std::uint8_t)
QUADRIGA_INSTANTIATE(std::uint16_t)
QUADRIGA_INSTANTIATE(std::int32_t)
QUADRIGA_INSTANTIATE(std::int64_t)
QUADRIGA_INSTANTIATE(float)
QUADRIGA_INSTANTIATE(double)

}  // namespace quadriga::io

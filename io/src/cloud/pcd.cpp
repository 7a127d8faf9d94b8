// The Point Cloud Library's PCD: ascii, binary and binary_compressed.
#include <lzf.h>

#include <map>

#include "records.hpp"
#include "text.hpp"

namespace quadriga::io::detail {
namespace {

using Words = std::vector<std::string_view>;

struct Header {
  std::map<std::string_view, Words> entries;
  std::int64_t lines = 0;
};

Header take_header(std::string_view& bytes, const std::string& name) {
  Header header;
  Words words;
  while (header.entries.count("DATA") == 0) {
    if (bytes.empty() || header.lines > 1000) fail(name, ": found no DATA line in the PCD header");
    const std::string_view line = trim(take_line(bytes));
    ++header.lines;
    if (line.empty() || line[0] == '#') continue;
    split_fields(line, ' ', words);
    if (!words.empty()) header.entries[words[0]] = Words(words.begin() + 1, words.end());
  }
  return header;
}

/// Holds the fields one after another, each for all the points.
std::string decompress(std::string_view bytes, std::size_t count, std::size_t record_size,
                       const std::string& name) {
  constexpr NumberType length{'U', 4};
  constexpr std::size_t best_ratio = 88;  // LZF makes at most 264 bytes of 3
  require_records(name, 2, length.size, bytes.size());
  const auto packed = static_cast<unsigned>(length.read(&bytes[0]));
  const auto unpacked = static_cast<unsigned>(length.read(&bytes[4]));
  require_records(name, packed, 1, bytes.size() - 8);
  if (unpacked % record_size != 0 || unpacked / record_size != count ||
      unpacked / best_ratio > packed) {
    fail(name, ": the compressed block of ", packed, " bytes claims to hold ", unpacked,
         ", which does not fit ", count, " points of ", record_size, " bytes");
  }
  std::string fields(unpacked, '\0');
  if (packed == 0 || lzf_decompress(bytes.data() + 8, packed, fields.data(), unpacked) != unpacked)
    fail(name, ": the compressed block is damaged");
  return fields;
}

}  // namespace

PointCloud parse_pcd(const CloudFile& file) {
  std::string_view bytes = file.bytes;
  const std::string& name = file.name;
  Header header = take_header(bytes, name);
  const auto entry = [&](const char* key, std::size_t size) -> const Words& {
    const Words& words = header.entries[key];
    if (words.size() != size)
      fail(name, ": the header's ", key, " has ", words.size(), " values, not ", size);
    return words;
  };
  const auto number = [&](const char* key, std::size_t size = 1, std::size_t k = 0) {
    return parse_count(entry(key, size)[k], name + ": the header's " + key);
  };
  const auto has = [&](const char* key) { return header.entries.count(key) > 0; };
  const std::size_t count = has("POINTS") ? number("POINTS") : number("WIDTH") * number("HEIGHT");
  if (has("WIDTH") && has("HEIGHT") && number("WIDTH") * number("HEIGHT") != count)
    fail(name, ": the header's WIDTH x HEIGHT is not its ", count, " POINTS");
  const std::string_view format = entry("DATA", 1)[0];
  const bool is_text = format == "ascii", is_compressed = format == "binary_compressed";
  if (!is_text && !is_compressed && format != "binary")
    fail(name, ": DATA ", quote(format), " is unknown");

  if (has("FIELDS") && !is_text && !(has("TYPE") && has("SIZE")))
    fail(name, ": the header needs TYPE and SIZE for binary DATA");

  // The first versions said COLUMNS, and had only floats.
  const Words& names = header.entries[has("FIELDS") ? "FIELDS" : "COLUMNS"];
  std::vector<Field> fields;
  std::size_t record_size = 0;  // in fields of a line, or in bytes
  for (std::size_t k = 0; k < names.size(); ++k) {
    const std::string_view kind = has("TYPE") ? entry("TYPE", names.size())[k] : "F";
    const NumberType type{kind == "B"        ? 'U'
                          : kind.size() == 1 ? kind[0]
                                             : '?',
                          has("SIZE") ? number("SIZE", names.size(), k) : 4};
    const std::size_t repeats = has("COUNT") ? number("COUNT", names.size(), k) : 1;
    if (repeats == 0) continue;
    if (!type.exists() || repeats > 1 << 20)
      fail(name, ": the field ", quote(names[k]), " has an impossible TYPE, SIZE or COUNT");
    const std::size_t size = is_text ? repeats : repeats * type.size;
    fields.push_back(
        {std::string(names[k]), type, is_compressed ? record_size * count : record_size, size});
    record_size += size;
  }
  if (!is_compressed) {
    for (Field& field : fields) field.stride = record_size;
  }

  const Layout layout(fields, file);
  if (is_text) {
    PointCloud cloud = layout.read_text(bytes, count, {record_size, {}}, header.lines);
    require_no_more_rows(name, count, bytes);
    return cloud;
  }
  if (is_compressed && count > 0)
    return layout.read_binary(decompress(bytes, count, record_size, name), count);
  require_records(name, count, record_size, bytes.size());
  return layout.read_binary(bytes, count);
}

}  // namespace quadriga::io::detail

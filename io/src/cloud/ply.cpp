// The vertices of a PLY file: ascii, or binary in either byte order.
#include <algorithm>

#include "records.hpp"
#include "text.hpp"

namespace quadriga::io::detail {
namespace {

struct Property {
  std::string name;
  NumberType type;
  std::optional<NumberType> length;  ///< Of a list.
};

struct Element {
  std::string name;
  std::size_t count;
  std::vector<Property> properties;
};

struct Header {
  std::string format;
  std::vector<Element> elements;
  std::int64_t lines = 0;
};

NumberType parse_type(std::string_view word, const Header& header, const std::string& place) {
  struct Named {
    std::string_view old_name, new_name;
    char kind;
    std::size_t size;
  };
  for (const Named& type : {Named{"char", "int8", 'I', 1},
                            {"uchar", "uint8", 'U', 1},
                            {"short", "int16", 'I', 2},
                            {"ushort", "uint16", 'U', 2},
                            {"int", "int32", 'I', 4},
                            {"uint", "uint32", 'U', 4},
                            {"float", "float32", 'F', 4},
                            {"double", "float64", 'F', 8}}) {
    if (word == type.old_name || word == type.new_name)
      return {type.kind, type.size, header.format == "binary_big_endian"};
  }
  fail(place, ": the type ", quote(word), " is unknown");
}

Header take_header(std::string_view& bytes, const std::string& name) {
  Header header;
  for (std::vector<std::string_view> words;;) {
    if (bytes.empty()) fail(name, ": found no end_header");
    const std::string_view line = trim(take_line(bytes));
    const std::string place = name + ": line " + std::to_string(++header.lines);
    split_fields(line, ' ', words);
    const std::string_view key = words.empty() ? "comment" : words[0];
    const bool is_property = key == "property" && !header.elements.empty();
    if (key == "end_header") break;
    if (key == "format" && words.size() == 3) {
      header.format = words[1];
    } else if (key == "element" && words.size() == 3) {
      header.elements.push_back({std::string(words[1]), parse_count(words[2], place), {}});
    } else if (is_property && words.size() == 3) {
      header.elements.back().properties.push_back(
          {std::string(words[2]), parse_type(words[1], header, place), {}});
    } else if (is_property && words.size() == 5 && words[1] == "list") {
      header.elements.back().properties.push_back({std::string(words[4]),
                                                   parse_type(words[3], header, place),
                                                   parse_type(words[2], header, place)});
    } else if (key != "ply" && key != "comment" && key != "obj_info") {
      fail(place, ": ", quote(line), " does not belong in a PLY header");
    }
  }
  if (header.format != "ascii" && header.format != "binary_little_endian" &&
      header.format != "binary_big_endian")
    fail(name, ": the PLY format ", quote(header.format), " is unknown");
  return header;
}

/// Removes the element's records from `bytes`. `scalars`, if given, gets the binary ones without
/// their lists.
void take_element(const Element& element, Header& header, std::string_view& bytes,
                  const CloudFile& file, std::string* scalars = nullptr) {
  const auto take = [&](double size) {
    if (!(size >= 0 && size <= static_cast<double>(bytes.size())))
      fail(file.name, ": truncated in the element ", quote(element.name));
    const std::string_view taken = bytes.substr(0, static_cast<std::size_t>(size));
    bytes.remove_prefix(taken.size());
    return taken;
  };
  for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
    file.reach_row(i);
    if (header.format == "ascii") {
      take(1);
      take_line(bytes);
      ++header.lines;
      continue;
    }
    for (const auto& [property, type, length] : element.properties) {
      const double count =
          length ? length->read(take(static_cast<double>(length->size)).data()) : 1;
      const std::string_view values = take(count * static_cast<double>(type.size));
      if (scalars && !length) scalars->append(values);
    }
  }
}

PointCloud read_vertices(const Element& vertices, Header& header, std::string_view bytes,
                         const CloudFile& file) {
  const bool is_text = header.format == "ascii";
  std::vector<Field> fields;
  std::vector<std::size_t> lists;
  std::size_t record_size = 0;  // without the lists; in fields of a line, or in bytes
  for (const Property& property : vertices.properties) {
    if (property.length) {
      lists.push_back(record_size);
    } else {
      fields.push_back({property.name, property.type, record_size});
      record_size += is_text ? 1 : property.type.size;
    }
  }
  for (Field& field : fields) field.stride = record_size;
  const Layout layout(fields, file);
  if (is_text) {
    PointCloud cloud = layout.read_text(bytes, vertices.count, {record_size, lists}, header.lines);
    if (&vertices == &header.elements.back())
      require_no_more_rows(file.name, vertices.count, bytes);
    return cloud;
  }
  require_records(file.name, vertices.count, record_size, bytes.size());
  if (lists.empty()) return layout.read_binary(bytes, vertices.count);
  std::string scalars;
  scalars.reserve(vertices.count * record_size);
  take_element(vertices, header, bytes, file, &scalars);
  return layout.read_binary(scalars, vertices.count);
}

}  // namespace

PointCloud parse_ply(const CloudFile& file) {
  std::string_view bytes = file.bytes;
  Header header = take_header(bytes, file.name);
  for (const Element& element : header.elements) {
    if (element.name == "vertex") return read_vertices(element, header, bytes, file);
    take_element(element, header, bytes, file);
  }
  fail(file.name, ": the header has no element 'vertex'");
}

}  // namespace quadriga::io::detail

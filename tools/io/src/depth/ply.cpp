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

void skip_element(const Element& element, Header& header, std::string_view& bytes,
                  const std::string& name) {
  const auto skip = [&](double size) {
    if (!(size >= 0 && size <= static_cast<double>(bytes.size())))
      fail(name, ": truncated in the element ", quote(element.name));
    const char* const start = bytes.data();
    bytes.remove_prefix(static_cast<std::size_t>(size));
    return start;
  };
  for (std::size_t i = 0; i < element.count && !element.properties.empty(); ++i) {
    if (header.format == "ascii") {
      skip(1);
      take_line(bytes);
      ++header.lines;
      continue;
    }
    for (const auto& [property, type, length] : element.properties) {
      const double values = length ? length->read(skip(static_cast<double>(length->size))) : 1;
      skip(values * static_cast<double>(type.size));
    }
  }
}

}  // namespace

RawCloud parse_ply(std::string_view bytes, const std::string& name) {
  Header header = take_header(bytes, name);
  const bool is_text = header.format == "ascii";
  for (const Element& element : header.elements) {
    if (element.name != "vertex") {
      skip_element(element, header, bytes, name);
      continue;
    }
    std::vector<Field> fields;
    std::size_t record_size = 0;
    for (const Property& property : element.properties) {
      if (property.length)
        fail(name, ": the vertex property ", quote(property.name),
             " is a list, which is not supported");
      fields.push_back({property.name, property.type, record_size});
      record_size += is_text ? 1 : property.type.size;
    }
    for (Field& field : fields) field.stride = record_size;
    const Layout layout(fields, name);
    if (is_text) return layout.read_text(bytes, element.count, record_size, header.lines);
    require_records(name, element.count, record_size, bytes.size());
    return layout.read_binary(bytes, element.count);
  }
  fail(name, ": the header has no element 'vertex'");
}

}  // namespace quadriga::io::detail

#include "text.hpp"

#include <iconv.h>

#include <algorithm>
#include <quadriga/error.hpp>

namespace quadriga::io::detail {
namespace {
bool is_blank(char c) { return c == ' ' || c == '\t'; }
}  // namespace

std::string_view decode_text(std::string_view bytes, std::string& storage,
                             const std::string& file_name) {
  if (bytes.substr(0, 3) == "\xEF\xBB\xBF") return bytes.substr(3);
  if (bytes.substr(0, 2) != "\xFF\xFE" && bytes.substr(0, 2) != "\xFE\xFF") return bytes;
  storage.resize(2 * bytes.size());
  char* in = const_cast<char*>(bytes.data());
  char* out = storage.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = storage.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0)
    quadriga::detail::fail(file_name, ": byte ", bytes.size() - in_left, ": not valid UTF-16");
  storage.resize(storage.size() - out_left);
  return storage;
}

std::string_view take_line(std::string_view& text) {
  const auto end = std::find_if(text.begin(), text.end(), [](char c) {
    return static_cast<unsigned char>(c) <= '\r' && (c == '\n' || c == '\r');
  });
  const std::string_view line = text.substr(0, end - text.begin());
  text.remove_prefix(line.size());
  if (!text.empty())
    text.remove_prefix(text.size() > 1 && text[0] == '\r' && text[1] == '\n' ? 2 : 1);
  return line;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

void split_fields(std::string_view line, char delimiter, std::vector<std::string_view>& fields) {
  fields.clear();
  const bool by_blanks = delimiter == ' ';
  const char other_delimiter = by_blanks ? '\t' : delimiter;
  const char* const end = line.data() + line.size();
  for (const char* at = line.data();; ++at) {
    while (at != end && is_blank(*at) && (by_blanks || *at != delimiter)) ++at;
    if (by_blanks && at == end) return;
    const char* const begin = at;
    if (at != end && *at == '"') {  // a doubled quote closes the field and opens it again
      while (at != end && *at == '"') {
        at = std::find(at + 1, end, '"');
        if (at != end) ++at;
      }
    }
    while (at != end && *at != delimiter && *at != other_delimiter) ++at;
    const char* last = at;
    while (last != begin && is_blank(last[-1])) --last;
    if (last - begin >= 2 && *begin == '"' && last[-1] == '"') {
      fields.push_back(trim({begin + 1, static_cast<std::size_t>(last - begin - 2)}));
    } else {
      fields.emplace_back(begin, last - begin);
    }
    if (at == end) return;
  }
}

std::string column_name(std::string_view field) {
  std::string name;
  for (const unsigned char c : field.substr(0, field.find_first_of("([", 1))) {
    if (std::isalnum(c)) name += static_cast<char>(std::tolower(c));
  }
  return name;
}

std::string join(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text.append(text.empty() ? "" : ", ").append(word);
  return text;
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown(text.substr(0, longest));
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return "'" + shown + (text.size() > longest ? "...'" : "'");
}

}  // namespace quadriga::io::detail

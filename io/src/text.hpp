// Lines and fields of text files.
#pragma once

#include <charconv>
#include <string>
#include <string_view>
#include <vector>

namespace quadriga::io::detail {

/// `bytes` without a byte-order mark. UTF-16 is converted into `storage`.
std::string_view decode_text(std::string_view bytes, std::string& storage,
                             const std::string& file_name);

/// Removes the first line from `text`, whether it ends in LF, CRLF or CR, and returns it.
std::string_view take_line(std::string_view& text);

std::string_view trim(std::string_view text);

/// Splits at `delimiter`, or at runs of blanks if that is ' '. Fields lose their blanks and quotes.
void split_fields(std::string_view line, char delimiter, std::vector<std::string_view>& fields);

/// A name without case, punctuation or a unit in brackets: "Easting (m)" becomes "easting".
std::string column_name(std::string_view field);

/// Whether all of `digits` is a number that a T can hold.
template <class T>
bool parse_whole(std::string_view digits, T& value) {
  if (digits.size() > 1 && digits[0] == '+' && digits[1] != '-') digits.remove_prefix(1);
  const auto [end, status] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return status == std::errc() && end == digits.data() + digits.size();
}

/// The words with commas between them.
std::string join(const std::vector<std::string>& words);

/// A short quotation that is safe to print in a one-line message.
std::string quote(std::string_view text);

}  // namespace quadriga::io::detail

#include "dialect.hpp"

#include <algorithm>
#include <charconv>

#include "text.hpp"

namespace quadriga::io::detail {
namespace {

using Fields = std::vector<std::string_view>;

/// Whether `text` starts with what a spreadsheet shows for a failed cell, such as #DIV/0!.
bool starts_with_cell_error(std::string_view text) {
  const std::string_view cell = text.substr(0, text.find_first_of(",;\t| "));
  if (cell.size() < 4 || cell[0] != '#') return false;
  const bool is_too_narrow = cell.find_first_not_of('#') == std::string_view::npos &&
                             text.size() > cell.size() && text[cell.size()] != ' ';
  return is_too_narrow || cell == "#N/A" || cell == "#NV" ||
         ((cell.back() == '!' || cell.back() == '?') &&
          std::isupper(static_cast<unsigned char>(cell[1])));
}

/// "1,234" could be a thousand and more.
bool could_be_thousands(std::string_view number) {
  if (number[0] == '-' || number[0] == '+') number.remove_prefix(1);
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number[0] != '0' && number.size() == comma + 4;
}

Fields sample_lines(std::string_view text) {
  Fields lines;
  while (!text.empty() && lines.size() < 64) {
    const std::string_view line = take_line(text);
    if (!is_empty_row(line) && !is_comment(trim(line))) lines.push_back(line);
  }
  return lines;
}

/// The delimiter that leaves the fewest fields that are not numbers, then the most numbers.
char choose_delimiter(const Fields& lines) {
  char best = ' ';
  std::ptrdiff_t best_score = 0;
  Fields fields;
  if (!lines.empty()) {  // a header without rows has no numbers to go by
    if (const auto at = lines.back().find_first_of(",;\t|"); at != std::string_view::npos)
      best = lines.back()[at];
  }
  for (const char delimiter : {',', ';', '\t', '|', ' '}) {
    std::ptrdiff_t score = 0;
    for (const std::string_view line : lines) {
      split_fields(line, delimiter, fields);
      if (fields.size() < 2) continue;
      for (const std::string_view field : fields) {
        // "1,5;2,5" split at commas leaves "5;2": two digits around another delimiter.
        const auto inner = field.find_first_of(";\t| ");
        const bool torn =
            inner != std::string_view::npos && inner > 0 &&
            std::isdigit(static_cast<unsigned char>(field.back())) &&
            field.substr(0, inner).find_first_not_of("0123456789eE+-") == std::string_view::npos;
        score += is_number(field) ? 1 : torn ? -1 : 0;
      }
    }
    if (score > best_score) {
      best = delimiter;
      best_score = score;
    }
  }
  return best;
}

}  // namespace

Dialect find_dialect(std::string_view text) {
  const Fields lines = sample_lines(text);
  Dialect dialect{choose_delimiter(lines)};
  bool could_all_be_thousands = dialect.delimiter != ';';  // semicolons go with decimal commas
  Fields fields;
  for (const std::string_view line : lines) {
    split_fields(line, dialect.delimiter, fields);
    for (const std::string_view field : fields) {
      if (field.find(',') == std::string_view::npos || !is_number(field)) continue;
      dialect.has_decimal_commas = true;
      could_all_be_thousands &= could_be_thousands(field);
    }
  }
  dialect.is_ambiguous = dialect.has_decimal_commas && could_all_be_thousands;
  return dialect;
}

bool is_empty_row(std::string_view line) {
  return line.find_first_not_of(" \t,;|\"\x1A") == std::string_view::npos;
}

bool is_comment(std::string_view line) {
  return !line.empty() && (line[0] == '#' || line[0] == '%' || line.substr(0, 2) == "//") &&
         !starts_with_cell_error(line);
}

bool is_number(std::string_view field) {
  const std::string text = plain_spelling(field);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return end == text.data() + text.size() && error != std::errc::invalid_argument;
}

bool is_missing_value(std::string_view field) {
  const std::string name = column_name(field);
  return starts_with_cell_error(field) || field.substr(0, 4) == "####" || name == "na" ||
         name == "null" || name == "none";
}

std::string plain_spelling(std::string_view field) {
  std::string text(field);
  if (text.compare(0, 3, "\xE2\x88\x92") == 0) text.replace(0, 3, "-");
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.erase(0, 1);
  std::replace(text.begin(), text.end(), ',', '.');
  // Fortran always writes a point or signs the exponent; a name such as 2D3 does neither.
  const auto exponent = text.find_first_of("Dd");
  if (exponent != std::string::npos && text.find_first_of(".+-", 1) != std::string::npos)
    text[exponent] = 'e';
  return text;
}

}  // namespace quadriga::io::detail

#include <algorithm>
#include <cmath>
#include <quadriga/error.hpp>
#include <quadriga/io/table.hpp>
#include <utility>

#include "text.hpp"

namespace quadriga::io::detail {
namespace {

using Fields = std::vector<std::string_view>;

/// The dialect and the header are looked for in this many lines.
constexpr std::size_t sampled_lines = 64;

bool is_digit(char c) { return c >= '0' && c <= '9'; }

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

bool is_comment(std::string_view line) {
  return !line.empty() && (line[0] == '#' || line[0] == '%' || line.substr(0, 2) == "//") &&
         !starts_with_cell_error(line);
}

/// "1,234" could be a thousand and more.
bool could_be_thousands(std::string_view number) {
  if (number[0] == '-' || number[0] == '+') number.remove_prefix(1);
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number[0] != '0' && number.size() == comma + 4;
}

bool is_empty_row(std::string_view line) {
  return line.find_first_not_of(" \t,;|\"\x1A") == std::string_view::npos;
}

/// A number as from_chars wants it: no plus sign, an ASCII minus, a decimal point.
std::string plain_spelling(std::string_view field) {
  std::string text(field);
  if (text.compare(0, 3, "\xE2\x88\x92") == 0) text.replace(0, 3, "-");
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.erase(0, 1);
  std::replace(text.begin(), text.end(), ',', '.');
  return text;
}

template <class T>
std::errc parse(const std::string& text, T& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return end == text.data() + text.size() ? error : std::errc::invalid_argument;
}

bool is_number(std::string_view field) {
  double value = 0;
  return parse(plain_spelling(field), value) != std::errc::invalid_argument;
}

Fields sample_lines(std::string_view text) {
  Fields lines;
  while (!text.empty() && lines.size() < sampled_lines) {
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
            inner != std::string_view::npos && inner > 0 && is_digit(field.back()) &&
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

/// "Easting (m)" becomes "easting".
std::string column_name(std::string_view field) {
  std::string name;
  for (const unsigned char c : field.substr(0, field.find_first_of("([", 1))) {
    if (std::isalnum(c)) name += static_cast<char>(std::tolower(c));
  }
  return name;
}

/// A row of these is data that went missing, not a header.
bool is_missing_value(std::string_view field) {
  const std::string name = column_name(field);
  return starts_with_cell_error(field) || field.substr(0, 4) == "####" || name == "na" ||
         name == "null" || name == "none";
}

void drop_trailing_blanks(Fields& fields) {
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

}  // namespace

TableReader::TableReader(std::string_view text, std::string file_name)
    : file_name_(std::move(file_name)) {
  rest_ = decode_text(text, converted_, file_name_);
  const Fields lines = sample_lines(rest_);
  delimiter_ = choose_delimiter(lines);
  bool is_ambiguous = delimiter_ != ';';  // semicolons are the mark of decimal commas
  for (const std::string_view line : lines) {
    split_fields(line, delimiter_, fields_);
    for (const std::string_view field : fields_) {
      if (field.find(',') == std::string_view::npos || !is_number(field)) continue;
      decimal_comma_ = true;
      is_ambiguous &= could_be_thousands(field);
    }
  }
  read_preamble();
  if (decimal_comma_ && is_ambiguous) {
    next_row();
    fail(
        "the commas in the numbers are ambiguous: write them with decimal points and no thousands "
        "separators");
  }
}

// The header is the last line without a number before the first line that looks like data. What
// stands above it is a title; everything below it is data, and so is never skipped.
void TableReader::read_preamble() {
  std::string_view rest = rest_;
  bool found_data = false;
  for (std::int64_t line = 1; !rest.empty() && headers_.size() < 16 * sampled_lines; ++line) {
    std::string_view text = take_line(rest);
    if (is_empty_row(text)) continue;
    const bool commented = is_comment(trim(text));
    if (commented) text.remove_prefix(std::min(text.find_first_not_of("#%/ \t"), text.size()));
    split_fields(text, delimiter_, fields_);
    const int width = static_cast<int>(fields_.size());
    drop_trailing_blanks(fields_);
    const std::size_t numbers = std::count_if(fields_.begin(), fields_.end(), [](auto field) {
      return is_number(field) || is_missing_value(field);
    });
    if (numbers == 0) {
      Header& header = headers_.emplace_back(Header{line, {}, commented});
      for (const std::string_view field : fields_) header.names.push_back(column_name(field));
      if (commented) continue;
      rest_ = rest;
      line_ = line;
      found_data = false;
      width_ = 0;
    } else if (!commented) {
      if (!std::exchange(found_data, true)) width_ = width;
      if (numbers == fields_.size() || (numbers >= 2 && delimiter_ != ' ') || is_number(fields_[0]))
        break;
    }
  }
}

const TableReader::Header* TableReader::header_naming(const ColumnNames& names) const {
  for (auto header = headers_.rbegin(); header != headers_.rend(); ++header) {
    const auto size = static_cast<int>(header->names.size());
    const bool fits = header->is_comment ? size == width_ : size > 1 || width_ <= 1;
    if (fits && std::find_first_of(header->names.begin(), header->names.end(), names.begin(),
                                   names.end()) != header->names.end())
      return &*header;
  }
  return nullptr;
}

std::optional<int> TableReader::find(const ColumnNames& names) const {
  const Header* const header = header_naming(names);
  if (!header) return std::nullopt;
  const auto& have = header->names;
  const auto complain = [&](const auto&... cause) {
    quadriga::detail::fail(file_name_, ": line ", header->line, ": the header ", cause...);
  };
  // A row may end in one delimiter more than the header; any other misfit would shift columns.
  std::string_view rest = rest_;
  Fields first_row;
  if (const Fields rows = sample_lines(rest.substr(0, 1 << 16)); !rows.empty() && width_ > 0) {
    split_fields(rows[0], delimiter_, first_row);
    drop_trailing_blanks(first_row);
    if (have.size() < first_row.size() || static_cast<int>(have.size()) > width_)
      complain("names ", have.size(), " columns, but the first row has ", width_, " fields");
  }
  const auto name = *std::find_first_of(names.begin(), names.end(), have.begin(), have.end());
  if (std::count(have.begin(), have.end(), name) > 1) complain("has two columns '", name, "'");
  return static_cast<int>(std::find(have.begin(), have.end(), name) - have.begin());
}

std::vector<int> TableReader::select(const std::vector<ColumnNames>& wanted) const {
  const Header* header = nullptr;
  for (const ColumnNames& names : wanted) header = header ? header : header_naming(names);
  // Under a header of unknown names, positions are a guess unless there is no choice.
  if (!header && !headers_.empty() && !headers_.back().is_comment &&
      static_cast<int>(headers_.back().names.size()) == width_ &&
      width_ > static_cast<int>(wanted.size()))
    header = &headers_.back();
  std::vector<int> columns;
  for (const ColumnNames& names : wanted) {
    const auto column = header ? find(names) : static_cast<int>(columns.size());
    if (!column)
      quadriga::detail::fail(file_name_, ": line ", header->line, ": the header has no column '",
                             names.front(), "'");
    columns.push_back(*column);
  }
  if (!header && width_ > 0 && width_ < static_cast<int>(wanted.size()))
    quadriga::detail::fail(file_name_, ": line ", line_ + 1, ": expected ", wanted.size(),
                           " columns of numbers, found ", width_);
  if (!header && width_ == 0 && !headers_.empty() && !headers_.back().is_comment)
    quadriga::detail::fail(file_name_, ": line ", line_, ": found no row of numbers");
  return columns;
}

bool TableReader::next_row() {
  while (!rest_.empty()) {
    std::string_view line = take_line(rest_);
    ++line_;
    if (line.empty() || (!is_digit(line[0]) && (is_empty_row(line) || is_comment(trim(line)))))
      continue;
    split_fields(line, delimiter_, fields_);
    if (static_cast<int>(fields_.size()) == width_) return true;
    split_fields(line.substr(0, line.find(" #")), delimiter_, fields_);
    const auto found = fields_.size();
    while (static_cast<int>(fields_.size()) > width_ && fields_.back().empty()) fields_.pop_back();
    if (static_cast<int>(fields_.size()) == width_) return true;
    fail("found " + std::to_string(found) + " fields in " + quote(line) +
         ", but the first row has " + std::to_string(width_));
  }
  return false;
}

template <class T>
T TableReader::get_spelled_otherwise(int column) {
  const std::string_view field = trim(fields_[column].substr(0, fields_[column].find(" #")));
  const auto complain = [&](const char* cause) {
    fail("column " + std::to_string(column + 1) + ": " + quote(field) + " " + cause);
  };
  if (field.find(decimal_comma_ ? '.' : ',') != std::string_view::npos && is_number(field))
    complain("is ambiguous: the file has both decimal points and commas in its numbers");
  std::string text = plain_spelling(field);
  if constexpr (std::is_integral_v<T>) {
    // "12.0" is whole. An exponent is accepted only where a double cannot have lost digits.
    if (const auto point = text.find('.');
        point != std::string::npos && text.find_first_not_of('0', point + 1) == std::string::npos)
      text.erase(point);
    if (double real = 0; text.find_first_of(".eE") != std::string::npos &&
                         parse(text, real) == std::errc() && real == std::floor(real) &&
                         std::fabs(real) < 1e15)
      text = std::to_string(static_cast<std::int64_t>(real));
  }
  T value{};
  const std::errc error = parse(text, value);
  if (error == std::errc::result_out_of_range) complain("is out of range");
  if (error != std::errc()) {
    complain(!is_number(field)     ? "is not a number"
             : std::is_signed_v<T> ? "is not a whole number"
                                   : "is not a whole number from 0 up");
  }
  return value;
}

template float TableReader::get_spelled_otherwise(int);
template double TableReader::get_spelled_otherwise(int);
template std::int32_t TableReader::get_spelled_otherwise(int);
template std::int64_t TableReader::get_spelled_otherwise(int);
template std::uint32_t TableReader::get_spelled_otherwise(int);
template std::uint64_t TableReader::get_spelled_otherwise(int);

void TableReader::fail(const std::string& cause) const {
  quadriga::detail::fail(file_name_, ": line ", line_, ": ", cause);
}

}  // namespace quadriga::io::detail

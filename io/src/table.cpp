// Where a table's rows begin, and their fields. table_columns.cpp gives the columns their roles.
#include <algorithm>
#include <cmath>
#include <quadriga/error.hpp>
#include <quadriga/io/table.hpp>
#include <utility>

#include "dialect.hpp"
#include "text.hpp"

namespace quadriga::io::detail {
namespace {

using Fields = std::vector<std::string_view>;

template <class T>
std::errc parse(std::string_view text, T& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return end == text.data() + text.size() ? error : std::errc::invalid_argument;
}

bool is_value(std::string_view field) { return is_number(field) || is_missing_value(field); }

/// Cuts off a comment that follows a number. In "site #3,1,2" there is none.
std::string_view without_comment(std::string_view line, char delimiter) {
  const std::string_view before = line.substr(0, line.find(" #"));
  const bool follows_number = is_number(trim(before.substr(before.rfind(delimiter) + 1)));
  return follows_number || delimiter == ' ' ? before : line;
}

Fields filled_fields(std::string_view line, char delimiter) {
  Fields fields;
  split_fields(without_comment(line, delimiter), delimiter, fields);
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

/// The next line of `text` that is neither empty nor a comment.
std::string_view peek_row(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (!is_empty_row(line) && !is_comment(trim(line))) return line;
  }
  return {};
}

/// Whether two words or more stand over numbers, as in a header whose other names are years.
bool has_words_over_numbers(const Fields& line, const Fields& next) {
  int count = 0;
  for (std::size_t k = 0; k < line.size() && line.size() == next.size(); ++k)
    count += !line[k].empty() && !is_value(line[k]) && is_number(next[k]);
  return count >= 2;
}

/// Whether the fields from `first` on are 0, 1, 2 and so on: pandas' names for an array's columns.
bool count_from_zero(const Fields& fields, std::size_t first) {
  for (std::size_t k = first; k < fields.size(); ++k) {
    if (fields[k] != std::to_string(k - first)) return false;
  }
  return fields.size() >= first + 2;
}

/// A sentence may have as many words as the table has columns.
bool is_prose(const Fields& words) {
  return std::any_of(words.begin(), words.end(), [](std::string_view word) {
    for (const char* small : {"=", "and", "are", "at", "by", "for", "from", "in", "is", "of", "on",
                              "the", "then", "to", "with"}) {
      if (word == small) return true;
    }
    return false;
  });
}

}  // namespace

TableReader::TableReader(std::string_view text, std::string file_name, Columns* columns)
    : file_name_(std::move(file_name)), columns_(columns ? *columns : no_choices_) {
  rest_ = decode_text(text, converted_, file_name_);
  if (rest_.substr(0, 4096).find('\0') != std::string_view::npos) {
    quadriga::detail::fail(file_name_, rest_.substr(0, 2) == "\x1F\x8B"
                                           ? ": is gzip-compressed, so its name must end in .gz"
                                           : ": is binary, not a table of numbers");
  }
  const Dialect dialect = find_dialect(rest_);
  delimiter_ = dialect.delimiter;
  has_decimal_commas_ = dialect.has_decimal_commas;
  read_preamble();
  if (dialect.is_ambiguous) {
    ++line_;
    fail(
        "the commas in the numbers are ambiguous: write them with decimal points and no thousands "
        "separators");
  }
  for (Columns::Choice& choice : columns_.choices_)
    choice.is_applied |= choice.role == "ignore" && column_called(choice.name);
}

// The header is the last line of words before the first line that looks like data. What stands
// above it is a title; everything below it is data, and so is never skipped.
void TableReader::read_preamble() {
  constexpr std::size_t longest_preamble = 1024;
  std::string_view rest = rest_;
  for (std::int64_t line = 1; !rest.empty() && headers_.size() < longest_preamble; ++line) {
    const std::string_view text = take_line(rest);
    if (is_empty_row(text)) continue;
    if (is_comment(trim(text))) {
      const auto start = std::min(text.find_first_not_of("#%/ \t"), text.size());
      headers_.push_back({line, text.substr(start), true, false});
      continue;
    }
    const Fields fields = filled_fields(text, delimiter_);
    const Fields next = filled_fields(peek_row(rest), delimiter_);
    const std::size_t values = std::count_if(fields.begin(), fields.end(), is_value);
    const auto is_fraction = [](auto field) { return field.find('.') != std::string_view::npos; };
    if (headers_.empty() && count_from_zero(fields, 0) && !next.empty() &&
        (fields.size() > 4 || std::all_of(next.begin(), next.end(), is_fraction))) {
      line_ = line;
      fail(quote(text) + " could be a row, or pandas' header; remove it, or write 0.0 for its 0");
    }
    const bool names_index = fields.size() > 2 && fields[0].empty() && count_from_zero(fields, 1);
    if (values == 0 || names_index || has_words_over_numbers(fields, next)) {
      headers_.push_back({line, text, false, values > 0 && !names_index});
    } else if (std::int64_t count = 0; !stated_rows_ && fields.size() == 1 && next.size() > 1 &&
                                       parse(fields[0], count) == std::errc()) {
      stated_rows_ = count;  // as in PTS files
    } else if (values == fields.size() || (values >= 2 && delimiter_ != ' ') ||
               is_number(fields[0])) {
      break;
    } else {
      continue;  // a title with a number if a header follows, and else a bad row
    }
    rest_ = rest;
    line_ = line;
  }
  const std::string_view first_row = peek_row(rest_);
  if (!first_row.empty()) split_fields(without_comment(first_row, delimiter_), delimiter_, fields_);
  width_ = static_cast<int>(fields_.size());
  const auto filled = static_cast<int>(filled_fields(first_row, delimiter_).size());
  const bool has_row_names = trim(first_row).substr(0, 1) == "\"";
  for (Header& header : headers_) {
    split_names(header, filled);
    if (has_row_names && !header.is_comment &&
        static_cast<int>(header.names.size()) + 1 == filled) {
      header.names.emplace(header.names.begin());  // R writes no name over those
      header.fits = true;
    }
  }
}

// The names need not have the rows' delimiter: NumPy's savetxt writes whatever header it is given.
void TableReader::split_names(Header& header, int least_width) const {
  const auto is_aside = [](std::string_view word) {  // "Columns:", "[m]"
    return word.back() == ':' || word.front() == '[' || word.front() == '(';
  };
  std::vector<std::string_view> names;
  for (const char delimiter : {delimiter_, ',', ';', '\t', '|', ' '}) {
    split_fields(header.text, delimiter, names);
    while (!names.empty() && names.back().empty()) names.pop_back();
    if (delimiter == ' ' && static_cast<int>(names.size()) != width_) {
      names.erase(std::remove_if(names.begin(), names.end(),
                                 [&](auto word) { return !word.empty() && is_aside(word); }),
                  names.end());
    }
    const auto count = static_cast<int>(names.size());
    header.fits = width_ == 0 ? count > 1 : count >= least_width && count <= width_;
    header.fits &= delimiter != ' ' || !is_prose(names);
    if (header.fits || names.size() > header.names.size()) header.names = names;
    if (header.fits) return;
  }
}

// Under a first column of labels, "#7,1.5,2.5" may be the row of point #7.
void TableReader::require_comment(std::string_view line) {
  if (!header_ || header_->is_comment || line_ < header_->line || line[0] != '#' ||
      line.size() < 2 || !std::isalnum(static_cast<unsigned char>(line[1])))
    return;
  split_fields(line, delimiter_, fields_);
  const auto holds_number = [&](const auto& role) {
    return role.first > 0 && is_number(fields_[role.first]);
  };
  if (static_cast<int>(fields_.size()) == width_ &&
      std::all_of(roles_.begin(), roles_.end(), holds_number))
    fail(quote(line) +
         " could be a row or a comment; quote its first field, or put a space after #");
}

bool TableReader::next_row() {
  while (!rest_.empty()) {
    const std::string_view line = take_line(rest_);
    ++line_;
    const bool starts_with_digit = !line.empty() && line[0] >= '0' && line[0] <= '9';
    if (!starts_with_digit && is_empty_row(line)) continue;
    if (!starts_with_digit && is_comment(trim(line))) {
      require_comment(trim(line));
      continue;
    }
    if (rows_++ == 0) {
      for (const Header& header : headers_) {
        if (header.has_numbers && !header_) {
          line_ = header.line;
          fail(quote(header.text) + " is neither a row of numbers nor a header of known names");
        }
      }
    }
    split_fields(line, delimiter_, fields_);
    if (static_cast<int>(fields_.size()) == width_) return true;
    split_fields(without_comment(line, delimiter_), delimiter_, fields_);
    const auto found = fields_.size();
    while (static_cast<int>(fields_.size()) > width_ && fields_.back().empty()) fields_.pop_back();
    if (static_cast<int>(fields_.size()) == width_) return true;
    fail("found " + std::to_string(found) + " fields in " + quote(line) +
         ", but the first row has " + std::to_string(width_));
  }
  if (rows_ == 0) quadriga::detail::fail(file_name_, ": found no row of numbers");
  if (stated_rows_ && *stated_rows_ != rows_)
    quadriga::detail::fail(file_name_, ": the lone ", *stated_rows_,
                           " above the rows is not their count, which is ", rows_);
  return false;
}

template <class T>
T TableReader::get_spelled_otherwise(int column) {
  const std::string_view field = trim(fields_[column].substr(0, fields_[column].find(" #")));
  const auto complain = [&](const char* cause) {
    fail("column " + std::to_string(column + 1) + ": " + quote(field) + " " + cause);
  };
  if (field.find(has_decimal_commas_ ? '.' : ',') != std::string_view::npos && is_number(field))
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

// How people and programs spell the lines and the numbers of a table.
#pragma once

#include <string>
#include <string_view>

namespace quadriga::io::detail {

struct Dialect {
  char delimiter = ' ';  ///< A space stands for any run of blanks.
  bool has_decimal_commas = false;
  bool is_ambiguous = false;  ///< Every such comma could mark thousands instead.
};

/// Judges by the first lines of `text`.
Dialect find_dialect(std::string_view text);

bool is_empty_row(std::string_view line);
bool is_comment(std::string_view line);
bool is_number(std::string_view field);

/// Whether the field stands for a number that is not known, as NA or #DIV/0! do.
bool is_missing_value(std::string_view field);

/// A number as from_chars wants it: no plus sign, an ASCII minus, a decimal point, no Fortran D.
std::string plain_spelling(std::string_view field);

}  // namespace quadriga::io::detail

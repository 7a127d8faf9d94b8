// Internal to the readers: tables of numbers as people save them. docs/files.md has the rules.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace quadriga::io::detail {

/// The spellings of one column's name, best first: lower case, letters and digits only.
using ColumnNames = std::vector<std::string_view>;

/// Walks the data rows of a table. Every error names the file and the line.
///
///   TableReader table(text, path);
///   const auto columns = table.select({{"x", "lon"}, {"y", "lat"}});
///   while (table.next_row()) use(table.get<double>(columns[0]), ...);
class TableReader {
 public:
  /// `text` must outlive the reader.
  TableReader(std::string_view text, std::string file_name);
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;

  /// The number of fields in a data row; 0 if there is none.
  int width() const { return width_; }

  /// The column that the header gives one of these names.
  std::optional<int> find(const ColumnNames& names) const;

  /// The columns by name, or the first ones in order if no header names any of them.
  std::vector<int> select(const std::vector<ColumnNames>& wanted) const;

  bool next_row();

  /// A field of this row as float, double or a 32- or 64-bit integer.
  template <class T>
  T get(int column) {
    const std::string_view field = fields_[column];
    T value{};
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    const bool is_plain = error == std::errc() && end == field.data() + field.size();
    return is_plain && !decimal_comma_ ? value : get_spelled_otherwise<T>(column);
  }

  std::string_view text(int column) const { return fields_[column]; }

  /// Throws an Error about this row.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  struct Header {
    std::int64_t line;
    std::vector<std::string> names;
    bool is_comment;
  };

  template <class T>
  T get_spelled_otherwise(int column);
  void read_preamble();
  const Header* header_naming(const ColumnNames& names) const;

  std::string converted_;  // the text as UTF-8, if it came as UTF-16
  std::string_view rest_;
  std::string file_name_;
  std::int64_t line_ = 0;
  char delimiter_ = ' ';
  bool decimal_comma_ = false;
  int width_ = 0;
  std::vector<Header> headers_;  // the lines above the data, nearest last
  std::vector<std::string_view> fields_;
};

/// Appends a number in the shortest form that reads back as the same value.
template <class T>
void append_number(std::string& text, T value) {
  char digits[32];
  text.append(digits, std::to_chars(digits, digits + sizeof digits, value).ptr);
}

/// Appends one line of numbers.
template <class First, class... Rest>
void append_row(std::string& text, [[maybe_unused]] char delimiter, First first, Rest... rest) {
  append_number(text, first);
  ((text += delimiter, append_number(text, rest)), ...);
  text += '\n';
}

}  // namespace quadriga::io::detail

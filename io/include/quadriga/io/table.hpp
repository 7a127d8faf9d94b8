// Internal to the readers: tables of numbers as people save them. docs/files.md has the rules.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <quadriga/io/columns.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace quadriga::io::detail {

/// The spellings of one column's name, best first: lower case, letters and digits only. The first
/// is also its role in --columns, so tables of one job that mean different things must differ in
/// it.
using ColumnNames = std::vector<std::string_view>;

/// Walks the data rows of a table. Every error names the file and the line.
///
///   TableReader table(text, path);
///   const auto columns = table.select({{"x", "lon"}, {"y", "lat"}});
///   while (table.next_row()) use(table.get<double>(columns[0]), ...);
class TableReader {
 public:
  /// `text` must outlive the reader. `columns` has the user's choices, and records those made here.
  TableReader(std::string_view text, std::string file_name, Columns* columns = nullptr);
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;

  /// The number of fields in a data row; 0 if there is none.
  int width() const { return width_; }

  /// Whether the header has one of these names, or the user has chosen a column for the role.
  bool has(const ColumnNames& names) const;

  /// The column that the user chose for the role, or that the header names. Else, if no column so
  /// far was found in a header, `position`.
  std::optional<int> find(const ColumnNames& names, std::optional<int> position = {});

  /// Columns that must be there: by name, or at `positions` (0, 1, ...) if there is no header.
  std::vector<int> select(const std::vector<ColumnNames>& wanted, std::vector<int> positions = {});

  /// Whether the user spoke of the role, and whether to say that it has no column.
  bool is_chosen(const ColumnNames& names) const { return choice_for(names) != nullptr; }
  bool is_declined(const ColumnNames& names) const;

  /// The names of the columns that have no role so far, unless the user said to ignore them.
  std::vector<std::string> unused_columns() const;

  /// What its name has in brackets, or after the last underscore.
  std::string unit_of(int column) const;

  /// For a table whose rows go by their count: refuses a line above them that may be a damaged one.
  void require_all_rows() const;

  /// Refuses columns whose names state different units of length.
  void require_one_unit(const std::vector<int>& columns) const;

  /// False after the last row. A table without any is an error.
  bool next_row();

  /// A field of this row as float, double or a 32- or 64-bit integer.
  template <class T>
  T get(int column) {
    const std::string_view field = fields_[column];
    T value{};
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    const bool is_plain = error == std::errc() && end == field.data() + field.size();
    return is_plain && !has_decimal_commas_ ? value : get_spelled_otherwise<T>(column);
  }

  std::string_view text(int column) const { return fields_[column]; }

  /// Throws an Error about this row.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  /// A line above the data, which may name the columns.
  struct Header {
    std::int64_t line;
    std::string_view text;
    bool is_comment;
    bool has_numbers;
    std::vector<std::string_view> names = {};
    bool fits = false;  ///< It has a name for each column.
  };

  void read_preamble();
  void split_names(Header& header, int least_width) const;
  void require_comment(std::string_view line);
  const Header* header_naming(const ColumnNames& names) const;
  Columns::Choice* choice_for(const ColumnNames& names) const;
  std::optional<int> column_called(std::string_view name) const;
  bool is_spoken_for(int column) const;
  std::string label_of(int column) const;
  void require_positions_safe(const std::vector<ColumnNames>& wanted) const;
  int use(const ColumnNames& names, int column);
  template <class T>
  T get_spelled_otherwise(int column);

  std::string converted_;  // the text as UTF-8, if it came as UTF-16
  std::string_view rest_;
  std::string file_name_;
  Columns no_choices_;
  Columns& columns_;
  std::int64_t line_ = 0, rows_ = 0;
  std::optional<std::int64_t> stated_rows_;
  char delimiter_ = ' ';
  bool has_decimal_commas_ = false;
  int width_ = 0;
  std::vector<Header> headers_;              // nearest last
  const Header* header_ = nullptr;           // the one in which columns were found
  mutable std::set<std::string> own_roles_;  // those asked about; other tables have others
  std::vector<std::pair<int, std::string>> roles_;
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

#pragma once

#include <quadriga/io/file.hpp>
#include <quadriga/io/table.hpp>
#include <string>
#include <vector>

namespace quadriga::test {

/// The named columns of a table, row by row.
inline std::vector<double> read_columns(const std::string& path,
                                        const std::vector<io::detail::ColumnNames>& names) {
  const std::string text = io::read_file(path);
  io::detail::TableReader table(text, path);
  std::vector<double> values;
  for (const auto columns = table.select(names); table.next_row();) {
    for (const int column : columns) values.push_back(table.get<double>(column));
  }
  return values;
}

}  // namespace quadriga::test

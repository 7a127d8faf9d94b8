#include <quadriga/error.hpp>
#include <quadriga/io/columns.hpp>

#include "text.hpp"

namespace quadriga::io {

using detail::quote;
using quadriga::detail::fail;

Columns::Columns(std::string_view choices) {
  std::vector<std::string_view> pairs;
  detail::split_fields(choices, ',', pairs);
  for (const std::string_view pair : pairs) {
    const auto equals = pair.find('=');
    if (equals == std::string_view::npos || equals == 0 || equals + 1 == pair.size())
      fail("--columns: ", quote(pair), " is not ROLE=NAME, ROLE=none or ignore=NAME");
    const std::string role = detail::column_name(pair.substr(0, equals));
    for (const Choice& earlier : choices_) {
      if (earlier.role == role && role != "ignore") fail("--columns: ", role, " is given twice");
    }
    choices_.push_back({role, std::string(detail::trim(pair.substr(equals + 1)))});
  }
}

void Columns::require_applied() const {
  for (const Choice& choice : choices_) {
    if (choice.is_applied) continue;
    if (known_roles_.empty()) fail("--columns does nothing, since no input is a table");
    if (choice.role == "ignore") fail("--columns: no table has a column ", quote(choice.name));
    fail("--columns: ", quote(choice.role),
         " does nothing for these inputs and outputs, whose roles are ",
         detail::join({known_roles_.begin(), known_roles_.end()}));
  }
}

}  // namespace quadriga::io

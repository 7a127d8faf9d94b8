// Which column of a table has which role: the user's choice, else the header's word, else position.
#include <algorithm>
#include <numeric>
#include <quadriga/error.hpp>
#include <quadriga/io/table.hpp>
#include <utility>

#include "dialect.hpp"
#include "text.hpp"

namespace quadriga::io::detail {
namespace {

using Words = std::vector<std::string_view>;

/// "Easting_m" becomes "Easting".
std::string_view without_unit(std::string_view word) {
  const auto end = word.find_last_of("_/ ");
  for (const char* unit :
       {"m", "km", "cm", "mm", "um", "ft", "deg", "px", "s", "ms", "us", "ns", "ps"}) {
    if (end != std::string_view::npos && word.substr(end + 1) == unit) return word.substr(0, end);
  }
  return word;
}

/// The place of the first word with the best of these spellings.
std::optional<int> place_of(const ColumnNames& names, const Words& words) {
  for (const bool has_unit : {false, true}) {
    for (const std::string_view name : names) {
      for (std::size_t k = 0; k < words.size(); ++k) {
        if (column_name(has_unit ? without_unit(words[k]) : words[k]) == name)
          return static_cast<int>(k);
      }
    }
  }
  return std::nullopt;
}

/// What is left of a word without one of these spellings at either end: "point" of "POINT_Y".
std::optional<std::string> stem_of(std::string_view word, const ColumnNames& names) {
  const std::string plain = column_name(without_unit(word));
  for (const std::string_view name : names) {
    if (plain.size() < name.size()) continue;
    const std::size_t rest = plain.size() - name.size();
    if (plain.substr(rest) == name) return plain.substr(0, rest);
    if (plain.substr(0, name.size()) == name) return plain.substr(name.size());
  }
  return std::nullopt;
}

/// Whether two neighbouring words with one stem name a later role before an earlier one.
bool hints_at_other_order(const std::vector<ColumnNames>& wanted, const Words& words) {
  for (std::size_t k = 1; k < words.size(); ++k) {
    for (std::size_t later = 1; later < wanted.size(); ++later) {
      const auto stem = stem_of(words[k - 1], wanted[later]);
      for (std::size_t earlier = 0; stem && earlier < later; ++earlier) {
        if (stem == stem_of(words[k], wanted[earlier])) return true;
      }
    }
  }
  return false;
}

/// "--columns x=NUMBER,y=NUMBER"
std::string flag_by_position(const std::vector<ColumnNames>& wanted) {
  std::string flag = "--columns ";
  for (std::size_t k = 0; k < std::min<std::size_t>(wanted.size(), 3); ++k)
    flag.append(k > 0 ? "," : "").append(wanted[k].front()).append("=NUMBER");
  return flag;
}

}  // namespace

const TableReader::Header* TableReader::header_naming(const ColumnNames& names) const {
  if (header_) return place_of(names, header_->names) ? header_ : nullptr;
  for (auto header = headers_.rbegin(); header != headers_.rend(); ++header) {
    if (header->fits && place_of(names, header->names)) return &*header;
  }
  return nullptr;
}

Columns::Choice* TableReader::choice_for(const ColumnNames& names) const {
  for (Columns::Choice& choice : columns_.choices_) {
    if (choice.role == names.front()) return &choice;
  }
  return nullptr;
}

std::optional<int> TableReader::column_called(std::string_view name) const {
  int number = 0;
  const char* const end = name.data() + name.size();
  if (std::from_chars(name.data(), end, number).ptr == end && number >= 1 && number <= width_)
    return number - 1;
  const std::string plain = column_name(name);
  for (auto header = headers_.rbegin(); header != headers_.rend(); ++header) {
    if (!header->fits) continue;
    const auto exact = std::find(header->names.begin(), header->names.end(), name);
    if (exact != header->names.end()) return static_cast<int>(exact - header->names.begin());
    if (const auto place = place_of({plain}, header->names); place && !plain.empty()) return place;
  }
  return std::nullopt;
}

bool TableReader::is_spoken_for(int column) const {
  return std::any_of(columns_.choices_.begin(), columns_.choices_.end(), [&](const auto& choice) {
    const bool is_for_this_table = choice.role == "ignore" || own_roles_.count(choice.role) > 0;
    return is_for_this_table && choice.name != "none" && column_called(choice.name) == column;
  });
}

std::string TableReader::label_of(int column) const {
  const bool is_named = header_ && column < static_cast<int>(header_->names.size()) &&
                        !header_->names[column].empty();
  return is_named ? std::string(header_->names[column]) : std::to_string(column + 1);
}

int TableReader::use(const ColumnNames& names, int column) {
  const std::string role(names.front());
  for (const auto& [taken, other] : roles_) {
    if (taken == column && other != role)
      quadriga::detail::fail(file_name_, ": column ", quote(label_of(column)), " would be both ",
                             other, " and ", role, "; give each its own with --columns");
  }
  roles_.emplace_back(column, role);
  const std::string entry = role + "=" + label_of(column);
  if (std::count(columns_.used_.begin(), columns_.used_.end(), entry) == 0)
    columns_.used_.push_back(entry);
  return column;
}

bool TableReader::is_declined(const ColumnNames& names) const {
  const Columns::Choice* const choice = choice_for(names);
  return choice && choice->name == "none";
}

bool TableReader::has(const ColumnNames& names) const {
  columns_.known_roles_.emplace(names.front());
  own_roles_.emplace(names.front());
  if (is_declined(names)) choice_for(names)->is_applied = true;
  return choice_for(names) ? !is_declined(names) : header_naming(names) != nullptr;
}

std::optional<int> TableReader::find(const ColumnNames& names, std::optional<int> position) {
  columns_.known_roles_.emplace(names.front());
  own_roles_.emplace(names.front());
  if (Columns::Choice* const choice = choice_for(names)) {
    choice->is_applied = true;
    if (is_declined(names)) return std::nullopt;
    const auto column = column_called(choice->name);
    if (!column)
      quadriga::detail::fail(file_name_, ": has no column ", quote(choice->name),
                             ", which --columns gives as ", choice->role);
    const std::string name = column_name(choice->name);
    if (const Header* const header = header_naming({name})) header_ = header;
    return use(names, *column);
  }
  const Header* const header = header_naming(names);
  if (!header) {
    const bool goes_by_position = position && !header_ && !is_spoken_for(*position);
    return goes_by_position ? std::optional(use(names, *position)) : std::nullopt;
  }
  header_ = header;
  Words free = header->names;
  for (std::size_t k = 0; k < free.size(); ++k) {
    if (is_spoken_for(static_cast<int>(k))) free[k] = {};
  }
  const auto column = place_of(names, free);
  if (!column) return std::nullopt;
  const std::string_view word = std::exchange(free[*column], {});
  const std::string name = column_name(without_unit(word));
  const auto twin = place_of({name}, free);
  if (twin && (without_unit(word) != word || without_unit(free[*twin]) == free[*twin]))
    quadriga::detail::fail(file_name_, ": line ", header->line, ": the header has two columns '",
                           name, "'; choose one with --columns ", names.front(), "=NUMBER");
  return use(names, *column);
}

// Positions are a guess if a line above the rows tells of other columns, or of another order.
void TableReader::require_positions_safe(const std::vector<ColumnNames>& wanted) const {
  const bool has_choice = width_ > static_cast<int>(wanted.size());
  for (const Header& header : headers_) {
    const auto complain = [&](const auto&... cause) {
      quadriga::detail::fail(file_name_, ": line ", header.line, ": the header ", cause...,
                             "; say ", flag_by_position(wanted), ", counting from 1");
    };
    std::vector<int> places;
    for (const ColumnNames& names : wanted) {
      if (const auto place = place_of(names, header.names)) places.push_back(*place);
    }
    // Prose such as "x and y in metres" may stand above a table that agrees with it.
    const bool agrees = header.is_comment && std::is_sorted(places.begin(), places.end()) &&
                        (!has_choice || places.empty() || places.front() == 0);
    if (places.size() >= 2 && !agrees)
      complain("names ", header.names.size(), " columns, but the first row has ", width_,
               " fields");
    if (header.fits && has_choice && !header.has_numbers &&
        !(header.is_comment && std::any_of(header.names.begin(), header.names.end(), is_number)))
      complain(quote(header.text), " has no column '", wanted.front().front(), "'");
    if (header.fits && hints_at_other_order(wanted, header.names))
      complain(quote(header.text), " seems to have its columns in another order");
  }
}

std::vector<int> TableReader::select(const std::vector<ColumnNames>& wanted,
                                     std::vector<int> positions) {
  if (positions.empty()) {
    positions.resize(wanted.size());
    std::iota(positions.begin(), positions.end(), 0);
  }
  bool needs_positions = false;
  for (const ColumnNames& names : wanted) {
    if (const Header* const header = header_naming(names)) header_ = header;
    needs_positions |= !has(names);
  }
  // A comment that names only some of the columns, where they stand anyway, is no header.
  if (needs_positions && header_ && header_->is_comment &&
      width_ == static_cast<int>(wanted.size())) {
    bool agrees = true;
    for (std::size_t k = 0; k < wanted.size(); ++k)
      agrees &= place_of(wanted[k], header_->names).value_or(positions[k]) == positions[k];
    if (agrees) headers_[std::exchange(header_, nullptr) - headers_.data()].fits = false;
  }
  if (needs_positions && !header_) {
    if (width_ == 0) quadriga::detail::fail(file_name_, ": found no row of numbers");
    require_positions_safe(wanted);
    const int needed = *std::max_element(positions.begin(), positions.end()) + 1;
    if (width_ < needed)
      quadriga::detail::fail(file_name_, ": line ", line_ + 1, ": expected ", needed,
                             " columns of numbers, found ", width_);
  }
  std::vector<int> columns;
  for (const ColumnNames& names : wanted) {
    const auto column = find(names, positions[columns.size()]);
    if (!column)
      quadriga::detail::fail(file_name_, ": line ", header_ ? header_->line : line_ + 1,
                             ": there is no column '", names.front(), "'; name one with --columns ",
                             names.front(), "=NAME");
    columns.push_back(*column);
  }
  return columns;
}

std::string TableReader::unit_of(int column) const {
  const std::string name = label_of(column);
  const std::size_t end = name.find_last_not_of(")]") + 1, begin = name.find_last_of("([_") + 1;
  return begin > 0 ? name.substr(begin, end - begin) : "";
}

void TableReader::require_all_rows() const {
  bool is_below_header = false;
  for (const Header& header : headers_) {
    if (header.is_comment) continue;
    const bool starts_as_number =
        header.text.find_first_of("0123456789") == header.text.find_first_not_of(" \t\"+-.");
    if (std::exchange(is_below_header, true) || starts_as_number)
      quadriga::detail::fail(file_name_, ": line ", header.line, ": ", quote(header.text),
                             " is no row of plain numbers; mend it, or put # before it");
  }
}

void TableReader::require_one_unit(const std::vector<int>& columns) const {
  std::string first, first_unit;
  for (const int column : columns) {
    const std::string name = label_of(column);
    std::string unit = unit_of(column);
    if (unit == "µm" || unit == "μm") unit = "um";
    if (unit != "m" && unit != "cm" && unit != "mm" && unit != "um" && unit != "nm") continue;
    if (first.empty()) first = name, first_unit = unit;
    if (unit != first_unit)
      quadriga::detail::fail(file_name_, ": ", quote(first), " and ", quote(name),
                             " must have one unit; convert one of them");
  }
}

std::vector<std::string> TableReader::unused_columns() const {
  std::vector<std::string> unused;
  const int count = header_ ? static_cast<int>(header_->names.size()) : width_;
  for (int column = 0; column < count; ++column) {
    const auto is_here = [&](const auto& role) { return role.first == column; };
    const bool is_index = column == 0 && header_ && header_->names[0].empty();  // pandas' and R's
    if (std::none_of(roles_.begin(), roles_.end(), is_here) && !is_spoken_for(column) && !is_index)
      unused.push_back(label_of(column));
  }
  return unused;
}

}  // namespace quadriga::io::detail

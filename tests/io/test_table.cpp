#include <filesystem>
#include <quadriga/io/file.hpp>
#include <quadriga/io/table.hpp>

#include "catch.hpp"

using namespace quadriga;
using io::detail::TableReader;

namespace {

template <class T = double>
std::vector<T> read_xy(const std::string& text) {
  TableReader table(text, "t.csv");
  const auto columns = table.select({{"x", "lon"}, {"y", "lat"}});
  std::vector<T> values;
  while (table.next_row()) {
    for (const int column : columns) values.push_back(table.get<T>(column));
  }
  return values;
}

}  // namespace

TEST_CASE("a table reads the same however it was saved") {
  using namespace std::string_literals;
  const std::string text = GENERATE(
      "1.5 -2\n3 4.25\n"s, "1.5,-2\r\n3,4.25"s, "1.5, -2\r3, 4.25\r"s, "1,5;-2\n3;4,25\n"s,
      "1,5 -2,0\n3,0 4,25\n"s, "1,5\t-2\n3\t4,25\n"s, "\xEF\xBB\xBFx,y\n1.5,-2\n3,4.25\n"s,
      "Y (m),name,X (m)\n-2,\"a, \"\"b\"\"\",1.5\n4.25,c,3\n"s,
      "Survey 2024\n\nlat;lon\n-2;1,5\n;\n4,25;3\n"s,
      "# y x\n-2 1.5\n# note\n\n  4.25\t 3 # end\n"s, "\"1,5\",\"-2\"\n\"3\",\"4,25\"\n"s,
      "x,y,\n+1.5,-2e0,\n3,4.25,\n"s, "Survey of May 2024\ny x\n-2 1.5\n4.25 3\n"s,
      "y,x\nm,m\n-2,1.5\n4.25,3\n"s, "sep=;\nx;y\n1,5;-2\n3;4,25\n"s, "1.5 -2 7\n3 4.25 8\n"s,
      "\xFF\xFE"
      "1\0.\0005\0\t\0-\0002\0\n\0003\0\t\0004\0.\0002\0005\0"s);
  INFO(text);
  CHECK(read_xy(text) == std::vector<double>{1.5, -2, 3, 4.25});
}

TEST_CASE("a bad or ambiguous row is an error that names its line") {
  CHECK_ERROR(read_xy("1,2\n3,abc\n"), "t.csv: line 2: column 2: 'abc' is not a number");
  CHECK_ERROR(read_xy("1,abc\n3,4\n"), "line 1: column 2");
  CHECK_ERROR(read_xy("abc,1\n3,4\n"), "line 1: column 1");
  CHECK_ERROR(read_xy("1,2\n3\n"), "line 2: found 1 fields");
  for (const std::string cell : {"#N/A", "#DIV/0!", "#REF!", "#NAME?", "#####", "n/a", "NULL"})
    CHECK_ERROR(
        read_xy(std::string("x,y\n").append(cell).append(",").append(cell).append("\n1,2\n")),
        "line 2: column 1");
  CHECK_ERROR(read_xy("1,234\t12,000\n"), "line 1: the commas in the numbers are ambiguous");
  CHECK_ERROR(read_xy("x,y\n1,5,2,5\n"), "names 2 columns");
  CHECK_ERROR(read_xy("1.5;2\n1,234;3\n"), "ambiguous");
  CHECK_ERROR(read_xy("x,z\n1,2\n"), "no column 'y'");
  CHECK_ERROR(read_xy("id,a,b\n1,2,3\n"), "no column 'x'");
  CHECK_ERROR(read_xy("x,y,x\n1,2,3\n"), "two columns 'x'");
  CHECK_ERROR(read_xy("1\n2\n"), "expected 2 columns");
  CHECK_ERROR(read_xy("only words\n"), "no row of numbers");
  CHECK_ERROR(read_xy<int>("1,2.5\n"), "not a whole number");
  CHECK_ERROR(read_xy<int>("1,3000000000\n"), "out of range");
  CHECK_ERROR(read_xy<std::uint64_t>("1,5.76461E+17\n"), "not a whole number");
}

TEST_CASE("a header without rows is an empty table") { CHECK(read_xy("x,y\n").empty()); }

TEST_CASE("64-bit integers never pass through a double") {
  CHECK(read_xy<std::uint64_t>("18446744073709551615,9007199254740993.0\n") ==
        std::vector<std::uint64_t>{18446744073709551615U, 9007199254740993U});
}

TEST_CASE("files round-trip, and a truncated gzip is refused") {
  const std::string path = test::temporary_file("table.CSV.gz");
  const std::string text(100000, 'x');
  io::write_file(path, text);
  CHECK(std::filesystem::file_size(path) < 1000);
  CHECK(io::read_file(path) == text);
  CHECK(io::extension(path) == "csv");
  std::filesystem::resize_file(path, 40);
  CHECK_ERROR(io::read_file(path), "truncated");
  CHECK_ERROR(io::read_file(path + ".missing"), "cannot open");
  CHECK_ERROR(io::write_file(path + "/below", text), "cannot write");
}

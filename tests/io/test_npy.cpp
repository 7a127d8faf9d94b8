#include <quadriga/io/file.hpp>
#include <quadriga/io/npy.hpp>

#include "catch.hpp"

namespace quadriga::io {
namespace {
using namespace std::string_literals;
using Shape = std::vector<std::int64_t>;

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                const std::string& fortran = "False") {
  const auto header =
      "{'descr': " + type + ", 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
  return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

template <class T>
void check_round_trip(const Array<T>& array) {
  const auto path = test::temporary_file("array.npy");
  write_npy(path, array);
  CHECK((read_file(path).size() - array.values.size() * sizeof(T)) % 64 == 0);
  const auto read = read_npy<T>(path);
  CHECK(read.shape == array.shape);
  CHECK(read.values == array.values);
}

TEST_CASE("npy: what is written reads back") {
  check_round_trip<std::uint8_t>({{3}, {0, 7, 255}});
  check_round_trip<std::uint16_t>({{1, 2, 1}, {1, 65535}});
  check_round_trip<std::int32_t>({{0, 3}, {}});
  check_round_trip<std::int64_t>({{2}, {INT64_MIN, INT64_MAX}});
  check_round_trip<float>({{2, 2}, {0.1F, -2, HUGE_VALF, 1e-40F}});
  check_round_trip<double>({{}, {0.1}});
}

TEST_CASE("npy: types, byte orders and Fortran order are converted") {
  using Values = std::vector<double>;
  const auto values = [](const std::string& bytes) { return parse_npy<double>(bytes, "a").values; };
  CHECK(values(npy("'>i2'", "(2,)", "\1\2\xff\xfe")) == Values{258, -2});
  CHECK(values(npy("'<u2'", "(2L,)", "\1\2\xff\xfe")) == Values{513, 65279});
  CHECK(values(npy("'|i1'", "(1,)", "\xff")) == Values{-1});
  CHECK(values(npy("'|b1'", "(2,)", "\1\0"s)) == Values{1, 0});
  CHECK(values(npy("'>f4'", "(1,)", "\xbf\xc0\0\0"s)) == Values{-1.5});
  CHECK(values(npy("'>f2'", "(3,)", "\xbe\0\0\1\x7c\0"s)) == Values{-1.5, 0x1p-24, HUGE_VAL});

  const auto cube = parse_npy<double>(npy("'|u1'", "(2, 2, 2)", "\0\4\2\6\1\5\3\7"s, "True"), "a");
  CHECK(cube.shape == Shape{2, 2, 2});
  CHECK(cube.values == Values{0, 1, 2, 3, 4, 5, 6, 7});
  CHECK(values(npy("'|u1'", "(2, 3)", "\1\4\2\5\3\6", "True")) == Values{1, 2, 3, 4, 5, 6});
}

TEST_CASE("npy: bad files are refused by name and cause") {
  const auto parse = [](const std::string& bytes) {
    return parse_npy<std::uint8_t>(bytes, "a.npy");
  };
  CHECK_ERROR(parse("1,2\n"), "a.npy: is not an npy file");
  CHECK_ERROR(parse(npy("'<f8'", "(1000000000, 1000)", "")), "promises 8000000000000 bytes");
  CHECK_ERROR(parse(npy("'<f8'", "(4294967296, 4294967296)", "")), "more values than any file");
  CHECK_ERROR(parse(npy("'|u1'", "(-1,)", "")), "not a tuple of sizes");
  CHECK_ERROR(parse(npy("'<c8'", "(0,)", "")), "dtype 'c8'");
  CHECK_ERROR(parse(npy("[('x', '<f4')]", "(0,)", "")), "holds records");
  CHECK_ERROR(parse(npy("'|i1'", "(2,)", "\1\xff")), "value 1 is -1");
  CHECK_ERROR(parse(npy("'>f4'", "(1,)", "\x3f\xc0\0\0"s)), "not an integer");

  const auto whole = npy("'|u1'", "(2, 2)", "abcd");
  for (std::size_t size = 0; size < whole.size(); ++size)
    CHECK_ERROR(parse(whole.substr(0, size)), "a.npy: ");
}

}  // namespace
}  // namespace quadriga::io

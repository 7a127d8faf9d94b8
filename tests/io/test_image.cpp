#include <numeric>
#include <quadriga/io/file.hpp>
#include <quadriga/io/image.hpp>

#include "catch.hpp"

namespace quadriga::io {
namespace {
using Shape = std::vector<std::int64_t>;
using Samples = std::vector<std::uint16_t>;

TEST_CASE("image: a written PNG reads back, and a cut one is refused") {
  const auto path = test::temporary_file("image.png");
  write_png(path, Array<std::uint8_t>{{1, 2, 3}, {1, 2, 3, 253, 254, 255}});
  CHECK(read_image(path).shape == Shape{1, 2, 3});
  CHECK(read_image(path).values == Samples{1, 2, 3, 253, 254, 255});

  const Samples deep = {0, 1, 256, 258, 40000, 65535};
  write_png(path, Array<std::uint16_t>{{3, 2}, deep});
  CHECK(read_image(path).shape == Shape{3, 2, 1});
  CHECK(read_image(path).values == deep);

  const auto whole = read_file(path);
  for (std::size_t size = 0; size < whole.size(); ++size)
    CHECK_ERROR(parse_image(whole.substr(0, size), "a.png"), "a.png: ");

  CHECK_ERROR(write_png(path, Array<std::uint8_t>{{1, 1, 2}, {1, 2}}), "a PNG takes");
  CHECK(read_file(path) == whole);
}

TEST_CASE("image: plain and packed PBM agree") {
  const Samples bits = {1, 0, 0, 0, 0, 0, 0, 1, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0};
  const auto plain = parse_image("P1 # comment\r\n9 2\n100000011\n0 1 0 0 0 0 0 0 0", "a");
  CHECK(plain.shape == Shape{2, 9, 1});
  CHECK(plain.values == bits);
  CHECK(parse_image("P4\n9 2\n\x81\x80\x40\x7f", "a").values == bits);

  CHECK_ERROR(parse_image("P4\n9 2\n\x81\x80\x40", "a"), "ends before its last row");
  CHECK_ERROR(parse_image("P4\n9000 9000\n\x81", "a"), "more than the file can hold");
  CHECK_ERROR(parse_image("P1\n2 1\n1 2", "a"), "row 0, column 1");
  CHECK_ERROR(parse_image("P1\n0 1\n", "a"), "between 1 and 2^28");
}

TEST_CASE("image: a camera's JPEG reads, and a cut one is refused") {
  const auto path = test::data_file("depth/nuscenes/cam_front.jpg");
  if (!path) return;
  const auto image = read_image(*path);
  CHECK(image.shape == Shape{900, 1600, 3});
  CHECK(image.values.size() == 900 * 1600 * 3);
  CHECK_NEAR(std::accumulate(image.values.begin(), image.values.end(), 0.0) / (900 * 1600 * 3), 128,
             64);
  const auto whole = read_file(*path);
  CHECK_ERROR(parse_image(whole.substr(0, whole.size() / 2), "a.jpg"), "a.jpg: damaged JPEG");
}

}  // namespace
}  // namespace quadriga::io

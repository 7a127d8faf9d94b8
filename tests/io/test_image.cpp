#include <algorithm>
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

Array<std::uint16_t> read_case(const std::string& name) {
  return read_image(test::case_file("depth/images/" + name));
}

TEST_CASE("image: samples of few bits are scaled to 8") {
  CHECK(read_case("blob_1bit.png").values == read_case("blob_8bit.png").values);
  CHECK(read_case("grey_2bit.png").values == Samples{0, 85, 170, 255});
  CHECK(read_case("grey_4bit.png").values == Samples{0, 17, 136, 255});
}

TEST_CASE("image: a transparent pixel is dark") {
  const Samples two_squares = read_case("alpha.png").values;
  CHECK(std::count(two_squares.begin(), two_squares.end(), 255) == 2 * 16 * 3);
  CHECK(std::count(two_squares.begin(), two_squares.end(), 0) == (64 * 48 - 2 * 16) * 3);
  CHECK(read_case("grey_alpha_16bit.png").values == Samples{0, 8000, 40000});
  CHECK(read_case("grey_trns.png").values == Samples{10, 0, 30});
  CHECK(read_case("palette_trns.png").values == Samples{0, 0, 0, 10, 20, 30, 7, 8, 9});
}

TEST_CASE("image: a PNG may be wider than a million pixels") {
  const auto wide = read_case("wide.png");
  CHECK(wide.shape == Shape{1, 1'000'001, 1});
  write_png(test::temporary_file("wide.png"), wide);
  CHECK((read_image(test::temporary_file("wide.png")).values == Samples(1'000'001, 1)));
}

TEST_CASE("image: Exif's orientations are applied") {
  // 1 2 3 over 4 5 6, as Pillow's exif_transpose turns it.
  const Samples upright[] = {{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1},
                             {4, 5, 6, 1, 2, 3}, {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3},
                             {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
  const std::string plain = read_file(test::case_file("depth/images/six_blocks.jpg"));
  for (char orientation = 1; orientation <= 8; ++orientation) {
    const std::string little("II*\0\10\0\0\0\1\0\x12\1\3\0\1\0\0\0", 18);
    const std::string big("MM\0*\0\0\0\10\0\1\1\x12\0\3\0\0\0\1", 18);
    for (const std::string& tiff : {little + orientation + '\0', big + '\0' + orientation}) {
      const std::string segment =
          std::string("\xff\xe1\0\42Exif\0\0", 10) + tiff + std::string(6, '\0');
      const auto image = parse_image(plain.substr(0, 2) + segment + plain.substr(2), "a.jpg");
      REQUIRE(image.shape == (orientation < 5 ? Shape{16, 24, 1} : Shape{24, 16, 1}));
      Samples blocks;
      for (std::int64_t y = 0; y < image.shape[0]; y += 8) {
        for (std::int64_t x = 0; x < image.shape[1]; x += 8)
          blocks.push_back(image.values[y * image.shape[1] + x] / 40);
      }
      CHECK(blocks == upright[orientation - 1]);
    }
  }
  CHECK(read_case("exif6.jpg").shape == Shape{48, 64, 3});
  CHECK(read_case("exif6.png").values == upright[5]);
}

TEST_CASE("image: a JPEG with a sloppy header reads, and one in CMYK is refused") {
  CHECK(read_case("sos_zero.jpg").shape == Shape{48, 64, 3});
  CHECK_ERROR(read_case("cmyk.jpg"), "is a CMYK JPEG");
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

TEST_CASE("image: a camera's JPEG reads, and a cut one is refused", "[data]") {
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

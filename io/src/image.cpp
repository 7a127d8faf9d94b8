#include <quadriga/error.hpp>
#include <quadriga/io/file.hpp>
#include <quadriga/io/image.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <csetjmp>
#include <cstdio>  // jpeglib.h needs FILE
#include <cstring>

#include <jpeglib.h>
#include <png.h>

#include <jerror.h>  // after jpeglib.h, whose version decides the codes

namespace quadriga::io {
namespace {

using Image = Array<std::uint16_t>;

[[noreturn]] void refuse(const std::string& name, const std::string& cause) {
  throw Error(name + ": " + cause);
}

// `most` is the number of pixels that a file of this size can encode, at its format's best ratio.
void check_size(std::int64_t height, std::int64_t width, std::size_t most,
                const std::string& name) {
  constexpr std::int64_t limit = std::int64_t{1} << 28;
  const auto size = std::to_string(width) + " x " + std::to_string(height) + " pixels";
  if (height < 1 || width < 1 || height > limit / width) {
    refuse(name, "has " + size + "; expected between 1 and 2^28");
  }
  if (static_cast<std::size_t>(height * width) > most) {
    refuse(name, "the header promises " + size + ", more than the file can hold");
  }
}

// libpng and libjpeg report errors by longjmp. `calls` must own nothing that needs destroying.
template <class Calls>
bool survives(std::jmp_buf& landing, const Calls& calls) {
  if (setjmp(landing) != 0) return false;  // NOLINT(cert-err52-cpp)
  calls();
  return true;
}

struct Failure {
  std::jmp_buf landing{};
  std::array<char, JMSG_LENGTH_MAX> message{};

  template <class Calls>
  void guard(const std::string& name, const char* context, const Calls& calls) {
    if (!survives(landing, calls)) refuse(name, context + std::string(message.data()));
  }
};

[[noreturn]] void on_png_error(png_structp png, png_const_charp message) {
  auto& failure = *static_cast<Failure*>(png_get_error_ptr(png));
  std::strncpy(failure.message.data(), message, failure.message.size() - 1);
  std::longjmp(failure.landing, 1);  // NOLINT(cert-err52-cpp)
}

void on_png_warning(png_structp /*png*/, png_const_charp /*message*/) {}

template <class Cleanup>
class Finally {
 public:
  explicit Finally(Cleanup cleanup) : cleanup_(cleanup) {}
  Finally(const Finally&) = delete;
  Finally& operator=(const Finally&) = delete;
  ~Finally() { cleanup_(); }

 private:
  Cleanup cleanup_;
};

// Exif is a TIFF directory, whose tag 274 says how the stored pixels lie: 1 is upright.
unsigned exif_orientation(std::string_view tiff) {
  const bool is_big_endian = tiff.substr(0, 2) == "MM";
  const auto number = [&](std::size_t at, std::size_t size) {
    std::size_t value = 0;
    for (std::size_t k = 0; k < size && at + size <= tiff.size(); ++k)
      value =
          value << 8 | static_cast<unsigned char>(tiff[at + (is_big_endian ? k : size - 1 - k)]);
    return value;
  };
  constexpr std::size_t entry_bytes = 12, orientation_tag = 274;
  const std::size_t directory = number(4, 4);
  for (std::size_t k = 0; k < number(directory, 2); ++k) {
    const std::size_t entry = directory + 2 + k * entry_bytes;
    if (number(entry, 2) == orientation_tag) return static_cast<unsigned>(number(entry + 8, 2));
  }
  return 1;
}

Image turn_upright(Image stored, unsigned orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool swaps_axes = orientation >= 5;
  const bool flips_columns = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool flips_rows =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const std::int64_t height = stored.shape[0], width = stored.shape[1], channels = stored.shape[2];
  Image upright{{swaps_axes ? width : height, swaps_axes ? height : width, channels}, {}};
  upright.values.reserve(stored.values.size());
  for (std::int64_t y = 0; y < upright.shape[0]; ++y) {
    for (std::int64_t x = 0; x < upright.shape[1]; ++x) {
      std::int64_t row = swaps_axes ? x : y, column = swaps_axes ? y : x;
      if (flips_rows) row = height - 1 - row;
      if (flips_columns) column = width - 1 - column;
      std::copy_n(stored.values.begin() + (row * width + column) * channels, channels,
                  std::back_inserter(upright.values));
    }
  }
  return upright;
}

// check_size limits the area instead of libpng's million pixels a side.
void allow_any_side(png_structp png) { png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); }

Image parse_png(std::string_view bytes, const std::string& name) {
  const std::size_t most_bits = bytes.size() * 1032 * 8;  // deflate's best ratio
  Failure failure;
  auto* png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &failure, on_png_error, on_png_warning);
  auto* info = png_create_info_struct(png);
  const Finally destroy([&] { png_destroy_read_struct(&png, &info, nullptr); });
  if (info == nullptr) throw std::bad_alloc();

  failure.guard(name, "damaged PNG: ", [&] {
    png_set_read_fn(png, &bytes, [](png_structp self, png_bytep out, std::size_t count) {
      auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(self));
      if (count > rest.size()) png_error(self, "the file ends early");
      std::memcpy(out, rest.data(), count);
      rest.remove_prefix(count);
    });
    allow_any_side(png);
    png_read_info(png, info);
  });
  const std::int64_t height = png_get_image_height(png, info);
  const std::int64_t width = png_get_image_width(png, info);
  const std::size_t depth = png_get_bit_depth(png, info);
  check_size(height, width, most_bits / (depth * png_get_channels(png, info)), name);

  int passes = 0;
  failure.guard(name, "damaged PNG: ", [&] {
    png_set_expand(png);  // palettes to colours, few bits to 8, and tRNS to alpha
    passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
  });
  const std::size_t row_bytes = png_get_rowbytes(png, info);
  std::vector<png_byte> raw(row_bytes * static_cast<std::size_t>(height));
  failure.guard(name, "damaged PNG: ", [&] {
    for (; passes > 0; --passes) {
      for (std::size_t at = 0; at < raw.size(); at += row_bytes)
        png_read_row(png, &raw[at], nullptr);
    }
    png_read_end(png, info);
  });

  const auto sample = [&](std::size_t i) -> std::uint32_t {
    return depth == 16 ? raw[2 * i] << 8 | raw[2 * i + 1] : raw[i];
  };
  const std::uint32_t opaque = depth == 16 ? 65535 : 255;
  const std::size_t stored = png_get_channels(png, info), channels = stored >= 3 ? 3 : 1;
  Image image{{height, width, static_cast<std::int64_t>(channels)}, {}};
  const auto pixels = static_cast<std::size_t>(height * width);
  image.values.reserve(pixels * channels);
  for (std::size_t first = 0; first < pixels * stored; first += stored) {
    const std::uint32_t alpha = stored > channels ? sample(first + channels) : opaque;
    for (std::size_t k = 0; k < channels; ++k)
      image.values.push_back(
          static_cast<std::uint16_t>((sample(first + k) * alpha + opaque / 2) / opaque));
  }
  png_uint_32 exif_bytes = 0;
  png_bytep exif = nullptr;
  png_get_eXIf_1(png, info, &exif_bytes, &exif);
  return turn_upright(std::move(image),
                      exif_orientation({reinterpret_cast<const char*>(exif), exif_bytes}));
}

// To libjpeg a truncated file is only a warning, and it fills the rest with grey. These warnings
// alone are about the headers, and cost no pixel.
bool is_harmless_warning(const jpeg_decompress_struct& jpeg) {
  const int code = jpeg.err->msg_code;
  return code == JWRN_NOT_SEQUENTIAL || code == JWRN_JFIF_MAJOR ||
         (code == JWRN_EXTRANEOUS_DATA && jpeg.input_scan_number == 0);
}

unsigned jpeg_orientation(const jpeg_decompress_struct& jpeg) {
  constexpr std::string_view signature("Exif\0\0", 6);
  for (const auto* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (data.substr(0, signature.size()) == signature)
      return exif_orientation(data.substr(signature.size()));
  }
  return 1;
}

Image parse_jpeg(std::string_view bytes, const std::string& name) {
  Failure failure;
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg.client_data = &failure;
  errors.error_exit = [](j_common_ptr self) {
    auto& failed = *static_cast<Failure*>(self->client_data);
    self->err->format_message(self, failed.message.data());
    std::longjmp(failed.landing, 1);  // NOLINT(cert-err52-cpp)
  };
  errors.emit_message = [](j_common_ptr self, int level) {
    if (level < 0 && !is_harmless_warning(*reinterpret_cast<j_decompress_ptr>(self)))
      self->err->error_exit(self);
  };
  const Finally destroy([&] { jpeg_destroy_decompress(&jpeg); });

  failure.guard(name, "damaged JPEG: ", [&] {
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(&jpeg, TRUE);
  });
  if (jpeg.num_components == 4) refuse(name, "is a CMYK JPEG; convert it to RGB or grey");
  const unsigned orientation = jpeg_orientation(jpeg);
  // An 8 x 8 block takes at least one bit; the factor of 4 allows for subsampling.
  check_size(jpeg.image_height, jpeg.image_width, bytes.size() * 8 * 64 * 4, name);
  const std::int64_t channels = jpeg.num_components == 1 ? 1 : 3;
  jpeg.out_color_space = channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
  Image image{{jpeg.image_height, jpeg.image_width, channels}, {}};
  std::vector<JSAMPLE> row(jpeg.image_width * static_cast<std::size_t>(channels));
  failure.guard(name, "damaged JPEG: ", [&] {
    jpeg_start_decompress(&jpeg);
    for (JSAMPROW out = row.data(); jpeg.output_scanline < jpeg.output_height;) {
      jpeg_read_scanlines(&jpeg, &out, 1);
      image.values.insert(image.values.end(), row.begin(), row.end());
    }
    jpeg_finish_decompress(&jpeg);
  });
  return turn_upright(std::move(image), orientation);
}

void skip_pbm_blanks(std::string_view& text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n\v\f"), text.size()));
    if (text.empty() || text.front() != '#') return;
    text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
  }
}

std::int64_t take_pbm_extent(std::string_view& text, const std::string& name) {
  skip_pbm_blanks(text);
  std::int64_t extent = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), extent);
  if (status != std::errc{}) refuse(name, "the PBM header lacks a width or a height");
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return extent;
}

Image parse_pbm(std::string_view text, const std::string& name) {
  const bool packed = text[1] == '4';
  text.remove_prefix(2);
  const auto width = take_pbm_extent(text, name);
  const auto height = take_pbm_extent(text, name);
  check_size(height, width, text.size() * (packed ? 8 : 1), name);
  const auto row_bytes = static_cast<std::size_t>(width + 7) / 8;
  if (packed && text.size() <= row_bytes * static_cast<std::size_t>(height)) {
    refuse(name, "the PBM ends before its last row");
  }
  Image image{{height, width, 1}, {}};
  image.values.reserve(static_cast<std::size_t>(height * width));
  if (packed) text.remove_prefix(1);
  for (std::int64_t y = 0; y < height; ++y) {
    for (std::size_t x = 0; x < static_cast<std::size_t>(width); ++x) {
      if (packed) {
        image.values.push_back(static_cast<unsigned char>(text[x / 8]) >> (7 - x % 8) & 1);
        continue;
      }
      skip_pbm_blanks(text);
      if (text.empty() || (text.front() != '0' && text.front() != '1')) {
        refuse(name,
               "row " + std::to_string(y) + ", column " + std::to_string(x) + ": expected 0 or 1");
      }
      image.values.push_back(text.front() == '1' ? 1 : 0);
      text.remove_prefix(1);
    }
    if (packed) text.remove_prefix(row_bytes);
  }
  return image;
}

template <class Sample>
void encode_png(const std::string& path, const Array<Sample>& image) {
  const auto& shape = image.shape;
  const std::int64_t channels = shape.size() == 3 ? shape[2] : 1;
  if (shape.size() < 2 || shape.size() > 3 || (channels != 1 && channels != 3)) {
    refuse(path, "a PNG takes an array of (height, width) or (height, width, 3)");
  }
  check_size(shape[0], shape[1], SIZE_MAX, path);
  const auto row_length = static_cast<std::size_t>(shape[1] * channels);
  if (row_length * static_cast<std::size_t>(shape[0]) != image.values.size()) {
    refuse(path, "the array's shape does not match its values");
  }

  Failure failure;
  auto* png =
      png_create_write_struct(PNG_LIBPNG_VER_STRING, &failure, on_png_error, on_png_warning);
  auto* info = png_create_info_struct(png);
  const Finally destroy([&] { png_destroy_write_struct(&png, &info); });
  if (info == nullptr) throw std::bad_alloc();
  std::string bytes;
  failure.guard(path, "cannot encode a PNG: ", [&] {
    const auto append = [](png_structp self, png_bytep data, std::size_t count) {
      static_cast<std::string*>(png_get_io_ptr(self))->append(reinterpret_cast<char*>(data), count);
    };
    png_set_write_fn(png, &bytes, append, [](png_structp) {});
    allow_any_side(png);
    png_set_IHDR(png, info, static_cast<png_uint_32>(shape[1]), static_cast<png_uint_32>(shape[0]),
                 8 * sizeof(Sample), channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) png_set_swap(png);
    for (std::size_t at = 0; at < image.values.size(); at += row_length) {
      png_write_row(png, reinterpret_cast<png_const_bytep>(&image.values[at]));
    }
    png_write_end(png, nullptr);
  });
  write_file(path, bytes);
}

}  // namespace

Image parse_image(std::string_view bytes, const std::string& name) {
  const auto starts_with = [&](std::string_view magic) {
    return bytes.substr(0, magic.size()) == magic;
  };
  if (starts_with("\x89PNG")) return parse_png(bytes, name);
  if (starts_with("\xff\xd8\xff")) return parse_jpeg(bytes, name);
  if (starts_with("P1") || starts_with("P4")) return parse_pbm(bytes, name);
  refuse(name, "is not a PNG, JPEG or PBM image");
}

Image read_image(const std::string& path) { return parse_image(read_file(path), path); }

void write_png(const std::string& path, const Array<std::uint8_t>& image) {
  encode_png(path, image);
}

void write_png(const std::string& path, const Array<std::uint16_t>& image) {
  encode_png(path, image);
}

}  // namespace quadriga::io

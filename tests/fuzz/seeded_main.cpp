// Drives a libFuzzer target without libFuzzer, which needs clang and an instrumented build: feeds
// it each seed file, then mutations of them. They are the same in every run, so a failure repeats.
//
// Usage: fuzz_FORMAT MUTATIONS SEED_FILE...
// A crash or an exception other than a refusal ends the program, and leaves fuzz_FORMAT.input.
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <random>
#include <string>
#include <string_view>
#include <vector>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace {

using namespace std::string_view_literals;

/// Where parsers of text and of binary headers tend to go wrong.
constexpr std::string_view awkward_words[] = {"0"sv,
                                              "-1"sv,
                                              "nan"sv,
                                              "inf"sv,
                                              "1e999"sv,
                                              "1e-320"sv,
                                              "65536"sv,
                                              "2147483648"sv,
                                              "4294967296"sv,
                                              "9223372036854775807"sv,
                                              "18446744073709551616"sv,
                                              "\n"sv,
                                              ","sv,
                                              "\""sv,
                                              "["sv,
                                              "{"sv,
                                              "\0\0\0\0"sv,
                                              "\xff\xff\xff\xff"sv,
                                              "\xff\xff\xff\x7f"sv};

class Mutator {
 public:
  explicit Mutator(const std::vector<std::string>& seeds) : seeds_(seeds) {}

  std::string next() {
    std::string bytes = any(seeds_);
    for (std::size_t edits = 1 + below(4); edits > 0 && !bytes.empty(); --edits) edit(bytes);
    return bytes;
  }

 private:
  /// The standard's distributions differ between libraries; its engines do not.
  std::size_t below(std::size_t end) { return random_() % end; }

  template <class Range>
  std::string any(const Range& range) {
    return std::string(range[below(std::size(range))]);
  }

  void edit(std::string& bytes) {
    // Headers decide the most, so earlier bytes are hit more often.
    const std::size_t at = below(1 + below(bytes.size())), length = 1 + below(16);
    const std::string word = any(awkward_words), other = any(seeds_);
    switch (below(7)) {
      case 0:
        bytes[at] = static_cast<char>(bytes[at] ^ 1 << below(8));
        break;
      case 1:
        bytes[at] = static_cast<char>(below(256));
        break;
      case 2:
        bytes.replace(at, word.size(), word);
        break;
      case 3:
        bytes.replace(at, length % 3, word);
        break;
      case 4:
        bytes.erase(at, length);
        break;
      case 5:
        bytes.insert(at, other, below(other.size() + 1), 4 * length);
        break;
      default:
        bytes.resize(below(bytes.size()));
    }
  }

  const std::vector<std::string>& seeds_;
  std::mt19937_64 random_;
};

/// Holds the input being parsed, since a crash leaves no time to save it.
class InputFile {
 public:
  explicit InputFile(const std::string& path) : path_(path), file_(path, std::ios::binary) {}

  void hold(const std::string& bytes) {
    file_.seekp(0) << bytes << std::flush;
    std::filesystem::resize_file(path_, bytes.size());
  }

  void remove() const { std::filesystem::remove(path_); }

 private:
  std::string path_;
  std::ofstream file_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) {
    std::cerr << "Usage: " << argv[0] << " MUTATIONS SEED_FILE...\n";
    return 2;
  }
  const std::size_t mutations = std::stoul(argv[1]);
  std::vector<std::string> seeds;
  for (int i = 2; i < argc; ++i) {
    std::ifstream file(argv[i], std::ios::binary);
    if (!file) {
      std::cerr << "cannot read " << argv[i] << '\n';
      return 2;
    }
    seeds.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
  }

  InputFile evidence(std::filesystem::path(argv[0]).filename().string() + ".input");
  Mutator mutator(seeds);
  for (std::size_t run = 0; run < seeds.size() + mutations; ++run) {
    const std::string bytes = run < seeds.size() ? seeds[run] : mutator.next();
    evidence.hold(bytes);
    // No spare byte follows these, so a sanitizer sees any read past their end.
    const std::vector<std::uint8_t> exact(bytes.begin(), bytes.end());
    LLVMFuzzerTestOneInput(exact.data(), exact.size());
  }
  evidence.remove();
  std::cout << seeds.size() << " seeds and " << mutations << " mutations were parsed or refused\n";
}

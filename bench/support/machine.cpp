// The memory limits that the report quotes. A copy is no limit: reading alone is faster, and so is
// whatever fits a cache. Reading and writing are therefore measured apart, on a ladder of sizes.
#include <cstring>

#include "spaces.hpp"
#include "streams.hpp"

namespace quadriga::bench {

template <class Space>
using Words = Kokkos::View<Word*, typename Space::memory_space>;

/// First touched by the threads that will use them.
template <class Space>
Words<Space> allocate_words(const Space& exec, std::int64_t bytes) {
  Words<Space> words(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string("words")),
                     bytes / sizeof(Word));
  write_words(exec, words.data(), words.size());
  return words;
}

template <class Space>
Trial copy_trial(const Space& exec, std::int64_t count) {
  const Kokkos::View<double*, typename Space::memory_space> from("from", count), to("to", count);
  const auto copy = KOKKOS_LAMBDA(detail::Index i) { to(i) = from(i); };
  return {[=] { detail::for_each("copy", exec, count, copy); }};
}

namespace {

template <class Space>
Trial stream_trial(const Space& exec, std::int64_t bytes,
                   void (*stream)(const Space&, Word*, std::int64_t)) {
  return {[=, words = allocate_words(exec, bytes)] { stream(exec, words.data(), words.size()); }};
}

/// A host's memset need not fetch the lines that it overwrites, which plain stores do.
template <class Space>
void set_words(const Space& exec, Word* words, std::int64_t count) {
  const std::int64_t threads = exec.concurrency();
  Kokkos::parallel_for("memset", Kokkos::RangePolicy<Space>(exec, 0, threads), [=](int thread) {
    const std::int64_t begin = count * thread / threads, end = count * (thread + 1) / threads;
    std::memset(words + begin, 1, (end - begin) * sizeof(Word));
  });
}

template <class Space>
void add_limits(const Space& exec) {
  for (std::int64_t bytes = 1 << 18; bytes <= 1 << 30; bytes *= 4) {
    const auto add_stream = [&](const char* name, Traffic traffic,
                                void (*stream)(const Space&, Word*, std::int64_t)) {
      add_on(exec, {"machine", name, bytes, traffic},
             [=](const Space& on) { return stream_trial(on, bytes, stream); });
    };
    const auto all = static_cast<double>(bytes);
    add_stream("read", {all, 0}, read_words<Space>);
    add_stream("write", {0, all}, write_words<Space>);
    if constexpr (!detail::is_gpu<Space>) add_stream("memset", {0, all}, set_words<Space>);
  }
}

const Registration registration([] {
  constexpr std::int64_t count = 1 << 26;
  add_on_each_space({"machine", "copy", count, {8.0 * count, 8.0 * count}},
                    [](auto exec) { return copy_trial(exec, count); });
  detail::visit_spaces([](auto exec) { add_limits(exec); });
});

}  // namespace
}  // namespace quadriga::bench

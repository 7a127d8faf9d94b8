// S1 for a CPU: one scatter into the zones, then each zone is sorted while it is in the cache.
#pragma once

#include <algorithm>

#include "zones.hpp"

namespace quadriga::detail::delaunay {

struct Record {
  double x, y;
  Index input_index;

  Point point() const { return {x, y}; }
};

inline void insertion_sort(const Record* from, Record* to, Index count) {
  for (Index i = 0; i < count; ++i) {
    const Record record = from[i];
    Index place = i;
    for (; place > 0 && record.point() < to[place - 1].point(); --place) to[place] = to[place - 1];
    to[place] = record;
  }
}

/// Sorts stably, by spreading the records over equal intervals and sorting the crowded ones again.
/// `spare` and `counts` are as long as `records`.
inline void sort_records(Record* records, Record* spare, Index* counts, Index size, int depth = 0) {
  constexpr Index few = 16, most_buckets = 1 << 15;
  constexpr int deepest = 6;  // geometric spacing sheds only a few records at each depth
  if (size <= few) return insertion_sort(records, records, size);
  const auto range = [=](auto axis) {
    std::pair ends{records[0].*axis, records[0].*axis};
    for (Index i = 1; i < size; ++i)
      ends = {min(ends.first, records[i].*axis), max(ends.second, records[i].*axis)};
    return ends;
  };
  auto axis = &Record::x;
  auto ends = range(axis);
  if (ends.first == ends.second) ends = range(axis = &Record::y);
  const double low = ends.first, high = ends.second;
  if (low == high) return;
  if (depth > deepest) {
    return std::sort(records, records + size, [](const Record& a, const Record& b) {
      return a.point() == b.point() ? a.input_index < b.input_index : a.point() < b.point();
    });
  }
  const Index buckets = min(size, most_buckets);
  const double scale = (buckets - 0.5) / (high - low);
  const auto bucket_of = [=](const Record& record) {
    return static_cast<Index>((record.*axis - low) * scale);
  };
  std::fill_n(counts, buckets, 0);
  for (Index i = 0; i < size; ++i) ++counts[bucket_of(records[i])];
  Index fullest = 0;
  for (Index bucket = 0, sum = 0; bucket < buckets; ++bucket) {
    fullest = max(fullest, counts[bucket]);
    sum += std::exchange(counts[bucket], sum);
  }
  for (Index i = 0; i < size; ++i) spare[counts[bucket_of(records[i])]++] = records[i];
  for (Index begin = 0, end = 0; fullest > few && begin < size; begin = end) {
    const Index bucket = bucket_of(spare[begin]);
    while (end < size && bucket_of(spare[end]) == bucket) ++end;
    if (end - begin > few) sort_records(spare + begin, records, counts, end - begin, depth + 1);
  }
  insertion_sort(spare, records, size);
}

/// Moves the input into `records`, stably by zone. Zone z starts at offsets[z * blocks.count].
/// Returns false for a bad point.
template <class Space>
bool scatter_to_zones(const Space& exec, CheckedPoints<Space> input, Span<const double> borders,
                      EvenSplit blocks, Span<Record> records, Span<Index> offsets,
                      Span<Index> first_occurrence, Workspace<Space>& workspace) {
  const auto zones = static_cast<Index>(borders.size) + 1;

  const std::int64_t row = zones + 32;  // keeps the threads' counters on separate cache lines
  Scratch scratch(exec, workspace);
  const auto counters = take<Index>(scratch, blocks.count * row);
  const auto zone_by_point = take<Index>(scratch, blocks.size);
  for_each("quadriga::delaunay::partition::count", exec, blocks.count, [=](Index block) {
    const auto own = counters.subspan(block * row, zones);
    std::fill_n(own.data, zones, 0);
    for (Index i = blocks.begin(block), end = blocks.end(block); i < end; ++i)
      ++own[zone_by_point[i] = zone_of(borders, input[i].y)];
    for (Index zone = 0; zone < zones; ++zone) offsets[zone * blocks.count + block] = own[zone];
  });
  if (read_back(exec, input.status).first_bad_point) return false;
  exclusive_scan(exec, offsets, workspace);
  for_each("quadriga::delaunay::partition::scatter", exec, blocks.count, [=](Index block) {
    const auto own = counters.subspan(block * row, zones);
    for (Index zone = 0; zone < zones; ++zone) own[zone] = offsets[zone * blocks.count + block];
    for (Index i = blocks.begin(block), end = blocks.end(block); i < end; ++i) {
      const Point p = input.source[i];
      Record& record = records[own[zone_by_point[i]]++];
      prefetch(&record + 4);  // there are more streams than the hardware follows
      record = {p.x, p.y, i};
      first_occurrence[i] = i;
    }
  });
  return true;
}

template <class Space>
void sort_by_buckets(const Space& exec, CheckedPoints<Space> input, Span<const double> borders,
                     SortedPoints sorted, Workspace<Space>& workspace) {
  const auto n = static_cast<Index>(input.source.size());
  const Status status = read_back(exec, input.status);
  const Index zones = status.borders + 1;
  const EvenSplit blocks = split_among_threads(exec, n, 4096);
  Scratch scratch(exec, workspace);
  const auto records = take<Record>(scratch, n + 4);
  const auto spare = take<Record>(scratch, n);
  const auto counts = take<Index>(scratch, n);
  const auto offsets = take<Index>(scratch, zones * blocks.count + 1);
  if (!scatter_to_zones(exec, input, borders.subspan(0, status.borders), blocks, records, offsets,
                        sorted.first_occurrence, workspace))
    return;

  const auto sort_zone = [=](Index zone, Index spare_begin) {
    const Index begin = offsets[zone * blocks.count], end = offsets[(zone + 1) * blocks.count];
    sort_records(records.data + begin, spare.data + spare_begin, counts.data + spare_begin,
                 end - begin);
    Index kept = begin;
    for (Index i = begin; i < end; ++i) {
      if (kept > begin && records[i].point() == records[kept - 1].point()) {
        sorted.first_occurrence[records[i].input_index] = records[kept - 1].input_index;
      } else {
        records[kept++] = records[i];
      }
    }
    sorted.zone_begin[zone] = kept - begin;
  };
  // The zones of a task share their spare room, which so stays in the cache.
  const EvenSplit tasks{zones, min(zones, 4 * exec.concurrency())};
  for_each_task("quadriga::delaunay::partition::sort", exec, tasks.count, [=](Index task) {
    for (Index zone = tasks.begin(task); zone < tasks.end(task); ++zone)
      sort_zone(zone, offsets[tasks.begin(task) * blocks.count]);
  });
  exclusive_scan(exec, sorted.zone_begin.subspan(0, zones + 1), workspace);
  for_each_task("quadriga::delaunay::partition::compact", exec, zones, [=](Index zone) {
    const Record* record = records.data + offsets[zone * blocks.count];
    for (Index i = sorted.zone_begin[zone], end = sorted.zone_begin[zone + 1]; i < end; ++i) {
      sorted.points[i] = record->point();
      sorted.input_index[i] = record++->input_index;
    }
  });
}

}  // namespace quadriga::detail::delaunay

// The C++ half of overhead.py: makes one warm call on the default space, over and over.
// Usage: quadriga_bench_calls CASE SIZE INPUT OUTPUT. For each count on its standard input it makes
// that many calls, and prints their median in microseconds. The files are bare arrays.
#include <chrono>
#include <fstream>
#include <iostream>
#include <quadriga/clustering.hpp>
#include <quadriga/delaunay.hpp>
#include <quadriga/depth.hpp>
#include <quadriga/mrf.hpp>

namespace {

using namespace quadriga;
using Space = Kokkos::DefaultExecutionSpace;

template <class Data, class... Extents>
ResultView<Data, Space> read(std::istream& file, Extents... extents) {
  ResultView<Data, Space> view("input", extents...);
  const auto host = Kokkos::create_mirror_view(view);
  file.read(reinterpret_cast<char*>(host.data()), host.size() * sizeof(*host.data()));
  Kokkos::deep_copy(view, host);
  return view;
}

template <class View, class Call>
void serve(const Space& exec, const char* path, const View& output, const Call& call) {
  for (std::size_t count = 0; std::cin >> count;) {
    std::vector<double> times(count);
    for (double& time : times) {
      const auto start = std::chrono::steady_clock::now();
      call();
      exec.fence();
      time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
                 .count();
    }
    std::sort(times.begin(), times.end());
    std::cout << times[count / 2] << std::endl;
  }
  const auto values = detail::to_host(exec, detail::as_span(output));
  std::ofstream(path).write(reinterpret_cast<const char*>(values.data()),
                            values.size() * sizeof(values[0]));
}

void run(const std::string& name, int size, std::istream& input, const char* output) {
  const Space exec;
  Workspace<Space> workspace;
  if (name == "triangulate") {
    const auto points = read<double**>(input, size, 2);
    Mesh<Space> mesh;
    serve(exec, output, mesh.triangles, [&] { triangulate(exec, points, mesh, {}, workspace); });
  } else if (name == "label") {
    const auto mask = read<std::uint8_t**>(input, size, size);
    ClusterOptions options;
    options.connectivity = Connectivity::four;
    options.labels_only = true;
    ImageClusters<Space> found;
    serve(exec, output, found.labels,
          [&] { find_image_clusters(exec, mask, found, options, workspace); });
  } else if (name == "find_clusters") {
    const auto module = read<int*>(input, size), y = read<int*>(input, size),
               x = read<int*>(input, size);
    const auto value = read<float*>(input, size);
    const Cells cells(exec, module, x, y, value);
    Clusters<Space> found;
    serve(exec, output, found.labels, [&] { find_clusters(exec, cells, found, {}, workspace); });
  } else if (name == "render_depth") {
    const auto points = read<float**>(input, size, 3);
    const int side = size < 10000 ? 32 : 1024;
    const Viewpoint viewpoint{{side, side, 1.0 * side, 1.0 * side, 0, 0}, {}};
    DepthImage<Space> image;
    serve(exec, output, image.depth,
          [&] { render_depth(exec, points, viewpoint, image, {}, workspace); });
  } else {
    const mrf::GridModel model(exec, read<float***>(input, size, size, 8),
                               mrf::Pairwise{mrf::Pairwise::potts, 0.1});
    mrf::Minimum<Space> best;
    serve(exec, output, best.labels, [&] { mrf::minimize(exec, model, best, {}, workspace); });
  }
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  if (argc < 5) return 2;
  std::ifstream input(argv[3], std::ios::binary);
  run(argv[1], std::stoi(argv[2]), input, argv[4]);
}

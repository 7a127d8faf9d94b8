/* The four algorithms from C, on one workspace. */
#include <quadriga/quadriga.h>
#include <stdio.h>
#include <stdlib.h>

static void check(quadriga_status status) {
  if (status == QUADRIGA_OK) return;
  fprintf(stderr, "%s\n", quadriga_message());
  exit(1);
}

static void mesh_an_outline(quadriga_workspace* workspace) {
  const double corners[6][2] = {{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
  const int32_t sides[6][2] = {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 0}};
  quadriga_domain domain = {0};
  domain.points = quadriga_matrix(corners, QUADRIGA_DOUBLE, 6, 2);
  domain.segments = quadriga_matrix(sides, QUADRIGA_INT32, 6, 2);
  quadriga_mesh_options options = quadriga_mesh_defaults();
  options.cover = QUADRIGA_ENCLOSED;
  options.min_angle = 25;
  options.max_area = 0.01;
  quadriga_mesh mesh = {0};
  check(quadriga_triangulate(workspace, &domain, &options, &mesh));
  printf("%ld triangles on %ld vertices\n", (long)mesh.triangle_count, (long)mesh.vertex_count);
  quadriga_free(&mesh.storage);
}

static void find_spots(quadriga_workspace* workspace) {
  const uint16_t frame[3][5] = {{9, 7, 0, 0, 0}, {0, 0, 0, 4, 0}, {0, 0, 0, 8, 4}};
  const quadriga_array pixels = quadriga_matrix(frame, QUADRIGA_UINT16, 3, 5);
  quadriga_clusters spots = {0};
  check(quadriga_find_dense_clusters(workspace, &pixels, NULL, NULL, &spots));
  for (int k = 0; k < spots.count; ++k)
    printf("a spot at %g, %g\n", spots.measurements[k].centre[0], spots.measurements[k].centre[1]);
  quadriga_free(&spots.storage);
}

static void drive_at_a_wall(quadriga_workspace* workspace) {
  const float wall[3][3] = {{-1, 0, 10}, {0, 0, 10}, {1, 0, 10}};
  const quadriga_array points = quadriga_matrix(wall, QUADRIGA_FLOAT, 3, 3);
  const quadriga_camera camera = {
      .width = 64, .height = 48, .fx = 50, .fy = 50, .cx = 32, .cy = 24};
  quadriga_depth_image image = {0}; /* every step after the first reuses its memory */
  for (int step = 0; step < 3; ++step) {
    const double camera_from_world[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -step};
    check(
        quadriga_render_depth(workspace, &points, &camera, camera_from_world, NULL, NULL, &image));
    printf("%g m ahead\n", image.depth[24 * image.width + 32]);
  }
  quadriga_free(&image.storage);
}

static void smooth_a_row(quadriga_workspace* workspace) {
  const float costs[1][5][2] = {{{0, 4}, {1, 0}, {0, 4}, {4, 0}, {4, 0}}};
  const int64_t extents[] = {1, 5, 2};
  const quadriga_mrf model = {.unary = quadriga_tensor(costs, QUADRIGA_FLOAT, 3, extents),
                              .pairwise = {.distance = QUADRIGA_POTTS, .weight = 2}};
  quadriga_minimum best = {0};
  check(quadriga_minimize(workspace, &model, NULL, &best));
  for (int x = 0; x < 5; ++x) printf("%d ", best.labels[x]);
  printf("costs %g\n", best.energy);
  quadriga_free(&best.storage);
}

int main(void) {
  quadriga_workspace* workspace;
  check(quadriga_workspace_create(NULL, &workspace));
  mesh_an_outline(workspace);
  find_spots(workspace);
  drive_at_a_wall(workspace);
  smooth_a_row(workspace);
  quadriga_workspace_destroy(workspace);
  return 0;
}

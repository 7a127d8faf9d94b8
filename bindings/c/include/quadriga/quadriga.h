/* Quadriga for C99: the main call of each algorithm.
 *
 * Options, members and conventions are those of the C++ call of the same name. A call returns a
 * status, and never throws, prints or aborts. Its result is a struct that starts as all zeros. A
 * later call may refill it, which allocates nothing once warm; a call that fails empties it.
 */
#ifndef QUADRIGA_QUADRIGA_H
#define QUADRIGA_QUADRIGA_H
/* NOLINTBEGIN(modernize-use-using) */

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

typedef enum quadriga_status {
  QUADRIGA_OK,
  QUADRIGA_BAD_ARGUMENT, /* An option, a pointer or an array's type is not valid. */
  QUADRIGA_BAD_SHAPE,    /* The extents of an array do not fit the call or another array. */
  QUADRIGA_BAD_VALUE,    /* An element of an array is not valid. */
  QUADRIGA_PAST_LIMIT,   /* The input is larger than the call can take. */
  QUADRIGA_OVERLAP,      /* An input is part of the result that is being refilled. */
  QUADRIGA_FAILURE       /* Anything else, such as a lack of memory. */
} quadriga_status;

/* Why the calling thread's last call failed; "" if it did not. Valid until its next call. */
const char* quadriga_message(void);
/* The first bad point, cell, edge or element of that call, from 0 as in the message; or -1. */
int64_t quadriga_bad_index(void);

/* ---- Arrays ---- */

typedef enum quadriga_type {
  QUADRIGA_BOOL,
  QUADRIGA_INT8,
  QUADRIGA_INT16,
  QUADRIGA_INT32,
  QUADRIGA_INT64,
  QUADRIGA_UINT8,
  QUADRIGA_UINT16,
  QUADRIGA_UINT32,
  QUADRIGA_UINT64,
  QUADRIGA_FLOAT,
  QUADRIGA_DOUBLE
} quadriga_type;

/* The caller's array, in the workspace's memory. All zeros stands for one that is not given. */
typedef struct quadriga_array {
  const void* data;
  int type; /* A quadriga_type. */
  int rank; /* 1 to 4. */
  int64_t extent[4];
  int64_t stride[4]; /* In elements, of either sign. */
} quadriga_array;

/* These describe row-major arrays without gaps. */
quadriga_array quadriga_vector(const void* data, quadriga_type type, int64_t count);
quadriga_array quadriga_matrix(const void* data, quadriga_type type, int64_t rows, int64_t columns);
quadriga_array quadriga_tensor(const void* data, quadriga_type type, int rank,
                               const int64_t* extent);

/* ---- Workspaces and results ---- */

typedef enum quadriga_backend {
  QUADRIGA_HOST, /* OpenMP or Threads if Kokkos has one, else Serial. */
  QUADRIGA_SERIAL,
  QUADRIGA_DEVICE /* CUDA. Inputs and results are then device pointers. */
} quadriga_backend;

typedef struct quadriga_settings {
  int backend; /* A quadriga_backend. */
  /* 1 makes indices count from 1, in arguments and results alike, with 0 in place of -1. */
  int index_base;
  /* A cudaStream_t, which must outlive the workspace. Calls are ordered on it, and may return
   * before their results are ready. If it is null they use the default stream, and wait. */
  void* stream;
} quadriga_settings;

/* Where calls run, and the temporary memory that they reuse. */
typedef struct quadriga_workspace quadriga_workspace;

/* Null `settings` are all zeros. The first workspace starts Kokkos, unless the program has, and
 * Kokkos then ends when the program does. */
quadriga_status quadriga_workspace_create(const quadriga_settings* settings,
                                          quadriga_workspace** workspace);
/* Blocks until the results of all its calls are ready. */
quadriga_status quadriga_workspace_wait(quadriga_workspace* workspace);
/* Results stay valid. Null is ignored. */
void quadriga_workspace_destroy(quadriga_workspace* workspace);

/* The memory behind a result's pointers. */
typedef struct quadriga_storage quadriga_storage;

/* Frees a result, as in quadriga_free(&mesh.storage), and sets that member to null. */
void quadriga_free(quadriga_storage** storage);

/* ---- Delaunay triangulation ---- */

/* All but the points are optional. */
typedef struct quadriga_domain {
  quadriga_array points;          /* (n, 2) */
  quadriga_array segments;        /* (s, 2): pairs of points that edges must join. */
  quadriga_array holes;           /* (h, 2): a point in each region that is left out. */
  quadriga_array regions;         /* (r, 2): a seed in each region that gets that row's number. */
  quadriga_array region_max_area; /* (r) */
  quadriga_array area_field;      /* (rows, columns): the largest area at each node of a grid. */
} quadriga_domain;

typedef enum quadriga_cover {
  QUADRIGA_CONVEX_HULL,
  QUADRIGA_ENCLOSED,
  QUADRIGA_EVEN_ODD,
  QUADRIGA_SEEDED
} quadriga_cover;

typedef struct quadriga_mesh_options {
  bool canonical_order;
  int64_t subsets;
  int cover; /* A quadriga_cover. */
  bool refuse_crossings;
  double min_angle;         /* In degrees; 0 for no bound. */
  double max_area;          /* 0 for no bound. */
  int64_t max_new_vertices; /* 0 for the library's limit. */
  double area_grid[4];      /* x, y, step_x, step_y */
  bool periodic[2];         /* In x and y, over `box`. */
  double box[4];            /* min_x, min_y, max_x, max_y */
} quadriga_mesh_options;

/* What does not apply to the mesh is null. */
typedef struct quadriga_mesh {
  quadriga_storage* storage;
  int64_t triangle_count, vertex_count, hull_count, poor_count;
  int32_t* triangles;        /* (triangle_count, 3), counter-clockwise. */
  int32_t* neighbours;       /* (triangle_count, 3): across the edge opposite each vertex; or -1. */
  int32_t* hull;             /* (hull_count) */
  int32_t* first_occurrence; /* (vertex_count) */
  double* vertices;          /* (vertex_count, 2): the points, and then the new ones. */
  int32_t* segments;         /* (triangle_count, 3): the segment along each edge; or -1. */
  int32_t* regions;          /* (triangle_count) */
  int32_t* sources;          /* (vertex_count - n, 2): the segments under each new vertex. */
  int32_t* poor_triangles;   /* (poor_count): those that could not meet the bounds. */
  int8_t* offsets;           /* (triangle_count, 3, 2): in periods. */
} quadriga_mesh;

quadriga_mesh_options quadriga_mesh_defaults(void);

/* The mesh is plain, constrained or periodic, by what is given. Here and below, null options are
 * the defaults. */
quadriga_status quadriga_triangulate(quadriga_workspace* workspace, const quadriga_domain* domain,
                                     const quadriga_mesh_options* options, quadriga_mesh* mesh);

/* ---- Clustering ---- */

typedef struct quadriga_module_geometry {
  double origin[2], pitch[2], centre[3], axis[2][3];
  bool is_measured[2];
} quadriga_module_geometry;

/* Arrays of one length. Only the first two channels are needed. */
typedef struct quadriga_cells {
  quadriga_array channel0, channel1, channel2, value, module, time;
  const quadriga_module_geometry* geometry; /* By module, from 0; or null. */
  int64_t module_count;
} quadriga_cells;

/* Each is optional, and (rows, columns) or (modules or planes, rows, columns). */
typedef struct quadriga_pixel_maps {
  quadriga_array pedestal, noise, mask;
} quadriga_pixel_maps;

typedef enum quadriga_duplicates {
  QUADRIGA_SUM,
  QUADRIGA_MAX,
  QUADRIGA_FIRST,
  QUADRIGA_REFUSE
} quadriga_duplicates;

typedef struct quadriga_cluster_options {
  int connectivity;    /* 4, 8, 6, 18 or 26; or 1 or 2, for along channel0 or channel1 alone. */
  int duplicates;      /* A quadriga_duplicates. */
  int64_t time_window; /* Negative for none. */
  float min_value, seed_value, min_significance, seed_significance;
  int32_t min_size;
  double min_charge;
  bool binary_weights, per_cell_variance, weighted_time, labels_only, equal_values;
  bool periodic[3]; /* By channel axis. */
  bool frames;      /* An array of three axes is a stack of images, not a volume. */
} quadriga_cluster_options;

/* Arrays are indexed by channel axis: column, row, plane. */
typedef struct quadriga_measurement {
  uint32_t module;
  int32_t size;
  int64_t time;
  uint32_t min_channel[2], max_channel[2];
  double centre[2], variance[2], covariance, charge;
} quadriga_measurement;

typedef struct quadriga_volume_measurement {
  int64_t module, size, time;
  uint32_t min_channel[3], max_channel[3];
  double centre[3], variance[3], covariance[3], charge;
} quadriga_volume_measurement;

typedef struct quadriga_clusters {
  quadriga_storage* storage;
  int64_t count;
  int32_t* labels; /* For each cell, or each pixel in row-major order; -1 for none. */
  quadriga_measurement* measurements;               /* (count), with two axes. */
  quadriga_volume_measurement* volume_measurements; /* (count), with three. */
  double* time_offsets;                             /* (count), with weighted_time. */
} quadriga_clusters;

quadriga_cluster_options quadriga_cluster_defaults(void);

/* `maps` may be null. */
quadriga_status quadriga_find_clusters(quadriga_workspace* workspace, const quadriga_cells* cells,
                                       const quadriga_pixel_maps* maps,
                                       const quadriga_cluster_options* options,
                                       quadriga_clusters* clusters);
/* Of an image, a volume or a stack of frames, of any type. */
quadriga_status quadriga_find_dense_clusters(quadriga_workspace* workspace,
                                             const quadriga_array* pixels,
                                             const quadriga_pixel_maps* maps,
                                             const quadriga_cluster_options* options,
                                             quadriga_clusters* clusters);

/* ---- Depth rendering ---- */

typedef enum quadriga_camera_model {
  QUADRIGA_PINHOLE,
  QUADRIGA_RADIAL_TANGENTIAL,
  QUADRIGA_FISHEYE,
  QUADRIGA_EQUIRECTANGULAR,
  QUADRIGA_UNIFIED
} quadriga_camera_model;

typedef struct quadriga_camera {
  int32_t width, height;
  double fx, fy, cx, cy;
  int model; /* A quadriga_camera_model. */
  double distortion[14], skew, xi;
} quadriga_camera;

typedef struct quadriga_render_options {
  bool as_range; /* Depth is from the camera's centre, not along its axis. */
  bool with_index, follows_surface, filters_occlusion;
  float min_depth, max_depth;
  int32_t splat_radius;
  float splat_size;
  int32_t occlusion_radius;
  float occlusion_margin;
  double origin[3]; /* The points are relative to this. */
} quadriga_render_options;

typedef struct quadriga_depth_image {
  quadriga_storage* storage;
  int64_t height, width;
  float* depth;   /* (height, width); 0 where empty. */
  int32_t* index; /* With with_index: the point in each pixel, or -1. */
} quadriga_depth_image;

quadriga_render_options quadriga_render_defaults(void);

/* `points` is (n, 3) or wider. A pose is the 12 entries of [R | t], row by row, on the host. A null
 * `camera_from_world` is the identity, and a null `at_last_row` a global shutter. */
quadriga_status quadriga_render_depth(quadriga_workspace* workspace, const quadriga_array* points,
                                      const quadriga_camera* camera,
                                      const double* camera_from_world, const double* at_last_row,
                                      const quadriga_render_options* options,
                                      quadriga_depth_image* image);

/* ---- Markov random fields ---- */

typedef enum quadriga_distance {
  QUADRIGA_POTTS,
  QUADRIGA_LINEAR,
  QUADRIGA_QUADRATIC
} quadriga_distance;

/* The cost weight * min(distance(a, b), truncate) of the labels a and b on neighbours. */
typedef struct quadriga_pairwise {
  int distance; /* A quadriga_distance. */
  double weight;
  double truncate; /* 0 for none. */
} quadriga_pairwise;

/* The unary costs are needed, and `pairwise` or a table. */
typedef struct quadriga_mrf {
  /* (nodes, labels) with edges; else (height, width, labels) or (depth, height, width, labels). */
  quadriga_array unary;
  quadriga_array edges;      /* (edges, 2) */
  quadriga_array table;      /* (labels, labels), or for a graph also (edges, labels, labels). */
  quadriga_array weights[3]; /* Along x, y and z; or the first alone, for each edge. */
  quadriga_array clamps;     /* A label for each site, or -1 to leave it free. */
  quadriga_array initial;    /* A labelling to start from. */
  quadriga_pairwise pairwise;
  bool periodic[3]; /* In x, y and z. */
} quadriga_mrf;

typedef struct quadriga_minimize_options {
  double gap, absolute_gap, seconds;
  int sweeps, extra_sweeps;
  uint64_t seed;
  /* If not null, is called every few sweeps, and stops the run by returning false. */
  bool (*progress)(void* user_data, int sweeps, double energy, double lower_bound);
  void* user_data;
} quadriga_minimize_options;

typedef enum quadriga_stop {
  QUADRIGA_STOP_SWEEPS,
  QUADRIGA_STOP_GAP,
  QUADRIGA_STOP_TIME,
  QUADRIGA_STOP_CALLBACK,
  QUADRIGA_STOP_STALLED,
  QUADRIGA_STOP_CONVERGED
} quadriga_stop;

typedef struct quadriga_minimum {
  quadriga_storage* storage;
  int32_t* labels; /* For each site, in row-major order. */
  double energy, lower_bound, doubt;
  int sweeps;
  int stopped; /* A quadriga_stop. */
} quadriga_minimum;

quadriga_minimize_options quadriga_minimize_defaults(void);

quadriga_status quadriga_minimize(quadriga_workspace* workspace, const quadriga_mrf* model,
                                  const quadriga_minimize_options* options,
                                  quadriga_minimum* minimum);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-use-using) */
#endif

! The four algorithms from Fortran, on one workspace.
program tour
  use quadriga
  implicit none
  integer, parameter :: n = 1000
  type(quadriga_workspace) :: workspace
  type(quadriga_mesh) :: mesh
  type(quadriga_clusters) :: droplets
  type(quadriga_cluster_options) :: options
  type(quadriga_depth_image) :: image
  type(quadriga_minimum) :: best
  real :: particles(3, n), density(0:33, 0:33, 0:33), costs(2, 32, 32)
  integer :: i, j, k

  do i = 1, n
    particles(:, i) = [sqrt(i + 0.5)*cos(2.39996*i), sqrt(i + 0.5)*sin(2.39996*i), 100.0]
  end do
  do concurrent(i=0:33, j=0:33, k=0:33) ! with a layer of ghost cells
    density(i, j, k) = cos(0.3927*i)*cos(0.3927*j)*cos(0.3927*k)
  end do

  call quadriga_create(workspace)
  call quadriga_triangulate(workspace, particles(1:2, :), mesh)
  print *, size(mesh%triangles, 2), "triangles; the first has the points", mesh%triangles(:, 1)

  options = quadriga_cluster_defaults()
  options%min_value = 0.5
  options%periodic = .true.
  call quadriga_find_dense_clusters(workspace, density(1:32, 1:32, 1:32), droplets, options)
  print *, droplets%count, "droplets of up to", maxval(droplets%volume_measurements%size), "cells"

  call quadriga_render_depth(workspace, particles, quadriga_camera(64, 64, 90, 90, 32, 32), image)
  print *, count(image%depth > 0), "pixels see a particle"

  costs(1, :, :) = density(1:32, 1:32, 0)
  costs(2, :, :) = 0.2
  call quadriga_minimize(workspace, costs, best, quadriga_pairwise(quadriga_potts, weight=0.3d0))
  print *, count(best%image_labels == 2), "cells of a slice are liquid"

  call quadriga_free(mesh)
  call quadriga_free(droplets)
  call quadriga_free(image)
  call quadriga_free(best)
  call quadriga_free(workspace)
end program

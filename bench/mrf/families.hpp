// Energies beside Middlebury's, with integer costs, as libmaxflow needs.
#pragma once

#include <quadriga/io/array.hpp>

#include "peers.hpp"

namespace quadriga::bench {

/// Grey levels from 0 to 255.
using Picture = io::Array<float>;

/// A colour image, stretched to a square, with a little noise where it had no detail.
Picture photograph(const io::Array<std::uint16_t>& image, int side);
/// A noisy cube with bright, winding bodies.
Picture scan(int side);

/// Contrast weights, and no data term: labels spread from a few seeds.
PlainModel seeded(const Picture& picture, int labels);
/// Contrast weights, and two labels for dark and bright.
PlainModel thresholded(const Picture& picture);
/// Shifted copies of a picture, strokes that choose among them, and seams that cost what they show.
PlainModel photomontage(const Picture& picture, int copies);
/// The faces of a bumpy torus each choose one of the views around it.
PlainModel textured_mesh(int faces, int views);

/// Joins the sites of a grid or volume along each axis in turn, with weights of 1.
std::vector<PlainEdge> lattice_edges(const std::vector<int>& shape);

}  // namespace quadriga::bench

// The flags that describe an energy, and the arrays that they lead to.
#pragma once

#include "image_flags.hpp"
#include "problem.hpp"

namespace quadriga::cli {

class ProblemFlags {
 public:
  void declare(Arguments& arguments) {
    arguments.add_input("model", &model_,
                        "MODEL.uai, OpenGM MODEL.h5, or UNARY.npy of (height, width, labels), "
                        "(depth, height, width, labels) or (nodes, labels)");
    arguments.add_input(
        "--evidence", &evidence_,
        "Observed variables of a UAI model (default: MODEL.uai.evid, if it exists)");
    arguments.add_flag("--no-evidence", &no_evidence_, "Ignore MODEL.uai.evid");
    images_.declare(arguments);
    arguments
        .add("--pairwise", &distance_,
             "The cost is weight * lambda * min(distance, truncate) (default: potts; for stereo "
             "linear up to 2; for denoising quadratic, up to 200 with 256 labels)")
        .one_of({"potts", "linear", "quadratic"});
    arguments.add("--lambda", &lambda_,
                  "(default: 1; 20 for images, but less to denoise with under 256 labels)");
    arguments.add("--truncate", &truncate_, "(default with --pairwise: none)");
    arguments.add_input("--table", &table_, "Any pairwise costs, (labels, labels)")
        .value_name("FILE.npy");
    const auto add_array = [&](const char* flag, std::string* path, const char* help) {
      arguments.add_input(flag, path, help).value_name("FILE.npy");
    };
    add_array("--weights-h", &horizontal_, "Edge weights, (height, width - 1)");
    add_array("--weights-v", &vertical_, "Edge weights, (height - 1, width)");
    add_array(
        "--weights-d", &deep_,
        "A volume's edge weights, (depth - 1, height, width); the other two have a depth too");
    arguments.add_flag("--periodic", &periodic_,
                       "Join opposite borders; each weight array then has the shape of the labels");
    arguments
        .add("--neighbours", &neighbours_,
             "8, or 18 or 26 in a volume; an edge weighs 1 over its length")
        .in_range(4, 26);
    add_array("--edges", &edges_, "A graph's pairs of nodes, (edges, 2)");
    add_array("--weights", &weights_, "A graph's edge weights, (edges)");
    add_array("--candidates", &candidates_,
              "The label that each of a graph's unary costs is for, in their shape; -1 for none");
    add_array("--clamp", &clamps_, "Fixed labels, in the shape of the output; -1 is free");
    add_array("--start", &start_, "best: labels to start from, in the shape of the output");
  }

  void check(const FlagRules& rules) const {
    if (!model_.empty() + images_.tasks() != 1)
      detail::fail("give one of a model file, --stereo, --denoise and --segment");
    images_.check(rules);
    rules.only_if(
        model_.empty() || type() == "npy",
        {"--pairwise", "--lambda", "--truncate", "--table", "--weights-h", "--weights-v",
         "--weights-d", "--periodic", "--neighbours"},
        "goes with an array or an image: a UAI or OpenGM model has its own pairwise costs");
    rules.together("--weights-h", "--weights-v");
    rules.only_if(type() == "npy", {"--edges"}, "goes with UNARY.npy of (nodes, labels)");
    rules.only_if(!edges_.empty(), {"--weights", "--candidates"}, "goes with --edges");
    rules.only_if(edges_.empty(), {"--weights-h", "--weights-d", "--periodic", "--neighbours"},
                  "cannot go with --edges");
    rules.only_if(!neighbours_, {"--weights-h", "--weights-d", "--contrast"},
                  "cannot go with --neighbours");
    rules.only_if(!periodic_, {"--contrast"}, "cannot go with --periodic");
    rules.only_if(candidates_.empty(), {"--table"}, "cannot go with --candidates");
    rules.only_if(table_.empty(), {"--pairwise", "--lambda", "--truncate"},
                  "cannot go with --table, which replaces it");
    rules.only_if(lambda_ != 0.0,
                  {"--truncate", "--pairwise", "--contrast", "--weights-h", "--weights"},
                  "does nothing with --lambda 0");
    rules.only_if(type() == "uai", {"--evidence", "--no-evidence"}, "goes with a UAI model");
    rules.only_if(!no_evidence_, {"--evidence"}, "cannot go with --no-evidence");
  }

  Problem load(const FlagRules& rules, Report& report) const {
    Problem problem;
    problem.files = images_.files();
    problem.files.insert(problem.files.begin(), model_);
    problem.files.insert(problem.files.end(), {table_, horizontal_, vertical_, deep_, edges_,
                                               weights_, candidates_, clamps_});
    support::GridEnergy& grid = problem.grid;
    if (model_.empty()) {
      grid = images_.load(report, problem.white);
    } else if (type() == "npy") {
      read_unary(problem);
    } else {
      lay_out(read_model(report), problem);
    }
    set_form(grid.pairwise);
    rules.only_if(grid.pairwise.distance != mrf::Pairwise::potts || grid.pairwise.truncate < 1,
                  {"--truncate"},
                  "does nothing to Potts costs; add --pairwise linear or quadratic");
    problem.periodic = periodic_;
    if (neighbours_ != (problem.is_volume() ? 6 : 4)) problem.neighbours = neighbours_;
    rules.only_if(!problem.is_graph(), {"--scan", "--block"},
                  "needs a grid with one pairwise table, and this model is a graph");
    rules.only_if(problem.is_volume(), {"--weights-d"},
                  "needs a volume, (depth, height, width, labels)");
    if (problem.is_volume()) rules.together("--weights-h", "--weights-d");
    if (!table_.empty()) problem.table = read_array<double>(table_, 2, "(labels, labels)");
    const auto read_weights = [&](const std::string& path) {
      return path.empty()
                 ? io::Array<float>()
                 : read_array<float>(path, problem.shape().size(), "as many as the labels");
    };
    if (!horizontal_.empty()) {
      grid.horizontal = read_weights(horizontal_);
      grid.vertical = read_weights(vertical_);
      problem.deep = read_weights(deep_);
    }
    problem.clamps = read_labels(clamps_, problem);
    problem.start = read_labels(start_, problem);
    return problem;
  }

 private:
  std::string type() const { return io::extension(model_); }

  void set_form(mrf::Pairwise& pairwise) const {
    if (!distance_.empty()) {
      pairwise.distance = distance_ == "potts"    ? mrf::Pairwise::potts
                          : distance_ == "linear" ? mrf::Pairwise::linear
                                                  : mrf::Pairwise::quadratic;
      pairwise.truncate = HUGE_VAL;
    }
    pairwise.lambda = lambda_.value_or(pairwise.lambda);
    pairwise.truncate = truncate_.value_or(pairwise.truncate);
  }

  void read_unary(Problem& problem) const {
    io::Array<double> unary = io::read_npy<double>(model_);
    if (edges_.empty()) {
      if (unary.shape.size() != 4)
        require_rank(model_, unary, 3,
                     "(height, width, labels), a volume of those, or (nodes, labels) with --edges");
      return problem.set_unary(std::move(unary));
    }
    require_rank(model_, unary, 2, "(nodes, labels), as there are --edges");
    problem.graph = {read_array<std::int32_t>(edges_, 2, "(edges, 2)"), {}, {}};
    if (!weights_.empty()) problem.graph->weights = read_array<double>(weights_, 1, "(edges)");
    if (!candidates_.empty()) {
      const auto padded = io::read_npy<std::int32_t>(candidates_);
      if (padded.shape != unary.shape)
        detail::fail(candidates_, ": is ", text_of(padded.shape), "; expected ",
                     text_of(unary.shape), ", as the unary costs");
      problem.candidates = blaming({candidates_}, [&] { return Candidates(padded); });
      for (std::size_t i = 0; i < padded.values.size(); ++i) {
        if (padded.values[i] == -1) unary.values[i] = HUGE_VAL;
      }
    }
    problem.set_unary(std::move(unary));
  }

  static std::string text_of(const std::vector<std::int64_t>& shape) {
    std::string text;
    for (const std::int64_t extent : shape)
      text += (text.empty() ? "" : " x ") + std::to_string(extent);
    return text.empty() ? "one number" : text;
  }

  /// A model file's variables may also come as a plain list.
  io::Array<std::int32_t> read_labels(const std::string& path, const Problem& problem) const {
    if (path.empty()) return {};
    auto labels = io::read_npy<std::int32_t>(path);
    if (!model_.empty() && type() != "npy" && labels.shape == std::vector{problem.sites()})
      labels.shape = problem.shape();
    if (labels.shape != problem.shape())
      detail::fail(path, ": is ", text_of(labels.shape), "; expected ", text_of(problem.shape()));
    return labels;
  }

  io::PairwiseModel read_model(Report& report) const {
    if (type() == "h5" || type() == "hdf5") return io::read_opengm(model_);
    if (type() != "uai") detail::fail(model_, ": the extension must be uai, h5 or npy");
    const std::string evidence =
        no_evidence_ || !evidence_.empty() ? evidence_ : io::evidence_beside(model_);
    report.add("evidence", evidence.empty() ? nullptr : Report::Value(evidence));
    io::PairwiseModel model = io::read_uai(model_, "");
    try {
      if (!evidence.empty()) io::apply_evidence(io::read_file(evidence), evidence, model);
    } catch (const Error& error) {
      detail::fail(error.what(), evidence_.empty() ? "; --no-evidence leaves that file out" : "");
    }
    return model;
  }

  void lay_out(const io::PairwiseModel& model, Problem& problem) const {
    problem.constant = model.constant;
    if (auto grid = io::as_grid(model)) {
      problem.set_unary(std::move(grid->unary));
      problem.grid.horizontal = Problem::narrowed(grid->horizontal);
      problem.grid.vertical = Problem::narrowed(grid->vertical);
      problem.table = std::move(grid->table);
      return;
    }
    const std::int64_t nodes = model.unary.shape[0], width = io::grid_width(model).value_or(nodes);
    problem.set_unary({{nodes / width, width, model.unary.shape[1]}, model.unary.values});
    problem.graph = io::as_graph(model, model_);
  }

  ImageFlags images_;
  std::string model_, evidence_, distance_, table_, horizontal_, vertical_, deep_;
  std::string edges_, weights_, candidates_, clamps_, start_;
  bool no_evidence_ = false, periodic_ = false;
  std::optional<int> neighbours_;
  std::optional<double> lambda_, truncate_;
};

}  // namespace quadriga::cli
